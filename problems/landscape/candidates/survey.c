/* What a draft adds to its patch. A new core cell counts for the draft that has all that its window
 * lacked, and a small core for those that claim it, so no two that go together count the same. */
#include <stdlib.h>
#include <string.h>

#include <metaopt/random.h>

#include "core/base/arrays.h"
#include "problems/landscape/candidates/workshop.h"

land_box land_draft_bounds(const land_workshop *shop, const land_draft *draft)
{
    land_box box = land_around(land_point_of(shop->map, draft->claims[0]), 0);
    for (size_t k = 1; k < draft->cell_count; k++)
        box = land_hull(box, land_around(land_point_of(shop->map, draft->claims[k]), 0));
    return box;
}

static void find_fresh(land_bench *bench, const land_draft *draft, land_box own)
{
    const land_workshop *shop = bench->shop;
    land_plot *plot = &bench->plot;
    LAND_EACH_POINT (at, plot->box)
        plot->numbers[land_spot(plot, at)] = !land_is_habitat(shop, land_cell(shop->map, at));
    for (size_t k = 0; k < draft->cell_count; k++) {
        uint32_t spot = land_spot(plot, land_point_of(shop->map, draft->claims[k]));
        plot->marks[spot] = LAND_CONVERTED;
        plot->numbers[spot] = 0;
    }
    land_plot_tabulate(plot, 0);
    land_box near = land_overlap(land_grown(own, shop->edge), shop->inner);
    LAND_EACH_POINT (at, near)
        if (shop->cores->labels[land_cell(shop->map, at)] == LAND_NO_PATCH &&
            land_plot_sum(plot, 0, land_around(at, shop->edge)) == 0) {
            plot->marks[land_spot(plot, at)] |= LAND_FRESH;
            land_list_add(&bench->fresh, land_spot(plot, at));
        }
}

/* Makes a core cell part of the draft's patch. Returns the cells that this gains. */
static size_t adopt(land_bench *bench, land_point at)
{
    const land_workshop *shop = bench->shop;
    uint32_t spot = land_spot(&bench->plot, at), cell = land_cell(shop->map, at);
    if ((bench->plot.marks[spot] & (LAND_FRESH | LAND_OWN)) == LAND_FRESH) {
        bench->plot.marks[spot] |= LAND_OWN;
        land_list_add(&bench->stack, spot);
        return 1;
    }
    uint32_t core = shop->cores->labels[cell], patch = shop->network->labels[cell];
    if (core == LAND_NO_PATCH || land_list_has(&bench->cores, core))
        return 0;
    land_list_add(&bench->cores, core);
    if (patch == LAND_NO_PATCH) {
        if (bench->ceded &&
            land_bit(bench->ceded, (uint32_t)(shop->map->width * shop->map->height) + core))
            return 0;
        land_list_add(&bench->small, core);
        return shop->cores->patches[core].cells;
    }
    if (!land_list_has(&bench->joined, patch))
        land_list_add(&bench->joined, patch);
    return 0;
}

static size_t flood(land_bench *bench, land_point from)
{
    size_t gained = adopt(bench, from);
    while (bench->stack.count > 0) {
        land_point here = land_point_in(&bench->plot, bench->stack.items[--bench->stack.count]);
        land_box ring = land_ring(here, bench->plot.box);
        LAND_EACH_POINT (at, ring)
            gained += adopt(bench, at);
    }
    return gained;
}

static bool touches(const land_bench *bench, const land_draft *draft, land_point here)
{
    const land_workshop *shop = bench->shop;
    land_box ring = land_ring(here, bench->plot.box);
    LAND_EACH_POINT (at, ring) {
        uint32_t cell = land_cell(shop->map, at), core = shop->cores->labels[cell];
        if (core != LAND_NO_PATCH &&
            (land_list_has(&bench->cores, core) ||
             (draft->kind != LAND_STONE && shop->network->labels[cell] == draft->patch)))
            return true;
    }
    return false;
}

