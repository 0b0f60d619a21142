/* Stepping stones: in chains along the long ways, and at the sites that fuzzy c-means likes best.
 * A stone's merit only ranks it: from 1 down for a site, and above that in a chain. */
#include <math.h>
#include <stdlib.h>

#include "core/base/sizes.h"
#include "problems/landscape/candidates/fuzzy.h"
#include "problems/landscape/candidates/workshop.h"

enum { LONGEST_CHAIN = 3, SITES_PER_STONE = 24, MOST_SITES = 40000, SPACING = 3 };

typedef struct quarry {
    int32_t side;   /* of the least core */
    int32_t stride; /* between sites */
    land_sample *samples;
    struct site {
        land_point at;
        bool is_fit;
        double membership;
    } *sites;
    size_t count;
} quarry;

typedef struct site site;

static land_box core_at(land_point at, int32_t side)
{
    int32_t left = at.x - side / 2, top = at.y - side / 2;
    return (land_box){left, top, left + side, top + side};
}

/* Infinite if it cannot be had, or would touch a patch. */
static double stone_price(const land_workshop *shop, land_box core)
{
    if (!land_holds(shop->whole, land_middle(core)) ||
        land_patch_at(shop, land_middle(core)) != LAND_NO_PATCH)
        return INFINITY;
    double price = land_box_price(shop, land_grown(core, shop->edge));
    if (price > shop->budget)
        return INFINITY;
    land_box ring = land_overlap(land_grown(core, 1), shop->whole);
    LAND_EACH_POINT (at, ring)
        if (land_patch_at(shop, at) != LAND_NO_PATCH)
            return INFINITY;
    return price;
}

static void submit(land_bench *bench, land_box core, double rank)
{
    land_cover(bench, land_grown(core, bench->shop->edge));
    land_submit(
        bench,
        (land_draft){.kind = LAND_STONE, .patch = LAND_NO_PATCH, .scope = core, .merit = rank});
}

/* Moves the stone by up to half its side, to where it is cheapest, and returns that price. */
static double settle(const land_workshop *shop, land_box *core)
{
    int32_t side = core->right - core->left, shift = side / 2 + 1;
    land_point middle = land_middle(*core);
    double best = stone_price(shop, *core);
    land_box moves = land_around((land_point){0, 0}, 1);
    LAND_EACH_POINT (move, moves) {
        land_box moved =
            core_at((land_point){middle.x + move.x * shift, middle.y + move.y * shift}, side);
        double price = stone_price(shop, moved);
        if (price < best) {
            best = price;
            *core = moved;
        }
    }
    return best;
}

/* What is left of the way's length, outside those cores. */
static double length_past(const land_workshop *shop, const land_corridor *corridor,
                          const land_box *cores, size_t count)
{
    const uint32_t *cells = shop->network->ways + corridor->first;
    double length = corridor->length;
    for (size_t k = 1; k < corridor->count; k++) {
        land_point from = land_point_of(shop->map, cells[k - 1]);
        land_point to = land_point_of(shop->map, cells[k]);
        double resistance = land_class_at(shop->map, cells[k])->resistance;
        for (size_t s = 0; s < count; s++)
            if (land_holds(land_grown(cores[s], shop->rules->is_straight ? 0 : shop->edge), to))
                length -= land_step_length(shop, from, to, resistance, resistance);
    }
    return fmax(length, 0);
}

static void draft_chains(land_bench *bench, size_t number, void *context)
{
    const land_workshop *shop = bench->shop;
    const quarry *self = context;
    const land_corridor *corridor = &shop->network->corridors[number];
    size_t span = (size_t)self->side + 2 * (size_t)shop->edge + 2;
    /* Of the chains that it has room for, the shortest and the longest. */
    size_t longest = mo_smaller(corridor->count / span, LONGEST_CHAIN + 1);
    for (size_t count = 1; count < longest; count += mo_larger(longest - 2, 1)) {
        land_box cores[LONGEST_CHAIN];
        double price = 0;
        for (size_t s = 0; s < count; s++) {
            size_t place = corridor->first + (s + 1) * corridor->count / (count + 1);
            cores[s] = core_at(land_point_of(shop->map, shop->network->ways[place]), self->side);
            double own = stone_price(shop, cores[s]);
            price += isinf(own) ? settle(shop, &cores[s]) : own;
        }
        if (price > shop->budget || price == 0)
            continue;
        double chance = land_chance(shop->rules, length_past(shop, corridor, cores, count));
        double gain =
            land_link_gain(&shop->now, corridor->patches[0], corridor->patches[1], chance);
        for (size_t s = 0; s < count && gain > 0; s++)
            submit(bench, cores[s], 1.5 + gain / price * shop->budget);
    }
}

