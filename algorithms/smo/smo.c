/* Spider monkey optimisation (Bansal, Sharma, Jadon and Clerc 2014). With U uniform and r another
 * monkey of the group, two phases take turns, each a batch, and a monkey keeps a better point:
 *
 *     local    x + U (the group's leader - x) + (2U - 1) (r - x), in each coordinate that is not
 * kept global   the same towards the best point, in one coordinate; better monkeys get more trials
 *
 * A group whose leader is long idle disperses, in place of its next local phase. When the best
 * point is idle, the swarm splits into one more group, or at the most groups fuses into one.
 *
 * A monkey's chance of a global trial follows its place between its group's best and worst values,
 * since the published 1 / (1 + f) depends on the objective's scale. */
#include "algorithms/flock/flock.h"
#include "algorithms/list.h"
#include "algorithms/parts.h"
#include "algorithms/smo/state.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"

MO_IMPORT_KERNEL(smo_local_phase);
MO_IMPORT_KERNEL(smo_global_phase);
MO_IMPORT_KERNEL(smo_judge);
MO_IMPORT_KERNEL(smo_learn);

#define SHARED_PARAMETERS(population, restarts, keep, last_keep, global_limit)                     \
    MO_POPULATION_PARAMETER(population, 2, "monkeys"), MO_PRESET_PARAMETER,                        \
        MO_RESTARTS_PARAMETER(restarts, ""),                                                       \
        {"groups",                                                                                 \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         "5",                                                                                      \
         1,                                                                                        \
         1e4,                                                                                      \
         NULL,                                                                                     \
         "the most that the swarm splits into, each of at least two monkeys"},                     \
        {"keep",                                                                                   \
         MO_TYPE_REAL,                                                                             \
         MO_PARAMETER_TUNABLE,                                                                     \
         keep,                                                                                     \
         0,                                                                                        \
         0.999,                                                                                    \
         NULL,                                                                                     \
         "the chance that the local phase leaves a coordinate alone (the paper's pr)"},            \
        {"keep-end", MO_TYPE_REAL, MO_PARAMETER_TUNABLE,        last_keep, 0,                      \
         0.999,      NULL,         "that chance at the horizon"},                                  \
        {"local-limit",                                                                            \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         "1500",                                                                                   \
         1,                                                                                        \
         1e9,                                                                                      \
         NULL,                                                                                     \
         "rounds without a gain that a group bears before it disperses"},                          \
        {"global-limit",                                                                           \
         MO_TYPE_INTEGER,                                                                          \
         MO_PARAMETER_TUNABLE,                                                                     \
         global_limit,                                                                             \
         1,                                                                                        \
         1e9,                                                                                      \
         NULL,                                                                                     \
         "rounds without a gain that the swarm bears before it splits or fuses"}

static const mo_parameter parameters[] = {SHARED_PARAMETERS("40", "same", "0.1", "0.1", "200"),
                                          {0}};

static const mo_parameter discrete_parameters[] = {
    SHARED_PARAMETERS("20", "none", "0.5", "0.5", "50"),
    MO_DESCENT_PARAMETER("100"),
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},   {"preset", "paper", "population", "50"},
    {"preset", "paper", "keep", "0.1"},        {"preset", "paper", "keep-end", "0.4"},
    {"preset", "paper", "global-limit", "50"}, {0},
};

