/* Whole cohorts, by Pukelsheim and Rieder's efficient rounding (1992). */
#include <math.h>

#include "problems/dose/problem.h"

/* The dose whose count is least for its weight, or with `removing`, greatest once it has one less.
 * Ties go to the lowest. */
static size_t neediest(const dose_design *design, const double *counts, const double *least,
                       bool removing)
{
    size_t chosen = design->count;
    double best = INFINITY;
    for (size_t i = 0; i < design->count; i++) {
        double need = (removing ? 1 - counts[i] : counts[i]) / design->weights[i];
        /* Weights that are equal in theory differ in their last digits. */
        if ((!removing || counts[i] > least[i]) &&
            (chosen == design->count || need < best - 1e-7 * fabs(best))) {
            best = need;
            chosen = i;
        }
    }
    return chosen;
}

/* False if there are too few cohorts to give each dose one. */
static bool apportion(const dose_problem *problem, dose_design *design, double cohorts)
{
    double counts[DOSE_MOST_DOSES], least[DOSE_MOST_DOSES], total = 0, weight = 0;
    for (size_t i = 0; i < design->count; i++)
        weight += design->weights[i];
    for (size_t i = 0; i < design->count; i++) {
        double share = (cohorts - 0.5 * (double)design->count) * design->weights[i] / weight;
        least[i] = dose_least_cohorts(dose_least_weight(problem, design->doses[i]), cohorts);
        total += counts[i] = mo_max(ceil(share - 1e-7), least[i]);
    }
    while (total != cohorts) {
        bool removing = total > cohorts;
        size_t i = neediest(design, counts, least, removing);
        if (i == design->count)
            return false;
        counts[i] += removing ? -1 : 1;
        total += removing ? -1 : 1;
    }
    for (size_t i = 0; i < design->count; i++)
        design->weights[i] = counts[i] / cohorts;
    return true;
}

/* False if every dose has a least weight. */
static bool find_lightest(const dose_problem *problem, const dose_design *design, size_t *lightest)
{
    *lightest = design->count;
    for (size_t i = 0; i < design->count; i++)
        if (dose_least_weight(problem, design->doses[i]) == 0 &&
            (*lightest == design->count || design->weights[i] < design->weights[*lightest]))
            *lightest = i;
    return *lightest < design->count;
}

void dose_round(const dose_problem *problem, const dose_design *design, dose_design *rounded)
{
    double cohorts = (double)problem->spec.patients / (double)problem->spec.cohort;
    double least_loss = INFINITY;
    dose_design kept = *design;
    *rounded = (dose_design){0};
    for (size_t lightest = 0; kept.count > 0; dose_design_remove(&kept, lightest)) {
        dose_design tried = kept;
        bool fits = apportion(problem, &tried, cohorts);
        double loss = fits ? dose_loss(problem, &tried) : INFINITY;
        if (fits && (rounded->count == 0 || loss < least_loss)) {
            least_loss = loss;
            *rounded = tried;
        }
        /* Every dose keeps a cohort, so one that deserves less is also tried without. */
        if (!find_lightest(problem, &kept, &lightest) ||
            (rounded->count > 0 && kept.weights[lightest] * cohorts >= 1))
            return;
    }
}
