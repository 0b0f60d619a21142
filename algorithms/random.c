/* Uniform random sampling: the baseline that any other result should beat. */
#include "core/algorithm.h"

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("64", 1, "points in a batch"),
    MO_SAME_PRESETS_PARAMETER,
    {0},
};

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    (void)settings;
    size_t count = search->episode.population;
    mo_matrix points = mo_search_matrix(search, "points", count);
    mo_score *scores = mo_search_array(search, "scores", count, sizeof *scores);
    mo_proposal scatter = mo_scatter_create(search, points, count, scores);
    *largest_batch = count;
    return mo_search_keep(search, &scatter, sizeof scatter);
}

static mo_proposal ask(void *self, mo_moment now)
{
    (void)now;
    return *(const mo_proposal *)self;
}

const mo_algorithm mo_random_search = {
    .info = {.name = "random",
             .summary = "uniform random sampling, the baseline",
             .description =
                 "Draws every point uniformly from the box. A search that does no better\n"
                 "on the same budget has learnt nothing about the problem.",
             .revision = 2,
             .parameters = parameters},
    .create = create,
    .ask = ask,
};
