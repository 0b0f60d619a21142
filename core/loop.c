/* One generation: ask, evaluate, settle, tell. Running, stepping and ask/tell all come through
 * the same two halves, open_portion and close_step. */
#include <math.h>

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/system.h"
#include "core/slack.h"

static void open_portion(mo_solver *solver)
{
    mo_portion *portion = &solver->portion;
    if (!portion->proposal) {
        mo_relay *relay = &solver->relay;
        double progress = mo_solver_standing(solver).progress;
        mo_moment now = {solver->batches, mo_relay_progress(relay, progress),
                         mo_slack_at(solver, progress), 0};
        solver->proposal = relay->method->ask(relay->state, now);
        *portion = (mo_portion){.proposal = &solver->proposal, .now = now};
    }
    uint64_t due = mo_smaller(solver->proposal.toll - portion->paid, mo_solver_affordable(solver));
    if (due > 0) {
        pthread_mutex_lock(&solver->lock);
        portion->paid += due;
        solver->evaluations += due;
        pthread_mutex_unlock(&solver->lock);
    }
    /* Portions end at the same points whether or not the run was stopped between them. */
    size_t end = solver->evaluator.capacity;
    while (end <= portion->first)
        end += solver->evaluator.capacity;
    portion->count = mo_smaller(mo_smaller(end, solver->proposal.count) - portion->first,
                                mo_solver_affordable(solver));
    portion->first_evaluation = mo_solver_settled_evaluations(solver) + 1;
}

/* The step's evaluations as rows on the host. */
static mo_job open_job(mo_solver *solver)
{
    mo_evaluator *evaluator = &solver->evaluator;
    mo_job job;
    if (mo_solver_is_judging(solver)) {
        job = mo_noise_judge(solver->noise, mo_solver_affordable(solver));
    } else if (solver->noise) {
        open_portion(solver);
        job = mo_noise_repeat(solver->noise, evaluator, &solver->portion);
    } else {
        open_portion(solver);
        mo_matrix rows = solver->portion.count > 0 ? mo_evaluator_rows(evaluator, &solver->portion)
                                                   : (mo_matrix){0};
        job = (mo_job){.rows = rows.data,
                       .stride = rows.stride,
                       .count = solver->portion.count,
                       .values = evaluator->host_values,
                       .value_stride = evaluator->capacity};
    }
    job.first_evaluation = solver->evaluations + 1;
    job.deadline = mo_solver_deadline(solver);
    return job;
}

/* `best` is the score to beat, from before the batch. */
static void trace(mo_solver *solver, const mo_settlement *batch, mo_score best)
{
    mo_score scores[256];
    const size_t room = sizeof scores / sizeof *scores;
    for (size_t i = 0; i < batch->count; i++) {
        if (i % room == 0)
            mo_arena_read(&solver->backend.arena, scores, batch->scores + i,
                          mo_smaller(room, batch->count - i) * sizeof *scores);
        if (solver->backend.arena.status != MO_OK || !mo_score_beats(scores[i % room], best, 0))
            continue;
        best = scores[i % room];
        solver->tracer(solver->tracer_context,
                       batch->first_evaluation + i * solver->scoring.repeats,
                       solver->scoring.sign * best.value, best.violation);
    }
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
        .stall =
            mo_solver_stall(solver, portion->first_evaluation - 1 + done * solver->scoring.repeats),
        .device = solver->backend.device};
    mo_entry earlier = solver->record.best;
    mo_settle(&batch);
    mo_arena_read(&solver->backend.arena, &solver->record, &solver->ledger->record,
                  sizeof solver->record);
    solver->generations = solver->batches;
    if (solver->tracer && solver->record.best.index != earlier.index)
        trace(solver, &batch, earlier.index ? earlier.score : mo_score_failed());
}

