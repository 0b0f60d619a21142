#include "problems/landscape/input/open.h"

#include <string.h>

#include <metaopt/maths.h>

#include "core/base/marks.h"
#include "core/base/number.h"
#include "problems/common/reading.h"

FILE *land_open_file(const mo_host *host, const char *path)
{
    mo_error error;
    FILE *file = reading_open(path, &error);
    if (!file)
        host->fail(host, "%s", error.message);
    return file;
}

void land_warn_of_point(const mo_host *host, const char *path, size_t line)
{
    if (line > 0)
        host->message(host, MO_MESSAGE_WARNING, "%s, line %zu: " MO_MARKS_DOUBT, path, line);
}

const char *land_keep_text(const mo_host *host, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = host->allocate(host, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static int32_t refuse_no_patch(const land_problem *problem)
{
    const mo_host *host = problem->host;
    const land_network *network = &problem->network;
    if (network->cores == 0)
        return host->fail(host,
                          "none of the %zu habitat cells is left as core inside an edge of %zu; "
                          "lower it, or count all habitat with -p edge=0",
                          network->habitat_cells, problem->rules.edge);
    double hectares = (double)network->core_cells * land_cell_hectares(&problem->map);
    return host->fail(host,
                      "no core has the min-area of %s ha, with %s ha in %zu of them; lower "
                      "min-area%s",
                      mo_number_exact(problem->rules.least_area).text,
                      mo_number_rounded(hectares, 6).text, network->cores,
                      problem->rules.edge ? " or edge" : "");
}

static int32_t analyse_raster(land_problem *problem)
{
    const mo_host *host = problem->host;
    const land_map *map = &problem->map;
    land_network *network = &problem->network;
    if (land_read_map(problem) || land_find_patches(host, map, &problem->rules, network))
        return 1;
    if (network->graph.count == 0)
        return refuse_no_patch(problem);
    if (problem->rules.distance < mo_min(map->cell_width, map->cell_height))
        host->message(host, MO_MESSAGE_WARNING,
                      "a distance of %s is less than a cell, so hardly any patches are linked; "
                      "give it in metres",
                      mo_number_exact(problem->rules.distance).text);
    if (land_connect(host, map, &problem->rules, true, network))
        return 1;
    land_note_misses(host, network->exactness);
    size_t most = (size_t)host->number(host, "candidates");
    if (problem->budget > 0 && land_make_offer(host, map, &problem->rules, network, problem->budget,
                                               most, &problem->offer))
        return 1;
    land_network_lighten(network);
    return 0;
}

int32_t land_open(const mo_host *host, mo_shape *shape, void **self)
{
    land_problem *problem = host->allocate(host, 1, sizeof *problem);
    if (!problem)
        return 1;
    problem->host = host;
    if (land_read_options(problem) == 0 &&
        (problem->has_raster ? analyse_raster(problem) : land_read_graph(problem)) == 0)
        problem->planner = land_planner_create(host, &problem->network.graph, &problem->offer,
                                               problem->budget, problem->quality_weight, shape);
    if (!problem->planner) {
        land_close(problem);
        return 1;
    }
    *self = problem;
    return 0;
}

void land_close(void *self)
{
    land_problem *problem = self;
    land_offer_release(&problem->offer);
    land_network_release(&problem->network);
}

const void *land_extension(void *self, const char *id)
{
    static const mo_report_extension report = {sizeof report, land_report};
    const land_problem *problem = self;
    if (strcmp(id, MO_EXTENSION_REPORT) == 0)
        return &report;
    return land_planner_extension(problem->planner, id);
}
