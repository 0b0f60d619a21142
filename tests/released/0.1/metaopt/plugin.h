/* What a plugin includes. It links to nothing: `cc -shared -fPIC` builds it.
 *
 * Built again with -DMO_DEVICE_MODULE and the offload flags, the same source is the plugin's
 * device module, whose `evaluate` receives device memory and launches a kernel. */
#ifndef METAOPT_PLUGIN_H
#define METAOPT_PLUGIN_H

#include "abi.h"
#include "maths.h"

#ifdef MO_DEVICE_MODULE
#define MO_IS_DEVICE_MODULE 1
#else
#define MO_IS_DEVICE_MODULE 0
#endif

#ifdef __cplusplus
#define MO_EXPORTED extern "C" __attribute__((visibility("default")))
#else
#define MO_EXPORTED __attribute__((visibility("default")))
#endif

/* The fields of an mo_plugin that describe the build. */
#define MO_PLUGIN_HEADER                                                                           \
    .abi_version = MO_ABI_VERSION, .size = sizeof(mo_plugin),                                      \
    .parameter_size = sizeof(mo_parameter), .variant_size = sizeof(mo_variant),                    \
    .is_device_module = MO_IS_DEVICE_MODULE

/* Exports the plugin: MO_PLUGIN(.name = "mine", .open = ..., .evaluate = ...); */
#define MO_PLUGIN(...) MO_EXPORTED const mo_plugin mo_plugin_entry = {MO_PLUGIN_HEADER, __VA_ARGS__}

/* MO_REPORTS(extension, f) defines mo_plugin.extension for a plugin whose only one is a report:
 *     void f(void *self, const double *x, const mo_report *report); */
#define MO_REPORTS(name, function)                                                                 \
    static const void *name(void *self, const char *id)                                            \
    {                                                                                              \
        static const mo_report_extension mo_table = {sizeof mo_table, function};                   \
        (void)self;                                                                                \
        return __builtin_strcmp(id, MO_EXTENSION_REPORT) == 0 ? &mo_table : NULL;                  \
    }

/* Whether the run has been interrupted. A long evaluation may then give up through batch->fail,
 * which is not counted as an error. */
MO_INLINE int mo_batch_cancelled(const mo_batch *batch)
{
    return __atomic_load_n(batch->cancel, __ATOMIC_RELAXED) != 0;
}

/* Code that met the other layout would read the wrong numbers without any sign. */
#define MO_REQUIRE_LAYOUT(batch, lanewise)                                                         \
    if (((batch)->coordinate_stride != 1) != (lanewise))                                           \
    return (batch)->fail(batch, 0, "%s",                                                           \
                         (lanewise) ? "MO_LANEWISE needs the flag MO_PLUGIN_LANEWISE"              \
                                    : "MO_POINTWISE cannot have the flag MO_PLUGIN_LANEWISE")

/* MO_POINTWISE(evaluate, f) defines mo_plugin.evaluate from a function of one point:
 *     double f(const double *x, size_t dimension, const void *data);
 * MO_CONSTRAINED(evaluate, f, count) does so for one that also fills `count` constraints:
 *     double f(const double *x, size_t dimension, const void *data, double *constraints); */
#define MO_POINTWISE(name, function)                                                               \
    MO_EACH_POINT(name, 0, 0,                                                                      \
                  mo_values[i] = function(mo_x + i * mo_point_stride, mo_dimension, mo_data))

#define MO_CONSTRAINED(name, function, count)                                                      \
    MO_INLINE void name##_point(const double *x, size_t dimension, const void *data,               \
                                double *value, size_t stride)                                      \
    {                                                                                              \
        double constraints[count];                                                                 \
        for (size_t k = 0; k < (count); k++)                                                       \
            constraints[k] = __builtin_nan("");                                                    \
        *value = function(x, dimension, data, constraints);                                        \
        for (size_t k = 0; k < (count); k++)                                                       \
            value[(1 + k) * stride] = constraints[k];                                              \
    }                                                                                              \
    MO_EACH_POINT(name, 0, count,                                                                  \
                  name##_point(mo_x + i * mo_point_stride, mo_dimension, mo_data, mo_values + i,   \
                               mo_value_stride))

