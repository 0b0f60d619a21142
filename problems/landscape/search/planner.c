#include <stdlib.h>
#include <string.h>

#include "problems/landscape/search/parts.h"
#include "problems/landscape/search/regions.h"

/* Of the numbers that ground.h counts. */
#define SECONDS_A_NUMBER 2e-10
#define USUAL_SECONDS_A_REGION 4.0

static double *new_scratch(const land_planner *planner)
{
    return calloc(land_scratch_size(planner->model), sizeof(double));
}

/* Frees the scratch space, which holds the plan's marks. */
static bool conclude(const land_planner *planner, double *scratch, bool *taken,
                     land_forecast *forecast)
{
    if (!scratch)
        return false;
    land_account account = planner->algebra->account_for(planner->model, scratch);
    *forecast = (land_forecast){.eca_gain = land_eca_gain(planner->model, account.gain),
                                .quality = account.quality};
    for (size_t i = 0; i < planner->offer->count; i++) {
        taken[i] = land_marks_in(planner->model, scratch)[i];
        forecast->cost += taken[i] ? planner->offer->candidates[i].cost : 0;
    }
    const double rounding = 1e-12;
    if (forecast->cost <= planner->budget * (1 + rounding))
        forecast->cost = mo_min(forecast->cost, planner->budget);
    free(scratch);
    return true;
}

bool land_plan_of(const land_planner *planner, const double *x, bool *taken,
                  land_forecast *forecast)
{
    double *scratch = new_scratch(planner);
    if (scratch)
        land_choose(planner->model, LAND_PART(planner->model, order, uint32_t), x,
                    land_marks_in(planner->model, scratch));
    return conclude(planner, scratch, taken, forecast);
}

static double *scratch_of_greedy(const land_planner *planner)
{
    double *scratch = new_scratch(planner);
    if (scratch)
        memcpy(land_marks_in(planner->model, scratch), planner->greedy, planner->offer->count);
    return scratch;
}

bool land_greedy_plan(const land_planner *planner, bool *taken, land_forecast *forecast)
{
    return conclude(planner, scratch_of_greedy(planner), taken, forecast);
}

