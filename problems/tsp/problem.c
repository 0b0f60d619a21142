/* Opening a problem, and its starts and desirability. */
#include "problems/tsp/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/marks.h"
#include "problems/common/reading.h"

/* A table of so many cities stays in the cache, or under GEO saves more than it takes to fill. */
enum { MOST_TABULATED = 300, MOST_TABULATED_GEO = 2000 };
#define SECONDS_A_LEG 3e-8
#define USUAL_LEGS 5e7

double tsp_far_distance(const tsp_map *map, size_t a, size_t b)
{
    return tsp_geo_distance(map->numbers + 2 * a, map->numbers + 2 * b);
}

static bool tabulate(tsp_problem *problem)
{
    const tsp_map *map = problem->map = problem->input.map;
    size_t count = map->count;
    if (map->metric == TSP_MATRIX ||
        count > (map->metric == TSP_GEO ? MOST_TABULATED_GEO : MOST_TABULATED))
        return true;
    tsp_map *table = problem->table = tsp_map_create(count, TSP_MATRIX);
    for (size_t a = 0; table && a < count; a++)
        for (size_t b = 0; b < a; b++)
            table->numbers[a * count + b] = table->numbers[b * count + a] = tsp_distance(map, a, b);
    problem->map = table;
    return table != NULL;
}

static mo_status read_cities(const char *path, tsp_problem *problem, mo_error *error)
{
    FILE *file = reading_open(path, error);
    if (!file)
        return MO_ERROR_INPUT;
    mo_status status = tsp_read(file, path, &problem->input, error);
    fclose(file);
    return status;
}

static mo_status read_compared(const char *path, tsp_problem *problem, mo_error *error)
{
    size_t count = problem->input.map->count;
    problem->compared = calloc(count, sizeof(double));
    if (!problem->compared)
        return MO_OUT_OF_MEMORY(error);
    FILE *file = reading_open(path, error);
    if (!file)
        return MO_ERROR_INPUT;
    mo_status status = tsp_read_tour(file, path, count, problem->compared, error);
    fclose(file);
    return status;
}

/* The report prints names, which could then be fed back as if they were rows. */
static void warn_of_numbered_names(const mo_host *host, const tsp_input *input, const char *compare)
{
    size_t odd_row = 0;
    for (size_t row = input->map->count; row > 0; row--) {
        const char *name = tsp_city_name(input, row - 1);
        double number = 0;
        if (!name || !mo_marks_whole_number((mo_field){name, strlen(name)}, INFINITY, &number))
            return;
        odd_row = number != (double)row ? row : odd_row;
    }
    if (odd_row)
        host->message(host, MO_MESSAGE_WARNING,
                      "%s is read as row numbers, not as names: %zu means the city named '%.40s'",
                      compare, odd_row, tsp_city_name(input, odd_row - 1));
}

static mo_status load(const mo_host *host, tsp_problem *problem, mo_error *error)
{
    const char *compare = host->text(host, "compare");
    mo_status status = read_cities(host->text(host, "file"), problem, error);
    reading_warn(host, &problem->input.named.doubt);
    if (status == MO_OK && compare) {
        warn_of_numbered_names(host, &problem->input, compare);
        status = read_compared(compare, problem, error);
    }
    if (status != MO_OK)
        return status;
    problem->greedy = calloc(problem->input.map->count, sizeof(double));
    bool is_ready = problem->greedy && tabulate(problem) && tsp_list_neighbours(problem) &&
                    tsp_find_greedy_tour(problem, problem->greedy);
    return is_ready ? MO_OK : MO_OUT_OF_MEMORY(error);
}

static void write_start(void *self, size_t index, double *x)
{
    const tsp_problem *problem = self;
    (void)index;
    memcpy(x, problem->greedy, problem->map->count * sizeof *x);
}

int32_t tsp_open(const mo_host *host, mo_shape *shape, void **self)
{
    tsp_problem *problem = *self = host->allocate(host, 1, sizeof *problem);
    if (!problem)
        return 1;
    mo_error error;
    if (load(host, problem, &error) != MO_OK) {
        tsp_close(problem);
        return host->fail(host, "%s", error.message);
    }
    tsp_offer_moves(problem, strcmp(host->text(host, "moves"), "kicks") == 0);
    double count = problem->map->count;
    shape->permuted = problem->map->count;
    shape->flags = MO_SHAPE_ROUTE;
    shape->data = problem->map;
    shape->data_size = tsp_map_size(problem->map->count, problem->map->metric);
    shape->evaluation_seconds = SECONDS_A_LEG * count;
    shape->usual_evaluations = (uint64_t)mo_max(mo_min(2000 * count, USUAL_LEGS / count), 300.0);
    return 0;
}

void tsp_close(void *self)
{
    tsp_problem *problem = self;
    tsp_input_release(&problem->input);
    tsp_tree_release(&problem->tree);
    free(problem->table);
    free(problem->neighbours);
    free(problem->greedy);
    free(problem->compared);
}

/* The offset keeps it finite for cities in one spot. */
static double follows(void *self, size_t before, size_t after)
{
    const tsp_problem *problem = self;
    return 1 / (tsp_distance(problem->map, before, after) + 0.1 * problem->spacing + 1e-100);
}

static int32_t nearest(void *self, size_t before, uint32_t *items, size_t count)
{
    const tsp_problem *problem = self;
    tsp_neighbour *near = calloc(count, sizeof *near);
    if (!near)
        return 1;
    size_t found = tsp_tree_nearest(&problem->tree, (uint32_t)before, TSP_ANYWHERE, near, count);
    for (size_t k = 0; k < count; k++)
        items[k] = k < found ? near[k].city : (uint32_t)((before + k + 1) % problem->map->count);
    free(near);
    return 0;
}

const void *tsp_extension(void *self, const char *id)
{
    static const mo_report_extension report = {sizeof report, tsp_report};
    static const mo_starts_extension starts = {sizeof starts, 1, write_start};
    static const mo_desirability_extension desirability = {
        .size = sizeof desirability, .follows = follows, .nearest = nearest};
    if (strcmp(id, MO_EXTENSION_REPORT) == 0)
        return &report;
    if (strcmp(id, MO_EXTENSION_STARTS) == 0)
        return &starts;
    if (strcmp(id, MO_EXTENSION_DESIRABILITY) == 0)
        return &desirability;
    return strcmp(id, MO_EXTENSION_MOVES) == 0 ? &((tsp_problem *)self)->moves : NULL;
}
