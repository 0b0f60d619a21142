/* Order statistics and tests by ranks. docs/campaign-reports.md names SciPy's equivalents. */
#ifndef MO_CAMPAIGN_REPORT_STATISTICS_H
#define MO_CAMPAIGN_REPORT_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* No number may be NaN. */
void numbers_sort(double *numbers, size_t count);
/* Between the two nearest of the sorted numbers, some of which may be +infinity; NaN of none. */
double numbers_quantile(const double *sorted, size_t count, double share);

/* Runs rank by their tier, and within it by their amount; less is better. */
typedef enum score_tier { TIER_ON_TARGET, TIER_FEASIBLE, TIER_INFEASIBLE } score_tier;

typedef struct run_score {
    score_tier tier;
    double amount; /* evaluations, loss or violation */
} run_score;

int score_compare(const void *first, const void *second);
/* Of at least one, sorted. Between two tiers it ranks after the whole of the better. */
run_score scores_median(const run_score *sorted, size_t count);

typedef struct rank_sum {
    double p;      /* two-sided */
    double effect; /* Vargha and Delaney's A: the chance that a beats b, with a tie as a half */
} rank_sum;

/* Mann and Whitney's test of two sorted samples, neither empty. False if memory is out. */
bool rank_sum_test(const run_score *a, size_t a_count, const run_score *b, size_t b_count,
                   rank_sum *result);

/* The two-sided p of Wilcoxon's test, which leaves out zeros and reorders the differences. */
double signed_rank_test(double *differences, size_t count);

/* Replaces each p with Holm's corrected one, in a family of at least `count` tests. Those that were
 * not made count as p = 1. False if memory is out. */
bool holm_adjust(double *p, size_t count, size_t family);

/* Friedman's statistic. `ties` is the sum of t^3 - t over each set of t tied ranks. */
double friedman_statistic(double squared_mean_ranks, size_t treatments, size_t blocks, double ties);
double chi_squared_tail(double statistic, size_t freedom);
/* Nemenyi's: mean ranks that are further apart differ at this level. */
double critical_difference(size_t treatments, size_t blocks, double level);

#endif
