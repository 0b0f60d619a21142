/* Particle swarm optimisation (Kennedy and Eberhart 1995), with inertia (Shi and Eberhart 1998) or
 * constriction (Clerc and Kennedy 2002).
 *
 *     v <- w v + c1 U (p - x) + c2 U (g - x);  x <- x + v
 *
 * Particles start at rest and move together. One that hits the box bounces at half its speed.
 * Our addition: in a share of the moves, each U may be one number for all coordinates. */
#include <math.h>

#include "algorithms/pso/state.h"
#include "core/algorithm.h"
#include "core/base/error.h"
#include "core/base/settings.h"

MO_IMPORT_KERNEL(pso_set_speed_limit);
MO_IMPORT_KERNEL(pso_remember);
MO_IMPORT_KERNEL(pso_move);

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("60", 2, "particles"),
    {"preset", MO_TYPE_CHOICE, 0, "default", 0, 0, "default|paper|constrained",
     "the settings that measured best, the published ones, or those for constraints, which a "
     "problem that has any starts from"},
    MO_RESTARTS_PARAMETER("same", ""),
    {"topology", MO_TYPE_CHOICE, MO_PARAMETER_TUNABLE, "global", 0, 0, "global|ring",
     "whose best a particle follows: the swarm's, or that of itself and its two neighbours"},
    {"inertia", MO_TYPE_CHOICE, 0, "constant", 0, 0, "constant|falling|constriction",
     "constriction scales the whole update by a factor that follows from c1 + c2"},
    {"w", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.6", 0, 1.5, NULL,
     "the constant inertia, or where it falls from"},
    {"w-end", MO_TYPE_REAL, 0, "0.4", 0, 1.5, NULL, "falling inertia at the end of the horizon"},
    {"c1", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "2.2", 0, 10, NULL,
     "the pull of the particle's own best"},
    {"c2", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "1.4", 0, 10, NULL,
     "the pull of the best it follows"},
    {"v-max", MO_TYPE_REAL, 0, "0.5", 1e-6, 1, NULL, "the speed limit, in widths of the box"},
    {"straight", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0", 0, 1, NULL,
     "the share of moves that draw once for all coordinates, and so can slide along a valley or a "
     "constraint; 0.85 by default with up to 12 variables and 5 particles for each"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "population", "40"},
    {"preset", "paper", "inertia", "falling"},
    {"preset", "constrained", "population", "200"},
    {"preset", "constrained", "topology", "ring"},
    {"preset", "constrained", "straight", "0.95"},
    {"inertia", "falling", "w", "0.9"},
    {"inertia", "falling", "c1", "2"},
    {"inertia", "falling", "c2", "2"},
    {"inertia", "constriction", "c1", "2.05"},
    {"inertia", "constriction", "c2", "2.05"},
    {0},
};

#define PRESET(name, topology, w, c)                                                               \
    {                                                                                              \
        name, MO_CARRY_ON,                                                                         \
        {                                                                                          \
            {"topology", topology}, {"w", w}, {"c1", c},                                           \
            {                                                                                      \
                "c2", c                                                                            \
            }                                                                                      \
        }                                                                                          \
    }

static const mo_action actions[] = {
    {"default", MO_CARRY_ON, {{0}}},
    PRESET("constricted", 0, 0.7298, 1.496),
    PRESET("eager", 0, 0.4, 1.9),
    PRESET("tight", 0, 0.55, 1.3),
    PRESET("loose", 0, 0.85, 1.1),
    PRESET("constricted-ring", 1, 0.7298, 1.496),
    PRESET("eager-ring", 1, 0.4, 1.9),
    PRESET("tight-ring", 1, 0.55, 1.3),
    PRESET("loose-ring", 1, 0.85, 1.1),
    {"by-axis", MO_CARRY_ON, {{"straight", 0}}},
    {"straight", MO_CARRY_ON, {{"straight", 0.85}}},
    {"oppose", MO_OPPOSE, {{0}}},
    MO_MANOEUVRES,
};

typedef struct pso {
    const mo_search *search;
    pso_state usual;
    mo_proposal start, move, oppose;
    bool ring, moving;
} pso;

static double total_pull(const mo_settings *settings)
{
    return mo_settings_number(settings, "c1") + mo_settings_number(settings, "c2");
}

/* Straight moves keep the swarm in the space that it spans, so they suit only an ample one. */
static mo_status fit(mo_settings *settings, size_t dimension, mo_error *error)
{
    const size_t most_variables = 12, particles_a_variable = 5;
    bool is_ample =
        dimension <= most_variables &&
        (size_t)mo_settings_number(settings, "population") >= particles_a_variable * dimension;
    return is_ample && mo_settings_is(settings, "preset", "default") &&
                   !mo_settings_given(settings, "straight")
               ? mo_settings_set(settings, "straight", "0.85", error)
               : MO_OK;
}

static mo_status check(const mo_settings *settings, mo_error *error)
{
    bool constriction = mo_settings_is(settings, "inertia", "constriction");
    if (constriction && mo_settings_changed(settings, "w"))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "w has no effect under constriction; set inertia=constant or falling");
    if (!mo_settings_is(settings, "inertia", "falling") && mo_settings_changed(settings, "w-end"))
        return MO_FAIL(error, MO_ERROR_INPUT, "w-end has an effect only with inertia=falling");
    if (constriction && total_pull(settings) <= 4)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "constriction needs c1 + c2 above 4; raise them, or set inertia=constant");
    return MO_OK;
}

