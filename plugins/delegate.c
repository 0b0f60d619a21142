/* Evaluations that the library's caller takes elsewhere, and their other end. */
#include "core/backend.h"
#include "core/base/error.h"
#include "plugins/problem.h"

mo_status mo_problem_delegate(mo_problem *problem,
                              int32_t (*evaluate)(void *context, const mo_batch *batch),
                              void *context, mo_error *error)
{
    mo_objective *objective = &problem->objective;
    if (!mo_problem_shape(problem) || objective->delegated || !evaluate)
        return MO_FAIL(error, MO_ERROR_ORDER,
                       "delegate a problem once, to a function, after opening it");
    problem->undelegated = *objective;
    objective->delegated = true;
    objective->flags |= MO_PLUGIN_THREAD_SAFE;
    objective->flags &= ~(uint64_t)MO_PLUGIN_LANEWISE; /* the other end makes the tile */
    objective->self = context;
    objective->evaluate = evaluate;
    return MO_OK;
}

mo_status mo_problem_evaluate_batch(const mo_problem *problem, const mo_batch *batch, size_t *done,
                                    mo_error *error)
{
    *done = 0;
    if (!mo_problem_shape(problem))
        return MO_FAIL(error, MO_ERROR_ORDER, "open the problem before evaluating it");
    if (!MO_HAS(batch, host_context) || batch->coordinate_stride != 1 ||
        batch->worker >= MO_THREADS_MOST)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "a batch needs its size, a coordinate_stride of 1 and a worker below %d",
                       MO_THREADS_MOST);
    /* The call's own, so that calls may overlap. */
    mo_arena arena = {.device = MO_NO_DEVICE};
    uint32_t widest = mo_simd_detect();
    mo_caller *caller = mo_caller_create(
        &arena, problem->objective.delegated ? &problem->undelegated : &problem->objective,
        batch->worker, batch->simd < widest ? batch->simd : widest,
        batch->cancel ? batch->cancel : &problem->never_cancelled);
    mo_status status = mo_arena_check(&arena, error);
    if (caller) {
        caller->batch.noise_key = batch->noise_key;
        *done = mo_caller_evaluate(caller, batch->x, batch->point_stride, batch->count,
                                   batch->first_evaluation, batch->values, batch->value_stride);
        if (*done < batch->count)
            status =
                MO_FAIL(error, MO_ERROR_OBJECTIVE, "%s",
                        *caller->failure.message ? caller->failure.message : "it gave no reason");
    }
    mo_arena_release(&arena);
    return status;
}
