#include "algorithms/pso/state.h"
#include "core/kernels/draws.h"

MO_INLINE void set_speed_limit(const pso_state *pso, mo_span span)
{
    MO_EACH_LANES (j, span)
        mo_put(mo_vector_row(pso->speed_limit), j,
               pso->v_max * (mo_upper(&pso->frame, j) - mo_lower(&pso->frame, j)));
}
MO_KERNEL(pso_set_speed_limit, pso_state, set_speed_limit)

MO_INLINE void remember_one(const pso_state *pso, size_t i, mo_span span)
{
    if (mo_keep_score(&pso->scores, i, span))
        mo_copy_row(mo_row_of(pso->own_best, i), mo_row_of(pso->position, i), span);
}

MO_INLINE void remember(const pso_state *pso, mo_span span)
{
    MO_EACH_ITEM (i, span)
        remember_one(pso, i, span);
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

/* With `straight`, the two factors of `pull` serve every coordinate. */
MO_INLINE void fly(const pso_state *pso, size_t i, mo_row leader, mo_draws draws, bool straight,
                   mo_uniforms pull, mo_span span)
{
    double inertia = pso->w_start + (pso->w_end - pso->w_start) * span.now.progress;
    mo_row position = mo_row_of(pso->position, i);
    mo_row velocity = mo_row_of(pso->velocity, i);
    mo_row own_best = mo_row_of(pso->own_best, i);
    MO_EACH_LANES (j, span) {
        if (!straight)
            pull = mo_coarse_uniforms(&draws);
        mo_real x = mo_get(position, j);
        mo_real v = inertia * mo_get(velocity, j) +
                    pull.first * (pso->c1 * (mo_get(own_best, j) - x)) +
                    pull.second * (pso->c2 * (mo_get(leader, j) - x));
        mo_real limit = mo_get(mo_vector_row(pso->speed_limit), j);
        v = mo_clamp(v, -limit, limit);
        mo_real landed = mo_into_box(&pso->frame, j, x + v);
        mo_put(position, j, landed);
        /* Keeping or losing its speed, a whole swarm can end up stuck to a wall. */
        mo_put(velocity, j, mo_select(landed == x + v, v, -0.5 * v));
    }
}

MO_INLINE void move_swarm(const pso_state *shared, mo_span span, bool some_straight)
{
    enum { DRAWS_A_PARTICLE = 3 };
    const pso_state pso = *shared;
    mo_random stream = mo_coordinate_stream(&pso.frame, pso.pull_key, span);
    mo_random choices =
        mo_stream_at(&pso.frame, pso.straight_key, span, span.first * DRAWS_A_PARTICLE);
    mo_row leader = mo_vector_row(pso.frame.best);

    MO_EACH_ITEM (i, span) {
        /* In a ring others read this particle's best, so it was updated in a pass of its own. */
        if (pso.ring)
            leader = mo_row_of(pso.own_best, best_neighbour(shared, i, span));
        else
            remember_one(shared, i, span);
        bool straight = some_straight && mo_random_uniform(&choices) < pso.straight_share;
        mo_uniforms pull;
        pull.first = mo_lanes_of(mo_random_uniform(&choices));
        pull.second = mo_lanes_of(mo_random_uniform(&choices));
        fly(&pso, i, leader, mo_draws_for_row(&pso.frame, &stream), straight, pull, span);
    }
}

MO_INLINE void move(const pso_state *pso, mo_span span)
{
    if (pso->straight_share > 0)
        move_swarm(pso, span, true);
    else
        move_swarm(pso, span, false);
}
MO_KERNEL(pso_move, pso_state, move)
