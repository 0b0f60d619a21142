#include "core/slack.h"

#include <float.h>
#include <math.h>

#define ENDS_AT 0.7 /* of a cycle, and of the horizon */
#define CYCLE_POINTS_A_VARIABLE 1e4

static double least_first_slack(const mo_solver *solver)
{
    return 1000 * mo_max(solver->scoring.tolerance, 1e-8);
}

/* A budget that is only a generous cap must not put off the first feasible point. */
static double first_cycle(const mo_solver *solver)
{
    return CYCLE_POINTS_A_VARIABLE * (double)solver->objective->shape.dimension *
           (double)solver->scoring.repeats;
}

double mo_slack_first(const mo_solver *solver)
{
    if (solver->scoring.equalities == 0)
        return 0; /* with inequalities alone, slack only lets the population gather outside */
    return mo_clamp(10 * solver->record.best.score.violation, least_first_slack(solver), DBL_MAX);
}

double mo_slack_at(const mo_solver *solver, double progress)
{
    /* The search ends strictly, and so does one that is made somewhat longer. */
    if (!(solver->first_slack > 0) || (progress >= ENDS_AT && progress < 2))
        return 0;
    /* Each cycle after the first is as long as all before it. */
    double cycles = mo_max(progress, (double)solver->evaluations / first_cycle(solver));
    double through = cycles < 1 ? cycles : 2 * frexp(cycles, &(int){0}) - 1;
    double left = 1 - through / ENDS_AT;
    /* By a steady factor, since in a wide box most of the way down is far above the answer. */
    double last = mo_min(least_first_slack(solver), 1e-3 * solver->first_slack);
    return left > 0 ? mo_pow(solver->first_slack, left) * mo_pow(last, 1 - left) : 0;
}

uint64_t mo_slack_first_end(const mo_solver *solver)
{
    if (solver->scoring.equalities == 0)
        return 0;
    double horizon = solver->limits.horizon ? (double)solver->limits.horizon : INFINITY;
    return (uint64_t)(ENDS_AT * mo_min(first_cycle(solver), horizon));
}
