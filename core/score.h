/* The one comparison that ranks points. Safe in device code. */
#ifndef MO_SCORE_H
#define MO_SCORE_H

#include <stdbool.h>

#include <metaopt/maths.h>

/* Never NaN: a failed point has both fields infinite, and so ranks last. */
typedef struct mo_score {
    double violation, value;
} mo_score;

MO_INLINE mo_score mo_score_failed(void)
{
    return (mo_score){__builtin_inf(), __builtin_inf()};
}

MO_INLINE bool mo_score_is_failed(mo_score score)
{
    return score.value == __builtin_inf();
}

MO_INLINE mo_score mo_score_of(double value)
{
    return __builtin_fabs(value) < __builtin_inf() ? (mo_score){0, value} : mo_score_failed();
}

MO_INLINE bool mo_score_beats(mo_score a, mo_score b)
{
    /* Without branches, which a close contest would mispredict. */
    return (a.violation < b.violation) | ((a.violation <= b.violation) & (a.value < b.value));
}

/* A score with the number of its point. */
typedef struct mo_entry {
    mo_score score;
    uint64_t index;
} mo_entry;

/* Ties go to the lower index, so the order of comparisons cannot change a ranking. */
MO_INLINE bool mo_entry_beats(mo_entry a, mo_entry b)
{
    bool better = mo_score_beats(a.score, b.score);
    bool worse = mo_score_beats(b.score, a.score);
    return better | (!worse & (a.index < b.index));
}

/* Ranks after every point, failed ones included. */
MO_INLINE mo_entry mo_entry_none(void)
{
    return (mo_entry){mo_score_failed(), UINT64_MAX};
}

#endif
