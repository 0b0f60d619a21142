/* Water wave optimisation (Zheng 2015). With L the box's width, U uniform and G normal,
 *
 *     propagation   x + (2U - 1) wavelength L, kept if better; otherwise the wave loses height
 *     refraction    (best + x) / 2 + G |best - x| / 2, at height 0, and always kept
 *     breaking      a few solitary waves, each the new best point with G beta L added to one
 * coordinate
 *
 * In batch form, a refraction takes the wave's next turn, and solitary waves join the next batch.
 * As published, wavelengths shrink by up to `alpha` in each generation, the best wave's most. Our
 * rule fits each to its wave's successes. On orders and assignments it is a number of moves. */
#include "algorithms/wwo/wwo.h"

#include "algorithms/flock/flock.h"
#include "algorithms/list.h"
#include "algorithms/parts.h"
#include "algorithms/wwo/state.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"

MO_IMPORT_KERNEL(wwo_move);
MO_IMPORT_KERNEL(wwo_move_by_tweaks);
MO_IMPORT_KERNEL(wwo_judge);
MO_IMPORT_KERNEL(wwo_shorten);

#define FAILURES_A_SUCCESS 4 /* at which a wavelength holds */

#define SHARED_PARAMETERS(population, restarts, height, solitary, breaking)                        \
    MO_POPULATION_PARAMETER(population, 1, "waves"), MO_PRESET_PARAMETER,                          \
        MO_RESTARTS_PARAMETER(restarts, ""),                                                       \
        {"height",                                                                                 \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         height,                                                                                   \
         1,                                                                                        \
         1e9,                                                                                      \
         NULL,                                                                                     \
         "failures in a row after which a wave refracts towards the best"},                        \
        {"solitary",                                                                               \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         solitary,                                                                                 \
         0,                                                                                        \
         1000,                                                                                     \
         NULL,                                                                                     \
         "the most trials when the best wave breaks, and at most half the variables"},             \
        {"breaking",                                                                               \
         MO_TYPE_CHOICE,                                                                           \
         0,                                                                                        \
         breaking,                                                                                 \
         0,                                                                                        \
         0,                                                                                        \
         "always|gain",                                                                            \
         "in every generation, or only after a new best point"},                                   \
        {"wavelength", MO_TYPE_REAL, 0, "0.5", 1e-9, 1, NULL, "the first, in widths of the box"},  \
        {"alpha",                                                                                  \
         MO_TYPE_REAL,                                                                             \
         0,                                                                                        \
         "1.0026",                                                                                 \
         1,                                                                                        \
         2,                                                                                        \
         NULL,                                                                                     \
         "under the original rule, what the best wavelength is divided by in a generation"},       \
        {"beta",                                                                                   \
         MO_TYPE_REAL,                                                                             \
         MO_PARAMETER_TUNABLE,                                                                     \
         "0.25",                                                                                   \
         1e-9,                                                                                     \
         1,                                                                                        \
         NULL,                                                                                     \
         "one limit of breaking's width, in widths of the box"},                                   \
        {"beta-end", MO_TYPE_REAL,                                                                 \
         0,          "0.001",                                                                      \
         0,          1,                                                                            \
         NULL,       "under the original rule, its width at the horizon"}

static const mo_parameter parameters[] = {
    SHARED_PARAMETERS("20", "same", "4", "4", "always"),
    {"rule", MO_TYPE_CHOICE, 0, "adaptive", 0, 0, "adaptive|original",
     "whether wavelengths follow success, or shrink steadily"},
    {"growth", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "1.5", 1, 10, NULL,
     "under the adaptive rule, what a success multiplies the wavelength by"},
    {0},
};

