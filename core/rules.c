/* When a search ends. A noisy one leaves a share of its budget and its time to the verdict. */
#include "core/base/sizes.h"
#include "core/base/system.h"
#include "core/slack.h"

#define NOISY_SEARCH_TIME 0.9

static uint64_t searching_part(const mo_solver *solver, uint64_t budget)
{
    if (!solver->noise)
        return budget;
    return mo_larger(budget - mo_verdict_share(budget), mo_smaller(budget, solver->noise->repeats));
}

static uint64_t left_of(uint64_t budget, uint64_t spent)
{
    return budget > spent ? budget - spent : 0;
}

double mo_solver_seconds(const mo_solver *solver)
{
    double now = solver->stop == MO_STOP_NONE ? mo_clock() : solver->last_time;
    return solver->earlier_seconds + (now - solver->start_time);
}

double mo_solver_progress(const mo_solver *solver, double seconds)
{
    const mo_limits *limits = &solver->limits;
    return limits->horizon
               ? (double)solver->evaluations / (double)searching_part(solver, limits->horizon)
               : seconds / (solver->earlier_seconds + limits->time);
}

/* Under slack the search is not trying to better the best point, so the count starts afterwards. */
uint64_t mo_solver_stall(const mo_solver *solver, uint64_t evaluations)
{
    uint64_t start = mo_slack_first_end(solver), stall = solver->limits.stall;
    return start > 0 && evaluations < start + stall ? UINT64_MAX : stall;
}

mo_standing mo_solver_standing(const mo_solver *solver)
{
    const mo_limits *limits = &solver->limits;
    double progress = mo_solver_progress(solver, solver->earlier_seconds + solver->last_time -
                                                     solver->start_time);
    double horizon = limits->horizon ? (double)searching_part(solver, limits->horizon)
                                     : (solver->evaluations && progress > 0
                                            ? (double)solver->evaluations / progress
                                            : MO_INTEGER_MOST);
    uint64_t idle = left_of(solver->evaluations,
                            mo_larger(solver->record.best.index, mo_slack_first_end(solver)));
    return (mo_standing){progress, horizon / (double)solver->scoring.repeats,
                         idle >= limits->stall / 2};
}

uint64_t mo_solver_settled_evaluations(const mo_solver *solver)
{
    return solver->evaluations - (solver->noise ? solver->noise->current->draws : 0);
}

uint64_t mo_solver_affordable(const mo_solver *solver)
{
    if (!solver->noise || mo_solver_is_judging(solver))
        return left_of(solver->limits.evals, solver->evaluations);
    return left_of(searching_part(solver, solver->limits.evals),
                   mo_solver_settled_evaluations(solver)) /
           solver->noise->repeats;
}

double mo_solver_deadline(const mo_solver *solver)
{
    double share = solver->noise && !mo_solver_is_judging(solver) ? NOISY_SEARCH_TIME : 1;
    return solver->start_time + share * solver->limits.time;
}

static bool is_cancelled(const mo_solver *solver)
{
    return __atomic_load_n(&solver->cancel, __ATOMIC_RELAXED) != 0;
}

static mo_stop reason_to_pause(const mo_solver *solver)
{
    if (mo_solver_affordable(solver) == 0)
        return MO_STOP_EVALS;
    if (is_cancelled(solver))
        return MO_STOP_INTERRUPTED;
    return solver->last_time >= mo_solver_deadline(solver) ? MO_STOP_TIME : MO_STOP_NONE;
}

/* Only the budget, the time or an interruption leaves a portion unfinished. */
static bool is_in_mid_portion(const mo_solver *solver)
{
    const mo_portion *portion = &solver->portion;
    return portion->proposal &&
           (portion->first == 0 || portion->first % solver->evaluator.capacity != 0);
}

/* An unbroken run tests the target and the stall between portions. So must one that may go on. */
static mo_stop reason_in_values(const mo_solver *solver)
{
    mo_stop pause = reason_to_pause(solver);
    bool may_go_on = pause == MO_STOP_NONE || pause == MO_STOP_INTERRUPTED;
    return may_go_on && is_in_mid_portion(solver) ? MO_STOP_NONE : (mo_stop)solver->record.stop;
}

static mo_stop reason_to_end_search(const mo_solver *solver)
{
    mo_stop reason = solver->record.stop ? reason_in_values(solver) : MO_STOP_NONE;
    if (reason != MO_STOP_NONE)
        return reason;
    return solver->relay.account.is_over ? MO_STOP_CONVERGED : reason_to_pause(solver);
}

mo_stop mo_solver_decide(mo_solver *solver)
{
    if (!solver->noise)
        return reason_to_end_search(solver);
    mo_verdict *verdict = &solver->noise->verdict;
    if (verdict->race.stage == MO_VERDICT_WAITING) {
        mo_stop reason = reason_to_end_search(solver);
        if (reason == MO_STOP_NONE || reason == MO_STOP_INTERRUPTED)
            return reason;
        uint64_t left = left_of(solver->limits.evals, solver->evaluations);
        uint64_t wanted = mo_verdict_share(solver->evaluations);
        mo_verdict_begin(verdict, reason,
                         reason == MO_STOP_EVALS ? left : mo_smaller(left, wanted));
    }
    return verdict->race.stage == MO_VERDICT_DONE ? (mo_stop)verdict->race.reason
                                                  : reason_to_pause(solver);
}

void mo_solver_follow_limits(mo_solver *solver)
{
    solver->limits = mo_options_limits(solver->options);
    solver->record.stop =
        mo_record_stop(&solver->record, solver->evaluations, solver->limits.target,
                       mo_solver_stall(solver, solver->evaluations));
    if (solver->noise) {
        /* The verdict stands, unless the search may go on. */
        uint64_t *stage = &solver->noise->verdict.race.stage;
        uint64_t reached = *stage;
        *stage = MO_VERDICT_WAITING;
        if (reason_in_values(solver) || solver->relay.account.is_over ||
            mo_solver_affordable(solver) == 0)
            *stage = reached;
        if (*stage == MO_VERDICT_DONE && reason_in_values(solver) && mo_solver_affordable(solver))
            solver->noise->verdict.race.reason = reason_in_values(solver);
    }
    solver->stop = mo_solver_decide(solver);
}
