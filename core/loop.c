/* One generation: ask, evaluate, settle, tell. Running, stepping and ask/tell all come through
 * the same two halves, open_portion and close_portion. */
#include <float.h>
#include <math.h>

#include "core/base/error.h"
#include "core/base/system.h"
#include "core/solver.h"

double mo_solver_progress(const mo_solver *solver, double now)
{
    const mo_limits *limits = &solver->limits;
    double progress = limits->horizon ? (double)solver->evaluations / (double)limits->horizon
                                      : (solver->earlier_seconds + now - solver->start_time) /
                                            (solver->earlier_seconds + limits->time);
    return mo_min(progress, 1);
}

mo_stop mo_solver_rule_met(const mo_solver *solver, mo_stop by_values)
{
    if (by_values != MO_STOP_NONE)
        return by_values;
    return solver->evaluations >= solver->limits.evals ? MO_STOP_EVALS : MO_STOP_NONE;
}

static double deadline_of(const mo_solver *solver)
{
    return solver->start_time + solver->limits.time;
}

static mo_stop reason_to_stop(const mo_solver *solver)
{
    mo_stop stop = mo_solver_rule_met(solver, (mo_stop)solver->record.stop);
    if (stop != MO_STOP_NONE)
        return stop;
    if (__atomic_load_n(&solver->cancel, __ATOMIC_RELAXED))
        return MO_STOP_INTERRUPTED;
    return solver->last_time >= deadline_of(solver) ? MO_STOP_TIME : MO_STOP_NONE;
}

/* An equality holds in too thin a sheet to be found or followed, so at first the search overlooks
 * violations well above the first batch's least, and then ever smaller ones (after Takahama and
 * Sakai's epsilon-constrained method). */
static double first_slack(const mo_solver *solver)
{
    if (solver->scoring.equalities == 0)
        return 0; /* with inequalities alone, slack only lets the population gather outside */
    double near = 100 * solver->scoring.tolerance;
    return mo_min(10 * mo_max(solver->record.best.score.violation, near), DBL_MAX);
}

static double slack_at(const mo_solver *solver, double progress)
{
    const double ends_at = 0.7;
    double left = 1 - progress / ends_at;
    return solver->first_slack > 0 && left > 0
               ? solver->first_slack * (left * left * left * left * left)
               : 0;
}

static void open_portion(mo_solver *solver)
{
    mo_portion *portion = &solver->portion;
    if (!portion->proposal) {
        double progress = mo_solver_progress(solver, solver->last_time);
        mo_moment now = {solver->batches, progress, slack_at(solver, progress), 0};
        solver->proposal = solver->algorithm->ask(solver->algorithm_state, now);
        *portion = (mo_portion){.proposal = &solver->proposal, .now = now};
    }
    uint64_t affordable = solver->limits.evals - solver->evaluations;
    size_t left = solver->proposal.count - portion->first;
    portion->count = left < affordable ? left : (size_t)affordable;
    portion->first_evaluation = solver->evaluations + 1;
}

static void settle(mo_solver *solver, size_t done)
{
    const mo_portion *portion = &solver->portion;
    mo_settlement batch = {
        .ledger = solver->ledger,
        .best_point = solver->best_point,
        .leading_point = solver->search.frame.best,
        .dimension = solver->search.frame.dimension,
        .points = mo_backend_points_from(&solver->backend, solver->proposal.points, portion->first),
        .values = solver->evaluator.values,
        .scores = solver->proposal.scores + portion->first,
        .count = done,
        .first_evaluation = portion->first_evaluation,
        .slack = portion->now.slack,
        .target = solver->limits.target,
        .stall = solver->limits.stall,
        .device = solver->backend.device};
    mo_settle(&batch);
    mo_arena_read(&solver->backend.arena, &solver->record, &solver->ledger->record,
                  sizeof solver->record);
    solver->evaluations += done;
    solver->generations = solver->batches;
}

