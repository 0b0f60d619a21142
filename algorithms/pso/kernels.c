#include "algorithms/pso/state.h"
#include "core/kernels/draws.h"
#include "core/kernels/foresight.h"

MO_INLINE void set_speed_limit(const pso_state *pso, mo_span span)
{
    MO_EACH_LANES (j, span)
        mo_put(mo_vector_row(pso->speed_limit), j,
               pso->v_max * (mo_upper(&pso->frame, j) - mo_lower(&pso->frame, j)));
}
MO_KERNEL(pso_set_speed_limit, pso_state, set_speed_limit)

MO_INLINE void remember(const pso_state *pso, mo_span span)
{
    MO_EACH_ITEM (i, span)
        if (mo_keep_score(mo_kept_sides_at(&pso->scores, span.now.turn), i, span))
            mo_copy_row(mo_row_of(pso->own_best, i), mo_row_of(pso->position, i), span);
}
MO_KERNEL(pso_remember, pso_state, remember)

MO_INLINE size_t best_neighbour(const pso_state *pso, size_t i, mo_span span)
{
    const mo_score *kept = pso->scores.kept[1 - (span.now.turn & MO_KEPT_SIDE)];
    size_t left = i == 0 ? pso->population - 1 : i - 1;
    size_t right = i + 1 == pso->population ? 0 : i + 1;
    size_t best =
        mo_entry_beats((mo_entry){kept[left], left}, (mo_entry){kept[i], i}, span.now.slack) ? left
                                                                                             : i;
    return mo_entry_beats((mo_entry){kept[right], right}, (mo_entry){kept[best], best},
                          span.now.slack)
               ? right
               : best;
}

typedef struct particle {
    mo_row position, velocity, leader;
    /* Where its best point is now, and where to put the position that it leaves. If that is not its
     * new best, the latter is the position itself, so that the copy needs no branch. */
    mo_row own_best, leaves_to;
} particle;

MO_INLINE particle particle_at(const pso_state *pso, size_t i, bool has_improved)
{
    mo_row position = mo_row_of(pso->position, i), own_best = mo_row_of(pso->own_best, i);
    return (particle){.position = position,
                      .velocity = mo_row_of(pso->velocity, i),
                      .leader = mo_vector_row(pso->frame.best),
                      .own_best = {has_improved ? position.at : own_best.at, position.step},
                      .leaves_to = {has_improved ? own_best.at : position.at, position.step}};
}

MO_INLINE void fly(const pso_state *pso, particle one, size_t j, double inertia, mo_uniforms pull)
{
    mo_real x = mo_get(one.position, j), own_best = mo_get(one.own_best, j);
    mo_put(one.leaves_to, j, x);
    mo_real v = inertia * mo_get(one.velocity, j) + pull.first * (pso->c1 * (own_best - x)) +
                pull.second * (pso->c2 * (mo_get(one.leader, j) - x));
    mo_real limit = mo_get(mo_vector_row(pso->speed_limit), j);
    v = mo_clamp(v, -limit, limit);
    mo_real landed = mo_into_box(&pso->frame, j, x + v);
    mo_put(one.position, j, landed);
    /* Keeping or losing its speed, a whole swarm can end up stuck to a wall. */
    mo_put(one.velocity, j, mo_select(landed == x + v, v, -0.5 * v));
}

/* Returns the draws of the next particle: running on is quicker than a fresh start for each. */
MO_INLINE mo_draws fly_by_axis(const pso_state *pso, particle one, double inertia, mo_draws draws,
                               mo_jump over_last, mo_span span, bool is_large)
{
    size_t j = span.begin;
    for (; j + MO_LANES <= span.end; j += MO_LANES) {
        if (is_large) {
            mo_foresee_onward(one.position, j);
            mo_foresee_onward(one.velocity, j);
            mo_foresee_onward(one.own_best, j);
        }
        fly(pso, one, j, inertia, mo_coarse_uniforms(&draws));
    }
    if (j == span.end)
        return draws;
    mo_draws next = mo_draws_after(draws, over_last);
    fly(pso, one, j, inertia, mo_coarse_uniforms(&draws));
    return next;
}

MO_INLINE void move_swarm(const pso_state *shared, mo_span span, bool is_plain, bool is_large)
{
    enum { DRAWS_A_PARTICLE = 3 };
    const pso_state pso = *shared;
    const mo_kept_sides sides = mo_kept_sides_at(&shared->scores, span.now.turn);
    double inertia = pso.w_start + (pso.w_end - pso.w_start) * span.now.progress;
    mo_jump over_last = pso.frame.jumps[pso.frame.dimension % MO_LANES];
    mo_draws draws = mo_draws_from(mo_coordinate_stream(&pso.frame, pso.pull_key, span).state);
    mo_random choices = mo_stream_at(&pso.frame, pso.straight_key, span,
                                     is_plain ? 0 : span.first * DRAWS_A_PARTICLE);
    bool ring = !is_plain && pso.ring;

    MO_EACH_ITEM (i, span) {
        /* In a ring others read this particle's best, so it was updated in a pass of its own. */
        particle one = particle_at(&pso, i, !ring && mo_keep_score(sides, i, span));
        if (ring)
            one.leader = mo_row_of(pso.own_best, best_neighbour(shared, i, span));
        bool straight = !is_plain && mo_random_uniform(&choices) < pso.straight_share;
        mo_uniforms pull;
        pull.first = mo_lanes_of(mo_random_uniform(&choices));
        pull.second = mo_lanes_of(mo_random_uniform(&choices));
        if (straight) {
            MO_EACH_LANES (j, span)
                fly(&pso, one, j, inertia, pull);
            draws = mo_draws_after(draws, pso.frame.row_jump);
        } else {
            draws = fly_by_axis(&pso, one, inertia, draws, over_last, span, is_large);
        }
    }
}

MO_INLINE void move(const pso_state *pso, mo_span span)
{
    bool is_large = mo_needs_onward_foresight(pso->population, pso->frame.dimension);
    if (pso->straight_share > 0 || pso->ring)
        move_swarm(pso, span, false, is_large);
    else if (is_large)
        move_swarm(pso, span, true, true);
    else
        move_swarm(pso, span, true, false);
}
MO_KERNEL(pso_move, pso_state, move)