static const mo_parameter discrete_parameters[] = {
    SHARED_PARAMETERS("4", "none", "1000", "12", "gain"),
    {"rule", MO_TYPE_CHOICE, 0, "moves", 0, 0, "moves|original",
     "whether a wave makes a few moves, or shifts every key"},
    {"moves", MO_TYPE_INTEGER, MO_PARAMETER_TUNABLE, "3", 1, 1e6, NULL,
     "the most that the worst wave makes at once; the best makes up to half as many"},
    MO_DESCENT_PARAMETER("100"),
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "population", "10"},
    {"preset", "paper", "rule", "original"},
    {"preset", "paper", "height", "12"},
    {"preset", "paper", "solitary", "12"},
    {"preset", "paper", "breaking", "gain"},
    {0},
};

typedef struct wwo {
    const mo_search *search;
    mo_flock flock;
    mo_proposal start, move;
    mo_improver *improver;
    uint32_t most_solitary;
    uint64_t breaking_key;
    bool always_breaks, shortens;
    struct {
        uint64_t has_begun, leader, solitary;
    } saved;
} wwo;

static wwo_state read_settings(mo_search *search, const mo_settings *settings)
{
    wwo_state state = {.frame = search->frame,
                       .rule = WWO_ORIGINAL,
                       .first = {mo_settings_number(settings, "wavelength"),
                                 (uint64_t)mo_settings_number(settings, "height")},
                       .growth = 1,
                       .decay = 1,
                       .log_alpha = mo_log(mo_settings_number(settings, "alpha")),
                       .beta = mo_settings_number(settings, "beta"),
                       .last_beta = mo_settings_number(settings, "beta-end"),
                       .step_key = mo_key_for(search->seed, "wwo step"),
                       .own_key = mo_key_for(search->seed, "wwo wave")};
    if (mo_settings_is(settings, "rule", "adaptive")) {
        state.rule = WWO_ADAPTIVE;
        state.growth = mo_settings_number(settings, "growth");
        state.decay = mo_pow(state.growth, -1.0 / FAILURES_A_SUCCESS);
    } else if (mo_settings_is(settings, "rule", "moves")) {
        state.rule = WWO_MOVES;
        state.most_moves = mo_settings_number(settings, "moves");
        state.tweaks = mo_tweak_rules_create(search);
    }
    return state;
}

void *mo_wwo_create(mo_search *search, const mo_settings *settings, size_t count,
                    size_t *largest_batch)
{
    size_t solitary = mo_smaller((size_t)mo_settings_number(settings, "solitary"),
                                 mo_larger(search->frame.dimension / 2, 1));
    /* Starts beyond the waves are judged as solitary ones, as is the leader in a take-over. */
    size_t first_batch = mo_larger(count, search->start_count);
    *largest_batch = mo_larger(first_batch, count + mo_larger(solitary, 1));
    wwo_state state = read_settings(search, settings);
    wwo self = {.search = search,
                .flock = mo_flock_create(search, count, *largest_batch, 1),
                .most_solitary = (uint32_t)solitary,
                .breaking_key = mo_key_for(search->seed, "wwo breaking"),
                .always_breaks = mo_settings_is(settings, "breaking", "always"),
                .shortens = state.rule == WWO_ORIGINAL};
    state.flock = self.flock.state;
    state.waves = mo_search_array(search, "waves", count, sizeof(wwo_wave));
    self.start =
        mo_scatter_create(search, state.flock.tried, first_batch, state.flock.tried_scores);
    self.move = self.start;
    self.move.kernel = state.rule == WWO_MOVES ? &wwo_move_by_tweaks : &wwo_move;
    self.move.state = mo_search_share(search, &state, sizeof state);
    self.improver = mo_improver_for(search, *largest_batch, settings);
    self.saved.solitary = first_batch - count;
    wwo *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "breaking", kept->saved);
    return kept;
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    return mo_wwo_create(search, settings, search->episode.population, largest_batch);
}

static mo_proposal ask(void *self, mo_moment now)
{
    const wwo *sea = self;
    mo_proposal batch = sea->saved.has_begun ? sea->move : sea->start;
    batch.count = sea->flock.state.members + sea->saved.solitary;
    return mo_improver_apply(sea->improver, batch, now);
}

