/* The corridors that a good plan is likely to have. Gaps and rims are shaped around them, because a
 * small corridor would otherwise rule out a large gap that it crosses.
 *
 * The wide ones are a spanning forest (Kruskal 1956) of those that gain more than area would at the
 * same cost. Those of them that overlap also make one draft together. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "problems/landscape/analysis/roots.h"
#include "problems/landscape/candidates/workshop.h"

enum { MOST_FUSED = LAND_MOST_TIES - 2 };

typedef struct forest {
    land_workshop *shop;
    land_draft **ranked, **taken;
    size_t ranked_count, count;
    uint32_t *parents; /* of the patches */
    double *areas;     /* under each root */
} forest;

static void unite(forest *self, const land_draft *draft)
{
    uint32_t first = land_root_of(self->parents, draft->patch);
    uint32_t second =
        draft->goal == LAND_NO_PATCH ? first : land_root_of(self->parents, draft->goal);
    self->areas[first] += first == second ? 0 : self->areas[second];
    self->parents[second] = first;
}

/* What is not yet reserved of its cost, and of the area of its small cores. */
static double extra_cost(const land_workshop *shop, const land_draft *draft, double *area)
{
    size_t cells = shop->map->width * shop->map->height;
    double cost = 0;
    *area = 0;
    for (size_t k = 0; k < draft->claim_count; k++) {
        if (land_bit(shop->reserved, draft->claims[k]))
            continue;
        if (k < draft->cell_count)
            cost += land_price(shop, draft->claims[k]);
        else
            *area += shop->cores->graph.areas[draft->claims[k] - cells];
    }
    return cost;
}

static void take(forest *self, land_draft *draft)
{
    land_reserve(self->shop->reserved, draft);
    unite(self, draft);
    self->taken[self->count++] = draft;
}

/* Starts again, and returns the cost. */
static double span(forest *self, double yield)
{
    const land_workshop *shop = self->shop;
    const land_graph *graph = &shop->network->graph;
    memset(shop->reserved, 0, land_claim_bytes(shop));
    memcpy(self->areas, graph->areas, graph->count * sizeof *self->areas);
    for (uint32_t i = 0; i < graph->count; i++)
        self->parents[i] = i;
    self->count = 0;
    double spent = 0;
    for (size_t k = 0; k < self->ranked_count; k++) {
        land_draft *draft = self->ranked[k];
        double gain = 0, cost = extra_cost(shop, draft, &gain);
        if (draft->goal != LAND_NO_PATCH) {
            uint32_t first = land_root_of(self->parents, draft->patch);
            uint32_t second = land_root_of(self->parents, draft->goal);
            if (first == second)
                continue;
            gain += fmin(self->areas[first], self->areas[second]) *
                    (1 - land_known_chance(&shop->now, draft->patch, draft->goal));
        }
        /* A corridor's own core is about a cell for each row of cells across it. */
        gain += cost / draft->cost * draft->cell_count * land_cell_hectares(shop->map) /
                (shop->edge + 1);
        if (gain > yield * cost) {
            take(self, draft);
            spent += cost;
        }
    }
    return spent;
}

static int by_cost(const void *a, const void *b)
{
    const land_draft *first = *(land_draft *const *)a, *second = *(land_draft *const *)b;
    return land_by_falling(-first->cost, -second->cost, first, second);
}

static int by_surplus(const void *a, const void *b)
{
    const land_draft *first = *(land_draft *const *)a, *second = *(land_draft *const *)b;
    return land_by_falling(first->surplus, second->surplus, first, second);
}

static void rank(forest *self, const land_drafts *drafts, bool is_wide)
{
    self->ranked_count = 0;
    for (land_draft *draft = drafts->all; draft < drafts->all + drafts->count; draft++)
        if (is_wide ? draft->hope == 1 : draft->hope < 1 && draft->surplus > 0)
            self->ranked[self->ranked_count++] = draft;
    qsort((void *)self->ranked, self->ranked_count, sizeof *self->ranked,
          is_wide ? by_cost : by_surplus);
}

/* The less of the budget is left for area, the more area yields, and the fewer corridors beat it.
 */
static void balance(forest *self, const land_levels *levels)
{
    enum { STEPS = 10 };
    land_workshop *shop = self->shop;
    for (int step = STEPS; step > 0; step--) {
        double share = (double)step / STEPS;
        shop->yield = land_yield(shop, land_floor(levels, share * shop->budget));
        if (span(self, shop->yield) <= (1 - share + 1.0 / STEPS) * shop->budget)
            return;
    }
    do
        shop->yield = 1.5 * shop->yield + land_cell_hectares(shop->map) / shop->budget;
    while (span(self, shop->yield) > shop->budget);
}

