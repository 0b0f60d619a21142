/* The whale optimisation algorithm (Mirjalili and Lewis 2016) with opposition-based learning
 * (Tizhoosh 2005). With a falling from 2 to 0, A = a (2U - 1) and C = 2U, a whale takes one of
 *
 *     x <- P - A |C P - x|                    P: the best if |A| < 1, else a random whale
 *     x <- best + |best - x| e^(b l) cos(2 pi l)
 *
 * As published, the noise (C - 1) P vanishes only at the origin, and one A moves every coordinate
 * the same way. Our rule scales the noise by the box and draws for each coordinate.
 * After opposition each whale keeps the better of itself and its own opposite, rather than the
 * pod keeping the best half of all, which would need a sort. */
#include "algorithms/woa/state.h"
#include "core/algorithm.h"
#include "core/base/settings.h"

MO_IMPORT_KERNEL(woa_move);
MO_IMPORT_KERNEL(woa_oppose);
MO_IMPORT_KERNEL(woa_choose);

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("30", 2, "whales"),
    MO_PRESET_PARAMETER,
    MO_RESTARTS_PARAMETER("same", ""),
    {"rule", MO_TYPE_CHOICE, 0, "unbiased", 0, 0, "unbiased|original",
     "the original does well only where the optimum is near the origin"},
    {"selection", MO_TYPE_CHOICE, 0, "greedy", 0, 0, "greedy|none",
     "whether a whale goes back after a move that made it worse"},
    {"opposition", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.3", 0, 1, NULL,
     "the chance that the whales try their opposites after a move; above 0, also at the start"},
    {"spiral", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.5", 0, 1, NULL,
     "the share of moves that spiral"},
    {"reach", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "1", 0, 2, NULL,
     "a factor on a, with whose sixth power the default rule's noise shrinks"},
    {"b", MO_TYPE_REAL, 0, "1", 0, 10, NULL, "how fast the spiral widens"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "population", "30"},
    {"preset", "paper", "rule", "original"},
    {"preset", "paper", "selection", "none"},
    {"preset", "paper", "opposition", "0"},
    {"preset", "paper", "spiral", "0.5"},
    {0},
};

static const mo_action actions[] = {
    {"default", MO_CARRY_ON, {{0}}},
    {"encircle", MO_CARRY_ON, {{"reach", 1}, {"spiral", 0.2}}},
    {"spiral", MO_CARRY_ON, {{"reach", 1}, {"spiral", 0.8}}},
    {"near-encircle", MO_CARRY_ON, {{"reach", 0.5}, {"spiral", 0.2}}},
    {"near", MO_CARRY_ON, {{"reach", 0.5}, {"spiral", 0.5}}},
    {"near-spiral", MO_CARRY_ON, {{"reach", 0.5}, {"spiral", 0.8}}},
    {"nearest-encircle", MO_CARRY_ON, {{"reach", 0.25}, {"spiral", 0.2}}},
    {"nearest", MO_CARRY_ON, {{"reach", 0.25}, {"spiral", 0.5}}},
    {"nearest-spiral", MO_CARRY_ON, {{"reach", 0.25}, {"spiral", 0.8}}},
    {"no-opposition", MO_CARRY_ON, {{"opposition", 0}}},
    {"oppose", MO_OPPOSE, {{"opposition", 1}}},
    MO_MANOEUVRES,
};

typedef enum phase { STARTING, OPPOSING_IN_BOX, MOVING, OPPOSING } phase;

typedef struct woa {
    const mo_search *search;
    mo_proposal start, reseeds[2];
    woa_state usual;
    const woa_state *state;
    mo_columns columns;
    double opposition, usual_opposition;
    uint64_t opposition_key;
    bool greedy;

    phase phase;
    uint32_t turn;
} woa;

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    size_t count = search->episode.population;
    woa self = {.search = search,
                .opposition = mo_settings_number(settings, "opposition"),
                .opposition_key = mo_key_for(search->seed, "woa opposition"),
                .greedy = mo_settings_is(settings, "selection", "greedy")};
    woa_state state = {.frame = search->frame,
                       .population = (uint32_t)count,
                       .original = mo_settings_is(settings, "rule", "original"),
                       .spiral_share = mo_settings_number(settings, "spiral"),
                       .reach = mo_settings_number(settings, "reach"),
                       .b = mo_settings_number(settings, "b"),
                       .whale_key = mo_key_for(search->seed, "woa whale"),
                       .step_key = mo_key_for(search->seed, "woa step")};
    mo_score *scores = mo_search_array(search, "scores", count, sizeof *scores);
    state.scores.fresh = scores;
    for (size_t side = 0; side < 2; side++) {
        state.pods[side] = mo_search_matrix(search, "whales", count);
        state.scores.kept[side] = mo_search_array(search, "whales' scores", count, sizeof *scores);
        self.reseeds[side] = mo_scatter_create(search, state.pods[side], count / 2, NULL);
    }
    self.columns = mo_columns_create(search, state.pods[0], state.pods[1], count);
    state.least = self.columns.result[0];
    state.greatest = self.columns.result[1];
    self.state = mo_search_share(search, &state, sizeof state);
    self.usual = state;
    self.usual_opposition = self.opposition;
    self.start = mo_scatter_create(search, state.pods[1], count, scores);
    *largest_batch = count;
    woa *kept = mo_search_keep(search, &self, sizeof self);
    if (kept) {
        MO_SEARCH_REMEMBER(search, "phase", kept->phase);
        MO_SEARCH_REMEMBER(search, "turn", kept->turn);
    }
    return kept;
}

