/* A draft's ties, from a search around it. Each stands for a real way on the restored raster, so it
 * may miss a better one but never promises too much. */
#include <math.h>
#include <stdlib.h>

#include <metaopt/maths.h>

#include "core/base/arrays.h"
#include "problems/landscape/candidates/workshop.h"

enum { MARGIN = 4, LEAST_STONE_MARGIN = 24, MOST_STONE_MARGIN = 160, STONES_PATCH_TIES = 5 };
/* The stones' searches take in about this many cells in all. */
#define STONES_CELLS 2e6
/* A tie must beat a known path by this much. */
#define LEAST_ADVANTAGE 1.01

/* Between two stones, by their places in the list. */
typedef struct bond {
    uint32_t ends[2];
    double chance;
} bond;

typedef struct tying {
    land_draft **drafts;
    land_list stones; /* their places */
    int32_t stone_margin;
    double reach; /* the longest way that counts */
    struct bonds {
        bond *all;
        size_t count;
    } bonds[LAND_SHARES];
} tying;

double land_step_length(const land_workshop *shop, land_point from, land_point to, double first,
                        double second)
{
    double across = (to.x - from.x) * shop->map->cell_width;
    double down = (to.y - from.y) * shop->map->cell_height;
    return sqrt(across * across + down * down) *
           (shop->rules->is_straight ? 1 : (first + second) / 2);
}

/* Another candidate may convert a cell that this one leaves, so that has the worse of the two. */
static double resistance_of(const land_map *map, uint32_t cell, bool is_converted)
{
    const land_class *own = land_class_at(map, cell);
    if (!own->may_convert)
        return own->resistance;
    double restored = map->classes[own->becomes].resistance;
    return is_converted ? restored : mo_max(own->resistance, restored);
}

/* The first table gets the resistances. In a straight search, a parent is the source itself. */
static void start(land_bench *bench)
{
    const land_workshop *shop = bench->shop;
    land_plot *plot = &bench->plot;
    uint32_t last = LAND_NO_PATCH;
    bool is_own = false;
    LAND_EACH_POINT (at, plot->box) {
        uint32_t spot = land_spot(plot, at), cell = land_cell(shop->map, at);
        if (shop->cores->labels[cell] != last) {
            last = shop->cores->labels[cell];
            is_own = land_list_has(&bench->cores, last) ||
                     land_list_has(&bench->joined, shop->network->labels[cell]);
        }
        plot->marks[spot] |= is_own ? LAND_OWN : 0;
        plot->numbers[spot] = plot->marks[spot] & LAND_OWN ? 0 : INFINITY;
        plot->parents[spot] = spot;
        plot->owners[spot] = shop->network->labels[cell];
        plot->tables[0][spot] = resistance_of(shop->map, cell, plot->marks[spot] & LAND_CONVERTED);
    }
    land_queue_clear(&bench->queue);
    bench->list.count = 0;
}

/* New core that touches another patch is part of that one. */
static void extend_patches(land_bench *bench)
{
    land_plot *plot = &bench->plot;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t k = 0; k < bench->fresh.count; k++) {
            uint32_t spot = bench->fresh.items[k];
            if (plot->marks[spot] & LAND_OWN || plot->owners[spot] != LAND_NO_PATCH)
                continue;
            land_box ring = land_ring(land_point_in(plot, spot), plot->box);
            LAND_EACH_POINT (at, ring)
                if (plot->owners[land_spot(plot, at)] != LAND_NO_PATCH) {
                    plot->owners[spot] = plot->owners[land_spot(plot, at)];
                    has_grown = true;
                }
        }
    }
}

static void relax(land_bench *bench, uint32_t spot)
{
    const land_workshop *shop = bench->shop;
    land_plot *plot = &bench->plot;
    const double *resistances = plot->tables[0];
    bool is_straight = shop->rules->is_straight;
    uint32_t parent = is_straight ? plot->parents[spot] : spot;
    land_point here = land_point_in(plot, spot), from = land_point_in(plot, parent);
    land_box ring = land_ring(here, plot->box);
    plot->marks[spot] |= LAND_SETTLED;
    LAND_EACH_POINT (at, ring) {
        uint32_t next = land_spot(plot, at);
        if (plot->marks[next] & (LAND_SETTLED | LAND_OWN))
            continue;
        double length = plot->numbers[parent] +
                        land_step_length(shop, from, at, resistances[spot], resistances[next]);
        if (length < plot->numbers[next]) {
            plot->numbers[next] = length;
            plot->parents[next] = parent;
            land_queue_put(&bench->queue, (float)length, next);
        }
    }
}

