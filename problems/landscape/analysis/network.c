/* From patches to their graph. */
#include <math.h>
#include <stdlib.h>

#include "problems/landscape/analysis/linking.h"
#include "problems/landscape/analysis/room.h"

#define MOST_EFFORT_OF_A_PATCH 4e6 /* which bounds a thread's memory */

double land_chance(const land_rules *rules, double length)
{
    return mo_exp(mo_log(rules->probability) * (length / rules->distance));
}

static double reach_of(const land_rules *rules)
{
    double reach = rules->distance * mo_log(LAND_LEAST_CHANCE) / mo_log(rules->probability);
    return mo_min(mo_max(reach, rules->threshold), 1e30); /* a float holds it */
}

/* Half of the effort is shared evenly, and half by the lengths of the borders. */
land_efforts land_efforts_of(const land_linking *job, uint32_t source)
{
    const size_t *first = job->borders.first, count = job->network->graph.count;
    double border = (double)(first[source + 1] - first[source]) / (double)(first[count] + 1);
    double part = (1 / (double)count + border) / 2;
    return (land_efforts){mo_min(part * job->efforts.dpc, MOST_EFFORT_OF_A_PATCH / 4),
                          mo_min(part * job->efforts.iic, MOST_EFFORT_OF_A_PATCH / 2),
                          mo_min(part * job->efforts.pc, MOST_EFFORT_OF_A_PATCH)};
}

/* Returns the new number of meetings. `places` has the last meeting with each patch, plus 1. */
static size_t meet_at(const land_linking *job, uint32_t cell, size_t *places, size_t count)
{
    const land_network *network = job->network;
    uint32_t own = network->nearest[cell];
    for (unsigned steps = land_steps_from(&job->grid, cell); steps; steps &= steps - 1) {
        unsigned step = land_first_step(steps);
        uint32_t next = cell + job->grid.offsets[step], other = network->nearest[next];
        if (other == own || other == LAND_NO_PATCH)
            continue;
        double length = (double)network->remoteness[cell] + network->remoteness[next] +
                        land_step_cost(&job->grid, cell, step);
        bool is_new = places[other] <= job->first_meeting[own];
        if (is_new)
            places[other] = ++count;
        if (is_new || length < job->meetings[places[other] - 1].length)
            job->meetings[places[other] - 1] = (land_meeting){other, {cell, next}, length};
    }
    return count;
}

static bool find_meetings(land_linking *job)
{
    size_t patches = job->network->graph.count, count = 0, room = 0;
    size_t *places = calloc(patches + 1, sizeof *places);
    job->first_meeting = calloc(patches + 1, sizeof *job->first_meeting);
    bool is_fine = places && job->first_meeting;
    for (size_t patch = 0; is_fine && patch < patches; patch++) {
        is_fine = LAND_ENSURE_ROOM(job->meetings, room, count + patches);
        if (!is_fine)
            break;
        for (size_t k = job->borders.first[patch]; k < job->borders.first[patch + 1]; k++)
            count = meet_at(job, job->borders.cells[k], places, count);
        job->first_meeting[patch + 1] = count;
    }
    free(places);
    return is_fine;
}

static int compare_finds(const void *first, const void *second)
{
    const struct land_find *a = first, *b = second;
    return (a->patch > b->patch) - (a->patch < b->patch);
}

/* A link that both ends found is taken from the one that found it shorter, or else the first. */
static bool is_best_find(const land_linking *job, uint32_t patch, struct land_find link)
{
    const land_finds *others = &job->finds[link.patch];
    struct land_find wanted = {.patch = patch};
    const struct land_find *back =
        bsearch(&wanted, others->links, others->count, sizeof wanted, compare_finds);
    return !back || link.length < back->length ||
           (link.length == back->length && patch < link.patch);
}

/* Keeps each link under one end, and counts it at first[end + 2] for both. */
static void count_links(const land_linking *job, size_t *first)
{
    size_t patches = job->network->graph.count;
    for (size_t patch = 0; patch < patches; patch++)
        qsort(job->finds[patch].links, job->finds[patch].count, sizeof(struct land_find),
              compare_finds);
    for (uint32_t patch = 0; patch < patches; patch++) {
        land_finds *finds = &job->finds[patch];
        size_t kept = 0;
        for (size_t k = 0; k < finds->count; k++) {
            if (is_best_find(job, patch, finds->links[k])) {
                first[patch + 2]++;
                first[finds->links[k].patch + 2]++;
                finds->links[kept++] = finds->links[k];
            }
        }
        finds->count = kept;
    }
}