static void tell_if_complete(mo_solver *solver, size_t done)
{
    mo_portion *portion = &solver->portion;
    portion->written = true;
    portion->first += done;
    if (portion->first < solver->proposal.count)
        return;
    if (solver->backend.arena.status == MO_OK)
        mo_relay_tell(&solver->relay, &solver->proposal, portion->now, mo_solver_standing(solver));
    if (isnan(solver->first_slack) && solver->record.best.index != 0)
        solver->first_slack = mo_slack_first(solver);
    portion->proposal = NULL;
    solver->batches++;
}

static void notify(mo_solver *solver)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(solver, &result, NULL);
    solver->observer(solver->observer_context, &result);
}

/* Returns how many points of the batch have gained their scores. */
static size_t take_values(mo_solver *solver, size_t done)
{
    solver->evaluations += done;
    if (mo_solver_is_judging(solver)) {
        mo_noise_take_judged(solver->noise, done);
        return 0;
    }
    if (solver->noise)
        done = mo_noise_average(solver->noise, &solver->evaluator, &solver->portion, done);
    settle(solver, done);
    return done;
}

static mo_status require_a_value(const mo_solver *solver, mo_error *error)
{
    bool has_finished = solver->stop != MO_STOP_NONE && solver->stop != MO_STOP_INTERRUPTED;
    if (!has_finished || solver->record.best.index != 0 ||
        mo_crew_interim(&solver->evaluator.crew, solver->scoring).best_point)
        return MO_OK;
    if (solver->evaluations == 0 || (solver->noise && solver->noise->current->valid > 0))
        return MO_FAIL(
            error, MO_ERROR_OBJECTIVE,
            "the time was up before one point had all its evaluations; allow more time%s",
            solver->noise ? ", or fewer repeats" : "");
    return MO_FAIL(error, MO_ERROR_OBJECTIVE,
                   "%s failed at every point: all %llu values were NaN or infinite, or never "
                   "came; check its bounds and inputs",
                   solver->objective->name, (unsigned long long)solver->evaluations);
}

/* The clock would cost a small swarm 3% of its time, so it is read only when the coarse one ticks.
 */
static bool needs_the_time(const mo_solver *solver, size_t done)
{
    return solver->limits.time < INFINITY || !mo_pace_is_fleeting(&solver->backend.pace, done) ||
           mo_coarse_clock() > solver->last_time;
}

static void take_the_time(mo_solver *solver, size_t done)
{
    double now = mo_clock(), share = done ? (double)done / (double)solver->untimed : 0;
    mo_pace_record(&solver->backend.pace, done, share * (now - solver->last_time));
    solver->threads = solver->backend.pace.chosen;
    solver->last_time = now;
    solver->untimed = 0;
}

/* The number of the batch's first evaluation, which an earlier step may have made. */
static uint64_t start_of_batch(const mo_solver *solver)
{
    const mo_portion *portion = &solver->portion;
    return portion->first_evaluation - portion->first * solver->scoring.repeats;
}

/* `status` is that of the step's evaluations, of which the first `done` have values. */
static mo_status close_step(mo_solver *solver, size_t done, mo_status status, mo_error *error)
{
    uint64_t batch_start = start_of_batch(solver);
    pthread_mutex_lock(&solver->lock);
    bool was_judging = mo_solver_is_judging(solver);
    size_t scored = take_values(solver, done);
    mo_crew_settle(&solver->evaluator.crew, done, status != MO_OK);
    if (!was_judging)
        tell_if_complete(solver, scored);
    if (status == MO_OK && solver->log.file)
        status = mo_logbook_check(&solver->log, error);
    if (status == MO_OK)
        status = mo_arena_check(&solver->backend.arena, error);
    if (status == MO_OK)
        status = mo_solver_check_fault(solver, error);

    solver->untimed += done;
    bool is_timed = needs_the_time(solver, done);
    if (is_timed)
        take_the_time(solver, done);
    solver->stop = status == MO_OK ? mo_solver_decide(solver) : MO_STOP_ERROR;
    if (!is_timed && solver->stop != MO_STOP_NONE)
        take_the_time(solver, done);
    pthread_mutex_unlock(&solver->lock);

    if (solver->observer && scored > 0 && solver->record.best.index >= batch_start)
        notify(solver);
    return status == MO_OK ? require_a_value(solver, error) : status;
}