static void tie_to(const land_workshop *shop, land_draft *draft, uint32_t patch, double chance)
{
    for (size_t k = 0; k < draft->tie_count && chance < 1; k++)
        if (draft->ties[k].chance * land_known_chance(&shop->now, draft->ties[k].to, patch) *
                LEAST_ADVANTAGE >=
            chance)
            return;
    if (draft->tie_count < LAND_MOST_TIES)
        draft->ties[draft->tie_count++] = (land_tie){.to = patch, .chance = chance};
}

/* It does not go on through other patches, whose own links do that. */
static void search(land_bench *bench, land_draft *draft, double reach, size_t most)
{
    const land_workshop *shop = bench->shop;
    land_plot *plot = &bench->plot;
    start(bench);
    extend_patches(bench);
    for (uint32_t spot = 0; spot < plot->size; spot++)
        if (plot->marks[spot] & LAND_OWN)
            relax(bench, spot);
    float key = 0;
    for (uint32_t spot; draft->tie_count < most && land_queue_take(&bench->queue, &key, &spot);) {
        if (plot->numbers[spot] > reach)
            break;
        if (plot->marks[spot] & LAND_SETTLED)
            continue;
        uint32_t patch = plot->owners[spot];
        if (patch == LAND_NO_PATCH) {
            relax(bench, spot);
        } else if (!land_list_has(&bench->list, patch)) {
            land_list_add(&bench->list, patch);
            tie_to(shop, draft, patch, land_chance(shop->rules, plot->numbers[spot]));
        }
    }
}

/* Along the way that the search found to the middle of another stone, with that one restored. */
static double length_to(const land_bench *bench, land_box core)
{
    const land_workshop *shop = bench->shop;
    const land_plot *plot = &bench->plot;
    uint32_t spot = land_spot(plot, land_middle(core));
    if (shop->rules->is_straight) {
        land_point from = land_point_in(plot, plot->parents[spot]);
        land_point to = {land_lesser(land_greater(from.x, core.left), core.right - 1),
                         land_lesser(land_greater(from.y, core.top), core.bottom - 1)};
        return land_step_length(shop, from, to, 1, 1);
    }
    land_box block = land_grown(core, shop->edge);
    double length = 0, after = 0;
    for (land_point to = land_middle(core);; spot = plot->parents[spot]) {
        land_point from = land_point_in(plot, spot);
        double before = land_holds(block, from)
                            ? resistance_of(shop->map, land_cell(shop->map, from), true)
                            : plot->tables[0][spot];
        length =
            land_holds(core, from) ? 0 : length + land_step_length(shop, from, to, before, after);
        if (plot->parents[spot] == spot)
            return length;
        to = from;
        after = before;
    }
}

static bool are_rivals(const land_draft *first, const land_draft *second)
{
    for (size_t i = 0, j = 0; i < first->claim_count && j < second->claim_count;) {
        if (first->claims[i] == second->claims[j])
            return true;
        if (first->claims[i] < second->claims[j])
            i++;
        else
            j++;
    }
    return false;
}

static void seek_stones(land_bench *bench, tying *self, uint32_t own)
{
    const land_plot *plot = &bench->plot;
    struct bonds *bonds = &self->bonds[own % LAND_SHARES];
    for (size_t k = 0; k < self->stones.count; k++) {
        uint32_t other = self->stones.items[k];
        land_box core = self->drafts[other]->scope;
        if (other == own || !land_holds(plot->box, land_middle(core)) ||
            !(plot->marks[land_spot(plot, land_middle(core))] & LAND_SETTLED) ||
            are_rivals(self->drafts[own], self->drafts[other]))
            continue;
        if (!MO_MAKE_ROOM(bonds->all, bonds->count)) {
            bench->has_failed = true;
            return;
        }
        bonds->all[bonds->count++] =
            (bond){{own < other ? own : other, own < other ? other : own},
                   land_chance(bench->shop->rules, length_to(bench, core))};
    }
}