static void read_coefficients(pso_state *state, const mo_settings *settings)
{
    state->c1 = mo_settings_number(settings, "c1");
    state->c2 = mo_settings_number(settings, "c2");
    state->w_start = state->w_end = mo_settings_number(settings, "w");
    if (mo_settings_is(settings, "inertia", "falling"))
        state->w_end = mo_settings_number(settings, "w-end");
    if (mo_settings_is(settings, "inertia", "constriction")) {
        double phi = total_pull(settings);
        double chi = 2 / (phi - 2 + sqrt(phi * phi - 4 * phi));
        state->w_start = state->w_end = chi;
        state->c1 *= chi;
        state->c2 *= chi;
    }
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    size_t count = search->episode.population;
    pso_state state = {.frame = search->frame,
                       .population = count,
                       .ring = mo_settings_is(settings, "topology", "ring"),
                       .v_max = mo_settings_number(settings, "v-max"),
                       .straight_share = mo_settings_number(settings, "straight"),
                       .straight_key = mo_key_for(search->seed, "pso straight"),
                       .pull_key = mo_key_for(search->seed, "pso pull")};
    read_coefficients(&state, settings);
    state.position = mo_search_matrix(search, "positions", count);
    state.velocity = mo_search_matrix(search, "velocities", count);
    state.own_best = mo_search_matrix(search, "own bests", count);
    state.speed_limit = mo_search_vector(search, "speed limit");
    mo_score *scores = mo_search_array(search, "scores", count, sizeof *scores);
    state.scores.fresh = scores;
    for (size_t side = 0; side < 2; side++)
        state.scores.kept[side] = mo_search_array(search, "own scores", count, sizeof *scores);

    pso self = {.search = search, .usual = state, .ring = state.ring};
    self.start = mo_scatter_create(search, state.position, count, scores);
    self.move = self.start;
    self.move.kernel = &pso_move;
    self.move.state = mo_search_share(search, &state, sizeof state);
    self.oppose = mo_reflection_create(search, state.own_best, count, self.start);
    *largest_batch = count;
    pso *kept = mo_search_keep(search, &self, sizeof self);
    if (kept) {
        MO_SEARCH_REMEMBER(search, "moving", kept->moving);
        MO_SEARCH_REMEMBER(search, "turn", kept->move.turn);
    }
    return kept;
}

static mo_proposal ask(void *self, mo_moment now)
{
    (void)now;
    const pso *swarm = self;
    mo_manoeuvre manoeuvre = mo_search_manoeuvre(swarm->search);
    if (manoeuvre == MO_OPPOSE)
        return swarm->oppose;
    if (manoeuvre != MO_RESEED)
        return swarm->moving ? swarm->move : swarm->start;
    mo_proposal half = swarm->start;
    half.count /= 2;
    return half;
}

static void tell(void *self, mo_moment now)
{
    pso *swarm = self;
    mo_proposal *move = &swarm->move;
    if (!swarm->moving)
        mo_search_over_rows(swarm->search, &pso_set_speed_limit, move->state, 1, now);
    if (mo_search_manoeuvre(swarm->search) == MO_RESEED) {
        now.turn = move->turn | MO_KEEP_FRESH;
        mo_search_over_rows(swarm->search, &pso_remember, move->state, move->count / 2, now);
    }
    now.turn = move->turn = swarm->moving ? ~move->turn & MO_KEPT_SIDE : MO_KEEP_FRESH;
    swarm->moving = true;
    if (swarm->ring)
        mo_search_over_rows(swarm->search, &pso_remember, move->state, move->count, now);
}

/* The latest positions join the own bests only in the next move, so the first have to stand in. */
static mo_members members(const void *self)
{
    const pso *swarm = self;
    const pso_state *state = &swarm->usual;
    uint32_t turn = swarm->move.turn;
    if (turn & MO_KEEP_FRESH)
        return (mo_members){state->position, state->scores.fresh, state->population, 0};
    return (mo_members){state->own_best, state->scores.kept[(turn & MO_KEPT_SIDE) ^ swarm->ring],
                        state->population, 0};
}

static void tune(void *self, const mo_action *action, const mo_moment *now)
{
    pso *swarm = self;
    pso_state state = swarm->usual;
    state.ring = mo_tuned(action, "topology", state.ring) != 0;
    state.w_start = mo_tuned(action, "w", state.w_start);
    state.w_end = mo_tuned(action, "w", state.w_end);
    state.c1 = mo_tuned(action, "c1", state.c1);
    state.c2 = mo_tuned(action, "c2", state.c2);
    state.straight_share = mo_tuned(action, "straight", state.straight_share);
    mo_arena_write(&swarm->search->backend->arena, (void *)swarm->move.state, &state, sizeof state);
    bool skips_the_move = mo_search_manoeuvre(swarm->search) != MO_CARRY_ON;
    if (now && !swarm->ring && (state.ring || skips_the_move)) {
        mo_moment then = *now;
        then.turn = swarm->move.turn;
        mo_search_over_rows(swarm->search, &pso_remember, swarm->move.state, state.population,
                            then);
    }
    swarm->ring = state.ring;
}

static const mo_steering steering = {
    .title = "pso", .version = 1, .actions = actions, .members = members, .tune = tune};

const mo_algorithm mo_pso = {
    .info = {.name = "pso",
             .summary = "particle swarm optimisation",
             .description =
                 "Each particle is pulled towards its own best point p and the best g that it\n"
                 "follows: v <- w v + c1 U (p - x) + c2 U (g - x), then x <- x + v.\n"
                 "preset=paper has c1 = c2 = 2 and inertia falling from 0.9 to 0.4.",
             .revision = 3,
             .parameters = parameters,
             .implied = implied},
    .fit = fit,
    .check = check,
    .create = create,
    .ask = ask,
    .tell = tell,
    .steering = &steering,
};
