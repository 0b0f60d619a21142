/* A function in the user's program, dressed as a plugin. */
#include <string.h>

#include <metaopt/plugin.h>

#include "core/base/error.h"
#include "plugins/problem.h"

static const void *copy_of(const mo_host *host, const void *items, size_t count, size_t item_size)
{
    void *copy = host->allocate(host, count, item_size);
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static int32_t open_function(const mo_host *host, mo_shape *shape, void **self)
{
    mo_function *function = &((mo_problem *)host->host_context)->function;
    if (!function->lower || !function->upper)
        return host->fail(host, "set both lower and upper");
    *self = function;
    shape->dimension = function->dimension;
    if (function->dimension > MO_DIMENSION_MOST)
        return 0; /* refused, with the limit, before the bounds are read */
    shape->inequalities = function->inequalities;
    shape->equalities = function->equalities;
    shape->flags = function->flags;
    shape->scratch = mo_numbers_a_point(shape) - 1; /* for the constraints */
    if (shape->scratch > 0 && function->call && !function->call_fully)
        return host->fail(host, "with constraints, set call_fully in place of call");
    shape->lower = copy_of(host, function->lower, function->dimension, sizeof(double));
    shape->upper = copy_of(host, function->upper, function->dimension, sizeof(double));
    if (function->kinds)
        shape->kinds = copy_of(host, function->kinds, function->dimension, sizeof(uint32_t));
    return !shape->lower || !shape->upper || (function->kinds && !shape->kinds);
}

static int32_t evaluate_fully(const mo_function *function, const mo_batch *batch)
{
    double *constraints = batch->scratch;
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t k = 0; k < batch->constraints; k++)
            constraints[k] = __builtin_nan("");
        batch->values[i] =
            function->call_fully(batch->x + i * batch->point_stride, batch->dimension, constraints,
                                 mo_batch_seed(batch, i), function->context);
        for (size_t k = 0; k < batch->constraints; k++)
            batch->values[(1 + k) * batch->value_stride + i] = constraints[k];
    }
    return 0;
}

static int32_t evaluate(void *self, const mo_batch *batch)
{
    const mo_function *function = self;
    if (function->call_fully)
        return evaluate_fully(function, batch);
    if (!function->call)
        return batch->fail(batch, 0, "there is nothing to call; use ask and tell");
    for (size_t i = 0; i < batch->count; i++)
        batch->values[i] =
            function->call(batch->x + i * batch->point_stride, batch->dimension, function->context);
    return 0;
}

/* Whether a program that was built with a later header has set a field that is not known here. */
static bool has_later_fields(const mo_function *function)
{
    const unsigned char *bytes = (const unsigned char *)function;
    for (size_t at = sizeof *function; at < function->size; at++)
        if (bytes[at] != 0)
            return true;
    return false;
}

mo_status mo_problem_from_function(const mo_function *function, mo_problem **problem,
                                   mo_error *error)
{
    *problem = NULL;
    if (!MO_HAS(function, call_fully))
        return MO_FAIL(error, MO_ERROR_INPUT, "set the function's size to sizeof(mo_function)");
    if (has_later_fields(function))
        return MO_FAIL(error, MO_ERROR_INPUT, "the function has fields that need a newer metaopt");
    const mo_plugin plugin = {MO_PLUGIN_HEADER,
                              .flags = function->thread_safe ? MO_PLUGIN_THREAD_SAFE : 0,
                              .name = "the function", .open = open_function, .evaluate = evaluate};
    mo_problem *made = NULL;
    mo_status status = mo_problem_create(&plugin, NULL, &made, error);
    if (status != MO_OK)
        return status;
    memcpy(&made->function, function,
           function->size < sizeof *function ? function->size : sizeof *function);
    status = mo_problem_open(made, NULL, error);
    if (status == MO_OK)
        *problem = made;
    else
        mo_problem_destroy(made);
    return status;
}
