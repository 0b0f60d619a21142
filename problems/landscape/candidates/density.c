/* How much core each cell helps to free, for its price. Every would-be core cell gives its worth,
 * again and again, to the least loaded of the cells that its window lacks. The loads tend to the
 * density decomposition, in which the cells above any level free the most for what they cost (Sun,
 * Danisch, Chan and Sozio 2020, KClist++, Proc. VLDB Endow. 13(10)). */
#include <math.h>
#include <string.h>

#include "problems/landscape/candidates/workshop.h"

enum { TILE = 192, ROUNDS = 24, LEAST_DEPTH = 6, NEEDS_PER_CELL = 16 };

typedef struct levelling {
    const double *worths;
    uint16_t *levels;
} levelling;

static int32_t depth_of(const land_workshop *shop)
{
    return LEAST_DEPTH + 2 * shop->edge;
}

static int32_t side_of(const land_workshop *shop)
{
    return TILE + 8 * shop->edge;
}

/* Queues the would-be core cells next to this one, for the same patch. */
static void reach_out(land_bench *bench, land_point here, uint32_t patch)
{
    land_plot *tile = &bench->tile;
    land_box ring = land_ring(here, tile->box);
    LAND_EACH_POINT (at, ring) {
        uint32_t spot = land_spot(tile, at);
        if ((tile->marks[spot] & (LAND_VIABLE | LAND_SEEN)) == LAND_VIABLE) {
            tile->marks[spot] |= LAND_SEEN;
            tile->owners[spot] = patch;
            land_list_add(&bench->stack, spot);
        }
    }
}

/* The list gets, for each: its patch, a count, and that many spots. The nearest come first. */
static void list_needs(land_bench *bench)
{
    const land_workshop *shop = bench->shop;
    land_plot *tile = &bench->tile;
    land_list *needs = &bench->list;
    LAND_EACH_POINT (at, tile->box)
        if (land_patch_at(shop, at) != LAND_NO_PATCH)
            tile->marks[land_spot(tile, at)] |= LAND_SEEN;
    LAND_EACH_POINT (at, tile->box)
        if (land_patch_at(shop, at) != LAND_NO_PATCH)
            reach_out(bench, at, land_patch_at(shop, at));
    size_t next = 0, most = (size_t)(NEEDS_PER_CELL + 4 * shop->edge) * tile->size;
    for (int32_t depth = 0; depth < depth_of(shop); depth++)
        for (size_t end = bench->stack.count; next < end && needs->count < most; next++) {
            uint32_t spot = bench->stack.items[next];
            land_point here = land_point_in(tile, spot);
            land_box window = land_around(here, shop->edge);
            reach_out(bench, here, tile->owners[spot]);
            land_list_add(needs, tile->owners[spot]);
            land_list_add(needs, 0);
            size_t first = needs->count;
            LAND_EACH_POINT (at, window)
                if (tile->marks[land_spot(tile, at)] & LAND_NEEDED)
                    land_list_add(needs, land_spot(tile, at));
            if (needs->has_failed)
                return;
            needs->items[first - 1] = (uint32_t)(needs->count - first);
        }
}

static void balance(const land_bench *bench, const double *worths, const double *prices,
                    double *loads)
{
    const uint32_t *needs = bench->list.items;
    for (size_t k = 0; k < bench->list.count; k += 2 + needs[k + 1]) {
        const uint32_t *spots = needs + k + 2;
        if (needs[k + 1] == 0)
            continue;
        uint32_t least = spots[0];
        double lightest = loads[least];
        for (size_t j = 1; j < needs[k + 1]; j++) {
            least = loads[spots[j]] < lightest ? spots[j] : least;
            lightest = loads[spots[j]] < lightest ? loads[spots[j]] : lightest;
        }
        loads[least] += (worths ? worths[needs[k]] : 1) / prices[least];
    }
}

/* The top of a float is a logarithm, in steps of about a half percent. */
static uint16_t level_of(double load)
{
    float rounded = (float)load;
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint16_t)(bits >> 16);
}

static void level_tile(land_bench *bench, size_t number, void *context)
{
    const land_workshop *shop = bench->shop;
    land_plot *tile = &bench->tile;
    const levelling *self = context;
    land_box own = land_tile(shop, side_of(shop), number);
    if (!land_open_tile(bench, land_grown(own, depth_of(shop) + 2 * shop->edge)))
        return;
    bench->list.count = bench->stack.count = 0;
    LAND_EACH_POINT (at, tile->box)
        if (land_bit(shop->reserved, land_cell(shop->map, at)))
            tile->marks[land_spot(tile, at)] &= (uint8_t)~LAND_NEEDED;
    list_needs(bench);
    double *loads = memset(tile->tables[LAND_OBSTACLES], 0, tile->size * sizeof *loads);
    for (size_t round = 0; round < ROUNDS && !bench->list.has_failed; round++)
        balance(bench, self->worths, tile->numbers, loads);
    LAND_EACH_POINT (at, own)
        self->levels[land_cell(shop->map, at)] = level_of(loads[land_spot(tile, at)]);
}

bool land_find_levels(land_workshop *shop, const double *worths, land_levels *levels)
{
    levelling self = {worths, levels->of_cell};
    if (!land_work(shop, "seeking gaps and rims", land_tile_count(shop, side_of(shop)), level_tile,
                   &self))
        return false;
    memset(levels->prices, 0, LAND_LEVELS * sizeof *levels->prices);
    double sum = 0, count = 0;
    for (size_t cell = 0; cell < shop->map->width * shop->map->height; cell++)
        if (levels->of_cell[cell] > 0) {
            levels->prices[levels->of_cell[cell]] += land_price(shop, cell);
            sum += land_price(shop, cell);
            count++;
        }
    levels->mean_price = sum / fmax(count, 1);
    return true;
}

uint16_t land_floor(const land_levels *levels, double price)
{
    uint16_t level = LAND_LEVELS - 1;
    for (double sum = 0; level > 0 && sum < price;)
        sum += levels->prices[--level];
    return level;
}

double land_yield(const land_workshop *shop, uint16_t level)
{
    uint32_t bits = (uint32_t)level << 16;
    float load = 0;
    memcpy(&load, &bits, sizeof load);
    return load * land_cell_hectares(shop->map) / ROUNDS;
}
