/* Core patches (Vogt et al. 2007): erosion by a square, and 8-connected labels. */
#include <stdlib.h>

#include "problems/landscape/analysis/roots.h"
#include "problems/landscape/network.h"

/* Makes each core cell its own label. `heights` counts, for each column, the rows in succession
 * whose habitat runs for a square's side up to it. */
static void erode(const land_map *map, size_t edge, size_t *heights, land_network *network)
{
    size_t side = 2 * edge + 1, known_cells = 0;
    for (size_t row = 0, cell = 0; row < map->height; row++) {
        for (size_t column = 0, run = 0; column < map->width; column++, cell++) {
            bool is_habitat = land_class_at(map, cell)->is_habitat;
            known_cells += map->cells[cell] != LAND_NO_DATA;
            network->habitat_cells += is_habitat;
            run = is_habitat ? run + 1 : 0;
            heights[column] = run >= side ? heights[column] + 1 : 0;
            network->labels[cell] = LAND_NO_PATCH;
            if (heights[column] >= side) {
                size_t centre = cell - edge * map->width - edge;
                network->labels[centre] = (uint32_t)centre;
                network->core_cells++;
            }
        }
    }
    network->graph.total_area = (double)known_cells * land_cell_hectares(map);
}

/* The root is a core's first cell, so a label always points back. */
static void join(uint32_t *labels, size_t cell, size_t earlier)
{
    if (labels[earlier] == LAND_NO_PATCH)
        return;
    uint32_t a = land_root_of(labels, (uint32_t)cell), b = land_root_of(labels, (uint32_t)earlier);
    labels[a > b ? a : b] = a > b ? b : a;
}

/* Returns how many there are. */
static size_t number_cores(const land_map *map, uint32_t *labels)
{
    size_t width = map->width, cell = 0;
    for (size_t row = 0; row < map->height; row++) {
        for (size_t column = 0; column < width; column++, cell++) {
            if (labels[cell] == LAND_NO_PATCH)
                continue;
            if (row > 0 && labels[cell - width] != LAND_NO_PATCH) {
                join(labels, cell, cell - width); /* which touches the other three */
                continue;
            }
            if (column > 0)
                join(labels, cell, cell - 1);
            if (row > 0 && column > 0)
                join(labels, cell, cell - width - 1);
            if (row > 0 && column + 1 < width)
                join(labels, cell, cell - width + 1);
        }
    }
    uint32_t cores = 0;
    for (size_t c = 0; c < cell; c++)
        if (labels[c] != LAND_NO_PATCH)
            labels[c] = labels[c] == c ? cores++ : labels[labels[c]];
    return cores;
}

/* Gives each core its patch, or LAND_NO_PATCH, and returns how many are patches. */
static size_t choose_patches(const land_map *map, const land_rules *rules,
                             const land_network *network, uint32_t *patch_of)
{
    for (size_t cell = 0; cell < map->width * map->height; cell++)
        if (network->labels[cell] != LAND_NO_PATCH)
            patch_of[network->labels[cell]]++;
    double least_cells = land_least_cells(map, rules);
    uint32_t count = 0;
    for (size_t core = 0; core < network->cores; core++)
        patch_of[core] = patch_of[core] >= least_cells ? count++ : LAND_NO_PATCH;
    return count;
}

static bool describe_patches(const land_map *map, const uint32_t *patch_of, size_t count,
                             land_network *network)
{
    network->patches = calloc(count + 1, sizeof *network->patches);
    network->graph.areas = calloc(count + 1, sizeof *network->graph.areas);
    if (!network->patches || !network->graph.areas)
        return false;
    network->graph.count = count;
    uint32_t *label = network->labels;
    for (size_t row = 0; row < map->height; row++) {
        for (size_t column = 0; column < map->width; column++, label++) {
            if (*label != LAND_NO_PATCH)
                *label = patch_of[*label];
            if (*label == LAND_NO_PATCH)
                continue;
            land_patch *patch = &network->patches[*label];
            patch->cells++;
            patch->column += (double)column + 0.5;
            patch->row += (double)row + 0.5;
        }
    }
    for (size_t i = 0; i < count; i++) {
        land_patch *patch = &network->patches[i];
        patch->column /= (double)patch->cells;
        patch->row /= (double)patch->cells;
        network->graph.areas[i] = (double)patch->cells * land_cell_hectares(map);
    }
    return true;
}

static int32_t find(const mo_host *host, const land_map *map, const land_rules *rules, size_t most,
                    land_network *network)
{
    *network = (land_network){.labels = calloc(map->width * map->height, sizeof(uint32_t))};
    size_t *heights = calloc(map->width, sizeof *heights);
    uint32_t *patch_of = NULL;
    if (network->labels && heights) {
        host->progress(host, "finding patches", 0);
        erode(map, rules->edge, heights, network);
        host->progress(host, "finding patches", 0.3);
        network->cores = number_cores(map, network->labels);
        host->progress(host, "finding patches", 0.7);
        patch_of = calloc(network->cores + 1, sizeof *patch_of);
    }
    size_t count = patch_of ? choose_patches(map, rules, network, patch_of) : 0;
    int32_t status = 0;
    if (count > most)
        status = host->fail(host,
                            "the map has %zu patches, and at most %d can be analysed; leave out "
                            "the smallest by raising the least area of a patch",
                            count, LAND_MOST_PATCHES);
    else if (!patch_of || !describe_patches(map, patch_of, count, network))
        status = host->fail(host, "there is not enough memory to find the patches");
    free(heights);
    free(patch_of);
    return status;
}

int32_t land_find_patches(const mo_host *host, const land_map *map, const land_rules *rules,
                          land_network *network)
{
    return find(host, map, rules, LAND_MOST_PATCHES, network);
}

int32_t land_find_cores(const mo_host *host, const land_map *map, size_t edge, land_network *cores)
{
    return find(host, map, &(land_rules){.edge = edge}, SIZE_MAX, cores);
}