static mo_status get_ready(mo_solver *solver, mo_error *error)
{
    if (solver->lent.count > 0)
        return MO_FAIL(error, MO_ERROR_ORDER, "tell the values of the last batch first");
    if (solver->stop == MO_STOP_ERROR)
        return MO_FAIL(error, MO_ERROR_ORDER, "the search has failed, and cannot go on");
    return mo_solver_start(solver, error);
}

static bool has_failed(const mo_solver *solver)
{
    return solver->backend.arena.status != MO_OK || solver->fault.status != MO_OK;
}

mo_status mo_solver_step(mo_solver *solver, mo_error *error)
{
    mo_status status = get_ready(solver, error);
    if (status != MO_OK || solver->stop != MO_STOP_NONE)
        return status == MO_OK ? require_a_value(solver, error) : status;
    size_t done = 0;
    if (solver->noise) {
        mo_job job = open_job(solver);
        if (!has_failed(solver))
            status = mo_crew_run(&solver->evaluator.crew, &job, &done, error);
    } else {
        open_portion(solver);
        if (!has_failed(solver) && solver->portion.count > 0)
            status = mo_evaluator_run(&solver->evaluator, &solver->portion,
                                      mo_solver_deadline(solver), &done, error);
    }
    return close_step(solver, done, status, error);
}

mo_status mo_solver_run(mo_solver *solver, mo_error *error)
{
    mo_status status = mo_solver_step(solver, error);
    while (status == MO_OK && solver->stop == MO_STOP_NONE)
        status = mo_solver_step(solver, error);
    return status;
}

/* As close_step, for values that came from outside into the job's own rows. */
static mo_status close_told(mo_solver *solver, size_t done, mo_status status, mo_error *error)
{
    if (!solver->noise)
        mo_evaluator_take_back(&solver->evaluator, done);
    return close_step(solver, done, status, error);
}

/* Fills the values of the job's first points that were paid for before a resume, and counts them.
 */
static size_t recall(const mo_solver *solver, const mo_job *job)
{
    size_t i = 0;
    while (i < job->count &&
           mo_journal_recall(&solver->journal, job->first_evaluation + i,
                             job->rows + i * job->stride, job->values + i, job->value_stride))
        i++;
    return i;
}

mo_status mo_solver_ask(mo_solver *solver, const mo_batch **batch, mo_error *error)
{
    *batch = NULL;
    mo_status status = get_ready(solver, error);
    while (status == MO_OK && solver->stop == MO_STOP_NONE && !*batch) {
        mo_job job = open_job(solver);
        if (has_failed(solver) || job.count == 0)
            return close_step(solver, 0, MO_OK, error);
        size_t known = recall(solver, &job);
        if (known > 0) {
            status = close_told(solver, known, MO_OK, error);
        } else {
            solver->lent = mo_crew_lend(&solver->evaluator.crew, &job);
            *batch = &solver->lent;
        }
    }
    return status;
}

mo_status mo_solver_tell(mo_solver *solver, mo_error *error)
{
    const mo_batch *lent = &solver->lent;
    if (lent->count == 0)
        return MO_FAIL(error, MO_ERROR_ORDER, "there is no batch to tell; ask for one first");
    size_t done = 0;
    mo_status status = mo_crew_take_back(&solver->evaluator.crew, lent, &done, error);
    for (size_t i = 0; solver->log.file && i < done; i++)
        mo_logbook_append(&solver->log, lent->first_evaluation + i, mo_batch_seed(lent, i),
                          lent->x + i * lent->point_stride, lent->values + i, lent->value_stride);
    solver->lent.count = 0;
    return close_told(solver, done, status, error);
}