static mo_proposal ask(void *self, mo_moment now)
{
    (void)now;
    const woa *pod = self;
    mo_proposal proposal = pod->start;
    if (pod->phase == STARTING)
        return proposal;
    if (mo_search_manoeuvre(pod->search) == MO_RESEED) {
        proposal = pod->reseeds[woa_pod(pod->turn)];
        proposal.scores = pod->usual.scores.kept[pod->turn & MO_KEPT_SIDE];
        return proposal;
    }
    if (pod->phase == OPPOSING)
        mo_columns_find_range(pod->search, &pod->columns, woa_pod(pod->turn));
    proposal.kernel = pod->phase == MOVING ? &woa_move : &woa_oppose;
    proposal.state = pod->state;
    proposal.turn = pod->turn | (pod->phase == OPPOSING_IN_BOX ? WOA_OPPOSE_BOX : 0);
    proposal.points = pod->usual.pods[1 - woa_pod(pod->turn)];
    return proposal;
}

static phase next_phase(const woa *pod, mo_moment now)
{
    if (pod->phase == STARTING && pod->opposition > 0)
        return OPPOSING_IN_BOX;
    mo_random random = mo_random_stream(pod->opposition_key, now.generation);
    return pod->phase == MOVING && mo_random_uniform(&random) < pod->opposition ? OPPOSING : MOVING;
}

static void tell(void *self, mo_moment now)
{
    woa *pod = self;
    if (mo_search_manoeuvre(pod->search) == MO_RESEED)
        return;
    bool unconditional = pod->phase == STARTING || (pod->phase == MOVING && !pod->greedy);
    now.turn = pod->turn | (unconditional ? MO_KEEP_FRESH : 0);
    mo_search_over_rows(pod->search, &woa_choose, pod->state, pod->start.count, now);
    pod->turn ^= MO_KEPT_SIDE | 1U << WOA_POD_SHIFT;
    pod->phase = next_phase(pod, now);
}

static mo_members members(const void *self)
{
    const woa *pod = self;
    return (mo_members){pod->usual.pods[woa_pod(pod->turn)],
                        pod->usual.scores.kept[pod->turn & MO_KEPT_SIDE], pod->start.count, 0};
}

static void tune(void *self, const mo_action *action, const mo_moment *now)
{
    woa *pod = self;
    woa_state state = pod->usual;
    state.reach = mo_tuned(action, "reach", state.reach);
    state.spiral_share = mo_tuned(action, "spiral", state.spiral_share);
    pod->opposition = mo_tuned(action, "opposition", pod->usual_opposition);
    if (now && action->manoeuvre == MO_OPPOSE)
        pod->phase = OPPOSING;
    mo_arena_write(&pod->search->backend->arena, (void *)pod->state, &state, sizeof state);
}

static const mo_steering steering = {
    .title = "woa", .version = 1, .actions = actions, .members = members, .tune = tune};

const mo_algorithm mo_woa = {
    .info =
        {.name = "woa",
         .summary = "whale optimisation, with opposition-based learning",
         .description =
             "Whales encircle the best point or a random whale, or spiral round the best, with\n"
             "steps that shrink to nothing over the horizon.\n"
             "preset=paper is the original rule, whose noise is proportional to the distance\n"
             "from the origin: moving the box and the function together changes its results,\n"
             "and it converges only on an optimum near zero. The default has no such bias.",
         .revision = 3,
         .parameters = parameters,
         .implied = implied},
    .create = create,
    .ask = ask,
    .tell = tell,
    .follows_a_schedule = true,
    .steering = &steering,
};
