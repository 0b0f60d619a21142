/* `aco-wwo`: an ant colony and water waves take turns, each until it has converged.
 *
 * A part has converged once the best point has not gained for `patience` of its generations, or for
 * the share `idle-share` of the horizon. Both are halved after a turn without a gain, so that the
 * part that helps gets most of the budget.
 *
 * The waves start from the best point and the last ants. On orders and assignments their gain is
 * deposited on the trails, and on real variables it enters the archive as the next first ant. */
#include "algorithms/aco/colony.h"
#include "algorithms/list.h"
#include "algorithms/parts.h"
#include "algorithms/wwo/wwo.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/convergence.h"

enum { COLONY, WAVES, PARTS };
enum { MOST_HALVINGS = 3 };

#define SHARED_PARAMETERS(ants, waves, restarts, patience)                                         \
    MO_POPULATION_PARAMETER(ants, 1, "ants in each generation"), MO_PRESET_PARAMETER,              \
        MO_RESTARTS_PARAMETER(restarts, ""), {"waves", MO_TYPE_INTEGER,                            \
                                              0,       waves,                                      \
                                              1,       MO_POPULATION_MOST,                         \
                                              NULL,    "the population of wwo"},                   \
        {"patience",                                                                               \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         patience,                                                                                 \
         1,                                                                                        \
         1e15,                                                                                     \
         NULL,                                                                                     \
         "generations without a gain after which the other part takes over"},                      \
        {"idle-share",                                                                             \
         MO_TYPE_REAL,                                                                             \
         MO_PARAMETER_TUNABLE,                                                                     \
         "0.05",                                                                                   \
         0,                                                                                        \
         1,                                                                                        \
         NULL,                                                                                     \
         "the share of the horizon without a gain after which it does so anyway"}

static const mo_parameter parameters[] = {
    SHARED_PARAMETERS("32", "4", "same", "16"),
    {"archive", MO_TYPE_INTEGER, 0, "50", 2, 10000, NULL, "best points that guide the ants"},
    {0},
};

static const mo_parameter discrete_parameters[] = {
    SHARED_PARAMETERS("10", "4", "none", "200"),
    MO_DESCENT_PARAMETER("300"),
    {"reinforcement", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.5", 0, 1, NULL,
     "the share of each trail that the waves' gain renews"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "waves", "10"},
    {0},
};

typedef struct hybrid {
    const mo_search *search;
    void *waves;
    void *archive;     /* the colony on real variables, */
    mo_colony *colony; /* or else this */
    mo_improver *improver;
    mo_proposal ants; /* as last asked */
    double patience, idle_share, reinforcement;
    struct {
        uint64_t part, idle, has_gained, halvings[PARTS];
        uint64_t hands_over, handed_over_in; /* to the archive; the latter is a generation */
        mo_score mark;                       /* the leader at the last gain */
        double gained_at;                    /* as progress */
    } saved;
} hybrid;

static size_t create_colony(hybrid *self, mo_search *search, const mo_settings *settings)
{
    size_t ants = search->episode.population;
    self->reinforcement = mo_settings_number(settings, "reinforcement");
    self->improver = mo_improver_for(search, ants, settings);
    self->colony =
        mo_colony_create(search, mo_colony_usual_rules(search, ants, self->improver != NULL));
    return self->colony ? mo_colony_largest_batch(self->colony) : ants;
}

static size_t create_archive(hybrid *self, mo_search *search, const mo_settings *settings)
{
    size_t largest_batch = 0;
    mo_settings *its = mo_part_settings(search, &mo_aco.info, settings);
    if (its)
        self->archive = mo_aco.create(search, its, &largest_batch);
    mo_settings_destroy(its);
    return largest_batch;
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    bool is_discrete = mo_space_is_discrete(search->shape);
    hybrid self = {.search = search,
                   .patience = mo_settings_number(settings, "patience"),
                   .idle_share = mo_settings_number(settings, "idle-share"),
                   .saved.mark = mo_score_failed()};
    size_t ants = (is_discrete ? create_colony : create_archive)(&self, search, settings);
    size_t waves = 0;
    mo_settings *its =
        mo_part_settings(search, is_discrete ? &mo_discrete_wwo.info : &mo_wwo.info, settings);
    if (its)
        self.waves =
            mo_wwo_create(search, its, (size_t)mo_settings_number(settings, "waves"), &waves);
    mo_settings_destroy(its);
    *largest_batch = mo_larger(ants, waves);
    hybrid *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "turns", kept->saved);
    return kept;
}