bool land_random_plan(const land_planner *planner, uint64_t seed, bool *taken,
                      land_forecast *forecast)
{
    uint32_t *order = calloc(planner->offer->count + 1, sizeof *order);
    double *scratch = order ? new_scratch(planner) : NULL;
    mo_random random = mo_random_stream(mo_key_for(seed, "random plan"), 0);
    for (uint32_t i = 0; scratch && i < planner->offer->count; i++) {
        uint32_t place = mo_random_below(&random, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    if (scratch)
        land_choose(planner->model, order, NULL, land_marks_in(planner->model, scratch));
    free(order);
    return conclude(planner, scratch, taken, forecast);
}

static void write_greedy(void *self, size_t index, double *x)
{
    (void)index;
    const land_planner *planner = land_planner_in(self);
    for (size_t i = 0; i < planner->offer->count; i++)
        x[i] = planner->greedy[i];
}

/* The odds of wanting an item are even at the rank where the budget runs out. */
static double takes(void *self, size_t variable, double value)
{
    const land_planner *planner = land_planner_in(self);
    double bought = planner->appetite * (double)planner->offer->count;
    return value > 0.5 ? (1 + bought) / (1 + planner->ranks[variable]) : 1;
}

const void *land_planner_extension(const land_planner *planner, const char *id)
{
    static const mo_desirability_extension desirability = {.size = sizeof desirability,
                                                           .takes = takes};
    if (planner->offer->count == 0)
        return NULL;
    if (strcmp(id, MO_EXTENSION_STARTS) == 0)
        return &planner->starts;
    if (strcmp(id, MO_EXTENSION_DESIRABILITY) == 0)
        return &desirability;
    return strcmp(id, MO_EXTENSION_MOVES) == 0 ? &planner->moves : NULL;
}

static int by_falling_merit(const void *a, const void *b, void *context)
{
    const double *merits = context;
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    if (merits[first] != merits[second])
        return merits[first] > merits[second] ? -1 : 1;
    return (first > second) - (first < second);
}

static void rank_items(land_planner *planner)
{
    size_t count = planner->offer->count, listed = 0, bought = 0;
    uint32_t *order = LAND_PART(planner->model, order, uint32_t);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        planner->kinds[i] = planner->offer->candidates[i].kind;
        bought += planner->greedy[i];
    }
    qsort_r(order, count, sizeof *order, by_falling_merit, planner->merits);
    for (uint32_t k = 0; k < count; k++)
        planner->ranks[order[k]] = k;
    for (uint32_t kind = 0; kind < LAND_KINDS; kind++) {
        for (size_t k = 0; k < count; k++)
            if (planner->kinds[order[k]] == kind)
                planner->by_kind[listed++] = order[k];
        planner->kind_starts[kind + 1] = listed;
    }
    planner->appetite = (double)bought / (double)count;
}

static void measure_regions(land_planner *planner, double *scratch)
{
    land_model *model = planner->model;
    for (size_t r = 0; r < model->region_count; r++) {
        land_region *region = LAND_PART(model, regions, land_region) + r;
        land_ground ground = land_ground_in(model, r, scratch, NULL);
        planner->algebra->build(&ground, NULL);
        region->numerator = ground.tally->numerator;
        planner->grounds[r + 1] = planner->grounds[r] + land_ground_size(region->stride);
        if (region->member_count > planner->most_members)
            planner->most_members = region->member_count;
    }
}

static int32_t prepare_search(const mo_host *host, const land_graph *graph, land_planner *planner)
{
    land_model *model = planner->model;
    land_indices indices = {0};
    double *scratch = new_scratch(planner);
    bool has_room = scratch && (model->region_count == 1 || land_measure(host, graph, &indices));
    if (has_room) {
        measure_regions(planner, scratch);
        model->numerator =
            model->region_count == 1 ? land_region_at(model, 0)->numerator : indices.pc_numerator;
    }
    int32_t failure = has_room ? land_be_greedy(host, planner) : host->fail(host, "out of memory");
    if (has_room && !failure) {
        const double least_effort = 2000;
        memcpy(land_marks_in(planner->model, scratch), planner->greedy, model->item_count);
        planner->effort =
            least_effort + (double)planner->algebra->account_for(model, scratch).effort;
        rank_items(planner);
        planner->starts = (mo_starts_extension){sizeof planner->starts, 1, write_greedy};
        planner->moves = land_moves(planner);
    }
    free(scratch);
    return failure;
}

static bool describe(const mo_host *host, const land_planner *planner, mo_shape *shape)
{
    const land_model *model = planner->model;
    size_t dimension = model->item_count ? model->item_count : 1;
    double *bounds = host->allocate(host, 2 * dimension, sizeof *bounds);
    uint32_t *kinds = bounds ? host->allocate(host, dimension, sizeof *kinds) : NULL;
    if (!kinds)
        return false;
    for (size_t j = 0; j < model->item_count; j++) {
        bounds[dimension + j] = 1;
        kinds[j] = MO_VARIABLE_INTEGER;
    }
    shape->dimension = dimension;
    shape->lower = bounds;
    shape->upper = bounds + dimension;
    shape->kinds = kinds;
    shape->flags |= model->item_count ? MO_SHAPE_ASSIGNMENT : 0;
    shape->data = model;
    shape->data_size = planner->model_size;
    shape->scratch = land_scratch_size(model);
    shape->evaluation_seconds = SECONDS_A_NUMBER * planner->effort;
    double seconds = USUAL_SECONDS_A_REGION * mo_sqrt((double)model->region_count);
    shape->usual_evaluations = model->item_count
                                   ? (uint64_t)mo_clamp(seconds / shape->evaluation_seconds, 100.0,
                                                        mo_max(2000 * (double)dimension, 1e5))
                                   : 1;
    return true;
}

land_planner *land_planner_create(const mo_host *host, const land_graph *graph,
                                  const land_offer *offer, double budget, double quality_weight,
                                  mo_shape *shape)
{
    land_planner *planner = host->allocate(host, 1, sizeof *planner);
    if (!planner)
        return NULL;
    planner->offer = offer;
    planner->budget = budget;
    planner->algebra = land_algebra_up_to(MO_SIMD_AVX512);
    if (land_make_model(host, graph, budget, planner) != 0)
        return NULL;
    if (planner->model->region_count > 1)
        host->message(host, MO_MESSAGE_NOTE,
                      "the search splits %zu patches into regions, whose forecast is rougher; "
                      "with %d or fewer, as a larger min-area may leave, it finds better plans",
                      graph->count, LAND_MOST_IN_REGION);
    size_t room = offer->count + 1;
    planner->model->quality_weight = quality_weight;
    planner->grounds = host->allocate(host, planner->model->region_count + 1, sizeof(size_t));
    planner->merits = host->allocate(host, room, sizeof *planner->merits);
    planner->ranks = host->allocate(host, room, sizeof *planner->ranks);
    planner->kinds = host->allocate(host, room, sizeof *planner->kinds);
    planner->by_kind = host->allocate(host, room, sizeof *planner->by_kind);
    planner->greedy = host->allocate(host, room, sizeof *planner->greedy);
    if (!planner->grounds || !planner->merits || !planner->ranks || !planner->kinds ||
        !planner->by_kind || !planner->greedy)
        return NULL;
    if (offer->count > 0 && prepare_search(host, graph, planner) != 0)
        return NULL;
    return describe(host, planner, shape) ? planner : NULL;
}
