/* The best few of many scores, in order. Each round merges the lists of the one before, and the
 * last round's single list is the result. The order is total, so any tree gives the same one. */
#include "core/kernels/states.h"
#include "core/kernels/variant.h"

/* Puts the entry among the first `place` + 1 of the list, in place of the last of them. */
MO_INLINE void sift(mo_entry *list, size_t place, mo_entry entry, double slack)
{
    for (; place > 0 && mo_entry_beats(entry, list[place - 1], slack); place--)
        list[place] = list[place - 1];
    list[place] = entry;
}

/* False if the entry is not good enough. */
MO_INLINE bool insert(mo_entry *list, size_t length, mo_entry entry, double slack)
{
    if (!mo_entry_beats(entry, list[length - 1], slack))
        return false;
    sift(list, length - 1, entry, slack);
    return true;
}

MO_INLINE void shortlist(const mo_shortlist_state *state, mo_span span)
{
    bool again = span.now.turn & MO_SHORTLIST_AGAIN;
    size_t round = span.now.turn & ~MO_SHORTLIST_AGAIN;
    size_t length = state->length;
    size_t lists = state->round[round].lists;
    MO_EACH_ITEM (item, span) {
        mo_entry *list = state->round[round].kept + item * length;
        /* A smaller slack may have changed the order of the old entries. */
        for (size_t rank = 0; rank < length; rank++)
            if (again && round + 1 == state->rounds)
                sift(list, rank, (mo_entry){list[rank].score, rank}, span.now.slack);
            else
                list[rank] = mo_entry_none();

        if (round == 0) {
            for (size_t i = item; i < state->counts[again]; i += lists)
                insert(list, length, (mo_entry){state->scores[i], length + i}, span.now.slack);
            continue;
        }
        mo_shortlist_round before = state->round[round - 1];
        for (size_t source = item; source < before.lists; source += lists)
            for (size_t rank = 0; rank < length; rank++)
                if (!insert(list, length, before.kept[source * length + rank], span.now.slack))
                    break;
    }
}
MO_KERNEL(mo_shortlist_best, mo_shortlist_state, shortlist)
