/* Gaps and rims: the cells above a level, in groups that free core only together. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/sizes.h"
#include "problems/landscape/candidates/workshop.h"

enum { BLOCK = 32, LARGE_CELLS = 2000 };

/* A layer has the best cells that so many times the money for area buys, in groups of at most a
 * share of the budget. The first is the planned one. */
static const struct layer {
    double times, largest;
    bool spares_backbone;
} layers[] = {{1.1, 1.0 / 6, true},
              {1.1, 1.0 / 6, false},
              {1.8, 1.0 / 4, true},
              {3, 1, true},
              {0.6, 1.0 / 30, true}};
enum { LAYERS = sizeof layers / sizeof *layers };
/* Of the budget, whatever the backbone costs. */
#define LEAST_FOR_AREA 0.3

typedef struct grouping {
    land_bench *bench;
    const land_workshop *shop;
    const uint16_t *levels;
    uint16_t floor;
    double smallest, largest;
    land_standing standing;
    uint8_t *used, *seen; /* bits: the claims of any group, and the core cells that were tried */
    uint8_t *held;        /* the cells of this group */
    uint32_t patch;
    land_point witness;
    double bundled; /* the price of the cells in hand */
} grouping;

static void flip(uint8_t *bits, uint32_t cell)
{
    bits[cell / 8] ^= (uint8_t)(1U << cell % 8);
}

static bool is_free(const grouping *self, uint32_t cell)
{
    return (self->levels[cell] >= self->floor || land_bit(self->shop->reserved, cell)) &&
           land_may_convert(self->shop->map, cell) && !land_bit(self->used, cell);
}

/* Infinite if the group cannot have the box. It starts where it needs no other group, but goes on
 * to fill the seams between them. */
static double price_of(const grouping *self, land_box box, bool is_seed)
{
    const land_workshop *shop = self->shop;
    double price = 0;
    LAND_EACH_POINT (at, box) {
        uint32_t cell = land_cell(shop->map, at);
        if (land_is_habitat(shop, cell) || land_bit(self->held, cell))
            continue;
        if (is_free(self, cell))
            price += land_price(shop, cell);
        else if (is_seed || shop->edge == 0 || !land_bit(self->used, cell))
            return INFINITY;
    }
    return price;
}

static bool is_untried(const grouping *self, land_point at)
{
    uint32_t cell = land_cell(self->shop->map, at);
    return !land_bit(self->seen, cell) && self->shop->cores->labels[cell] == LAND_NO_PATCH;
}

static void take(grouping *self, land_box box)
{
    const land_workshop *shop = self->shop;
    LAND_EACH_POINT (at, box) {
        uint32_t cell = land_cell(shop->map, at);
        if (!land_is_habitat(shop, cell) && !land_bit(self->used, cell)) {
            flip(self->used, cell);
            flip(self->held, cell);
            land_list_add(&self->bench->cells, cell);
        }
    }
}

static void queue_core(grouping *self, land_point at)
{
    flip(self->seen, land_cell(self->shop->map, at));
    land_list_add(&self->bench->list, land_cell(self->shop->map, at));
}

/* Whether the group has a cell in its window. The last one that it found there is tried first. */
static bool is_own_task(grouping *self, land_point here)
{
    const land_map *map = self->shop->map;
    land_box window = land_around(here, self->shop->edge);
    if (self->shop->edge == 0 ||
        (land_holds(window, self->witness) && land_bit(self->held, land_cell(map, self->witness))))
        return true;
    LAND_EACH_POINT (at, window)
        if (land_bit(self->held, land_cell(map, at))) {
            self->witness = at;
            return true;
        }
    return false;
}

static void hand_in(grouping *self)
{
    land_list *cells = &self->bench->cells;
    for (size_t k = 0; k < cells->count; k++)
        flip(self->held, cells->items[k]);
    land_draft *kept = land_submit(
        self->bench,
        (land_draft){.kind = LAND_RIM, .standing = self->standing, .patch = self->patch});
    if (kept)
        land_reserve(self->used, kept);
    self->bundled = 0;
}

