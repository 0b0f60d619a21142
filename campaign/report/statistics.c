#include "campaign/report/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/sizes.h"

enum { LARGEST_EXACT_SAMPLE = 8, MOST_EXACT_PAIRS = 50 };

static int by_size(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void numbers_sort(double *numbers, size_t count)
{
    if (count > 0)
        qsort(numbers, count, sizeof *numbers, by_size);
}

double numbers_quantile(const double *sorted, size_t count, double share)
{
    if (count == 0)
        return NAN;
    double place = share * (double)(count - 1), part = place - floor(place);
    double low = sorted[(size_t)place], high = sorted[(size_t)ceil(place)];
    return low == high ? low : (1 - part) * low + part * high;
}

int score_compare(const void *first, const void *second)
{
    const run_score *a = first, *b = second;
    return a->tier != b->tier ? (int)a->tier - (int)b->tier : by_size(&a->amount, &b->amount);
}

run_score scores_median(const run_score *sorted, size_t count)
{
    run_score low = sorted[(count - 1) / 2], high = sorted[count / 2];
    double middle = numbers_quantile((double[]){low.amount, high.amount}, 2, 0.5);
    return (run_score){low.tier, low.tier == high.tier ? middle : INFINITY};
}

static double normal_tail(double z)
{
    return erfc(z / M_SQRT2) / 2;
}

/* The chance that U is at most `most`. The orderings with each U are counted by the coefficients
 * of the product of (1 - q^(large + i)) / (1 - q^i), for i from 1 to `small`. */
static double exact_tail(size_t small, size_t large, size_t most)
{
    double *ways = calloc(most + 1, sizeof *ways), orderings = 1, sum = 0;
    if (!ways)
        return NAN;
    ways[0] = 1;
    for (size_t i = 1; i <= small; i++) {
        for (size_t u = most; u >= large + i; u--)
            ways[u] -= ways[u - large - i];
        for (size_t u = i; u <= most; u++)
            ways[u] += ways[u - i];
        orderings = orderings * (double)(large + i) / (double)i;
    }
    for (size_t u = 0; u <= most; u++)
        sum += ways[u];
    free(ways);
    return sum / orderings;
}

static size_t count_equal(const run_score *scores, size_t count, const run_score *to)
{
    size_t equal = 0;
    while (equal < count && score_compare(&scores[equal], to) == 0)
        equal++;
    return equal;
}

bool rank_sum_test(const run_score *a, size_t a_count, const run_score *b, size_t b_count,
                   rank_sum *result)
{
    double wins = 0, ties = 0;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        bool a_is_next = j == b_count || (i < a_count && score_compare(&a[i], &b[j]) <= 0);
        const run_score *next = a_is_next ? &a[i] : &b[j];
        size_t of_a = count_equal(a + i, a_count - i, next);
        size_t of_b = count_equal(b + j, b_count - j, next);
        double tied = (double)(of_a + of_b);
        wins += (double)of_a * ((double)(b_count - j) - (double)of_b / 2);
        ties += tied * (tied * tied - 1);
        i += of_a;
        j += of_b;
    }
    double pairs = (double)a_count * (double)b_count, all = (double)(a_count + b_count);
    double fewer = fmin(wins, pairs - wins);
    double variance = pairs / 12 * (all + 1 - ties / (all * (all - 1)));
    double tail = variance > 0 ? normal_tail((pairs / 2 - fewer - 0.5) / sqrt(variance)) : 1;
    if (ties == 0 && mo_smaller(a_count, b_count) <= LARGEST_EXACT_SAMPLE)
        tail = exact_tail(mo_smaller(a_count, b_count), mo_larger(a_count, b_count), (size_t)fewer);
    *result = (rank_sum){.p = fmin(2 * tail, 1), .effect = wins / pairs};
    return !isnan(tail);
}

