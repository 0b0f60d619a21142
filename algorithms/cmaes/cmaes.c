/* The covariance matrix adaptation evolution strategy (Hansen and Ostermeier 2001), with the active
 * update (Jastrebski and Arnold 2006) and a diagonal form (Ros and Hansen 2008).
 *
 * Points are drawn from a normal distribution, whose mean moves to the better half and whose
 * covariance learns from the steps. It starts at the best of a first batch of random points.
 * Kernels sample and update the covariance; the host ranks the scores, follows the paths and
 * decomposes. state.h says how the bounds are kept. */
#include "algorithms/cmaes/distribution.h"
#include "core/algorithm.h"
#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/convergence.h"
#include "core/ranking.h"

MO_IMPORT_KERNEL(cmaes_draw);
MO_IMPORT_KERNEL(cmaes_sample);
MO_IMPORT_KERNEL(cmaes_temper_votes);
MO_IMPORT_KERNEL(cmaes_recombine);
MO_IMPORT_KERNEL(cmaes_adapt);

enum { MOST_FULL_BY_DEFAULT = 200 };

static const mo_parameter parameters[] = {
    MO_FITTED_POPULATION_PARAMETER(2, "points in a generation at first; by default 4 + 3 ln D"),
    MO_PRESET_PARAMETER,
    MO_RESTARTS_PARAMETER("bipop", "|bipop"),
    {"sigma", MO_TYPE_REAL, 0, "0.15", 1e-12, 0.4, NULL, "the first step, in widths of the box"},
    {"covariance", MO_TYPE_CHOICE, 0, "auto", 0, 0, "auto|full|diagonal",
     "a diagonal cannot turn the axes, but costs D a point, not D^2; auto takes it above 200 "
     "variables"},
    {"active", MO_TYPE_CHOICE, 0, "yes", 0, 0, "no|yes",
     "whether the worse half's steps shrink the covariance"},
    {0},
};

static const mo_implied_default implied[] = {
    {"preset", "paper", "restarts", "ipop"},
    {"preset", "paper", "active", "no"},
    {"preset", "paper", "covariance", "full"},
    {0},
};

typedef struct cmaes {
    const mo_search *search;
    cmaes_state state; /* the host's copy */
    mo_proposal start, sample;
    cmaes_distribution distribution;
    /* The host's working space. */
    double *weights, *fetched;
    mo_score *scores;
    mo_entry *ranking;
    cmaes_vote *votes;

    struct {
        uint64_t is_sampling, has_converged;
        uint64_t steady_generations, gained_at;
        mo_score steady_at, best_median, best_first;
    } course;
} cmaes;

static size_t usual_population(const mo_settings *settings, size_t dimension, double horizon)
{
    (void)settings, (void)horizon;
    return mo_usual_sample_size(dimension);
}

