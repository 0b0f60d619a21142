/* A loaded problem, and what its parts ask of each other. */
#ifndef MO_TSP_PROBLEM_H
#define MO_TSP_PROBLEM_H

#include <metaopt/discrete.h>

#include "problems/tsp/input.h"

/* Cities, or some of them, arranged for finding the nearest. */
typedef struct tsp_tree {
    const tsp_map *map;
    struct tsp_node *nodes;
    size_t count;
    uint32_t *seats; /* each city's node */
} tsp_tree;

enum { TSP_ANYWHERE = 4 };

typedef struct tsp_neighbour {
    double distance;
    uint32_t city;
} tsp_neighbour;

/* Of the `count` cities, or with NULL of all. False without memory; release it either way. */
bool tsp_tree_build(tsp_tree *tree, const tsp_map *map, const uint32_t *cities, size_t count);
void tsp_tree_release(tsp_tree *tree);
/* Finds up to `most` others, nearest first, and returns how many. In a quadrant, from 0 to 3, it
 * may miss far ones, and a matrix has none. */
size_t tsp_tree_nearest(const tsp_tree *tree, uint32_t city, unsigned quadrant,
                        tsp_neighbour *found, size_t most);

enum { TSP_NEIGHBOURS = 8 };
enum { TSP_SIMPLE_STAGE, TSP_KICK_STAGE, TSP_STAGES };

typedef struct tsp_problem {
    tsp_input input;
    const tsp_map *map; /* the input's, or `table` */
    tsp_map *table;     /* the distances, where looking them up is faster */
    tsp_tree tree;
    /* Where moves look, `width` for each city and nearest first. They include the nearest two. */
    tsp_neighbour *neighbours;
    size_t width;
    double spacing;            /* the mean distance from a city to its nearest two */
    double *greedy, *compared; /* tours; the second may be NULL */
    mo_stage stages[TSP_STAGES];
    mo_moves_extension moves;
} tsp_problem;

double tsp_far_distance(const tsp_map *map, size_t a, size_t b);
/* GEO's long formula stays out of line. */
MO_INLINE double tsp_distance(const tsp_map *map, size_t a, size_t b)
{
    return map->metric == TSP_GEO ? tsp_far_distance(map, a, b) : tsp_flat_distance(map, a, b);
}

/* Each is false without memory. */
bool tsp_list_neighbours(tsp_problem *problem);
bool tsp_find_greedy_tour(const tsp_problem *problem, double *x);

/* Fills `stages` and `moves`. */
void tsp_offer_moves(tsp_problem *problem, bool kicks);

/* The share of a bound that is given up to cover rounding. */
#define TSP_ROUNDING 1e-10

typedef struct tsp_bound {
    double length; /* that no tour is below */
    const char *method;
    bool is_whole; /* as every tour's length then is, with no rounding */
} tsp_bound;

/* Any tour x helps to find it. False if it is weaker for want of memory. */
bool tsp_find_bound(const tsp_problem *problem, const double *x, tsp_bound *found);

void tsp_report(void *self, const double *x, const mo_report *report);

int32_t tsp_open(const mo_host *host, mo_shape *shape, void **self);
void tsp_close(void *self);
const void *tsp_extension(void *self, const char *id);

#endif
