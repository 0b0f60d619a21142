/* A function in the user's program, dressed as a plugin. */
#include <string.h>

#include <metaopt/plugin.h>

#include "core/base/error.h"
#include "plugins/problem.h"

static const double *copy_bounds(const mo_host *host, const double *bounds, size_t dimension)
{
    double *copy = host->allocate(host, dimension, sizeof *copy);
    return copy ? memcpy(copy, bounds, dimension * sizeof *copy) : NULL;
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
    shape->lower = copy_bounds(host, function->lower, function->dimension);
    shape->upper = copy_bounds(host, function->upper, function->dimension);
    return !shape->lower || !shape->upper;
}

static int32_t evaluate(void *self, const mo_batch *batch)
{
    const mo_function *function = self;
    if (!function->call)
        return batch->fail(batch, 0, "there is nothing to call; use ask and tell");
    for (size_t i = 0; i < batch->count; i++)
        batch->values[i] =
            function->call(batch->x + i * batch->point_stride, batch->dimension, function->context);
    return 0;
}

mo_status mo_problem_from_function(const mo_function *function, mo_problem **problem,
                                   mo_error *error)
{
    *problem = NULL;
    if (!MO_HAS(function, upper))
        return MO_FAIL(error, MO_ERROR_INPUT, "set the function's size to sizeof(mo_function)");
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