static void allocate_shared(cmaes *self, mo_search *search)
{
    cmaes_state *state = &self->state;
    size_t count = state->population;
    size_t side = state->diagonal ? 0 : search->frame.dimension;
    state->normals = mo_search_scratch_matrix(search, "normals", count);
    state->steps = state->diagonal ? state->normals : mo_search_matrix(search, "steps", count);
    state->points = mo_search_matrix(search, "points", count);
    state->covariance = mo_search_matrix(search, "covariance", side);
    state->factor = mo_search_matrix(search, "factor", side);
    state->sent = mo_search_scratch(search, "mean", CMAES_SENT * state->padded, sizeof(double));
    state->fetched =
        mo_search_scratch(search, "sums", CMAES_FETCHED * state->padded, sizeof(double));
    state->votes = mo_search_scratch(search, "votes", count, sizeof *state->votes);

    mo_score *scores = mo_search_array(search, "scores", count, sizeof *scores);
    self->start = mo_scatter_create(search, state->points, count, scores);
    self->sample = self->start;
    self->sample.kernel = &cmaes_sample;
    self->sample.state = mo_search_share(search, state, sizeof *state);
}

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    mo_arena *arena = &search->backend->arena;
    size_t count = *largest_batch = search->episode.population;
    size_t dimension = search->frame.dimension;
    size_t padded = mo_backend_padded(search->backend, dimension);
    bool diagonal = mo_settings_is(settings, "covariance", "auto")
                        ? dimension > MOST_FULL_BY_DEFAULT
                        : mo_settings_is(settings, "covariance", "diagonal");
    cmaes *self = mo_search_keep(search, &(cmaes){.search = search}, sizeof *self);
    double *weights = mo_arena_host_array(arena, "weights", count, sizeof *weights);
    /* Nothing is touched until the largest arrays are known to fit. */
    if (!self || !weights ||
        !mo_arena_has_room(arena, "points", count, 3 * padded * sizeof(double)))
        return NULL;
    self->weights = weights;
    self->fetched = mo_arena_host_array(arena, "sums", CMAES_FETCHED * padded, sizeof(double));
    self->scores = mo_arena_host_array(arena, "scores", count, sizeof *self->scores);
    self->ranking = mo_arena_host_array(arena, "ranking", 3 * count, sizeof *self->ranking);
    self->votes = mo_arena_host_array(arena, "votes", count, sizeof *self->votes);

    cmaes_rates rates = cmaes_rates_for(count, dimension, mo_settings_is(settings, "active", "yes"),
                                        diagonal, weights);
    self->state = (cmaes_state){.frame = search->frame,
                                .population = count,
                                .parents = rates.parents,
                                .voters = rates.voters,
                                .padded = padded,
                                .diagonal = diagonal,
                                .rank_one_rate = rates.rank_one,
                                .rank_mu_rate = rates.rank_mu,
                                .radial_key = mo_key_for(search->seed, "cmaes radial"),
                                .angular_key = mo_key_for(search->seed, "cmaes angular")};
    allocate_shared(self, search);
    self->distribution = (cmaes_distribution){.search = search,
                                              .rates = rates,
                                              .diagonal = diagonal,
                                              .dimension = dimension,
                                              .padded = padded};
    double step = search->episode.step;
    cmaes_distribution_create(&self->distribution, search,
                              step > 0 ? step : mo_settings_number(settings, "sigma"));
    MO_SEARCH_REMEMBER(search, "course", self->course);
    return self;
}

static void send_distribution(const cmaes *self)
{
    mo_arena_write(&self->search->backend->arena, self->state.sent, self->distribution.sent,
                   CMAES_SENT * self->state.padded * sizeof(double));
}

static void begin_sampling(cmaes *self)
{
    cmaes_distribution *distribution = &self->distribution;
    size_t n = distribution->dimension;
    cmaes_distribution_centre(distribution);
    cmaes_distribution_spread(distribution);
    if (!distribution->diagonal) {
        for (size_t j = 0; j < n; j++)
            distribution->triangle[j * n + j] = 1;
        cmaes_distribution_send(distribution, self->state.covariance);
        cmaes_distribution_send(distribution, self->state.factor);
    }
    self->course.is_sampling = true;
    self->course.best_median = self->course.best_first = mo_score_failed();
}

static mo_proposal ask(void *state, mo_moment now)
{
    cmaes *self = state;
    if (!self->course.is_sampling && !self->search->episode.is_local)
        return self->start;
    if (!self->course.is_sampling)
        begin_sampling(self);
    send_distribution(self);
    mo_search_over_rows(self->search, &cmaes_draw, self->sample.state, self->sample.count, now);
    return self->sample;
}

