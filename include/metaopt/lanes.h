/* Objectives that run a SIMD lane, or a device thread, per point. C only.
 *
 *     MO_LANEWISE(evaluate, {
 *         mo_real sum = {0};
 *         for (size_t j = 0; j < dimension; j++)
 *             sum += MO_X(j) * MO_X(j);
 *         return sum;
 *     })
 *
 * defines mo_plugin.evaluate for a plugin with the flag MO_PLUGIN_LANEWISE. The body is compiled
 * for each instruction set, with mo_real a vector of doubles (on a device, one double). It sees
 * `dimension`, `data`, MO_X(j) and its working space, MO_SCRATCH(k) and MO_SET_SCRATCH(k, value),
 * and gives each constraint that the shape declares by MO_SET_CONSTRAINT(k, value).
 * It may use arithmetic, comparisons and maths.h on an mo_real, but not `if`: use mo_select. */
#ifndef METAOPT_LANES_H
#define METAOPT_LANES_H

#include "detail/vectors.h"
#include "plugin.h"

#define MO_LOAD_LANES(from) MO_FOR_TYPE_OF((mo_real){0}, mo_load)(from)
#define MO_STORE_LANES(to, value) mo_store(to, MO_WIDEN(value, (mo_real){0}))
#define MO_X(j) MO_LOAD_LANES(mo_x + (j) * mo_stride)
#define MO_SCRATCH(k) MO_LOAD_LANES(mo_scratch + (k) * mo_stride)
#define MO_SET_CONSTRAINT(k, value) MO_STORE_LANES(mo_values + (1 + (k)) * mo_value_stride, value)
#define MO_SET_SCRATCH(k, value) MO_STORE_LANES(mo_scratch + (k) * mo_stride, value)

#define MO_LANES_BODY(name, type, target, ...)                                                     \
    target MO_INLINE type name(const double *mo_x, double *mo_scratch, size_t mo_stride,           \
                               size_t dimension, const void *data, double *mo_values,              \
                               size_t mo_value_stride)                                             \
    {                                                                                              \
        typedef type mo_real __attribute__((unused));                                              \
        (void)mo_x, (void)mo_scratch, (void)mo_stride, (void)dimension, (void)data;                \
        (void)mo_values, (void)mo_value_stride;                                                    \
        __VA_ARGS__                                                                                \
    }

#ifdef MO_DEVICE_MODULE

#define MO_LANEWISE(name, ...)                                                                     \
    MO_LANES_BODY(name##_lane, double, , __VA_ARGS__)                                              \
    MO_EACH_POINT(name, 1, 0,                                                                      \
                  mo_values[i] = name##_lane(mo_x + i, mo_scratch + i, mo_stride, mo_dimension,    \
                                             mo_data, mo_values + i, mo_value_stride))

#else

#define MO_LANES_BATCH(name, type, target, ...)                                                    \
    MO_LANES_BODY(name##_lanes, type, target, __VA_ARGS__)                                         \
    target static void name(const mo_batch *batch)                                                 \
    {                                                                                              \
        for (size_t i = 0; i < batch->count; i += sizeof(type) / sizeof(double)) {                 \
            type value = name##_lanes(batch->x + i, batch->scratch + i, MO_TILE, batch->dimension, \
                                      batch->data, batch->values + i, batch->value_stride);        \
            mo_store(batch->values + i, value);                                                    \
        }                                                                                          \
    }

#ifdef MO_X86_VECTORS
#define MO_LANEWISE(name, ...)                                                                     \
    MO_LANES_BATCH(name##_baseline, mo_v2, , __VA_ARGS__)                                          \
    MO_LANES_BATCH(name##_avx2, mo_v4, MO_FOR_AVX2, __VA_ARGS__)                                   \
    MO_LANES_BATCH(name##_avx512, mo_v8, MO_FOR_AVX512, __VA_ARGS__)                               \
    static int32_t name(void *self, const mo_batch *batch)                                         \
    {                                                                                              \
        (void)self;                                                                                \
        MO_REQUIRE_LAYOUT(batch, 1);                                                               \
        if (batch->simd >= MO_SIMD_AVX512)                                                         \
            name##_avx512(batch);                                                                  \
        else if (batch->simd == MO_SIMD_AVX2)                                                      \
            name##_avx2(batch);                                                                    \
        else                                                                                       \
            name##_baseline(batch);                                                                \
        return 0;                                                                                  \
    }
#else
#define MO_LANEWISE(name, ...)                                                                     \
    MO_LANES_BATCH(name##_baseline, mo_v2, , __VA_ARGS__)                                          \
    static int32_t name(void *self, const mo_batch *batch)                                         \
    {                                                                                              \
        (void)self;                                                                                \
        MO_REQUIRE_LAYOUT(batch, 1);                                                               \
        name##_baseline(batch);                                                                    \
        return 0;                                                                                  \
    }
#endif

#endif
#endif
