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
    size_t best = mo_entry_beats((mo_entry){kept[left], left}, (mo_entry){kept[i], i}) ? left : i;
    return mo_entry_beats((mo_entry){kept[right], right}, (mo_entry){kept[best], best}) ? right : best;
}

typedef struct particle {
    mo_row position, velocity, own_best, leader;
    double inertia;
} particle;

MO_INLINE void fly(const pso_state *pso, particle p, size_t j, mo_real own_pull, mo_real social_pull)
{
    mo_real x = mo_get(p.position, j);
    mo_real v = p.inertia * mo_get(p.velocity, j) + own_pull * (mo_get(p.own_best, j) - x) +
                social_pull * (mo_get(p.leader, j) - x);
    mo_real limit = mo_get(mo_vector_row(pso->speed_limit), j);
    v = mo_clamp(v, -limit, limit);
    mo_real free_flight = x + v;
    mo_real landed = mo_into_box(&pso->frame, j, free_flight);
    mo_put(p.position, j, landed);
    /* A particle that kept its speed would stay pressed against the wall. */
    mo_put(p.velocity, j, mo_select(landed == free_flight, v, 0.0));
}

MO_INLINE void move(const pso_state *shared, mo_span span)
{
    const pso_state pso = *shared;
    enum { DRAWS_A_PARTICLE = 3 };
    mo_random own_stream = mo_coordinate_stream(&pso.frame, pso.own_key, span);
    mo_random social_stream = mo_coordinate_stream(&pso.frame, pso.social_key, span);
    mo_random choices =
        mo_stream_at(&pso.frame, pso.straight_key, span, span.first * DRAWS_A_PARTICLE);
    particle p = {.leader = mo_vector_row(pso.frame.best),
                  .inertia = pso.w_start + (pso.w_end - pso.w_start) * span.now.progress};

    MO_EACH_ITEM (i, span) {
        /* In a ring others read this particle's best, so it was updated in a pass of its own. */
        if (pso.ring)
            p.leader = mo_row_of(pso.own_best, best_neighbour(shared, i, span));
        else
            remember_one(shared, i, span);
        p.position = mo_row_of(pso.position, i);
        p.velocity = mo_row_of(pso.velocity, i);
        p.own_best = mo_row_of(pso.own_best, i);
        mo_draws own = mo_draws_for_row(&pso.frame, &own_stream);
        mo_draws social = mo_draws_for_row(&pso.frame, &social_stream);

        bool straight = mo_random_uniform(&choices) < pso.straight_share;
        double own_pull = pso.c1 * mo_random_uniform(&choices);
        double social_pull = pso.c2 * mo_random_uniform(&choices);
        if (straight) {
            MO_EACH_LANES (j, span)
                fly(&pso, p, j, mo_lanes_of(own_pull), mo_lanes_of(social_pull));
        } else {
            MO_EACH_LANES (j, span)
                fly(&pso, p, j, pso.c1 * mo_uniform(&own), pso.c2 * mo_uniform(&social));
        }
    }
}
MO_KERNEL(pso_move, pso_state, move)