size_t land_survey_draft(land_bench *bench, const land_draft *draft, land_box box)
{
    land_box own = land_draft_bounds(bench->shop, draft);
    land_plot *plot = &bench->plot;
    bench->fresh.count = bench->cores.count = bench->small.count = bench->joined.count = 0;
    if (!land_bench_open(bench, plot, land_hull(box, land_grown(own, 2 * bench->shop->edge + 1))))
        return 0;
    find_fresh(bench, draft, own);
    size_t gained = 0;
    if (draft->kind == LAND_STONE)
        gained = flood(bench, land_middle(draft->scope));
    else
        land_list_add(&bench->joined, draft->patch);
    for (size_t known = SIZE_MAX; known != bench->cores.count;) {
        known = bench->cores.count;
        for (size_t k = 0; k < bench->fresh.count; k++) {
            land_point at = land_point_in(plot, bench->fresh.items[k]);
            if (!(plot->marks[bench->fresh.items[k]] & LAND_OWN) && touches(bench, draft, at))
                gained += flood(bench, at);
        }
    }
    return gained;
}

/* A rim has habitat along half its outline, and a gap along most of it. */
static bool is_enclosed(const land_bench *bench)
{
    const land_workshop *shop = bench->shop;
    size_t outline = 0, habitat = 0;
    for (size_t k = 0; k < bench->cells.count; k++) {
        land_point here = land_point_of(shop->map, bench->cells.items[k]);
        land_box ring = land_ring(here, bench->plot.box);
        LAND_EACH_POINT (at, ring) {
            outline += !(bench->plot.marks[land_spot(&bench->plot, at)] & LAND_CONVERTED);
            habitat += land_is_habitat(shop, land_cell(shop->map, at));
        }
    }
    return 8 * habitat >= 5 * outline;
}

static void weigh(const land_bench *bench, land_draft *draft)
{
    const land_outlook *now = &bench->shop->now;
    double gain = 0;
    for (size_t k = 1; k < bench->joined.count; k++)
        gain += land_link_gain(now, draft->patch, bench->joined.items[k], 1);
    if (draft->hope == 0)
        draft->goal = LAND_NO_PATCH;
    else if (land_list_has(&bench->joined, draft->goal))
        draft->hope = 1;
    else if (draft->goal != LAND_NO_PATCH)
        gain += land_link_gain(now, draft->patch, draft->goal, draft->hope);
    draft->link_gain = (float)gain;
}

static land_draft *keep(land_bench *bench, land_draft draft)
{
    const land_map *map = bench->shop->map;
    draft.claim_count = draft.cell_count + (uint32_t)bench->small.count;
    draft.claims = malloc(draft.claim_count * sizeof *draft.claims);
    if (!draft.claims || !MO_MAKE_ROOM(bench->drafts->all, bench->drafts->count)) {
        free(draft.claims);
        bench->has_failed = true;
        return NULL;
    }
    memcpy(draft.claims, bench->cells.items, draft.cell_count * sizeof *draft.claims);
    land_list_sort(&bench->small);
    for (size_t k = 0; k < bench->small.count; k++)
        draft.claims[draft.cell_count + k] =
            (uint32_t)(map->width * map->height) + bench->small.items[k];
    bench->drafts->all[bench->drafts->count] = draft;
    return &bench->drafts->all[bench->drafts->count++];
}

static bool appraise(land_bench *bench, land_draft *draft)
{
    const land_workshop *shop = bench->shop;
    draft->claims = bench->cells.items;
    draft->cell_count = (uint32_t)bench->cells.count;
    for (size_t k = 0; k < draft->cell_count; k++) {
        draft->cost += land_price(shop, draft->claims[k]);
        draft->hash = mo_key_mix(draft->hash, draft->claims[k]);
    }
    if (draft->cell_count == 0 || draft->cost > shop->budget)
        return false;
    bool is_stone = draft->kind == LAND_STONE;
    land_box start = land_around(land_point_of(shop->map, draft->claims[0]), 0);
    size_t gained = land_survey_draft(bench, draft, is_stone ? draft->scope : start);
    draft->area = (double)gained * land_cell_hectares(shop->map);
    if (bench->has_failed)
        return false;
    if (is_stone)
        return bench->joined.count == 0 && gained > 0 &&
               (double)gained >= land_least_cells(shop->map, shop->rules);
    if (draft->kind == LAND_RIM && is_enclosed(bench))
        draft->kind = LAND_GAP;
    weigh(bench, draft);
    return draft->area > 0 || draft->link_gain > 0;
}

land_draft *land_submit(land_bench *bench, land_draft draft)
{
    land_list_sort(&bench->cells);
    land_draft *kept = appraise(bench, &draft) ? keep(bench, draft) : NULL;
    bench->cells.count = 0;
    return kept;
}
