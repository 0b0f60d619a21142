/* Random numbers addressed by position, never by thread. A key and a generation name a stream,
 * and coordinate j of point i takes its draw number i * dimension + j. */
#ifndef MO_KERNELS_DRAWS_H
#define MO_KERNELS_DRAWS_H

#include "core/kernels/variant.h"

/* The generation's stream for `key`, moved on to draw number `position`. */
MO_INLINE mo_random mo_stream_at(const mo_frame *frame, uint64_t key, mo_span span,
                                 uint64_t position)
{
    mo_random random = mo_random_stream(key, span.now.generation);
    for (const mo_jump *level = frame->jumps; position != 0; level += MO_JUMPS_PER_LEVEL) {
        random.state = mo_jump_apply(level[position % MO_JUMPS_PER_LEVEL], random.state);
        position /= MO_JUMPS_PER_LEVEL;
    }
    return random;
}

/* That stream at the span's first coordinate. */
MO_INLINE mo_random mo_coordinate_stream(const mo_frame *frame, uint64_t key, mo_span span)
{
    return mo_stream_at(frame, key, span, span.first * frame->dimension + span.begin);
}

/* The jump over k <= 8 draws, as constant expressions. */
#define MO_STEP_IF(k, least, factor) ((k) >= (least) ? (factor) : 1)
#define MO_MULTIPLIER_2 (MO_PCG_MULTIPLIER * MO_PCG_MULTIPLIER)
#define MO_MULTIPLIER_4 (MO_MULTIPLIER_2 * MO_MULTIPLIER_2)
#define MO_MULTIPLIER(k)                                                                           \
    (MO_STEP_IF((k) % 2, 1, MO_PCG_MULTIPLIER) * MO_STEP_IF((k) % 4, 2, MO_MULTIPLIER_2) *         \
     MO_STEP_IF(k, 4, MO_MULTIPLIER_4) * MO_STEP_IF(k, 8, MO_MULTIPLIER_4))
#define MO_TERM(k, power) ((k) > (power) ? MO_MULTIPLIER(power) : 0)
#define MO_ADDEND(k)                                                                               \
    (MO_STREAM_INCREMENT * (MO_TERM(k, 0) + MO_TERM(k, 1) + MO_TERM(k, 2) + MO_TERM(k, 3) +        \
                            MO_TERM(k, 4) + MO_TERM(k, 5) + MO_TERM(k, 6) + MO_TERM(k, 7)))

#if MO_LANES >= 4

#if MO_LANES == 4
#define MO_PER_LANE(constant) {constant(0), constant(1), constant(2), constant(3)}
typedef mo_u4 mo_draws;

/* AVX2 multiplies only 32-bit halves. */
MO_INLINE mo_draws mo_multiply(mo_draws a, mo_draws b)
{
    mo_draws cross = (mo_draws)_mm256_mul_epu32((__m256i)(a >> 32), (__m256i)b) +
                     (mo_draws)_mm256_mul_epu32((__m256i)a, (__m256i)(b >> 32));
    return (mo_draws)_mm256_mul_epu32((__m256i)a, (__m256i)b) + (cross << 32);
}

MO_INLINE mo_draws mo_low_half_twice(mo_draws x)
{
    return (mo_draws)_mm256_shuffle_epi32((__m256i)x, _MM_SHUFFLE(2, 2, 0, 0));
}

MO_INLINE mo_draws mo_low_half_under(mo_draws x, uint64_t high)
{
    return (mo_draws)_mm256_blend_epi32((__m256i)x, (__m256i)((mo_draws){0} + high), 0xaa);
}
#else
#define MO_PER_LANE(constant)                                                                      \
    {constant(0), constant(1), constant(2), constant(3),                                           \
     constant(4), constant(5), constant(6), constant(7)}
typedef mo_u8 mo_draws;

MO_INLINE mo_draws mo_multiply(mo_draws a, mo_draws b)
{
    return a * b;
}

MO_INLINE mo_draws mo_low_half_twice(mo_draws x)
{
    return (x & 0xffffffffULL) | x << 32;
}

MO_INLINE mo_draws mo_low_half_under(mo_draws x, uint64_t high)
{
    return (x & 0xffffffffULL) | high;
}
#endif

MO_INLINE mo_draws mo_draws_from(uint64_t state)
{
    const mo_draws multipliers = MO_PER_LANE(MO_MULTIPLIER);
    const mo_draws addends = MO_PER_LANE(MO_ADDEND);
    return mo_multiply((mo_draws){0} + state, multipliers) + addends;
}

/* The next MO_LANES values of mo_random_uniform. */
MO_INLINE mo_real mo_uniform(mo_draws *draws)
{
    mo_draws state = *draws;
    *draws = mo_multiply(state, (mo_draws){0} + MO_MULTIPLIER(MO_LANES)) + MO_ADDEND(MO_LANES);
    mo_draws output = mo_low_half_twice((state >> 45) ^ (state >> 27)) >> (state >> 59);
    /* Under the exponent of 2^20, the last bit is worth 2^-32. */
    return (mo_real)mo_low_half_under(output, 0x4130000000000000ULL) - 0x1p20;
}

#else /* The portable twin: scalar multiplies are the quicker way to one or two draws. */

typedef struct mo_draws {
    uint64_t state;
} mo_draws;

MO_INLINE mo_draws mo_draws_from(uint64_t state)
{
    return (mo_draws){state};
}

MO_INLINE mo_real mo_uniform(mo_draws *draws)
{
    uint64_t state = draws->state;
    draws->state = state * MO_MULTIPLIER(MO_LANES) + MO_ADDEND(MO_LANES);
#if MO_LANES == 1
    return (double)mo_random_output(state) * 0x1p-32;
#else
    uint64_t next = state * MO_MULTIPLIER(1) + MO_ADDEND(1);
    return (mo_real){(double)mo_random_output(state), (double)mo_random_output(next)} * 0x1p-32;
#endif
}

#endif

/* The draws for one point's coordinates. Moves a coordinate stream on to the next point. */
MO_INLINE mo_draws mo_draws_for_row(const mo_frame *frame, mo_random *stream)
{
    mo_draws draws = mo_draws_from(stream->state);
    stream->state = mo_jump_apply(frame->row_jump, stream->state);
    return draws;
}

#endif
