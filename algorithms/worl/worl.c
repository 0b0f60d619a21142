/* Whale optimisation over plans, after WORL-RTGS (Big Data and Cognitive Computing 9(11):284,
 * 2025); see docs/worl.md. WOA's rules say how far from which plan a whale's next one lies, and the
 * plugin's moves take it there. A batch is one whale's new plan, and after each a controller may
 * choose the kind of move for the next. Without moves, this is `woa`. */
#include <math.h>

#include "algorithms/anneal/rounds.h"
#include "algorithms/list.h"
#include "algorithms/parts.h"
#include "algorithms/worl/senses.h"
#include "core/base/settings.h"
#include "core/ferry.h"
#include "core/steering.h"

#define SWIMS 60.0 /* in a horizon, unless they would be too short or too long */
#define SHORTEST_SWIM 16.0
#define LONGEST_SWIM_SECONDS 0.05
#define LONGEST_SWIM_COORDINATES 1e7 /* where the plugin does not say how long it takes */
#define PATIENCE 4.0 /* the failures after which an action is followed half of the time */

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("20", 2, "whales; 20 to 50 is usual"),
    {"preset", MO_TYPE_CHOICE, 0, "default", 0, 0, "default|paper",
     "both are the same, where the plugin has moves"},
    MO_RESTARTS_PARAMETER("none", ""),
    {"distance", MO_TYPE_CHOICE, 0, "gap", 0, 0, "gap|counted",
     "whether the gap between two plans' values enters their distance"},
    {"weight", MO_TYPE_REAL, 0, "0.7", 0.5, 0.9, NULL, "the gap's share in that distance"},
    {"opposition", MO_TYPE_REAL, 0, "0.05", 0, 1, NULL,
     "the chance that a whale starts from its opposite"},
    {"spiral", MO_TYPE_REAL, 0, "0.5", 0, 1, NULL, "the share of moves that spiral"},
    {"b", MO_TYPE_REAL, 0, "1", 0, 10, NULL, "how fast the spiral widens"},
    {0},
};

#define ACTION(kind, name) [kind] = {name, MO_CARRY_ON, {{0}}}

static const mo_action actions[WORL_ACTIONS + 1] = {
    ACTION(0, "default"),
    ACTION(MO_MOVE_REBUILD, "rebuild"),
    ACTION(MO_MOVE_REVERSE, "reverse"),
    ACTION(MO_MOVE_REORDER, "reorder"),
    ACTION(MO_MOVE_HOT_MIX, "hot-mix"),
    ACTION(MO_MOVE_MIX, "mix"),
    ACTION(MO_MOVE_COLD_MIX, "cold-mix"),
    ACTION(MO_MOVE_SHIFT, "shift"),
    ACTION(MO_MOVE_REASSIGN, "reassign"),
    ACTION(MO_MOVE_SWAP, "swap"),
    ACTION(MO_MOVE_CLUSTER, "cluster"),
    ACTION(MO_MOVE_EXCHANGE, "exchange"),
};

typedef struct worl {
    const mo_search *search;
    void *woa; /* in place of all the rest, without moves */
    worl_pod pod;
    mo_proposal start;
    mo_score *scores; /* the batch's, on the host */
    mo_ferry ferry;
    void *walk;
    double *opposite, *scratch;
    uint64_t aim_key, swim_key;
    struct {
        uint64_t swims;      /* begun or aimed, so 0 until the whales have plans */
        uint64_t generation; /* of the latest swim */
        uint64_t stage, toll;
        double unpaid, length; /* work; the latter is what the latest swim was to take */
        worl_aim aim;
        worl_arrival arrival;
        worl_senses senses;
    } saved;
} worl;

