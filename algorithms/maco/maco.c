/* An ant colony over a plugin's operators; see docs/algorithms.md. A batch is the best point of
 * each ant's tour. Without moves that can be aimed, this is `aco`. */
#include "algorithms/aco/colony.h"
#include "algorithms/anneal/rounds.h"
#include "algorithms/list.h"
#include "algorithms/maco/ant.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/ferry.h"
#include "core/walks.h"

enum { AIMING, ON_CHOICES, ON_REALS };
#define LAST_DARING 0.01 /* over the first */

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("4", 1, "ants, which share the budget and walk side by side"),
    MO_SAME_PRESETS_PARAMETER,
    {"alpha", MO_TYPE_REAL, 0, "1", 0, 10, NULL, "the power of a trail; 0 ignores the trails"},
    {"beta", MO_TYPE_REAL, 0, "0.5", 0, 10, NULL, "the power of the plugin's desirability"},
    {"evaporation", MO_TYPE_REAL, 0, "0.05", 0, 1, NULL, "the share of a trail renewed by a tour"},
    {"daring", MO_TYPE_REAL, 0, "0.3", 0, 0.9, NULL,
     "the share of the moves to a worse point that an ant takes at first"},
    {"regroup", MO_TYPE_REAL, 0, "0.02", 0, 1, NULL,
     "the chance that the worst ant starts its tour from the best point"},
    {0},
};

typedef struct maco {
    const mo_search *search;
    mo_proposal start, batch;
    mo_ferry records, leader;
    maco_trails trails;
    maco_ant *ants;
    unsigned char *walks;
    double *wheels;
    maco_yield *yields;
    double daring, regroup;
    uint64_t key;
    maco_tour tour; /* what all have in common */
    size_t recalled;
    struct {
        uint64_t has_begun, is_over, tours, generation, toll;
    } saved;
} maco;

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    mo_arena *arena = &search->backend->arena;
    size_t count = search->episode.population, row_bytes = search->frame.dimension * sizeof(double);
    size_t rows = search->episode.is_local ? count : mo_larger(count, search->start_count);
    mo_matrix points = mo_search_matrix(search, "points", rows);
    mo_score *scores = mo_search_array(search, "scores", rows, sizeof *scores);
    maco self = {
        .search = search,
        .start = mo_scatter_create(search, points, rows, scores),
        .batch = {.points = points, .count = count, .scores = scores},
        .records = mo_ferry_create(search, count),
        .leader = mo_ferry_create(search, 1),
        .trails = maco_trails_create(search, mo_settings_number(settings, "alpha"),
                                     mo_settings_number(settings, "beta"),
                                     mo_settings_number(settings, "evaporation")),
        .ants = mo_search_host_array(search, "ants", count, sizeof(maco_ant)),
        .walks = mo_search_host_array(search, "walks", count, mo_walk_stride(&search->guides)),
        .wheels = mo_arena_host_array(arena, "wheels", count, row_bytes),
        .yields = mo_arena_host_array(arena, "yields", count,
                                      search->guides.moves.stage_count * sizeof(maco_yield)),
        .daring = mo_settings_number(settings, "daring"),
        .regroup = mo_settings_number(settings, "regroup"),
        .key = mo_key_for(search->seed, "maco"),
        .saved.has_begun = search->episode.is_local && search->record->leader.index};
    *largest_batch = rows;
    maco *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "tours", kept->saved);
    return kept;
}

static void send_ant(void *context, size_t i)
{
    const maco *self = context;
    const mo_guides *guides = &self->search->guides;
    maco_tour tour = self->tour;
    tour.origin = self->saved.tours == 0 || i == self->recalled ? self->leader.x : NULL;
    tour.random = mo_random_stream(mo_key_mix(self->key, i), self->saved.generation);
    tour.walk = self->walks + i * mo_walk_stride(guides);
    tour.wheel = self->wheels + i * self->search->frame.dimension;
    tour.record = mo_ferry_row(&self->records, i);
    tour.yields = self->yields + i * guides->moves.stage_count;
    self->ants[i] = maco_go(self->ants[i], &tour);
}