static bool gather_links(const land_linking *job)
{
    land_graph *graph = &job->network->graph;
    land_exactness *exactness = &job->network->exactness;
    size_t *first = graph->first = calloc(graph->count + 2, sizeof *first);
    if (!first)
        return false;
    count_links(job, first);
    for (size_t patch = 0; patch < graph->count; patch++)
        first[patch + 2] += first[patch + 1];
    graph->links = calloc(first[graph->count + 1] + 1, sizeof *graph->links);
    for (uint32_t patch = 0; graph->links && patch < graph->count; patch++) {
        const land_finds *finds = &job->finds[patch];
        for (size_t k = 0; k < finds->count; k++) {
            double length = finds->links[k].length;
            land_link link = {patch, length <= job->rules->threshold,
                              land_chance(job->rules, length), length};
            graph->links[first[finds->links[k].patch + 1]++] = link;
            link.to = finds->links[k].patch;
            graph->links[first[patch + 1]++] = link;
        }
        exactness->misses_pc |= finds->exactness.misses_pc;
        exactness->misses_dpc |= finds->exactness.misses_dpc;
        exactness->misses_iic |= finds->exactness.misses_iic;
    }
    return graph->links != NULL;
}

static bool find_links(land_linking *job, bool keeps_ways)
{
    const land_network *network = job->network;
    bool is_straight = job->rules->is_straight;
    if (!(is_straight ? land_divide_by_line(job) : land_divide_by_cost(job)) ||
        !land_outline(&job->grid, network->nearest, network->graph.count, &job->borders) ||
        ((is_straight || keeps_ways) && !find_meetings(job)))
        return false;
    return (is_straight ? land_link_by_line(job, keeps_ways) : land_link_by_cost(job)) &&
           (!keeps_ways || land_lay_corridors(job));
}

int32_t land_connect_within(const mo_host *host, const land_map *map, const land_rules *rules,
                            bool keeps_ways, land_efforts efforts, land_network *network)
{
    land_linking job = {.host = host,
                        .map = map,
                        .rules = rules,
                        .network = network,
                        .efforts = efforts,
                        .reach = reach_of(rules),
                        .finds = calloc(network->graph.count + 1, sizeof(land_finds))};
    land_grid_init(&job.grid, map);
    network->nearest = calloc(map->width * map->height, sizeof *network->nearest);
    network->remoteness = calloc(map->width * map->height, sizeof *network->remoteness);
    bool is_fine =
        job.finds && network->nearest && network->remoteness && find_links(&job, keeps_ways);
    if (!keeps_ways)
        land_network_lighten(network);
    land_outlines_release(&job.borders);
    free(job.first_meeting);
    free(job.meetings);
    is_fine = is_fine && gather_links(&job);
    for (size_t patch = 0; job.finds && patch < network->graph.count; patch++)
        free(job.finds[patch].links);
    free(job.finds);
    return is_fine ? 0 : host->fail(host, "there is not enough memory to link the patches");
}

void land_note_misses(const mo_host *host, land_exactness exactness)
{
    const char *figures = exactness.misses_pc    ? "PC, IIC and dPC"
                          : exactness.misses_iic ? "IIC and dPC"
                          : exactness.misses_dpc ? "dPC"
                                                 : NULL;
    if (figures)
        host->message(host, MO_MESSAGE_NOTE,
                      "on a map this large the search for links is cut short, so %s may be "
                      "approximate; a larger min-area leaves fewer patches to link",
                      figures);
}

int32_t land_connect(const mo_host *host, const land_map *map, const land_rules *rules,
                     bool keeps_ways, land_network *network)
{
    double cells = (double)(map->width * map->height);
    land_efforts efforts = {.dpc = 5e7 + 2 * cells, .iic = 1e8 + 6 * cells, .pc = 4e8 + 12 * cells};
    if (!rules->is_straight && cells * (double)network->graph.count <= 2e8)
        efforts.dpc = INFINITY;
    return land_connect_within(host, map, rules, keeps_ways, efforts, network);
}

void land_network_lighten(land_network *network)
{
    free(network->nearest);
    free(network->remoteness);
    network->nearest = NULL;
    network->remoteness = NULL;
}

void land_network_release(land_network *network)
{
    land_network_lighten(network);
    land_graph_release(&network->graph);
    free(network->patches);
    free(network->labels);
    free(network->corridors);
    free(network->ways);
    *network = (land_network){0};
}