static void create_pod(worl *self, mo_search *search, const mo_settings *settings)
{
    mo_arena *arena = &search->backend->arena;
    size_t row_bytes = search->frame.dimension * sizeof(double);
    bool uses_gaps = mo_settings_is(settings, "distance", "gap");
    self->pod = worl_pod_create(
        search, (worl_rules){.weight = uses_gaps ? mo_settings_number(settings, "weight") : 0,
                             .opposition = mo_settings_number(settings, "opposition"),
                             .spiral = mo_settings_number(settings, "spiral"),
                             .b = mo_settings_number(settings, "b")});
    /* A gap says nothing of the distance between random plans, so starts come alone. */
    size_t rows = search->start_count > 0 ? search->start_count : self->pod.count;
    mo_matrix points = mo_search_matrix(search, "points", rows);
    self->start = mo_scatter_create(search, points, rows,
                                    mo_search_array(search, "scores", rows, sizeof(mo_score)));
    self->scores = mo_arena_host_array(arena, "scores", rows, sizeof(mo_score));
    self->ferry = mo_ferry_create(search, rows);
    mo_search_register(search, (mo_state){"plan", MO_STATE_HOST, self->ferry.x, row_bytes, NULL});
    self->walk = mo_arena_host_array(arena, "walk", 1, mo_walk_stride(&search->guides));
    self->opposite = mo_arena_host_array(arena, "plan", 1, row_bytes);
    self->scratch = mo_arena_host_array(arena, "plan", 1, row_bytes);
    self->aim_key = mo_key_for(search->seed, "worl aim");
    self->swim_key = mo_key_for(search->seed, "worl swim");
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    worl self = {.search = search};
    if (!mo_guides_have_moves(&search->guides)) {
        mo_settings *its = mo_part_settings(search, &mo_woa.info, settings);
        self.woa = its ? mo_woa.create(search, its, largest_batch) : NULL;
        mo_settings_destroy(its);
        return mo_search_keep(search, &self, sizeof self);
    }
    create_pod(&self, search, settings);
    *largest_batch = self.start.count;
    worl *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "swims", kept->saved);
    return kept;
}

/* The last move of a swim overshoots, so swims shrink towards the end. */
static void set_lengths(worl_course *course, const mo_search *search, double progress)
{
    double seconds = search->shape->evaluation_seconds;
    double longest = seconds > 0 ? LONGEST_SWIM_SECONDS / seconds
                                 : LONGEST_SWIM_COORDINATES / (double)search->frame.dimension;
    double horizon = anneal_horizon(search, progress), left = mo_walks_allowance(search, 1);
    if (search->horizon == INFINITY && progress < 1)
        left = mo_max((1 - progress) * horizon, MO_LEAST_ALLOWANCE);
    course->length =
        mo_max(mo_min(mo_max(horizon / SWIMS, SHORTEST_SWIM), longest), MO_LEAST_ALLOWANCE);
    course->longest = 0.75 * left;
}

static worl_arrival swim(const worl *self, worl_course course, mo_moment now)
{
    mo_random random = mo_random_stream(self->swim_key, now.generation);
    course.random = &random;
    course.walk = self->walk;
    course.scratch = self->scratch;
    return worl_swim(&self->pod, &course, self->ferry.x);
}

static void swim_as_aimed(worl *self, mo_moment now)
{
    const worl_aim *aim = &self->saved.aim;
    worl_course course = {.origin = worl_plan(&self->pod, aim->prey),
                          .distance = aim->distance,
                          .stage = (uint32_t)self->saved.stage};
    set_lengths(&course, self->search, now.progress);
    self->saved.length = course.length;
    if (aim->opposes) {
        worl_oppose(&self->pod, aim->whale, self->opposite);
        course.origin = self->opposite;
    }
    /* With too little left for a swim, the last plan is evaluated again. */
    self->saved.arrival.work = 0;
    if (mo_walks_allowance(self->search, 1) >= MO_LEAST_ALLOWANCE)
        self->saved.arrival = swim(self, course, now);
    mo_ferry_send(&self->ferry, self->start.points, 1);
    self->saved.generation = now.generation;
    self->saved.toll = mo_toll_of(self->saved.unpaid + self->saved.arrival.work);
    self->saved.unpaid = 0;
}

static mo_proposal ask(void *context, mo_moment now)
{
    worl *self = context;
    if (self->woa)
        return mo_woa.ask(self->woa, now);
    if (self->saved.swims == 0)
        return self->start;
    if (self->saved.generation != now.generation)
        swim_as_aimed(self, now);
    return (mo_proposal){.points = self->start.points,
                         .count = 1,
                         .scores = self->start.scores,
                         .toll = self->saved.toll};
}

static uint32_t kind_of(const mo_moves_extension *moves, size_t stage)
{
    return moves->kinds && moves->kinds[stage] < WORL_ACTIONS ? moves->kinds[stage] : MO_MOVE_OTHER;
}

/* A stalled search looks the same from swim to swim, so a policy would repeat one action for ever.
 */
