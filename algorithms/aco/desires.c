/* Asks the plugin once for what is desirable, and keeps it in the form that ants need. */
#include <stdlib.h>

#include "algorithms/aco/trails.h"
#include "core/base/error.h"
#include "core/base/sizes.h"

/* Without `nearest`, candidates come from about so many pairs, but from at least so many each. */
enum { MOST_PAIRS = 1 << 24, LEAST_OTHERS = 64 };
/* Beyond these, choices go without desirability. */
enum { MOST_VALUES = 4096, MOST_CHOICES = 1 << 24 };
enum { PLACES_OF_AN_AMOUNT = 16 };
#define LEAST_APPEAL 1e-12

static double mended(double desirability)
{
    return desirability > 0 ? mo_clamp(desirability, 1e-150, 1e150) : 1e-150;
}

static double raised(const aco_desires *desires, double ratio)
{
    return mo_clamp(mo_pow(ratio, desires->beta), LEAST_APPEAL, 1 / LEAST_APPEAL);
}

static double follows(const aco_desires *desires, size_t before, size_t after)
{
    const mo_guides *guides = &desires->search->guides;
    return mended(guides->desirability.follows(guides->self, before, after));
}

/* `best` is working space. The others are evenly spread, where not all can be tried. */
static void search_for_nearest(const aco_desires *desires, const aco_table *pairs, size_t before,
                               uint32_t *items, double *best)
{
    size_t others = pairs->rows - 1, found = 0;
    size_t tried = mo_larger(MOST_PAIRS / pairs->rows, mo_larger(LEAST_OTHERS, pairs->fixed));
    tried = mo_smaller(tried, others);
    for (size_t k = 0; k < tried; k++) {
        size_t after = (before + 1 + k * others / tried) % pairs->rows;
        double desirability = follows(desires, before, after);
        size_t at = found;
        for (; at > 0 && best[at - 1] < desirability; at--) {
            best[at] = best[at - 1];
            items[at] = items[at - 1];
        }
        best[at] = desirability;
        items[at] = (uint32_t)after;
        found += found < pairs->fixed;
    }
}

static void list_candidates(aco_desires *desires, const aco_table *pairs, size_t before,
                            uint32_t *items, double *appeals)
{
    const mo_guides *guides = &desires->search->guides;
    mo_fault *fault = desires->search->fault;
    if (!guides->desirability.nearest)
        search_for_nearest(desires, pairs, before, items, appeals);
    else if (guides->desirability.nearest(guides->self, before, items, pairs->fixed) != 0)
        fault->status = MO_FAIL(&fault->error, MO_ERROR_OBJECTIVE,
                                "the problem failed to list the items nearest to item %zu, as "
                                "when it is out of memory",
                                before);
    double first = 1, total = 0;
    for (size_t k = 0; k < pairs->fixed; k++) {
        items[k] %= (uint32_t)pairs->rows;
        double desirability = 1 / (double)(k + 1);
        if (guides->desirability.follows) {
            desirability = follows(desires, before, items[k]);
            desires->is_symmetric &= k > 1 || desirability == follows(desires, items[k], before);
        }
        first = k == 0 ? desirability : first;
        appeals[k] = raised(desires, desirability / first);
        total += appeals[k];
    }
    for (size_t k = 0; k < pairs->fixed; k++)
        pairs->slots[before * pairs->width + k] =
            (aco_slot){.option = items[k], .appeal = (float)(appeals[k] / total)};
}

double aco_appeal_of_pair(const aco_desires *desires, const aco_table *pairs, size_t before,
                          size_t after)
{
    if (pairs->fixed == 0)
        return 1;
    const aco_slot *last = &pairs->slots[before * pairs->width + pairs->fixed - 1];
    if (!desires->search->guides.desirability.follows)
        return last->appeal;
    double ratio = follows(desires, before, after) / follows(desires, before, (size_t)last->option);
    return mo_clamp(last->appeal * raised(desires, ratio), LEAST_APPEAL, 1);
}

static int by_value(const void *a, const void *b)
{
    const mo_entry *one = a, *other = b;
    return mo_entry_beats(*other, *one, 0) - mo_entry_beats(*one, *other, 0);
}