/* Goes on from a core cell to its neighbour if it can, and returns the price so far. */
static double step(grouping *self, land_point from, land_point to, double price)
{
    land_box strips[2];
    land_strips(from, to, self->shop->edge, strips);
    double more = price_of(self, strips[0], false);
    more += isinf(more) ? 0 : price_of(self, strips[1], false);
    if ((more > 0 && price + more > self->largest) || !is_own_task(self, to))
        return price;
    take(self, strips[0]);
    take(self, strips[1]);
    queue_core(self, to);
    return price + more;
}

static void grow(grouping *self, land_point seed, double price)
{
    const land_workshop *shop = self->shop;
    land_list *core = &self->bench->list;
    core->count = 0;
    take(self, land_around(seed, shop->edge));
    queue_core(self, seed);
    for (size_t next = 0; next < core->count; next++) {
        land_point here = land_point_of(shop->map, core->items[next]);
        land_box ring = land_ring(here, shop->inner);
        LAND_EACH_POINT (at, ring)
            if (is_untried(self, at))
                price = step(self, here, at, price);
    }
    self->bundled += price;
}

/* The worthiest next to it, or LAND_NO_PATCH. */
static uint32_t patch_beside(const land_workshop *shop, land_point here)
{
    land_box ring = land_ring(here, shop->whole);
    uint32_t best = LAND_NO_PATCH;
    LAND_EACH_POINT (at, ring) {
        uint32_t patch = land_patch_at(shop, at);
        if (patch != LAND_NO_PATCH &&
            (best == LAND_NO_PATCH || shop->later.worths[patch] > shop->later.worths[best]))
            best = patch;
    }
    return best;
}

static void seed_at(grouping *self, land_point at)
{
    uint32_t patch = patch_beside(self->shop, at);
    if (patch == LAND_NO_PATCH)
        return;
    land_box window = land_around(at, self->shop->edge);
    double price = price_of(self, window, true);
    if (price <= self->shop->budget && patch != self->patch && self->bundled > 0) {
        hand_in(self);
        price = price_of(self, window, true); /* the cells that were held are now another's */
    }
    if (price > self->shop->budget)
        return;
    self->patch = patch;
    grow(self, at, price);
    if (self->bundled >= self->smallest)
        hand_in(self);
}

/* Groups that are too small for an offer of this size go together, within a block. */
static void group_block(grouping *self, land_box block)
{
    block = land_overlap(block, self->shop->inner);
    LAND_EACH_POINT (at, block)
        if (is_untried(self, at))
            seed_at(self, at);
    if (self->bundled > 0)
        hand_in(self);
}

static void size_groups(grouping *self, const struct layer *layer, const land_levels *levels)
{
    const land_workshop *shop = self->shop;
    double money =
        layer->times * fmax(shop->budget - shop->backbone_cost, LEAST_FOR_AREA * shop->budget);
    double large = fmax(layer->largest * LARGE_CELLS * (2 * shop->edge + 1) * levels->mean_price,
                        money / (double)shop->network->graph.count);
    self->floor = land_floor(levels, money);
    self->smallest = money / (double)mo_smaller(mo_parts(shop->most, 3), 2 * shop->most_dear);
    self->largest = fmax(fmin(layer->largest * shop->budget, large), 4 * self->smallest);
    self->largest = fmin(self->largest, shop->budget);
}

static void group_layer(land_bench *bench, size_t number, void *context)
{
    const land_workshop *shop = bench->shop;
    const land_levels *levels = context;
    size_t bytes = land_claim_bytes(shop);
    uint8_t *bits = calloc(3, bytes);
    if (!bits) {
        bench->has_failed = true;
        return;
    }
    grouping self = {.bench = bench,
                     .shop = shop,
                     .levels = levels->of_cell,
                     .standing = number == 0 ? LAND_PLANNED : LAND_OPEN,
                     .used = bits,
                     .seen = bits + bytes,
                     .held = bits + 2 * bytes};
    size_groups(&self, &layers[number], levels);
    if (layers[number].spares_backbone)
        memcpy(self.used, shop->reserved, bytes);
    bench->ceded = self.used;
    for (size_t block = 0; block < land_tile_count(shop, BLOCK) && !bench->has_failed; block++)
        group_block(&self, land_tile(shop, BLOCK, block));
    bench->ceded = NULL;
    free(bits);
}

bool land_draft_areas(land_workshop *shop, const land_levels *levels)
{
    land_levels shared = *levels;
    return land_work(shop, "shaping gaps and rims", LAYERS, group_layer, &shared);
}
