/* The reductions that a controller sees. One thread takes members and coordinates at a fixed step
 * from the first, so the cost is the same at any size, and the sums have one order. */
#include "core/kernels/states.h"
#include "core/kernels/variant.h"

typedef struct sample {
    size_t size, step;
} sample;

MO_INLINE sample sample_of(size_t count, size_t most)
{
    size_t size = count < most ? count : most;
    return (sample){size, count / size};
}

MO_INLINE void measure_coordinate(const mo_survey_state *state, sample members, size_t j,
                                  mo_survey *sums)
{
    double lower = state->frame.lower[j], upper = state->frame.upper[j];
    double scale = 1 / (upper - lower), leader = state->frame.best[j], sum = 0, squares = 0;
    size_t on_bounds = 0;
    for (size_t k = 0; k < members.size; k++) {
        double x = mo_at(mo_row_of(state->points, k * members.step), j);
        double away = (x - leader) * scale;
        on_bounds += (x == lower) | (x == upper);
        sum += away;
        squares += away * away;
        state->distances[k] += away * away;
    }
    double mean = sum / (double)members.size;
    double variance = mo_max(squares / (double)members.size - mean * mean, 0.0);
    sums->variance += variance;
    sums->least_variance = mo_min(sums->least_variance, variance);
    sums->most_variance = mo_max(sums->most_variance, variance);
    sums->offset += mean * mean;
    sums->on_bounds += (double)on_bounds / (double)members.size;
}

MO_INLINE void measure_places(const mo_survey_state *state, sample members, mo_survey *survey)
{
    sample coordinates = sample_of(state->frame.dimension, MO_SURVEYED_COORDINATES);
    double free = 0;
    for (size_t k = 0; k < members.size; k++)
        state->distances[k] = 0;
    for (size_t j = 0; j < coordinates.size * coordinates.step; j += coordinates.step)
        if (state->frame.upper[j] - state->frame.lower[j] > 1e-300) {
            measure_coordinate(state, members, j, survey);
            free++;
        }
    survey->variance /= mo_max(free, 1.0);
    survey->offset /= mo_max(free, 1.0);
    survey->on_bounds /= mo_max(free, 1.0);
}

MO_INLINE size_t rank_of(const mo_survey_state *state, sample members, size_t k, double slack)
{
    mo_score own = state->scores[k * members.step];
    size_t rank = 0;
    for (size_t other = 0; other < k; other++)
        rank += !mo_score_beats(own, state->scores[other * members.step], slack);
    for (size_t other = k + 1; other < members.size; other++)
        rank += mo_score_beats(state->scores[other * members.step], own, slack);
    return rank;
}

MO_INLINE void measure_ranks(const mo_survey_state *state, sample members, double slack,
                             mo_survey *survey)
{
    double size = (double)members.size, sum = 0, squares = 0, products = 0;
    for (size_t k = 0; k < members.size; k++) {
        size_t rank = rank_of(state, members, k, slack);
        if (rank == members.size / 2)
            survey->median = state->scores[k * members.step];
        if (rank == members.size * 7 / 8)
            survey->poor = state->scores[k * members.step];
        double distance = mo_sqrt(state->distances[k]);
        sum += distance;
        squares += state->distances[k];
        products += distance * ((double)rank - (size - 1) / 2);
    }
    double spreads = (squares - sum * sum / size) * (size * (size * size - 1) / 12);
    survey->correlation = spreads > 0 ? products / mo_sqrt(spreads) : 0;
}

MO_INLINE void survey(const mo_survey_state *state, mo_span span)
{
    sample members = sample_of(state->count, MO_SURVEYED_MEMBERS);
    mo_survey found = {.least_variance = 1};
    measure_places(state, members, &found);
    *state->survey = found;
    /* In place, since its conditional stores would put a local copy on a GPU's stack. */
    measure_ranks(state, members, span.now.slack, state->survey);
}
MO_KERNEL(mo_survey_members, mo_survey_state, survey)