static void tell_if_complete(mo_solver *solver, size_t done)
{
    mo_portion *portion = &solver->portion;
    portion->written = true;
    portion->first += done;
    if (portion->first < solver->proposal.count)
        return;
    if (solver->algorithm->tell && solver->record.best.index != 0)
        solver->algorithm->tell(solver->algorithm_state, portion->now);
    if (isnan(solver->first_slack) && solver->record.best.index != 0)
        solver->first_slack = first_slack(solver);
    portion->proposal = NULL;
    solver->batches++;
}

static void notify(mo_solver *solver)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(solver, &result, NULL);
    solver->observer(solver->observer_context, &result);
}

/* `status` is that of the evaluation, which gave values to the portion's first `done` points. */
static mo_status close_portion(mo_solver *solver, size_t done, mo_status status, mo_error *error)
{
    uint64_t earlier_best = solver->record.best.index;
    pthread_mutex_lock(&solver->lock);
    settle(solver, done);
    mo_crew_settle(&solver->evaluator.crew, done, status != MO_OK);
    tell_if_complete(solver, done);
    if (status == MO_OK)
        status = mo_arena_check(&solver->backend.arena, error);

    double now = mo_clock();
    mo_pace_record(&solver->backend.pace, done, now - solver->last_time);
    solver->threads = solver->backend.pace.chosen;
    solver->last_time = now;
    solver->stop = status == MO_OK ? reason_to_stop(solver) : MO_STOP_ERROR;
    pthread_mutex_unlock(&solver->lock);

    if (solver->observer && solver->record.best.index != earlier_best)
        notify(solver);
    bool finished = solver->stop != MO_STOP_NONE && solver->stop != MO_STOP_INTERRUPTED;
    if (status == MO_OK && finished && solver->record.best.index == 0 &&
        !mo_crew_interim(&solver->evaluator.crew, solver->scoring).best_point)
        return MO_FAIL(error, MO_ERROR_OBJECTIVE,
                       "%s failed at every point: all %llu values were NaN or infinite; check its "
                       "bounds and inputs",
                       solver->objective->name, (unsigned long long)solver->evaluations);
    return status;
}

static mo_status get_ready(mo_solver *solver, mo_error *error)
{
    if (solver->lent.count > 0)
        return MO_FAIL(error, MO_ERROR_ORDER, "tell the values of the last batch first");
    return mo_solver_start(solver, error);
}

mo_status mo_solver_step(mo_solver *solver, mo_error *error)
{
    mo_status status = get_ready(solver, error);
    if (status != MO_OK || solver->stop != MO_STOP_NONE)
        return status;
    open_portion(solver);
    size_t done = 0;
    status =
        mo_evaluator_run(&solver->evaluator, &solver->portion, deadline_of(solver), &done, error);
    return close_portion(solver, done, status, error);
}

mo_status mo_solver_run(mo_solver *solver, mo_error *error)
{
    mo_status status = mo_solver_step(solver, error);
    while (status == MO_OK && solver->stop == MO_STOP_NONE)
        status = mo_solver_step(solver, error);
    return status;
}

mo_status mo_solver_ask(mo_solver *solver, const mo_batch **batch, mo_error *error)
{
    *batch = NULL;
    mo_status status = get_ready(solver, error);
    if (status != MO_OK || solver->stop != MO_STOP_NONE)
        return status;
    open_portion(solver);
    mo_batch lent = mo_evaluator_lend(&solver->evaluator, &solver->portion);
    if (solver->backend.arena.status != MO_OK)
        return close_portion(solver, 0, MO_OK, error);
    solver->lent = lent;
    *batch = &solver->lent;
    return MO_OK;
}

mo_status mo_solver_tell(mo_solver *solver, mo_error *error)
{
    size_t count = solver->lent.count;
    if (count == 0)
        return MO_FAIL(error, MO_ERROR_ORDER, "there is no batch to tell; ask for one first");
    solver->lent.count = 0;
    mo_evaluator_take_back(&solver->evaluator, count);
    return close_portion(solver, count, MO_OK, error);
}