static uint32_t count_solitary(const wwo *sea, mo_moment now)
{
    bool has_gained = sea->saved.leader != sea->search->record->leader.index;
    if (sea->most_solitary == 0 || !(has_gained || sea->always_breaks))
        return 0;
    mo_random random = mo_random_stream(sea->breaking_key, now.generation);
    return 1 + mo_random_below(&random, sea->most_solitary);
}

static void tell(void *self, mo_moment now)
{
    wwo *sea = self;
    size_t count = sea->flock.state.members;
    now.turn = (uint32_t)sea->saved.solitary << 1 | (sea->saved.has_begun ? 0 : WWO_AFRESH);
    mo_search_over_items(sea->search, &wwo_judge, sea->move.state, count, now);
    mo_flock_settle(sea->search, &sea->flock, 1, now);
    if (sea->shortens)
        mo_search_over_items(sea->search, &wwo_shorten, sea->move.state, count, now);
    sea->saved.solitary = count_solitary(sea, now);
    sea->saved.leader = sea->search->record->leader.index;
    sea->saved.has_begun = true;
}

/* Points and their scores, wherever the kernels run. */
typedef struct rows {
    mo_strided points;
    const mo_score *scores;
} rows;

static rows rows_from(const mo_backend *backend, const mo_proposal *batch, size_t first)
{
    mo_matrix points = mo_backend_points_from(backend, batch->points, first);
    return (rows){mo_strided_of(backend, points), batch->scores + first};
}

static void copy_rows(const mo_search *search, rows from, rows to, size_t count)
{
    const size_t numbers = sizeof(mo_score) / sizeof(double);
    int device = search->backend->device;
    mo_convert_points(from.points, to.points, count, search->frame.dimension, NULL, device);
    mo_convert_points((mo_strided){(double *)from.scores, numbers, 1},
                      (mo_strided){(double *)to.scores, numbers, 1}, count, numbers, NULL, device);
}

void mo_wwo_take_over(void *self, const mo_proposal *batch, mo_moment now)
{
    wwo *sea = self;
    const mo_search *search = sea->search;
    const mo_backend *backend = search->backend;
    size_t count = sea->flock.state.members;
    for (size_t first = 0; first < count; first += batch->count)
        copy_rows(search, rows_from(backend, batch, 0), rows_from(backend, &sea->move, first),
                  mo_smaller(batch->count, count - first));
    copy_rows(search, (rows){{search->frame.best, 0, 1}, search->frame.best_score},
              rows_from(backend, &sea->move, count), 1);
    sea->saved.has_begun = false;
    sea->saved.solitary = 1;
    tell(sea, now);
}

#define SUMMARY "water wave optimisation"

const mo_algorithm mo_wwo = {
    .info =
        {.name = "wwo",
         .summary = SUMMARY,
         .description =
             "Each wave tries a point within its wavelength. One that keeps failing refracts\n"
             "towards the best, and the best breaks into trials along single variables.\n"
             "With preset=paper, refraction scales a wavelength by the ratio of two values, so\n"
             "adding a constant to the objective changes the results.",
         .revision = MO_WWO_REVISION,
         .parameters = parameters,
         .implied = implied,
         .discrete_form = &mo_discrete_wwo.info},
    .create = create,
    .ask = ask,
    .tell = tell,
};

const mo_algorithm mo_discrete_wwo = {
    .info = {.name = "wwo",
             .summary = SUMMARY,
             .description =
                 "Each wave tries a few random moves, the worse the more. One that keeps failing\n"
                 "refracts towards the best, and the best breaks into trials of single moves.",
             .revision = MO_WWO_REVISION,
             .parameters = discrete_parameters,
             .implied = implied},
    .create = create,
    .ask = ask,
    .tell = tell,
    .takes_every_start = true,
};
