/* The competitive swarm optimiser (Cheng and Jin 2015), and the same with mutated agents (Zhang,
 * Wong and Tan 2020). Particles meet in random pairs; the winner w stays and the loser moves:
 *
 *     v <- U v + U (w - x) + phi U (mean - x);  x <- x + v
 *
 * CSO-MA then sets one coordinate of a random loser to one of its bounds. The authors' code may
 * also choose the midpoint, which hands out the optimum of unshifted benchmarks; this does not.
 * Our addition: mutation can end early, since each mutant drags the mean and caps precision. */
#include "algorithms/cso/state.h"
#include "core/algorithm.h"
#include "core/base/error.h"
#include "core/base/settings.h"

MO_IMPORT_KERNEL(cso_compete);
MO_IMPORT_KERNEL(cso_move);
MO_IMPORT_KERNEL(cso_take_scores);

#define POPULATION_AND_PHI                                                                         \
    MO_POPULATION_PARAMETER("100", 2, "particles; half of them move in each generation"),          \
        MO_PRESET_PARAMETER, MO_RESTARTS_PARAMETER("same", ""),                                    \
        {"phi",                                                                                    \
         MO_TYPE_REAL,                                                                             \
         MO_PARAMETER_TUNABLE,                                                                     \
         "0",                                                                                      \
         0,                                                                                        \
         1,                                                                                        \
         NULL,                                                                                     \
         "the pull of the swarm's mean; larger swarms bear more"}

static const mo_parameter plain_parameters[] = {POPULATION_AND_PHI, {0}};

static const mo_parameter mutating_parameters[] = {
    POPULATION_AND_PHI,
    {"mutants", MO_TYPE_INTEGER, MO_PARAMETER_TUNABLE, "1", 0, MO_POPULATION_MOST, NULL,
     "losers in each generation that have a coordinate set to a bound"},
    {"mutate-until", MO_TYPE_REAL, 0, "0.8", 0, 1, NULL,
     "the share of the horizon after which mutation ends"},
    {0},
};

static const mo_implied_default plain_implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "phi", "0.3"},
    {0},
};

static const mo_implied_default mutating_implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "phi", "0.3"},
    {"preset", "paper", "mutate-until", "1"},
    {0},
};

static const mo_action actions[] = {
    {"default", MO_CARRY_ON, {{0}}},
    {"no-mutants", MO_CARRY_ON, {{"phi", 0}, {"mutants", 0}}},
    {"mutants", MO_CARRY_ON, {{"phi", 0}, {"mutants", 4}}},
    {"gentle-no-mutants", MO_CARRY_ON, {{"phi", 0.1}, {"mutants", 0}}},
    {"gentle", MO_CARRY_ON, {{"phi", 0.1}, {"mutants", 1}}},
    {"gentle-mutants", MO_CARRY_ON, {{"phi", 0.1}, {"mutants", 4}}},
    {"social-no-mutants", MO_CARRY_ON, {{"phi", 0.3}, {"mutants", 0}}},
    {"social", MO_CARRY_ON, {{"phi", 0.3}, {"mutants", 1}}},
    {"social-mutants", MO_CARRY_ON, {{"phi", 0.3}, {"mutants", 4}}},
    {"oppose", MO_OPPOSE, {{0}}},
    MO_MANOEUVRES,
};

typedef struct cso {
    const mo_search *search;
    cso_state usual;
    mo_proposal start, move, oppose;
    mo_columns columns;
    bool needs_mean, moving;
} cso;

static mo_status check_mutants(const mo_settings *settings, mo_error *error)
{
    size_t losers = (size_t)mo_settings_number(settings, "population") / 2;
    if ((size_t)mo_settings_number(settings, "mutants") > losers)
        return MO_FAIL(error, MO_ERROR_INPUT, "mutants must be at most %zu, half the population",
                       losers);
    return MO_OK;
}