/* MO_NOISY(evaluate, f) does so for one that draws its random numbers from `seed`. Set the
 * shape's flag MO_SHAPE_NOISY too. It runs on the host alone.
 *     double f(const double *x, size_t dimension, const void *data, uint32_t seed); */
#define MO_NOISY(name, function)                                                                   \
    static int32_t name(void *self, const mo_batch *batch)                                         \
    {                                                                                              \
        (void)self;                                                                                \
        MO_REQUIRE_LAYOUT(batch, 0);                                                               \
        if (batch->device != MO_NO_DEVICE)                                                         \
            return batch->fail(batch, 0, "MO_NOISY needs the shape's flag MO_SHAPE_NOISY");        \
        for (size_t i = 0; i < batch->count; i++)                                                  \
            batch->values[i] = function(batch->x + i * batch->point_stride, batch->dimension,      \
                                        batch->data, mo_batch_seed(batch, i));                     \
        return 0;                                                                                  \
    }

#ifdef MO_DEVICE_MODULE
/* clang-format off */
#define MO_FOR_EACH_POINT                                                                          \
    MO_PRAGMA(omp target teams distribute parallel for device(batch->device) defaultmap(none)      \
              is_device_ptr(mo_x, mo_values, mo_scratch, mo_data)                                  \
              firstprivate(mo_count, mo_dimension, mo_point_stride, mo_stride, mo_value_stride))
/* clang-format on */
#else
#define MO_FOR_EACH_POINT
#endif

/* Defines a batch function that runs `statement` for each point i, on a device a thread to a point.
 * Only scalars cross to the kernel: a structure would cost a copy at every launch. A lane-wise
 * statement may fill any number of constraints. */
#define MO_EACH_POINT(name, lanewise, filled, statement)                                           \
    static int32_t name(void *self, const mo_batch *batch)                                         \
    {                                                                                              \
        MO_REQUIRE_LAYOUT(batch, lanewise);                                                        \
        if (!(lanewise) && batch->constraints != (filled))                                         \
            return batch->fail(batch, 0,                                                           \
                               "the shape has %u constraints, but the objective fills %u",         \
                               batch->constraints, (unsigned)(filled));                            \
        const double *mo_x = batch->x;                                                             \
        double *mo_values = batch->values, *mo_scratch = batch->scratch;                           \
        const void *mo_data = batch->data;                                                         \
        size_t mo_count = batch->count, mo_dimension = batch->dimension;                           \
        size_t mo_point_stride = batch->point_stride, mo_stride = batch->coordinate_stride;        \
        size_t mo_value_stride = batch->value_stride;                                              \
        (void)self, (void)mo_scratch, (void)mo_point_stride, (void)mo_stride,                      \
            (void)mo_value_stride, (void)mo_dimension;                                             \
        MO_FOR_EACH_POINT                                                                          \
        for (size_t i = 0; i < mo_count; i++)                                                      \
            statement;                                                                             \
        return 0;                                                                                  \
    }

/* A whole thread-safe plugin, from a function as MO_POINTWISE takes and two arrays of bounds. */
#define MO_SIMPLE_PLUGIN(plugin_name, function, lower_bounds, upper_bounds)                        \
    MO_POINTWISE(mo_simple_evaluate, function)                                                     \
    static int32_t mo_simple_open(const mo_host *host, mo_shape *shape, void **self)               \
    {                                                                                              \
        (void)self;                                                                                \
        const void *mo_places[] = {&(lower_bounds), &(upper_bounds)};                              \
        if (mo_places[0] != (lower_bounds) || mo_places[1] != (upper_bounds))                      \
            return host->fail(host, "MO_SIMPLE_PLUGIN takes arrays of bounds, not pointers");      \
        shape->dimension = sizeof(lower_bounds) / sizeof(double);                                  \
        shape->lower = (lower_bounds);                                                             \
        shape->upper = (upper_bounds);                                                             \
        return sizeof(upper_bounds) == shape->dimension * sizeof(double)                           \
                   ? 0                                                                             \
                   : host->fail(host, "there must be as many upper bounds as lower ones");         \
    }                                                                                              \
    MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = plugin_name, .open = mo_simple_open,         \
              .evaluate = mo_simple_evaluate)

#endif
