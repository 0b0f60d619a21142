/* Ant colony optimisation on real variables, ACO_R (Socha and Dorigo 2008). An archive holds the
 * best k points. Each ant takes the one of rank r as its guide with a weight of
 * exp(-r^2 / (2 q^2 k^2)), r from 0, and draws each coordinate normally around it, with xi times
 * the mean distance to the other members as the deviation.
 *
 * The paper's rotation of the axes is left out. A draw outside the box goes halfway from the guide
 * to the bound. */
#include "algorithms/aco/state.h"
#include "algorithms/list.h"
#include "core/base/sizes.h"

MO_IMPORT_KERNEL(aco_choose_guides);
MO_IMPORT_KERNEL(aco_measure_spread);
MO_IMPORT_KERNEL(aco_sample);
MO_IMPORT_KERNEL(aco_gather_archive);
MO_IMPORT_KERNEL(aco_make_room);
MO_IMPORT_KERNEL(aco_list_scores);

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("32", 1, "ants in each generation"),
    MO_PRESET_PARAMETER,
    MO_RESTARTS_PARAMETER("same", ""),
    {"archive", MO_TYPE_INTEGER, 0, "50", 2, 10000, NULL, "best points that are kept as guides"},
    {"q", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.1", 1e-6, 100, NULL,
     "how far down the archive guides are chosen, as a share of it"},
    {"xi", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "0.85", 1e-3, 10, NULL,
     "the width of the sampling; smaller converges sooner"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "none"},
    {"preset", "paper", "population", "2"},
    {"preset", "paper", "q", "0.0001"},
    {"preset", "paper", "xi", "0.85"},
    {0},
};

static const mo_action actions[] = {
    {"default", MO_CARRY_ON, {{0}}},
    {"narrow", MO_CARRY_ON, {{"q", 0.1}, {"xi", 0.55}}},
    {"wide", MO_CARRY_ON, {{"q", 0.1}, {"xi", 1.1}}},
    {"elite-narrow", MO_CARRY_ON, {{"q", 0.01}, {"xi", 0.55}}},
    {"elite", MO_CARRY_ON, {{"q", 0.01}, {"xi", 0.85}}},
    {"elite-wide", MO_CARRY_ON, {{"q", 0.01}, {"xi", 1.1}}},
    {"broad-narrow", MO_CARRY_ON, {{"q", 0.5}, {"xi", 0.55}}},
    {"broad", MO_CARRY_ON, {{"q", 0.5}, {"xi", 0.85}}},
    {"broad-wide", MO_CARRY_ON, {{"q", 0.5}, {"xi", 1.1}}},
    {"oppose", MO_OPPOSE, {{0}}},
    MO_MANOEUVRES,
};

typedef struct aco {
    const mo_search *search;
    aco_state usual;
    double usual_q, q;
    double *chances; /* on the host */
    mo_proposal start, sample, oppose[2];
    mo_shortlist shortlist;
    bool sampling;
} aco;

static void share_chances(aco *colony, double q)
{
    size_t size = colony->usual.archive_size;
    double *below = colony->chances, total = 0;
    if (!below || q == colony->q)
        return;
    colony->q = q;
    for (size_t rank = 0; rank < size; rank++) {
        double deviations = (double)rank / (q * (double)size);
        total += mo_exp(-0.5 * deviations * deviations);
        below[rank] = total;
    }
    for (size_t rank = 0; rank < size; rank++)
        below[rank] /= total;
    mo_arena_write(&colony->search->backend->arena, (void *)colony->usual.chance_below, below,
                   size * sizeof *below);
}