/* The count of ants, for none. */
static size_t choose_recalled(const maco *self)
{
    mo_random random = mo_random_stream(self->key, self->saved.generation);
    size_t worst = 0;
    for (size_t i = 1; i < self->batch.count; i++)
        worst = mo_score_beats(self->ants[worst].record, self->ants[i].record, 0) ? i : worst;
    return mo_random_uniform(&random) < self->regroup ? worst : self->batch.count;
}

/* Returns the work of all the tours. */
static double learn(const maco *self)
{
    size_t stages = self->search->guides.moves.stage_count, best = 0;
    double work = self->ants[0].work;
    for (size_t i = 1; i < self->batch.count; i++) {
        best = mo_score_beats(self->ants[i].record, self->ants[best].record, 0) ? i : best;
        work += self->ants[i].work;
        for (size_t stage = 0; stage < stages; stage++) {
            self->yields[stage].gain += self->yields[i * stages + stage].gain;
            self->yields[stage].work += self->yields[i * stages + stage].work;
        }
    }
    maco_reward_plan(&self->trails, mo_ferry_row(&self->records, best));
    maco_reward_stages(&self->trails, self->yields);
    return work;
}

static void send_ants(maco *self, mo_moment now)
{
    const mo_search *search = self->search;
    size_t count = self->batch.count;
    self->saved.generation = now.generation;
    self->saved.toll = 0;
    double allowance = mo_walks_allowance(search, count);
    if (allowance < MO_LEAST_ALLOWANCE && self->saved.tours > 0)
        return;
    /* The last move of a tour overshoots, so the tours shrink towards the end. */
    self->tour =
        (maco_tour){.trails = &self->trails,
                    .length = mo_min(anneal_usual_leg(search, count, now.progress), allowance / 2),
                    .daring = self->daring * mo_pow(LAST_DARING, mo_min(now.progress, 1.0))};
    self->recalled = choose_recalled(self);
    if (self->saved.tours == 0 || self->recalled < count)
        mo_ferry_fetch_leader(&self->leader);
    if (search->backend->arena.status != MO_OK)
        return;
    maco_weigh(&self->trails);
    mo_walks_each(search, count, send_ant, self);
    mo_ferry_send(&self->records, self->batch.points, count);
    self->saved.toll = mo_toll_of(learn(self));
    self->saved.tours++;
}

static mo_proposal ask(void *context, mo_moment now)
{
    maco *self = context;
    if (!self->saved.has_begun)
        return self->start;
    if (self->saved.tours == 0 || self->saved.generation != now.generation)
        send_ants(self, now);
    self->batch.toll = self->saved.toll;
    return self->batch;
}

static void tell(void *context, mo_moment now)
{
    maco *self = context;
    self->saved.has_begun = true;
    self->saved.is_over = now.progress >= 1;
}

static bool has_converged(const void *self)
{
    return ((const maco *)self)->saved.is_over;
}

/* With budget left past the horizon, the ants set out again from the best point. */
static mo_episode plan(mo_course *course)
{
    size_t ants = (size_t)mo_settings_number(course->settings, "population");
    bool goes_on = course->episodes > 0;
    if (mo_guides_can_aim(course->guides))
        return (mo_episode){.lane = AIMING, .population = ants, .is_local = goes_on};
    bool is_discrete = mo_space_is_discrete(course->shape);
    return (mo_episode){.lane = is_discrete ? ON_CHOICES : ON_REALS,
                        .population = mo_larger(ants, MO_USUAL_ANTS),
                        .is_local = goes_on && is_discrete,
                        .impatience = is_discrete ? 0 : MO_USUAL_IMPATIENCE};
}

const mo_algorithm mo_maco = {
    .info = {.name = "maco",
             .summary = "an ant colony over the plugin's operators, as for restoring a landscape",
             .description =
                 "Ants change a plan move by move. Trails and the plugin's desirability say\n"
                 "which operator to apply, and where. Without moves that can be aimed, it is aco.",
             .revision = 3,
             .parameters = parameters},
    .create = create,
    .ask = ask,
    .tell = tell,
    .has_converged = has_converged,
    .follows_a_schedule = true,
    .takes_every_start = true,
    .plan = plan,
    .lanes = {[AIMING] = &mo_maco, [ON_CHOICES] = &mo_discrete_aco, [ON_REALS] = &mo_aco},
};