/* `next` links the members, from the first. */
static void fuse(land_bench *bench, land_draft **taken, const uint32_t *next, uint32_t first)
{
    land_draft fused = {.kind = LAND_CORRIDOR, .patch = taken[first]->patch};
    for (uint32_t k = first; k != LAND_NO_PATCH; k = next[k])
        for (size_t c = 0; c < taken[k]->cell_count; c++)
            land_list_add(&bench->cells, taken[k]->claims[c]);
    land_draft *kept = land_submit(bench, fused);
    for (uint32_t k = first; kept && k != LAND_NO_PATCH; k = next[k])
        if (!land_list_has(&bench->joined, taken[k]->patch))
            return;
    for (uint32_t k = first; kept && k != LAND_NO_PATCH; k = next[k]) {
        kept->standing = LAND_PLANNED;
        taken[k]->standing = LAND_OPEN;
    }
}

/* Each takes in those that overlap it or them, while the whole stays small enough. */
static void fuse_all(land_bench *bench, size_t item, void *context)
{
    (void)item;
    forest *self = context;
    land_claims index = {0};
    uint32_t *next = calloc(self->count + 1, sizeof *next);
    bench->has_failed |= !next || !land_index_claims(&index, self->taken, self->count);
    for (uint32_t first = 0; first < self->count && !bench->has_failed; first++) {
        if (next[first] != 0)
            continue;
        double cost = self->taken[first]->cost;
        size_t links = 1;
        next[first] = LAND_NO_PATCH;
        for (uint32_t k = first, last = first; k != LAND_NO_PATCH; k = next[k]) {
            self->taken[k]->standing = LAND_PLANNED;
            land_find_claimants(&index, self->taken[k], &bench->list);
            for (size_t j = 0; j < bench->list.count; j++) {
                uint32_t other = bench->list.items[j];
                const land_draft *draft = self->taken[other];
                bool is_link = draft->goal != LAND_NO_PATCH;
                if (next[other] != 0 || links + is_link > MOST_FUSED ||
                    cost + draft->cost > bench->shop->budget / 4)
                    continue;
                cost += draft->cost;
                links += is_link;
                last = next[last] = other;
                next[last] = LAND_NO_PATCH;
            }
        }
        if (next[first] != LAND_NO_PATCH)
            fuse(bench, self->taken, next, first);
    }
    free(index.all);
    free(next);
}

/* The best narrow corridor between each two groups of joined patches. */
static void add_narrow(forest *self, const land_drafts *drafts)
{
    const land_workshop *shop = self->shop;
    for (land_draft *draft = drafts->all; draft < drafts->all + drafts->count; draft++)
        if (draft->goal != LAND_NO_PATCH)
            draft->surplus =
                (float)fmax(land_link_gain(&shop->later, draft->patch, draft->goal, draft->hope) -
                                land_going_rate(shop) * draft->cost,
                            0);
    rank(self, drafts, false);
    for (size_t k = 0; k < self->ranked_count; k++) {
        land_draft *draft = self->ranked[k];
        double area = 0;
        if (land_root_of(self->parents, draft->patch) != land_root_of(self->parents, draft->goal) &&
            extra_cost(shop, draft, &area) == draft->cost) {
            take(self, draft);
            draft->standing = LAND_PLANNED;
        }
    }
}

static bool lay(forest *self, const land_drafts *drafts, const land_levels *levels)
{
    land_workshop *shop = self->shop;
    rank(self, drafts, true);
    balance(self, levels);
    for (uint32_t i = 0; i < shop->network->graph.count; i++)
        self->parents[i] = land_root_of(self->parents, i);
    if (!land_work(shop, "joining corridors", 1, fuse_all, self) ||
        !land_look_ahead(shop, self->parents, &shop->later))
        return false;
    add_narrow(self, drafts);
    for (size_t k = 0; k < self->count; k++) {
        double worth = shop->later.worths[self->taken[k]->patch];
        shop->backbone_cost += self->taken[k]->cost * fmin(worth / shop->later.mean_worth, 1);
    }
    return true;
}

bool land_lay_backbone(land_workshop *shop, const land_drafts *drafts, const land_levels *levels)
{
    size_t patches = shop->network->graph.count;
    forest self = {.shop = shop,
                   .ranked = (land_draft **)calloc(drafts->count + 1, sizeof *self.ranked),
                   .taken = (land_draft **)calloc(drafts->count + 1, sizeof *self.taken),
                   .parents = calloc(patches, sizeof *self.parents),
                   .areas = calloc(patches, sizeof *self.areas)};
    bool has_room =
        self.ranked && self.taken && self.parents && self.areas && lay(&self, drafts, levels);
    free((void *)self.ranked);
    free((void *)self.taken);
    free(self.parents);
    free(self.areas);
    return has_room;
}