static uint32_t tempered(const worl_senses *senses, uint32_t action, mo_random *random)
{
    double chance = PATIENCE / (PATIENCE + senses->forms[action].failures);
    return mo_random_uniform(random) < chance ? action : 0;
}

/* The first stage of the action's kind; or, if there is none, one drawn by the plugin's shares. */
static size_t stage_for(const mo_guides *guides, uint32_t action, mo_random *random)
{
    const mo_moves_extension *moves = &guides->moves;
    double total = 0;
    for (size_t stage = 0; stage < moves->stage_count; stage++) {
        if (action != 0 && kind_of(moves, stage) == action)
            return stage;
        total += moves->stages[stage].share;
    }
    size_t stage = 0, last = mo_walks_last_stage(guides);
    for (double left = total * mo_random_uniform(random);
         stage < last && left >= moves->stages[stage].share; stage++)
        left -= moves->stages[stage].share;
    return stage;
}

/* The whales share the first batch's points. A swim of no length gauges the best. */
static void take_first_plans(worl *self, mo_moment now)
{
    const worl_pod *pod = &self->pod;
    size_t rows = self->start.count;
    mo_ferry_fetch(&self->ferry, self->start.points, rows);
    for (size_t whale = 0; whale < pod->count; whale++)
        worl_offer(pod, whale, mo_ferry_row(&self->ferry, whale % rows), self->scores[whale % rows],
                   now.slack);
    if (self->search->backend->arena.status != MO_OK)
        return;
    worl_course course = {.origin = worl_plan(pod, pod->standings->leader),
                          .stage = mo_walks_last_stage(&self->search->guides)};
    self->saved.arrival = swim(self, course, now);
    self->saved.unpaid = self->saved.arrival.work;
    self->saved.senses = worl_senses_create(worl_leading_score(pod), self->saved.arrival);
}

/* Returns the reward. */
static double take_plan(worl *self, mo_moment now)
{
    worl_outcome outcome = {.kind = kind_of(&self->search->guides.moves, self->saved.stage),
                            .score = self->scores[0],
                            .former_leader = worl_leading_score(&self->pod),
                            .progress = now.progress,
                            .arrival = self->saved.arrival};
    outcome.leads =
        worl_offer(&self->pod, self->saved.aim.whale, self->ferry.x, outcome.score, now.slack);
    return worl_senses_take(&self->saved.senses, &outcome);
}

static void tell(void *context, mo_moment now)
{
    worl *self = context;
    if (self->woa) {
        mo_woa.tell(self->woa, now);
        return;
    }
    const mo_search *search = self->search;
    bool is_first = self->saved.swims == 0;
    mo_arena_read(&search->backend->arena, self->scores, self->start.scores,
                  (is_first ? self->start.count : 1) * sizeof(mo_score));
    double reward = 0, features[WORL_FEATURES];
    if (is_first)
        take_first_plans(self, now);
    else
        reward = take_plan(self, now);
    mo_random random = mo_random_stream(self->aim_key, now.generation);
    self->saved.aim =
        worl_take_aim(&self->pod, self->saved.swims++ % self->pod.count, now, &random);
    worl_senses_report(&self->saved.senses, &self->pod, self->saved.aim, self->saved.length,
                       now.progress, features);
    uint32_t action =
        tempered(&self->saved.senses, mo_search_consult(search, features, reward), &random);
    self->saved.stage = stage_for(&search->guides, action, &random);
}

static const mo_steering steering = {.title = "worl",
                                     .version = 1,
                                     .actions = actions,
                                     .own_features = WORL_FEATURES,
                                     .gain_feature = WORL_GAIN_FEATURE,
                                     .discount = 0.3,
                                     .usual_controller = "ddqn"};

const mo_algorithm mo_worl = {
    .info = {.name = "worl",
             .summary = "whales that swim by the plugin's moves, which a trained policy chooses",
             .description =
                 "After WORL-RTGS, for schedules. The gap between two plans' values stands for\n"
                 "their distance, from which WOA's rules say how far a whale goes. The controller\n"
                 "chooses the kind of move that takes it there. Without moves, this is woa.",
             .revision = 2,
             .parameters = parameters},
    .create = create,
    .ask = ask,
    .tell = tell,
    .follows_a_schedule = true,
    .steering = &steering,
};
