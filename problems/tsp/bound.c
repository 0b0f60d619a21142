/* A length that no tour is below (Held and Karp 1971). A tour is a tree on all cities but the
 * first, plus two edges at that one, so the least such 1-tree is a bound, whatever penalties are
 * added at the cities. Good penalties are sought on a sparse graph, but only 1-trees of the
 * complete graph count; each of those adds its edges to the sparse one. */
#include <math.h>
#include <stdlib.h>

#include "core/base/heap.h"
#include "problems/tsp/problem.h"

enum { MOST_CITIES = 6000, MOST_GEO_CITIES = 1500, MOST_ROUNDS = 8, MOST_ASCENTS = 600 };
#define CITY_ASCENTS 4e5   /* cities times steps of the ascent */
#define COMPLETE_EDGES 1e7 /* that the rounds may look at together */
#define NONE UINT32_MAX

typedef struct arc {
    double length;
    uint32_t to, next;
} arc;

typedef struct vertex {
    double penalty, direction;
    double cost; /* of joining the tree at `parent` */
    uint32_t parent, first_arc;
    int degree;
    bool is_in_tree;
} vertex;

typedef struct ascent {
    const tsp_map *map;
    vertex *vertices;
    arc *arcs;
    uint64_t *words; /* a heap, or a list of cities */
    uint32_t arc_count;
    double tour_length;
    tsp_neighbour ends[2]; /* the first city's two edges */
} ascent;

static void connect(ascent *self, uint32_t a, uint32_t b)
{
    for (uint32_t k = self->vertices[a].first_arc; k != NONE; k = self->arcs[k].next)
        if (self->arcs[k].to == b)
            return;
    double length = tsp_distance(self->map, a, b);
    self->arcs[self->arc_count] = (arc){length, b, self->vertices[a].first_arc};
    self->vertices[a].first_arc = self->arc_count++;
    self->arcs[self->arc_count] = (arc){length, a, self->vertices[b].first_arc};
    self->vertices[b].first_arc = self->arc_count++;
}

/* Clears the tree, and finds the first city's edges. */
static void start_tree(ascent *self)
{
    self->ends[0] = self->ends[1] = (tsp_neighbour){INFINITY, 0};
    for (uint32_t city = 1; city < self->map->count; city++) {
        vertex *at = &self->vertices[city];
        at->cost = INFINITY;
        at->degree = at->is_in_tree = false;
        tsp_neighbour end = {tsp_distance(self->map, 0, city) + at->penalty, city};
        if (end.distance < self->ends[1].distance) {
            bool is_least = end.distance < self->ends[0].distance;
            self->ends[1] = is_least ? self->ends[0] : end;
            self->ends[0] = is_least ? end : self->ends[0];
        }
    }
    self->vertices[0].is_in_tree = true;
}

static bool relax(vertex *vertices, uint32_t from, uint32_t to, double length)
{
    double cost = length + vertices[from].penalty + vertices[to].penalty;
    if (cost >= vertices[to].cost)
        return false;
    vertices[to].cost = cost;
    vertices[to].parent = from;
    return true;
}

/* Prim's method, from city 1. */
static void span_sparse_graph(ascent *self)
{
    vertex *vertices = self->vertices;
    mo_heap heap = {self->words, 1};
    double scale = 0.5 / self->tour_length;
    size_t size = 0;
    mo_heap_push(heap, size++, 0, 1);
    while (size > 0) {
        uint32_t from = mo_heap_pop(heap, --size);
        if (vertices[from].is_in_tree)
            continue;
        vertices[from].is_in_tree = true;
        for (uint32_t k = vertices[from].first_arc; k != NONE; k = self->arcs[k].next) {
            uint32_t to = self->arcs[k].to;
            if (!vertices[to].is_in_tree && relax(vertices, from, to, self->arcs[k].length))
                mo_heap_push(heap, size++, 0.5 + scale * vertices[to].cost, to);
        }
    }
}

static void span_complete_graph(ascent *self)
{
    uint64_t *outside = self->words;
    size_t left = self->map->count - 2;
    for (size_t k = 0; k < left; k++)
        outside[k] = k + 2;
    for (uint32_t from = 1; left > 0;) {
        size_t nearest = 0;
        double least = INFINITY;
        for (size_t k = 0; k < left; k++) {
            uint32_t to = (uint32_t)outside[k];
            relax(self->vertices, from, to, tsp_distance(self->map, from, to));
            nearest = self->vertices[to].cost < least ? k : nearest;
            least = mo_min(least, self->vertices[to].cost);
        }
        from = (uint32_t)outside[nearest];
        outside[nearest] = outside[--left];
        connect(self, from, self->vertices[from].parent);
    }
}