static void tie_draft(land_bench *bench, size_t number, void *context)
{
    const land_workshop *shop = bench->shop;
    tying *self = context;
    land_draft *draft = self->drafts[number];
    bool is_stone = draft->kind == LAND_STONE;
    land_box box = land_draft_bounds(shop, draft);
    if (draft->scope.right > 0)
        box = land_hull(box, draft->scope);
    land_survey_draft(bench, draft,
                      land_grown(box, is_stone ? self->stone_margin : MARGIN + 2 * shop->edge));
    draft->ties = calloc(LAND_MOST_TIES, sizeof *draft->ties);
    bench->has_failed |= !draft->ties;
    if (bench->has_failed)
        return;
    for (size_t k = 0; k < bench->joined.count; k++)
        tie_to(shop, draft, bench->joined.items[k], 1);
    search(bench, draft, self->reach, is_stone ? STONES_PATCH_TIES : LAND_MOST_TIES);
    if (is_stone)
        seek_stones(bench, self, (uint32_t)number);
}

static int by_chance(const void *a, const void *b)
{
    const bond *first = a, *second = b;
    if (first->chance != second->chance)
        return first->chance > second->chance ? -1 : 1;
    size_t end = first->ends[0] == second->ends[0];
    return (first->ends[end] > second->ends[end]) - (first->ends[end] < second->ends[end]);
}

/* Not if it has no room, is tied already, or both reach a patch that serves as well. */
static bool may_bond(const land_draft *first, const land_draft *second, uint32_t patches,
                     bond found)
{
    for (size_t i = 0; i < first->tie_count; i++) {
        if (first->ties[i].to == patches + found.ends[1])
            return false;
        for (size_t j = 0; j < second->tie_count; j++)
            if (first->ties[i].to == second->ties[j].to && first->ties[i].to < patches &&
                first->ties[i].chance * second->ties[j].chance >= found.chance)
                return false;
    }
    return first->tie_count < LAND_MOST_TIES && second->tie_count < LAND_MOST_TIES;
}

static bool bond_stones(const land_workshop *shop, tying *self)
{
    struct bonds *merged = &self->bonds[0];
    for (size_t share = 1; share < LAND_SHARES; share++)
        for (size_t k = 0; k < self->bonds[share].count; k++) {
            if (!MO_MAKE_ROOM(merged->all, merged->count))
                return false;
            merged->all[merged->count++] = self->bonds[share].all[k];
        }
    if (merged->count > 0)
        qsort(merged->all, merged->count, sizeof *merged->all, by_chance);
    uint32_t patches = (uint32_t)shop->network->graph.count;
    for (size_t k = 0; k < merged->count; k++) {
        bond found = merged->all[k];
        if (!may_bond(self->drafts[found.ends[0]], self->drafts[found.ends[1]], patches, found))
            continue;
        for (size_t end = 0; end < 2; end++) {
            land_draft *draft = self->drafts[found.ends[end]];
            draft->ties[draft->tie_count++] =
                (land_tie){.to = patches + found.ends[1 - end], .chance = found.chance};
        }
    }
    return true;
}

bool land_find_ties(land_workshop *shop, land_draft **drafts, size_t count)
{
    tying self = {.drafts = drafts,
                  .reach = shop->rules->distance * mo_log(LAND_LEAST_CHANCE * 1e3) /
                           mo_log(shop->rules->probability)};
    for (uint32_t k = 0; k < count; k++)
        if (drafts[k]->kind == LAND_STONE)
            land_list_add(&self.stones, k);
    double margin = sqrt(STONES_CELLS / ((double)self.stones.count + 1)) / 2;
    self.stone_margin = (int32_t)fmin(fmax(margin, LEAST_STONE_MARGIN), MOST_STONE_MARGIN);
    bool has_room = !self.stones.has_failed &&
                    land_work(shop, "tying the candidates", count, tie_draft, &self) &&
                    bond_stones(shop, &self);
    free(self.stones.items);
    for (size_t share = 0; share < LAND_SHARES; share++)
        free(self.bonds[share].all);
    return has_room;
}
