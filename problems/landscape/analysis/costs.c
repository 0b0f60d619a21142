/* Least-cost links, by a search from each patch.
 *
 * A cell's slack is its cost from the source less its remoteness. Slack never falls along a
 * cheapest way, so it can order Dijkstra's algorithm, and the search starts at the border of the
 * source's territory. A cell in another territory gives a link: its cost plus its remoteness.
 *
 * Once a cell's slack reaches the length of the link to its nearest patch, any way onward is
 * matched by a detour through that patch. PC needs no link that one patch matches so, and dPC none
 * that two do. IIC needs all within its threshold. */
#include <math.h>
#include <stdlib.h>

#include "problems/landscape/analysis/linking.h"
#include "problems/landscape/analysis/queue.h"
#include "problems/landscape/analysis/room.h"
#include "problems/landscape/analysis/task.h"

enum { PAGE_CELLS = 32, EFFORT_OF_A_LINK = 32 };

typedef struct visit {
    float cost;      /* negated once the cell is settled */
    uint32_t detour; /* a patch that matches the way here, or LAND_NO_PATCH */
} visit;

typedef struct page {
    visit visits[PAGE_CELLS];
    uint32_t number;
} page;

typedef struct search {
    const land_linking *job;
    uint32_t source;
    land_queue queue;
    /* Only the pages that a search touches take memory. */
    uint32_t *page_places; /* one more than the place in `pages`, or 0 */
    page *pages;
    uint32_t page_count;
    size_t page_room;
    double *lengths; /* to each patch; 0 for one that is not yet found */
    uint32_t *found;
    size_t found_count;
} search;

static inline visit *visit_of(search *self, uint32_t cell)
{
    uint32_t *place = &self->page_places[cell / PAGE_CELLS];
    if (*place == 0) {
        page *fresh = &self->pages[self->page_count];
        for (size_t k = 0; k < PAGE_CELLS; k++)
            fresh->visits[k] = (visit){INFINITY, LAND_NO_PATCH};
        fresh->number = cell / PAGE_CELLS;
        *place = ++self->page_count;
    }
    return &self->pages[*place - 1].visits[cell % PAGE_CELLS];
}

static bool spread(search *self, uint32_t cell, visit here)
{
    /* So that the pages of the cell's neighbours can be added without a check. */
    if (!LAND_ENSURE_ROOM(self->pages, self->page_room, self->page_count + LAND_STEPS))
        return false;
    const land_grid *grid = &self->job->grid;
    const land_network *network = self->job->network;
    for (unsigned steps = land_steps_from(grid, cell); steps; steps &= steps - 1) {
        unsigned step = land_first_step(steps);
        uint32_t next = cell + grid->offsets[step];
        float cost = here.cost + land_step_cost(grid, cell, step);
        visit *there = visit_of(self, next);
        if (cost >= there->cost)
            continue;
        uint32_t patch = network->nearest[next];
        double length = (double)cost + network->remoteness[next];
        if (patch == self->source || length > self->job->reach) {
            there->cost = patch == self->source ? 0 : cost;
            continue;
        }
        *there = (visit){cost, here.detour};
        land_queue_put(&self->queue, cost - network->remoteness[next], next);
        if (self->lengths[patch] == 0)
            self->found[self->found_count++] = patch;
        if (self->lengths[patch] == 0 || length < self->lengths[patch])
            self->lengths[patch] = length;
    }
    return true;
}

static bool explore(search *self, land_exactness *exactness)
{
    const land_linking *job = self->job;
    land_efforts most = land_efforts_of(job, self->source);
    size_t settled = 0;
    float slack;
    for (uint32_t cell; land_queue_take(&self->queue, &slack, &cell);) {
        visit *stored = visit_of(self, cell), here = *stored;
        if (here.cost < 0)
            continue;
        stored->cost = -here.cost;
        double effort = (double)(++settled + EFFORT_OF_A_LINK * self->found_count);
        if (effort > most.pc) {
            exactness->misses_pc = exactness->misses_dpc = true;
            exactness->misses_iic |= slack <= job->rules->threshold;
            break;
        }
        uint32_t patch = job->network->nearest[cell];
        if (here.detour == LAND_NO_PATCH && slack >= self->lengths[patch])
            here.detour = patch;
        if (here.detour != LAND_NO_PATCH) {
            bool serves_dpc = here.detour == patch || slack < self->lengths[patch];
            bool serves_iic =
                (double)here.cost + job->network->remoteness[cell] <= job->rules->threshold;
            if (!(serves_dpc && effort <= most.dpc) && !(serves_iic && effort <= most.iic)) {
                exactness->misses_dpc |= serves_dpc;
                exactness->misses_iic |= serves_iic;
                continue;
            }
        }
        if (!spread(self, cell, here))
            return false;
    }
    return !self->queue.has_failed;
}

static bool link_patch(search *self, uint32_t source)
{
    const land_linking *job = self->job;
    land_finds *finds = &job->finds[source];
    self->source = source;
    for (size_t k = job->borders.first[source]; k < job->borders.first[source + 1]; k++) {
        uint32_t cell = job->borders.cells[k];
        if (!spread(self, cell, (visit){job->network->remoteness[cell], LAND_NO_PATCH}))
            return false;
    }
    if (!explore(self, &finds->exactness))
        return false;
    finds->links = calloc(self->found_count + 1, sizeof *finds->links);
    if (!finds->links)
        return false;
    while (self->found_count > 0) {
        uint32_t patch = self->found[--self->found_count];
        finds->links[finds->count++] = (struct land_find){patch, self->lengths[patch]};
        self->lengths[patch] = 0;
    }
    while (self->page_count > 0)
        self->page_places[self->pages[--self->page_count].number] = 0;
    land_queue_clear(&self->queue);
    return true;
}

static bool link_share(land_task *task, size_t share)
{
    const land_linking *job = task->context;
    size_t cells = job->map->width * job->map->height;
    search self = {.job = job,
                   .page_places = calloc(cells / PAGE_CELLS + 1, sizeof(uint32_t)),
                   .lengths = calloc(task->items, sizeof(double)),
                   .found = calloc(task->items, sizeof(uint32_t))};
    bool is_fine = self.page_places && self.lengths && self.found;
    for (size_t patch = share; is_fine && patch < task->items; patch += LAND_SHARES)
        is_fine = link_patch(&self, (uint32_t)patch) && land_task_advance(task);
    land_queue_release(&self.queue);
    free(self.page_places);
    free(self.pages);
    free(self.lengths);
    free(self.found);
    return is_fine;
}

bool land_link_by_cost(const land_linking *job)
{
    land_task task = {.host = job->host,
                      .name = "linking patches",
                      .items = job->network->graph.count,
                      .work = link_share,
                      .context = job};
    return land_task_run(&task);
}
