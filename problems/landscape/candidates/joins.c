/* The cheapest wide corridors, whose core joins a patch to another or to a core that is too small.
 * In each tile the patches grow at once, a step costing the cells that it adds to the window. */
#include <math.h>
#include <stdlib.h>

#include "core/base/arrays.h"
#include "problems/landscape/candidates/workshop.h"

enum { TILE = 160, MARGIN = 24 };

typedef struct meeting {
    uint32_t patch, other; /* the latter is the patches' count plus a label for a small core */
    uint32_t spots[2];
    double price;
} meeting;

typedef struct search {
    land_bench *bench;
    land_box own;
    meeting *meetings;
    size_t count;
} search;

static int32_t side_of(const land_workshop *shop)
{
    return TILE + 12 * shop->edge;
}

static void note(search *self, meeting found)
{
    if (found.price > self->bench->shop->budget)
        return;
    if (MO_MAKE_ROOM(self->meetings, self->count))
        self->meetings[self->count++] = found;
    else
        self->bench->has_failed = true;
}

static void expand(search *self, uint32_t spot)
{
    const land_workshop *shop = self->bench->shop;
    land_plot *tile = &self->bench->tile;
    land_point here = land_point_in(tile, spot);
    land_box ring = land_ring(here, tile->box);
    uint32_t patch = tile->owners[spot];
    tile->marks[spot] |= LAND_SEEN;
    LAND_EACH_POINT (at, ring) {
        uint32_t next = land_spot(tile, at);
        bool is_settled = tile->marks[next] & LAND_SEEN;
        if (!(tile->marks[next] & LAND_VIABLE) || (is_settled && tile->owners[next] == patch))
            continue;
        land_box window = land_around(at, shop->edge);
        land_box both = land_overlap(window, land_around(here, shop->edge));
        double shared = land_plot_sum(tile, LAND_PRICES, both);
        if (is_settled) {
            uint32_t other = tile->owners[next];
            if (land_holds(self->own, here))
                note(self, (meeting){patch < other ? patch : other,
                                     patch < other ? other : patch,
                                     {spot, next},
                                     tile->numbers[spot] + tile->numbers[next] - shared});
            continue;
        }
        double more = land_plot_sum(tile, LAND_PRICES, window) - shared;
        double price = tile->numbers[spot] + (more > 0 ? more : 0);
        if (price < tile->numbers[next] && price <= shop->budget) {
            tile->numbers[next] = price;
            tile->parents[next] = spot;
            tile->owners[next] = patch;
            land_queue_put(&self->bench->queue, (float)price, next);
        }
    }
}

static void spread(search *self)
{
    const land_workshop *shop = self->bench->shop;
    land_plot *tile = &self->bench->tile;
    LAND_EACH_POINT (at, tile->box) {
        uint32_t spot = land_spot(tile, at);
        tile->owners[spot] = land_patch_at(shop, at);
        tile->parents[spot] = spot;
        tile->numbers[spot] = tile->owners[spot] == LAND_NO_PATCH ? INFINITY : 0;
        tile->marks[spot] |= tile->owners[spot] == LAND_NO_PATCH ? 0 : LAND_SEEN;
    }
    land_queue_clear(&self->bench->queue);
    for (uint32_t spot = 0; spot < tile->size; spot++)
        if (tile->marks[spot] & LAND_SEEN && tile->marks[spot] & LAND_VIABLE)
            expand(self, spot);
    float key = 0;
    for (uint32_t spot; land_queue_take(&self->bench->queue, &key, &spot);) {
        if (tile->marks[spot] & LAND_SEEN)
            continue;
        expand(self, spot);
        land_point here = land_point_in(tile, spot);
        uint32_t core = shop->cores->labels[land_cell(shop->map, here)];
        if (core != LAND_NO_PATCH && land_holds(self->own, here))
            note(self, (meeting){tile->owners[spot],
                                 (uint32_t)shop->network->graph.count + core,
                                 {spot, spot},
                                 tile->numbers[spot]});
    }
}

static int by_pair_and_price(const void *a, const void *b)
{
    const meeting *first = a, *second = b;
    if (first->patch != second->patch)
        return first->patch < second->patch ? -1 : 1;
    if (first->other != second->other)
        return first->other < second->other ? -1 : 1;
    if (first->price != second->price)
        return first->price < second->price ? -1 : 1;
    size_t end = first->spots[0] == second->spots[0];
    return (first->spots[end] > second->spots[end]) - (first->spots[end] < second->spots[end]);
}

static void draft_join(land_bench *bench, const meeting *found)
{
    const land_plot *tile = &bench->tile;
    for (size_t end = 0; end < 2; end++)
        for (uint32_t spot = found->spots[end]; tile->parents[spot] != spot;
             spot = tile->parents[spot])
            land_cover(bench, land_around(land_point_in(tile, spot), bench->shop->edge));
    bool is_patch = found->other < bench->shop->network->graph.count;
    land_submit(bench, (land_draft){.kind = LAND_CORRIDOR,
                                    .patch = found->patch,
                                    .goal = is_patch ? found->other : LAND_NO_PATCH,
                                    .hope = 1});
}

static void join_in_tile(land_bench *bench, size_t number, void *context)
{
    (void)context;
    const land_workshop *shop = bench->shop;
    search self = {.bench = bench, .own = land_tile(shop, side_of(shop), number)};
    if (!land_open_tile(bench, land_grown(self.own, MARGIN + 3 * shop->edge)))
        return;
    spread(&self);
    if (self.count > 0)
        qsort(self.meetings, self.count, sizeof *self.meetings, by_pair_and_price);
    for (size_t k = 0; k < self.count; k++) {
        const meeting *found = &self.meetings[k];
        if (k == 0 || found->patch != found[-1].patch || found->other != found[-1].other)
            draft_join(bench, found);
    }
    free(self.meetings);
}

bool land_draft_joins(land_workshop *shop)
{
    return land_work(shop, "seeking wide corridors", land_tile_count(shop, side_of(shop)),
                     join_in_tile, NULL);
}
