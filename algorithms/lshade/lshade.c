/* L-SHADE (Tanabe and Fukunaga 2014): differential evolution that remembers which scales F and
 * crossover rates have succeeded, and whose population shrinks over the horizon. A trial crosses
 * its parent x with
 *
 *     x + F (one of the best - x) + F (a member - a member or an archived parent)
 *
 * A beaten parent overwrites a random row of the archive whether or not that is full, so that all
 * can do so at once. A remembered crossover rate of 0 is not final. */
#include "algorithms/lshade/state.h"
#include "core/algorithm.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/ranking.h"

MO_IMPORT_KERNEL(lshade_enrol);
MO_IMPORT_KERNEL(lshade_draw_deviates);
MO_IMPORT_KERNEL(lshade_write_recipes);
MO_IMPORT_KERNEL(lshade_make_trials);
MO_IMPORT_KERNEL(lshade_replace_parents);
MO_IMPORT_KERNEL(lshade_take_scores);
MO_IMPORT_KERNEL(lshade_remember_successes);

enum { LEAST_POPULATION = 4 };

static const mo_parameter parameters[] = {
    MO_FITTED_POPULATION_PARAMETER(
        LEAST_POPULATION,
        "members at the start; by default 18 a variable, or fewer on a small budget"),
    MO_PRESET_PARAMETER,
    MO_RESTARTS_PARAMETER("same", ""),
    {"last-population", MO_TYPE_INTEGER, 0, "4", LEAST_POPULATION, MO_POPULATION_MOST, NULL,
     "members at the end of the horizon"},
    {"p", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.11", 0, 1, NULL,
     "the share of the members that count as the best"},
    {"archive", MO_TYPE_REAL, 0, "2.6", 0, 3, NULL,
     "beaten parents that are kept, for each member"},
    {"memory", MO_TYPE_INTEGER, 0, "6", 1, LSHADE_MOST_MEMORY, NULL,
     "successful generations that are remembered"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {0},
};

typedef struct lshade {
    const mo_search *search;
    mo_proposal start, trials;
    mo_ranking ranking;
    double first_size, last_size;
    uint32_t size; /* 0 until the first members have scores */
} lshade;

static size_t usual_population(const mo_settings *settings, size_t dimension, double horizon)
{
    const double least_generations = 200, most_coordinates = 2e6, small = 20;
    double published = 18 * (double)dimension;
    double affordable = mo_min(horizon / least_generations, most_coordinates / (double)dimension);
    bool as_published = mo_settings_is(settings, "preset", "paper");
    return (size_t)(as_published ? published : mo_min(published, mo_max(affordable, small)));
}

static lshade_state read_settings(const mo_search *search, const mo_settings *settings)
{
    return (lshade_state){.frame = search->frame,
                          .rows = (uint32_t)search->episode.population,
                          .memory_size = (uint32_t)mo_settings_number(settings, "memory"),
                          .best_share = mo_settings_number(settings, "p"),
                          .archive_rate = mo_settings_number(settings, "archive"),
                          .recipe_key = mo_key_for(search->seed, "lshade recipe"),
                          .radial_key = mo_key_for(search->seed, "lshade radial"),
                          .angular_key = mo_key_for(search->seed, "lshade angular"),
                          .redraw_key = mo_key_for(search->seed, "lshade redraw"),
                          .crossover_key = mo_key_for(search->seed, "lshade crossover"),
                          .archive_key = mo_key_for(search->seed, "lshade archive")};
}

static lshade_memory *create_memory(mo_search *search)
{
    lshade_memory first = {0};
    for (size_t slot = 0; slot < LSHADE_MOST_MEMORY; slot++)
        first.scale[slot] = first.crossover[slot] = 0.5;
    lshade_memory *memory = mo_search_array(search, "memory", 1, sizeof first);
    mo_arena_write(&search->backend->arena, memory, &first, sizeof first);
    return memory;
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    lshade_state state = read_settings(search, settings);
    size_t count = state.rows;
    size_t archive_rows = lshade_archive_size(state.archive_rate, state.rows);
    size_t padded = mo_backend_padded(search->backend, count);
    lshade self = {.search = search,
                   .ranking = mo_ranking_create(search, count),
                   .first_size = (double)count,
                   .last_size = mo_settings_number(settings, "last-population")};
    mo_score *scores = mo_search_array(search, "scores", count, sizeof *scores);
    state.scores = scores;
    state.ranking = self.ranking.entries;
    state.members = mo_search_matrix(search, "members", count + archive_rows);
    state.trials = mo_search_matrix(search, "trials", count);
    state.archived = mo_search_array(search, "archived", archive_rows + 1, 1);
    state.memory = create_memory(search);
    state.recipes = mo_search_scratch(search, "recipes", count, sizeof *state.recipes);
    state.normals = mo_search_scratch(search, "deviates", padded, sizeof(double));
    state.cauchys = mo_search_scratch(search, "deviates", padded, sizeof(double));
    state.sums =
        mo_search_scratch(search, "sums", mo_parts(count, LSHADE_BLOCK), sizeof *state.sums);

    self.start = mo_scatter_create(search, state.members, count, scores);
    self.trials = (mo_proposal){.kernel = &lshade_make_trials,
                                .state = mo_search_share(search, &state, sizeof state),
                                .points = state.trials,
                                .scores = scores};
    *largest_batch = count;
    lshade *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "size", kept->size);
    return kept;
}

static mo_proposal ask(void *self, mo_moment now)
{
    lshade *de = self;
    if (de->size == 0)
        return de->start;
    double planned = de->first_size + (de->last_size - de->first_size) * now.progress;
    now.turn = de->size = (uint32_t)mo_min(planned + 0.5, de->size);
    de->trials.count = de->size;
    de->trials.turn = de->size;
    mo_span deviates = {.last = 1, .end = de->size, .now = now};
    mo_backend_launch(de->search->backend, &lshade_draw_deviates, de->trials.state, deviates, 1);
    mo_search_over_items(de->search, &lshade_write_recipes, de->trials.state, de->size, now);
    return de->trials;
}

static void tell(void *self, mo_moment now)
{
    lshade *de = self;
    const mo_search *search = de->search;
    const void *state = de->trials.state;
    now.turn = de->size;
    if (de->size == 0) {
        de->size = (uint32_t)de->start.count;
        mo_search_over_items(search, &lshade_enrol, state, de->size, now);
    } else {
        mo_search_over_rows(search, &lshade_replace_parents, state, de->size, now);
        mo_search_over_items(search, &lshade_take_scores, state, mo_parts(de->size, LSHADE_BLOCK),
                             now);
        if (de->size > LSHADE_BLOCK)
            mo_search_over_items(search, &lshade_remember_successes, state, 1, now);
    }
    mo_ranking_sort(search, &de->ranking, de->size, now.slack);
}

const mo_algorithm mo_lshade = {
    .info = {.name = "lshade",
             .summary = "self-tuning differential evolution (L-SHADE)",
             .description =
                 "Each member is crossed with a step towards one of the best, plus a difference\n"
                 "of two others, and the better of the two stays. It learns its step and its\n"
                 "crossover rate, and its population shrinks over the horizon.",
             .revision = 2,
             .parameters = parameters,
             .implied = implied},
    .usual_population = usual_population,
    .create = create,
    .ask = ask,
    .tell = tell,
    .follows_a_schedule = true,
};