static mo_proposal ask_archive(hybrid *self, mo_moment now)
{
    const mo_search *search = self->search;
    mo_proposal ants = mo_aco.ask(self->archive, now);
    if (!self->saved.hands_over)
        return ants;
    if (self->saved.handed_over_in != now.generation) {
        self->saved.handed_over_in = now.generation;
        now.turn = ants.turn;
        mo_search_over_rows(search, ants.kernel, ants.state, ants.count, now);
        mo_convert_points((mo_strided){search->frame.best, 0, 1},
                          mo_strided_of(search->backend, ants.points), 1, search->frame.dimension,
                          NULL, search->backend->device);
    }
    ants.kernel = NULL;
    return ants;
}

static mo_proposal ask(void *context, mo_moment now)
{
    hybrid *self = context;
    if (self->saved.part == WAVES)
        return mo_wwo.ask(self->waves, now);
    self->ants = self->colony
                     ? mo_improver_apply(self->improver, mo_colony_propose(self->colony, now), now)
                     : ask_archive(self, now);
    return self->ants;
}

static bool part_has_converged(hybrid *self, mo_moment now)
{
    mo_score leader = self->search->record->leader.score;
    if (mo_score_distance(self->saved.mark, leader, now.slack) >
        mo_negligible_distance(self->search, leader, now.slack)) {
        self->saved.mark = leader;
        self->saved.idle = 0;
        self->saved.gained_at = now.progress;
        self->saved.has_gained = true;
        return false;
    }
    double haste = (double)(1U << self->saved.halvings[self->saved.part]);
    return haste * (double)++self->saved.idle >= self->patience ||
           haste * (now.progress - self->saved.gained_at) >= self->idle_share;
}

static void change_over(hybrid *self, mo_moment now)
{
    uint64_t *halvings = &self->saved.halvings[self->saved.part];
    *halvings = self->saved.has_gained ? 0 : mo_smaller(*halvings + 1, MOST_HALVINGS);
    if (self->saved.part == COLONY)
        mo_wwo_take_over(self->waves, &self->ants, now);
    else if (self->saved.has_gained && self->colony)
        mo_colony_deposit_on_leader(self->colony, self->reinforcement);
    else
        self->saved.hands_over = self->saved.has_gained;
    self->saved.part = self->saved.part == COLONY ? WAVES : COLONY;
    self->saved.idle = self->saved.has_gained = 0;
    self->saved.gained_at = now.progress;
}

static void tell(void *context, mo_moment now)
{
    hybrid *self = context;
    if (self->saved.part == WAVES)
        mo_wwo.tell(self->waves, now);
    else if (self->colony)
        mo_colony_learn(self->colony, now);
    else
        mo_aco.tell(self->archive, now);
    self->saved.hands_over = false;
    if (part_has_converged(self, now))
        change_over(self, now);
}

#define HYBRID(table, form, takes_starts)                                                          \
    {.info =                                                                                       \
         {.name = "aco-wwo",                                                                       \
          .summary = "an ant colony and water waves, by turns",                                    \
          .description =                                                                           \
              "Runs aco until the best point stops gaining, then wwo from that point and the\n"    \
              "last ants until it stops too, and so on. What the waves gain guides the ants.\n"    \
              "preset=paper gives the waves their published rule.",                                \
          .revision = 3,                                                                           \
          .parameters = (table),                                                                   \
          .implied = implied,                                                                      \
          .discrete_form = (form)},                                                                \
     .create = create,                                                                             \
     .ask = ask,                                                                                   \
     .tell = tell,                                                                                 \
     .takes_every_start = (takes_starts)}

static const mo_algorithm discrete_hybrid = HYBRID(discrete_parameters, NULL, true);
const mo_algorithm mo_aco_wwo = HYBRID(parameters, &discrete_hybrid.info, false);