static void hold_vote(cmaes *self, mo_moment now)
{
    const cmaes_state *state = &self->state;
    mo_arena *arena = &self->search->backend->arena;
    size_t count = state->population;
    mo_arena_read(arena, self->scores, self->sample.scores, count * sizeof *self->scores);
    for (size_t i = 0; i < count; i++)
        self->ranking[i] = (mo_entry){self->scores[i], i};
    mo_entries_sort(self->search, self->ranking, self->ranking + count, count, now.slack);
    for (size_t rank = 0; rank < count; rank++)
        self->votes[rank] = (cmaes_vote){self->ranking[rank].index, self->weights[rank]};
    mo_arena_write(arena, state->votes, self->votes, count * sizeof *self->votes);
    mo_search_over_items(self->search, &cmaes_temper_votes, self->sample.state,
                         state->voters - state->parents, now);
    mo_search_over_rows(self->search, &cmaes_recombine, self->sample.state, 1, now);
    mo_arena_read(arena, self->fetched, state->fetched,
                  CMAES_FETCHED * state->padded * sizeof(double));
}

/* False if the distribution has collapsed. */
static bool learn(cmaes *self, mo_moment now)
{
    cmaes_distribution *distribution = &self->distribution;
    const cmaes_state *state = &self->state;
    now.progress = cmaes_distribution_follow(distribution, self->fetched);
    if (state->diagonal) {
        cmaes_distribution_adapt_diagonal(distribution, self->fetched, now.progress);
        return cmaes_distribution_spread(distribution);
    }
    send_distribution(self);
    mo_span rows = {.last = distribution->dimension, .end = distribution->dimension, .now = now};
    mo_backend_launch(self->search->backend, &cmaes_adapt, self->sample.state, rows,
                      rows.end * state->voters / 16);
    if (distribution->now.generations % distribution->rates.generations_a_factor == 0 &&
        !cmaes_distribution_factor(distribution, state->covariance, state->factor))
        return false;
    return cmaes_distribution_spread(distribution);
}

/* Whether `score` is clearly better than *mark, which then moves to it. */
static bool has_passed(mo_score *mark, mo_score score, double margin, double slack)
{
    if (!mo_score_beats(score, *mark, slack) || mo_score_distance(score, *mark, slack) <= margin)
        return false;
    *mark = score;
    return true;
}

/* The values have stood together for a while; or for a long one, neither the best nor the median
 * has moved far, as measured by the generation's own spread. */
static bool has_settled(cmaes *self, double slack)
{
    size_t count = self->state.population;
    mo_score best = self->ranking[0].score, median = self->ranking[count / 2].score;
    double near = mo_negligible_distance(self->search, best, slack);
    double spread = mo_score_distance(best, median, slack);
    self->course.steady_generations++;
    if (spread > near || mo_score_distance(best, self->course.steady_at, slack) > near) {
        self->course.steady_generations = 0;
        self->course.steady_at = best;
    }
    uint64_t generation = self->distribution.now.generations;
    double margin = mo_max(near, spread < __builtin_inf() ? 0.5 * spread : 0);
    bool leads = has_passed(&self->course.best_first, best, margin, slack);
    if (has_passed(&self->course.best_median, median, margin, slack) || leads)
        self->course.gained_at = generation;
    uint64_t unit = 10 * self->distribution.dimension / count;
    return self->course.steady_generations > 1 + unit / 2 ||
           generation - self->course.gained_at > 50 + 3 * unit + generation / 10;
}

static void tell(void *state, mo_moment now)
{
    cmaes *self = state;
    if (!self->course.is_sampling) {
        begin_sampling(self);
        return;
    }
    hold_vote(self, now);
    self->course.has_converged = !learn(self, now) || has_settled(self, now.slack);
}

static bool has_converged(const void *self)
{
    return ((const cmaes *)self)->course.has_converged;
}

const mo_algorithm mo_cmaes = {
    .info = {.name = "cmaes",
             .summary = "CMA-ES, for slanted and badly scaled valleys",
             .description =
                 "Draws points from a normal distribution, moves its mean to the better half,\n"
                 "and learns its size and shape from the steps. restarts=bipop alternates runs\n"
                 "of a growing population with small local ones. With restarts=none, the run\n"
                 "stops when it has converged.",
             .revision = 2,
             .parameters = parameters,
             .implied = implied},
    .usual_population = usual_population,
    .create = create,
    .ask = ask,
    .tell = tell,
    .has_converged = has_converged,
};