static int by_magnitude(const void *first, const void *second)
{
    double a = fabs(*(const double *)first), b = fabs(*(const double *)second);
    return (a > b) - (a < b);
}

/* Ranks are doubled, so that those of ties are whole too. */
double signed_rank_test(double *differences, size_t count)
{
    if (count > 0)
        qsort(differences, count, sizeof *differences, by_magnitude);
    for (; count > 0 && *differences == 0; count--)
        differences++;
    /* Of each sum of the positive ranks, when the signs are random. */
    double chances[MOST_EXACT_PAIRS * (MOST_EXACT_PAIRS + 1) + 1] = {1}, variance = 0;
    size_t all = count * (count + 1), positive = 0;
    for (size_t i = 0, first = 0, end = 0; i < count; i++) {
        first = i == end ? i : first;
        while (end < count && fabs(differences[end]) == fabs(differences[i]))
            end++;
        size_t rank = first + end + 1;
        positive += differences[i] > 0 ? rank : 0;
        variance += (double)rank * (double)rank / 4;
        for (size_t sum = all + 1; count <= MOST_EXACT_PAIRS && sum-- > 0;)
            chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
    }
    size_t fewer = mo_smaller(positive, all - positive);
    if (count > MOST_EXACT_PAIRS)
        return 2 * normal_tail(((double)all / 2 - (double)fewer) / sqrt(variance));
    double tail = 0;
    for (size_t sum = 0; sum <= fewer; sum++)
        tail += chances[sum];
    return fmin(2 * tail, 1);
}

static int by_target(const void *first, const void *second)
{
    return by_size(*(double *const *)first, *(double *const *)second);
}

bool holm_adjust(double *p, size_t count, size_t family)
{
    double **sorted = (double **)calloc(count + 1, sizeof *sorted), adjusted = 0;
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &p[i];
    qsort((void *)sorted, count, sizeof *sorted, by_target);
    for (size_t i = 0; i < count; i++)
        *sorted[i] = adjusted = fmin(fmax(adjusted, (double)(family - i) * *sorted[i]), 1);
    free((void *)sorted);
    return true;
}

double friedman_statistic(double squared_mean_ranks, size_t treatments, size_t blocks, double ties)
{
    double k = (double)treatments, n = (double)blocks;
    double untied = 1 - ties / (n * k * (k * k - 1));
    double plain = 12 * n / (k * (k + 1)) * squared_mean_ranks - 3 * n * (k + 1);
    return untied > 0 ? fmax(plain, 0) / untied : 0;
}

/* With whole degrees of freedom, the incomplete gamma function is a finite sum. */
double chi_squared_tail(double statistic, size_t freedom)
{
    if (statistic <= 0)
        return 1;
    double x = statistic / 2, sum = freedom % 2 ? erfc(sqrt(x)) : 0;
    for (size_t twice = freedom % 2; twice < freedom; twice += 2) {
        double power = (double)twice / 2;
        sum += exp(power * log(x) - x - lgamma(power + 1));
    }
    return fmin(sum, 1);
}

/* The chance that `count` standard normal numbers span less than `range`, by the trapezoid rule
 * over the greatest of them. */
static double range_share(double range, size_t count)
{
    enum { STEPS_PER_UNIT = 32, REACH = 9 * STEPS_PER_UNIT };
    double sum = 0;
    for (int step = -REACH; step <= REACH; step++) {
        double z = (double)step / STEPS_PER_UNIT;
        sum += exp(-z * z / 2) * pow(normal_tail(z - range) - normal_tail(z), (double)count - 1);
    }
    return (double)count * sum / STEPS_PER_UNIT / sqrt(2 * M_PI);
}

double critical_difference(size_t treatments, size_t blocks, double level)
{
    double low = 0, high = 16, k = (double)treatments;
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2;
        if (range_share(middle, treatments) < 1 - level)
            low = middle;
        else
            high = middle;
    }
    return low * sqrt(k * (k + 1) / (12 * (double)blocks));
}
