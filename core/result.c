/* What a solver has found so far, which any thread may ask for. */
#include <math.h>
#include <string.h>

#include "core/base/sizes.h"
#include "core/solver.h"

const char *mo_stop_name(mo_stop stop)
{
    static const char *const names[] = {"none",  "evals",       "time",  "target",
                                        "stall", "interrupted", "error", "converged"};
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}

static void fill_result(mo_solver *solver, mo_result *result, double *x)
{
    const mo_interim interim = mo_crew_interim(&solver->evaluator.crew, solver->scoring);
    mo_entry best = solver->record.best;
    size_t bytes = solver->objective->shape.dimension * sizeof *x;
    mo_finding judged =
        solver->noise ? mo_verdict_finding(&solver->noise->verdict) : (mo_finding){0};
    if (judged.average) {
        best = (mo_entry){mo_average_score(judged.average, solver->scoring), judged.evaluation};
        result->samples = judged.average->valid;
        result->standard_error = mo_average_error(judged.average);
        if (x)
            memcpy(x, judged.x, bytes);
    } else if (interim.best_point && (best.index == 0 || mo_entry_beats(interim.best, best, 0))) {
        best = interim.best;
        if (x)
            memcpy(x, interim.best_point, bytes);
    } else if (x && best.index != 0) {
        double *coded = solver->evaluator.codings ? solver->coded_result : x;
        mo_arena_read(&solver->backend.arena, coded, solver->best_point, bytes);
        if (coded != x)
            mo_decode_point(&solver->objective->shape, &solver->search.order, coded, x,
                            solver->result_words);
    }
    if (best.index != 0) {
        result->value = solver->scoring.sign * best.score.value;
        result->violation = best.score.violation;
        result->best_evaluation = best.index;
        result->method = mo_relay_finder(&solver->relay, best.index);
    }
    result->stop = solver->stop;
    result->evaluations = solver->evaluations + interim.evaluations;
    result->failed_evaluations =
        (solver->noise ? solver->noise->failed : solver->record.failed) + interim.failed;
    result->generations = solver->generations;
    result->restarts = solver->relay.account.episodes - solver->relay.account.is_over;
    result->seconds = mo_solver_seconds(solver);
    result->progress = mo_min(mo_solver_progress(solver, result->seconds), 1);
    result->device = solver->backend.device;
    result->threads = (uint32_t)solver->threads;
    result->simd = mo_simd_name(solver->backend.simd);
    result->device_module = solver->backend.device_code.path;
}

mo_status mo_solver_result(mo_solver *solver, mo_result *result, double *x)
{
    if (result && !MO_HAS(result, stop))
        return MO_ERROR_INPUT;
    /* A program built against an older header has a shorter structure. */
    mo_result whole = {.size = result ? (uint32_t)mo_smaller(result->size, sizeof whole) : 0,
                       .value = NAN,
                       .violation = NAN,
                       .device = MO_NO_DEVICE,
                       .standard_error = NAN};
    for (size_t j = 0; x && j < solver->objective->shape.dimension; j++)
        x[j] = NAN;
    if (solver->started) {
        pthread_mutex_lock(&solver->lock);
        fill_result(solver, &whole, x);
        pthread_mutex_unlock(&solver->lock);
    }
    if (result)
        memcpy(result, &whole, whole.size);
    return MO_OK;
}