typedef struct smo {
    const mo_search *search;
    mo_flock flock;
    mo_proposal start;
    const smo_state *state;
    mo_improver *improver;
    uint64_t most_groups, global_limit;
    struct {
        uint64_t phase, groups, leader, idle;
    } saved;
} smo;

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    size_t count = *largest_batch = search->episode.population;
    size_t groups = mo_smaller((size_t)mo_settings_number(settings, "groups"), count / 2);
    smo self = {.search = search,
                .flock = mo_flock_create(search, count, count, groups),
                .most_groups = groups,
                .global_limit = (uint64_t)mo_settings_number(settings, "global-limit"),
                .saved = {.phase = SMO_STARTING, .groups = 1}};
    smo_state state = {.frame = search->frame,
                       .flock = self.flock.state,
                       .keep = mo_settings_number(settings, "keep"),
                       .last_keep = mo_settings_number(settings, "keep-end"),
                       .local_limit = (uint64_t)mo_settings_number(settings, "local-limit"),
                       .takes_ties = mo_space_is_discrete(search->shape),
                       .step_key = mo_key_for(search->seed, "smo step"),
                       .choice_key = mo_key_for(search->seed, "smo choice")};
    state.leaders = mo_search_array(search, "local leaders", groups, sizeof(smo_leader));
    state.owners = mo_search_array(search, "owners", count, sizeof(uint32_t));
    self.state = mo_search_share(search, &state, sizeof state);
    self.start = mo_scatter_create(search, state.flock.tried, count, state.flock.tried_scores);
    self.improver = mo_improver_for(search, count, settings);
    smo *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "phase", kept->saved);
    return kept;
}

static uint32_t turn_of(const smo *swarm, uint64_t phase)
{
    return (uint32_t)(swarm->saved.groups << SMO_PHASE_BITS | phase);
}

static mo_proposal ask(void *self, mo_moment now)
{
    const smo *swarm = self;
    mo_proposal batch = swarm->start;
    if (swarm->saved.phase != SMO_STARTING) {
        batch.kernel = swarm->saved.phase == SMO_LOCAL ? &smo_local_phase : &smo_global_phase;
        batch.state = swarm->state;
        batch.turn = turn_of(swarm, swarm->saved.phase);
    }
    return mo_improver_apply(swarm->improver, batch, now);
}

/* Returns whether the groups are new. */
static bool split_or_fuse(smo *swarm)
{
    uint64_t leader = swarm->search->record->leader.index;
    swarm->saved.idle = leader == swarm->saved.leader ? swarm->saved.idle + 1 : 0;
    swarm->saved.leader = leader;
    if (swarm->saved.idle <= swarm->global_limit || swarm->most_groups == 1)
        return swarm->saved.phase == SMO_STARTING;
    swarm->saved.idle = 0;
    swarm->saved.groups = swarm->saved.groups % swarm->most_groups + 1;
    return true;
}

static void tell(void *self, mo_moment now)
{
    smo *swarm = self;
    const mo_search *search = swarm->search;
    bool ends_a_round = swarm->saved.phase != SMO_LOCAL;
    now.turn = turn_of(swarm, swarm->saved.phase);
    mo_search_over_items(search, &smo_judge, swarm->state, swarm->start.count, now);
    if (ends_a_round && split_or_fuse(swarm))
        now.turn = turn_of(swarm, SMO_REGROUPING);
    mo_flock_settle(search, &swarm->flock, (uint32_t)swarm->saved.groups, now);
    if (ends_a_round)
        mo_search_over_items(search, &smo_learn, swarm->state, swarm->saved.groups, now);
    swarm->saved.phase = ends_a_round ? SMO_LOCAL : SMO_GLOBAL;
}

#define SMO(table, form)                                                                           \
    {.info =                                                                                       \
         {.name = "smo",                                                                           \
          .summary = "spider monkey optimisation",                                                 \
          .description =                                                                           \
              "Monkeys move towards their group's leader, and then in one coordinate towards "     \
              "the\n"                                                                              \
              "best point. A swarm that stops gaining splits into more groups and in the end\n"    \
              "fuses again; a group that stops gaining disperses.",                                \
          .revision = 3,                                                                           \
          .parameters = (table),                                                                   \
          .implied = implied,                                                                      \
          .discrete_form = (form)},                                                                \
     .create = create,                                                                             \
     .ask = ask,                                                                                   \
     .tell = tell}

static const mo_algorithm discrete_smo = SMO(discrete_parameters, NULL);
const mo_algorithm mo_smo = SMO(parameters, &discrete_smo.info);
