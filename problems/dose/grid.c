/* Sets of doses: grids over the range, and designs. */
#include <math.h>
#include <stdlib.h>

#include "problems/dose/problem.h"

#define NEAREST_TO_AN_END 1e-8 /* of the range */

enum { COARSE_STEPS = 100, FINE_STEPS = 2000, LOGITS = 24, MOST_CURVES = 2 * 16, MOST_NEAR = 200 };
enum { SPREAD = 24 };

/* A steep logistic does all its changing between two even steps. So does a sigmoid, which is a
 * logistic in the dose's logarithm. */
static size_t add_logits(const dose_spec *spec, const double *theta, double step, double *doses)
{
    size_t count = 0;
    if (spec->model == DOSE_SIGMOID_EMAX && theta[3] > 1 && theta[3] * step > theta[2])
        for (int k = -LOGITS / 2; k < LOGITS / 2; k++)
            doses[count++] = theta[2] * mo_exp(0.5 * k / theta[3]);
    for (size_t at = 0; dose_models[spec->model].is_binary && at < dose_models[spec->model].count;
         at += 2)
        for (int k = -LOGITS / 2; k < LOGITS / 2 && theta[at + 1] * step > 0.25; k++)
            doses[count++] = (0.5 * k - theta[at]) / theta[at + 1];
    return count;
}

dose_grid dose_grid_make(const dose_spec *spec, double top, bool fine)
{
    size_t steps = fine ? FINE_STEPS : COARSE_STEPS;
    double width = top - spec->low, step = width / (double)steps, ratio = fine ? 1.1 : 1.5;
    double *doses = calloc(steps + 2 * (size_t)(MOST_NEAR + MOST_CURVES * LOGITS), sizeof *doses);
    if (!doses)
        return (dose_grid){0};
    size_t count = 0;
    for (size_t k = 0; k < steps; k++)
        doses[count++] = spec->low + step * (double)k;
    doses[count++] = top;
    for (double share = NEAREST_TO_AN_END; share * (ratio - 1) * (double)steps < 1;) {
        doses[count++] = spec->low + share * width;
        if (spec->model == DOSE_EXPONENTIAL)
            doses[count++] = top - share * width;
        share *= ratio;
    }
    count += add_logits(spec, spec->theta, step, doses + count);
    for (size_t k = 0; k < spec->prior_count; k += spec->prior_count / (MOST_CURVES / 2) + 1)
        count += add_logits(spec, spec->prior[k].theta, step, doses + count);
    count = dose_sort_distinct(doses, count);

    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (doses[k] >= spec->low && doses[k] <= top)
            doses[kept++] = doses[k];
    return (dose_grid){doses, kept};
}

double dose_least_weight(const dose_problem *problem, double dose)
{
    const dose_design *pinned = &problem->spec.pinned;
    for (size_t k = 0; k < pinned->count; k++)
        if (pinned->doses[k] == dose)
            return pinned->weights[k];
    return 0;
}

/* The least strength that is not below the dose, or else the greatest. */
static double as_available(const dose_criterion *criterion, double dose)
{
    size_t level = 0;
    while (level + 1 < criterion->levels && criterion->numbers[level] < dose)
        level++;
    return criterion->levels ? criterion->numbers[level] : dose;
}

static dose_design spread_over(const dose_criterion *criterion, const double *doses, size_t count)
{
    dose_design design = {0};
    for (size_t k = 0; k < SPREAD; k++)
        dose_design_add(&design, as_available(criterion, doses[k * (count - 1) / (SPREAD - 1)]),
                        1.0 / SPREAD);
    return design;
}

void dose_design_spread(const dose_problem *problem, dose_design *design)
{
    const dose_criterion *criterion = problem->criterion;
    if (criterion->levels)
        *design = spread_over(criterion, criterion->numbers, criterion->levels);
    /* A few of many strengths can all miss a steep bend, where the grid is dense. */
    if (!criterion->levels || (criterion->levels > SPREAD && !isfinite(dose_loss(problem, design))))
        *design = spread_over(criterion, problem->coarse.doses, problem->coarse.count);
}

void dose_decode(const dose_criterion *criterion, const double *x, dose_design *design)
{
    const double *shares = x + criterion->slots;
    double total = 0;
    for (size_t i = 0; i < criterion->slots; i++)
        total += shares[i];
    *design = criterion->pinned;
    for (size_t i = 0; i < criterion->slots; i++)
        if (shares[i] > 0)
            dose_design_add(design, criterion->levels ? criterion->numbers[(size_t)x[i]] : x[i],
                            criterion->free_share * shares[i] / total);
}
