/* Keeping the better of an individual's old and new point, inside a kernel. */
#ifndef MO_ALGORITHMS_KEEP_H
#define MO_ALGORITHMS_KEEP_H

#include "core/kernel.h"

/* Several device threads may share an individual, so its kept score is never updated in place:
 * each update reads one of two arrays and writes the other. */
typedef struct mo_kept_scores {
    const mo_score *fresh;
    mo_score *kept[2];
} mo_kept_scores;

/* Bits of the turn. */
#define MO_KEPT_SIDE 1U  /* the array that holds the kept scores before the update */
#define MO_KEEP_FRESH 2U /* take the new point, better or not */

/* Updates individual i's score, and says whether its new point is to be kept. */
MO_INLINE bool mo_keep_score(const mo_kept_scores *scores, size_t i, mo_span span)
{
    uint32_t side = span.now.turn & MO_KEPT_SIDE;
    mo_score old = scores->kept[side][i];
    mo_score fresh = scores->fresh[i];
    /* Nothing should be drawn back to a failed point. */
    bool replace = (span.now.turn & MO_KEEP_FRESH) || mo_score_is_failed(old) ||
                   mo_score_beats(fresh, old, span.now.slack);
    if (span.begin == 0)
        scores->kept[1 - side][i] = replace ? fresh : old;
    return replace;
}

#endif