static cso_state read_settings(const mo_search *search, const mo_settings *settings)
{
    cso_state state = {.frame = search->frame,
                       .grid = cso_grid_for((uint32_t)search->episode.population),
                       .phi = mo_settings_number(settings, "phi"),
                       .pair_key = mo_key_for(search->seed, "cso pairs"),
                       .move_key = mo_key_for(search->seed, "cso move"),
                       .mean_key = mo_key_for(search->seed, "cso mean"),
                       .mutation_key = mo_key_for(search->seed, "cso mutation")};
    if (mo_settings_text(settings, "mutants")) {
        state.mutants = (size_t)mo_settings_number(settings, "mutants");
        state.mutate_until = mo_settings_number(settings, "mutate-until");
    }
    return state;
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    cso_state state = read_settings(search, settings);
    size_t count = state.grid.count;
    size_t pairs = count / 2;
    state.position = mo_search_matrix(search, "positions", count);
    state.velocity = mo_search_matrix(search, "velocities", count);
    state.moved = mo_search_matrix(search, "moved losers", pairs);
    state.scores = mo_search_array(search, "scores", count, sizeof(mo_score));
    state.rivals = mo_search_scratch(search, "rivals", 2 * pairs, sizeof(uint32_t));
    mo_score *moved_scores = mo_search_array(search, "losers' scores", pairs, sizeof(mo_score));
    state.moved_scores = moved_scores;

    cso self = {.search = search, .needs_mean = state.phi > 0};
    self.columns = mo_columns_create(search, state.position, state.position, count);
    state.mean = self.columns.result[0];
    self.start = mo_scatter_create(search, state.position, count, state.scores);
    self.move = (mo_proposal){.kernel = &cso_move,
                              .state = mo_search_share(search, &state, sizeof state),
                              .points = state.moved,
                              .count = pairs,
                              .scores = moved_scores};
    self.usual = state;
    self.oppose = mo_reflection_create(search, state.position, count, self.start);
    *largest_batch = count;
    cso *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "moving", kept->moving);
    return kept;
}

static mo_proposal ask(void *self, mo_moment now)
{
    const cso *swarm = self;
    if (!swarm->moving)
        return swarm->start;
    mo_manoeuvre manoeuvre = mo_search_manoeuvre(swarm->search);
    if (manoeuvre != MO_CARRY_ON) {
        mo_proposal half = manoeuvre == MO_OPPOSE ? swarm->oppose : swarm->start;
        half.count /= 2;
        return half;
    }
    if (swarm->needs_mean)
        mo_columns_find_mean(swarm->search, &swarm->columns, 0);
    mo_search_over_items(swarm->search, &cso_compete, swarm->move.state, swarm->move.count, now);
    return swarm->move;
}

static void tell(void *self, mo_moment now)
{
    cso *swarm = self;
    if (swarm->moving && mo_search_manoeuvre(swarm->search) == MO_CARRY_ON)
        mo_search_over_items(swarm->search, &cso_take_scores, swarm->move.state, swarm->move.count,
                             now);
    swarm->moving = true;
}

static mo_members members(const void *self)
{
    const mo_proposal *all = &((const cso *)self)->start;
    return (mo_members){all->points, all->scores, all->count, 0};
}

static void tune(void *self, const mo_action *action, const mo_moment *now)
{
    (void)now;
    cso *swarm = self;
    cso_state state = swarm->usual;
    double mutants = mo_tuned(action, "mutants", -1);
    state.phi = mo_tuned(action, "phi", state.phi);
    if (mutants >= 0) {
        state.mutants = (size_t)mutants;
        state.mutate_until = 1;
    }
    swarm->needs_mean = state.phi > 0;
    mo_arena_write(&swarm->search->backend->arena, (void *)swarm->move.state, &state, sizeof state);
}

static const mo_steering steering = {
    .title = "cso-ma", .version = 1, .actions = actions, .members = members, .tune = tune};

const mo_algorithm mo_cso = {
    .info =
        {.name = "cso",
         .summary = "competitive swarm optimiser, for many variables",
         .description =
             "Particles meet in random pairs. The winner w stays, and only the loser moves and\n"
             "is evaluated: v <- U v + U (w - x) + phi U (mean - x), then x <- x + v.",
         .revision = 3,
         .parameters = plain_parameters,
         .implied = plain_implied},
    .create = create,
    .ask = ask,
    .tell = tell,
};

const mo_algorithm mo_cso_ma = {
    .info = {.name = "cso-ma",
             .summary = "competitive swarm with mutated agents, for many local minima",
             .description =
                 "As cso, but in each generation a random loser also has one coordinate set to\n"
                 "its lower or upper bound, which keeps the swarm exploring.",
             .revision = 3,
             .parameters = mutating_parameters,
             .implied = mutating_implied},
    .check = check_mutants,
    .create = create,
    .ask = ask,
    .tell = tell,
    .steering = &steering,
};