/* The share of the points around the block that are nearer to another patch. */
static double betweenness(const land_workshop *shop, land_point at, int32_t radius)
{
    const uint32_t *nearest = shop->network->nearest;
    land_box moves = land_around((land_point){0, 0}, 1);
    double others = 0;
    LAND_EACH_POINT (move, moves) {
        land_point probe = {at.x + move.x * radius, at.y + move.y * radius};
        uint32_t patch =
            land_holds(shop->whole, probe) ? nearest[land_cell(shop->map, probe)] : LAND_NO_PATCH;
        others += patch != LAND_NO_PATCH && patch != nearest[land_cell(shop->map, at)];
    }
    return others / 8;
}

static void sample_site(land_bench *bench, size_t number, void *context)
{
    const land_workshop *shop = bench->shop;
    const quarry *self = context;
    land_box core = core_at(land_middle(land_tile(shop, self->stride, number)), self->side);
    double price = settle(shop, &core);
    if (isinf(price) || price == 0)
        return;
    land_point at = land_middle(core);
    uint32_t cell = land_cell(shop->map, at), patch = shop->network->nearest[cell];
    land_box block = land_grown(core, shop->edge);
    double suitability = 0, converted = 0;
    LAND_EACH_POINT (in, block)
        if (!land_is_habitat(shop, land_cell(shop->map, in))) {
            suitability += land_class_at(shop->map, land_cell(shop->map, in))->suitability;
            converted++;
        }
    double flux =
        patch == LAND_NO_PATCH
            ? 0
            : shop->later.worths[patch] * land_chance(shop->rules, shop->network->remoteness[cell]);
    self->sites[number] = (site){.at = at, .is_fit = true};
    self->samples[number] =
        (land_sample){.features = {suitability / converted, -price, sqrt(flux),
                                   betweenness(shop, at, self->side + shop->edge + 1)}};
}

static int by_membership(const void *a, const void *b)
{
    const site *first = a, *second = b;
    if (first->membership != second->membership)
        return first->membership > second->membership ? -1 : 1;
    if (first->at.y != second->at.y)
        return first->at.y < second->at.y ? -1 : 1;
    return (first->at.x > second->at.x) - (first->at.x < second->at.x);
}

/* Leaves the best sites first, none near a better one. */
static void pick_sites(const land_workshop *shop, quarry *self, size_t most)
{
    size_t count = 0;
    for (size_t k = 0; k < self->count; k++)
        if (self->sites[k].is_fit) {
            self->samples[count] = self->samples[k];
            self->sites[count++] = self->sites[k];
        }
    size_t best = land_cluster(self->samples, count);
    for (size_t k = 0; k < count; k++)
        self->sites[k].membership = self->samples[k].memberships[best];
    qsort(self->sites, count, sizeof *self->sites, by_membership);
    self->count = 0;
    for (size_t k = 0; k < count && self->count < most; k++) {
        land_box near = land_around(self->sites[k].at, SPACING * (self->side / 2 + shop->edge + 1));
        size_t other = 0;
        while (other < self->count && !land_holds(near, self->sites[other].at))
            other++;
        if (other == self->count)
            self->sites[self->count++] = self->sites[k];
    }
}

/* Every third site also gets a larger stone. */
static void draft_site(land_bench *bench, size_t number, void *context)
{
    const quarry *self = context;
    const site *place = &self->sites[number];
    submit(bench, core_at(place->at, self->side), place->membership);
    land_box larger = core_at(place->at, self->side + self->side / 2 + 2);
    if (number % 3 == 0 && !isinf(stone_price(bench->shop, larger)))
        submit(bench, larger, place->membership * 0.99);
}

bool land_draft_stones(land_workshop *shop)
{
    double cells = (double)shop->map->width * (double)shop->map->height;
    double side = fmax(ceil(sqrt(land_least_cells(shop->map, shop->rules))), 1);
    size_t most = shop->most_dear / 12 + 1;
    double sites = (double)mo_smaller(mo_larger(most * SITES_PER_STONE, 2000), MOST_SITES);
    quarry self = {.side = (int32_t)side,
                   .stride = (int32_t)ceil(fmax(sqrt(cells / sites), side / 2 + shop->edge))};
    self.count = land_tile_count(shop, self.stride);
    self.samples = calloc(self.count, sizeof *self.samples);
    self.sites = calloc(self.count, sizeof *self.sites);
    bool has_room = self.samples && self.sites &&
                    land_work(shop, "seeking sites for stones", self.count, sample_site, &self);
    if (has_room)
        pick_sites(shop, &self, mo_smaller(most, MOST_SITES / SITES_PER_STONE));
    has_room = has_room && land_work(shop, "drafting stones", self.count, draft_site, &self) &&
               land_work(shop, "drafting chains of stones", shop->network->corridor_count,
                         draft_chains, &self);
    free(self.samples);
    free(self.sites);
    return has_room;
}