/* Only `maco` admits more starts than the population. The first batch then grows to hold them. */
static size_t starts_to_hold(const mo_search *search, const mo_settings *settings)
{
    size_t starts = search->users_start_count;
    return (double)starts > mo_settings_number(settings, "population") ? starts : 0;
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    size_t ants = search->episode.population;
    size_t size = (size_t)mo_settings_number(settings, "archive");
    size_t first_batch = mo_larger(mo_larger(ants, size), starts_to_hold(search, settings));
    aco_state state = {.frame = search->frame,
                       .archive_size = size,
                       .xi = mo_settings_number(settings, "xi"),
                       .guide_key = mo_key_for(search->seed, "aco guide"),
                       .radial_key = mo_key_for(search->seed, "aco radial"),
                       .angular_key = mo_key_for(search->seed, "aco angular")};
    state.ants = mo_search_matrix(search, "ants", first_batch);
    for (size_t side = 0; side < 2; side++)
        state.archives[side] = mo_search_matrix(search, "archive", size);
    state.spread = mo_search_scratch_matrix(search, "spreads", size);
    state.guides = mo_search_scratch(search, "guides", ants, sizeof *state.guides);
    state.last_guided = mo_search_scratch(search, "last guided", size, sizeof *state.last_guided);
    state.chance_below = mo_search_scratch(search, "chances", size, sizeof(double));
    state.archive_scores = mo_search_scratch(search, "archive's scores", size, sizeof(mo_score));
    mo_score *scores = mo_search_array(search, "scores", first_batch, sizeof *scores);

    aco self = {.search = search, .usual_q = mo_settings_number(settings, "q")};
    self.chances = mo_arena_host_array(&search->backend->arena, "weights", size, sizeof(double));
    self.shortlist = mo_shortlist_create(search, size, scores, first_batch, ants);
    state.shortlist = (mo_entry *)self.shortlist.best;
    self.start = mo_scatter_create(search, state.ants, first_batch, scores);
    self.sample = self.start;
    self.sample.kernel = &aco_sample;
    self.sample.state = mo_search_share(search, &state, sizeof state);
    self.sample.count = ants;
    self.usual = state;
    share_chances(&self, self.usual_q);
    for (size_t side = 0; side < 2; side++)
        self.oppose[side] = mo_reflection_create(search, state.archives[side], size, self.sample);
    *largest_batch = first_batch;
    aco *kept = mo_search_keep(search, &self, sizeof self);
    if (kept) {
        MO_SEARCH_REMEMBER(search, "sampling", kept->sampling);
        MO_SEARCH_REMEMBER(search, "turn", kept->sample.turn);
    }
    return kept;
}

static mo_proposal ask(void *self, mo_moment now)
{
    const aco *colony = self;
    const mo_proposal *sample = &colony->sample;
    if (!colony->sampling)
        return colony->start;
    mo_manoeuvre manoeuvre = mo_search_manoeuvre(colony->search);
    if (manoeuvre != MO_CARRY_ON) {
        mo_proposal ants = manoeuvre == MO_OPPOSE ? colony->oppose[sample->turn] : colony->start;
        ants.count = sample->count;
        return ants;
    }
    now.turn = sample->turn;
    mo_search_over_items(colony->search, &aco_choose_guides, sample->state, sample->count, now);
    mo_search_over_rows(colony->search, &aco_measure_spread, sample->state,
                        colony->usual.archive_size, now);
    return *sample;
}

static void tell(void *self, mo_moment now)
{
    aco *colony = self;
    now.turn = colony->sample.turn;
    if (mo_search_manoeuvre(colony->search) == MO_RESEED)
        mo_search_over_items(colony->search, &aco_make_room, colony->sample.state,
                             mo_smaller(colony->usual.archive_size / 2, colony->sample.count), now);
    mo_shortlist_update(colony->search, &colony->shortlist, !colony->sampling, now);
    colony->sampling = true;
    mo_search_over_rows(colony->search, &aco_gather_archive, colony->sample.state,
                        colony->usual.archive_size, now);
    colony->sample.turn ^= 1;
}

static mo_members members(const void *self)
{
    const aco *colony = self;
    const aco_state *state = &colony->usual;
    mo_search_over_items(colony->search, &aco_list_scores, colony->sample.state,
                         state->archive_size, (mo_moment){0});
    return (mo_members){state->archives[colony->sample.turn], state->archive_scores,
                        state->archive_size, 0};
}

static void tune(void *self, const mo_action *action, const mo_moment *now)
{
    (void)now;
    aco *colony = self;
    aco_state state = colony->usual;
    state.xi = mo_tuned(action, "xi", state.xi);
    share_chances(colony, mo_tuned(action, "q", colony->usual_q));
    mo_arena_write(&colony->search->backend->arena, (void *)colony->sample.state, &state,
                   sizeof state);
}

static const mo_steering steering = {
    .title = "aco", .version = 1, .actions = actions, .members = members, .tune = tune};

const mo_algorithm mo_aco = {
    .info =
        {.name = "aco",
         .summary = "ant colony optimisation on real variables (ACO_R)",
         .description =
             "An archive keeps the best points. Each ant picks one as its guide, the better the\n"
             "likelier, and samples normally around it, as widely as the archive is spread.\n"
             "The axes are not rotated, so slanted valleys are slow going.",
         .revision = MO_ACO_REVISION,
         .parameters = parameters,
         .implied = implied,
         .discrete_form = &mo_discrete_aco.info},
    .create = create,
    .ask = ask,
    .tell = tell,
    .steering = &steering,
};