/* The 1-tree's length less twice the penalties. It also counts the degrees. */
static double weigh(ascent *self, void (*span)(ascent *self))
{
    vertex *vertices = self->vertices;
    start_tree(self);
    span(self);
    double total = self->ends[0].distance + self->ends[1].distance - 2 * vertices[1].penalty;
    vertices[self->ends[0].city].degree++;
    vertices[self->ends[1].city].degree++;
    for (size_t city = 2; city < self->map->count; city++) {
        total += vertices[city].cost - 2 * vertices[city].penalty;
        vertices[city].degree++;
        vertices[vertices[city].parent].degree++;
    }
    return total;
}

/* A subgradient step that aims a share of the way to the tour's length. */
static void ascend(ascent *self, double share)
{
    double gap = self->tour_length - weigh(self, span_sparse_graph), square = 0;
    vertex *end = self->vertices + self->map->count;
    for (vertex *at = self->vertices + 1; at < end; at++) {
        at->direction = 0.4 * (at->degree - 2) + 0.6 * at->direction;
        square += (at->degree - 2) * (at->degree - 2);
    }
    for (vertex *at = self->vertices + 1; at < end && square > 0; at++)
        at->penalty += share * mo_clamp(gap, 0.0, self->tour_length) / square * at->direction;
}

static double climb(ascent *self, const tsp_problem *problem, const double *x)
{
    uint32_t count = self->map->count;
    for (uint32_t city = 0; city < count; city++)
        self->vertices[city].first_arc = NONE;
    for (uint32_t city = 0; city < count; city++) {
        connect(self, (uint32_t)x[city], (uint32_t)x[(city + 1) % count]);
        for (size_t k = 0; k < problem->width; k++)
            connect(self, city, problem->neighbours[city * problem->width + k].city);
    }
    size_t rounds = (size_t)mo_clamp(2 * COMPLETE_EDGES / count / count, 1.0, (double)MOST_ROUNDS);
    size_t steps = (size_t)mo_min(CITY_ASCENTS / count, (double)MOST_ASCENTS) / rounds;
    double best = 0;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t step = round * steps; step < (round + 1) * steps; step++) {
            double left = 1 - (double)step / (double)(rounds * steps);
            ascend(self, 4 * left * left * left);
        }
        best = mo_max(best, weigh(self, span_complete_graph));
    }
    return best;
}

/* NaN without memory. */
static double held_karp(const tsp_problem *problem, const double *x)
{
    const tsp_map *map = problem->map;
    size_t most_arcs = 2 * (problem->width + 1 + MOST_ROUNDS) * map->count;
    if (tsp_length(problem->greedy, map->count, map) < tsp_length(x, map->count, map))
        x = problem->greedy;
    ascent self = {.map = map,
                   .vertices = calloc(map->count, sizeof(vertex)),
                   .arcs = calloc(most_arcs, sizeof(arc)),
                   .words = calloc(most_arcs, sizeof(uint64_t)),
                   .tour_length = tsp_length(x, map->count, map)};
    double bound = NAN;
    if (self.vertices && self.arcs && self.words)
        bound = self.tour_length > 0 ? climb(&self, problem, x) : 0;
    free(self.vertices);
    free(self.arcs);
    free(self.words);
    return bound;
}

static bool has_whole_distances(const tsp_map *map)
{
    for (size_t k = 0; map->metric == TSP_MATRIX && k < (size_t)map->count * map->count; k++)
        if (map->numbers[k] != tsp_down(map->numbers[k]))
            return false;
    return map->metric != TSP_PLAIN;
}

bool tsp_find_bound(const tsp_problem *problem, const double *x, tsp_bound *found)
{
    const tsp_map *map = problem->map;
    tsp_bound bound = {problem->spacing * map->count, "nearest neighbours",
                       has_whole_distances(map)};
    bool is_cheap = map->count <= (map->metric == TSP_GEO ? MOST_GEO_CITIES : MOST_CITIES);
    double better = is_cheap ? held_karp(problem, x) : 0;
    if (better > bound.length)
        bound = (tsp_bound){better, "Held-Karp", bound.is_whole};
    bound.length *= 1 - TSP_ROUNDING;
    bound.length = bound.is_whole ? ceil(bound.length) : bound.length;
    *found = bound;
    return !isnan(better);
}