static const double *rank_leads(mo_search *search)
{
    const mo_guides *guides = &search->guides;
    size_t items = search->order.items;
    double *keys = mo_arena_host_array(&search->backend->arena, "leads", items, sizeof *keys);
    mo_entry *ranked = mo_arena_host_array(&search->backend->arena, "leads", items, sizeof *ranked);
    if (!keys || !ranked)
        return NULL;
    for (size_t item = 0; item < items; item++)
        ranked[item] =
            (mo_entry){{0, -mended(guides->desirability.leads(guides->self, item))}, item};
    qsort(ranked, items, sizeof *ranked, by_value);
    for (size_t place = 0; place < items; place++)
        keys[ranked[place].index] = mo_key_of_place(place, items);
    return keys;
}

/* 0 where the variable is no choice. */
static double count_values(const mo_search *search, size_t j)
{
    const mo_coding *coding = &search->codings[j];
    bool is_choice = j >= search->order.items && search->shape->flags & MO_SHAPE_ASSIGNMENT &&
                     coding->kind == MO_VARIABLE_INTEGER;
    return is_choice ? coding->upper - coding->lower + 1 : 0;
}

static void weigh_values(const aco_desires *desires, size_t j, double *chances, size_t count)
{
    const mo_guides *guides = &desires->search->guides;
    double most = 0, total = 0;
    for (size_t k = 0; k < count; k++) {
        double value = desires->search->codings[j].lower + (double)k;
        double desirability = guides->desirability.takes(guides->self, j, value);
        chances[k] = desirability > 0 ? mended(desirability) : 0;
        most = mo_max(most, chances[k]);
    }
    for (size_t k = 0; k < count; k++) {
        total += chances[k] > 0 ? raised(desires, chances[k] / most) : (double)(most == 0);
        chances[k] = total;
    }
    for (size_t k = 0; k < count; k++)
        chances[k] /= total;
}

static void weigh_choices(aco_desires *desires, mo_search *search)
{
    mo_arena *arena = &search->backend->arena;
    size_t dimension = search->frame.dimension;
    uint32_t *first = mo_arena_host_array(arena, "choices", dimension + 1, sizeof *first);
    desires->first_choice = first;
    if (!first || !search->guides.desirability.takes)
        return;
    for (size_t j = 0; j < dimension; j++) {
        double values = count_values(search, j);
        bool fits = values <= MOST_VALUES && first[j] + values <= MOST_CHOICES;
        first[j + 1] = first[j] + (fits ? (uint32_t)values : 0);
    }
    double *chances = mo_arena_host_array(arena, "choices", first[dimension], sizeof *chances);
    for (size_t j = 0; chances && j < dimension; j++)
        weigh_values(desires, j, chances + first[j], first[j + 1] - first[j]);
    desires->choices = chances;
}

double aco_appeal_of_value(const aco_desires *desires, size_t j, double coded)
{
    const mo_search *search = desires->search;
    double values = count_values(search, j);
    if (values == 0)
        return 1 / (double)(j < search->order.items && !desires->lead_keys ? search->order.items
                                                                           : PLACES_OF_AN_AMOUNT);
    if (desires->first_choice[j + 1] == desires->first_choice[j])
        return 1 / values;
    const double *chances = desires->choices + desires->first_choice[j];
    size_t k = (size_t)(coded - search->codings[j].lower);
    /* As on routes, what has proved good is not held back by a low desirability. */
    return mo_max(chances[k] - (k > 0 ? chances[k - 1] : 0), 1 / values);
}

aco_desires aco_desires_create(mo_search *search, double beta, const aco_table *pairs)
{
    mo_arena *arena = &search->backend->arena;
    aco_desires desires = {.search = search, .beta = beta, .is_symmetric = true};
    uint32_t *items = mo_arena_host_array(arena, "candidates", pairs->fixed + 1, sizeof *items);
    double *appeals = mo_arena_host_array(arena, "candidates", pairs->fixed + 1, sizeof *appeals);
    if (arena->status != MO_OK)
        return desires;
    for (size_t before = 0; pairs->fixed > 0 && before < pairs->rows; before++)
        list_candidates(&desires, pairs, before, items, appeals);
    if (search->order.items > pairs->rows && search->guides.desirability.leads)
        desires.lead_keys = rank_leads(search);
    weigh_choices(&desires, search);
    return desires;
}
