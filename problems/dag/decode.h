/* From a point to its schedule. Safe in device code. */
#ifndef MO_DAG_DECODE_H
#define MO_DAG_DECODE_H

#include "problems/dag/gaps.h"

/* A schedule in the making. */
typedef struct dag_board {
    dag_timeline *lines;
    dag_slot *slots;
    dag_gap *gaps; /* only for greedy placement */
} dag_board;

/* A multiple of a double's. */
MO_INLINE size_t dag_board_size(const dag_view *view, bool has_gaps)
{
    return view->devices * sizeof(dag_timeline) + view->tasks * sizeof(dag_slot) +
           (has_gaps ? view->tasks + 1 : 1) * sizeof(dag_gap);
}

MO_INLINE dag_board dag_board_at(const dag_view *view, void *memory)
{
    dag_timeline *lines = memory;
    dag_slot *slots = (void *)(lines + view->devices);
    return (dag_board){lines, slots, (void *)(slots + view->tasks)};
}

MO_INLINE void dag_board_clear(const dag_view *view, dag_board board)
{
    for (uint32_t device = 0; device < view->devices; device++) {
        board.lines[device].end = board.lines[device].busy = 0;
        board.lines[device].root = board.lines[device].last = 0;
    }
    board.gaps[0].to = board.gaps[0].most_room = -1;
}

/* When all of a task's inputs have reached the device. */
MO_INLINE double dag_ready(const dag_view *view, const dag_slot *slots, uint32_t task,
                           uint32_t device)
{
    const uint8_t *routes = dag_routes_of(view, device);
    double ready = 0;
    DAG_EACH_ARC (arc, view->parents, task)
        ready =
            mo_max(ready, slots[arc->task].finish + arc->delay[routes[slots[arc->task].device]]);
    return ready;
}

/* A device that cannot run the task stands for the next one that can. */
MO_INLINE uint32_t dag_able_device(const dag_view *view, uint32_t task, uint32_t device)
{
    while (dag_seconds_of(view, task)[device] == DAG_NEVER)
        device = device + 1 < view->devices ? device + 1 : 0;
    return device;
}

MO_INLINE void dag_append(const dag_view *view, dag_board board, uint32_t task, uint32_t device)
{
    dag_slot *slot = &board.slots[task];
    slot->device = device;
    slot->start = mo_max(dag_ready(view, board.slots, task, device), board.lines[device].end);
    board.lines[device].end = slot->finish = slot->start + dag_seconds_of(view, task)[device];
}

/* Where a task could go: in a gap, or with gap 0 after the device's last task. */
typedef struct dag_opening {
    uint32_t device, gap;
    double start;
} dag_opening;

MO_INLINE dag_opening dag_opening_on(dag_board board, uint32_t device, double ready, double seconds)
{
    uint32_t gap = dag_gap_find(board.gaps, &board.lines[device], ready, seconds);
    return (dag_opening){device, gap,
                         mo_max(ready, gap ? board.gaps[gap].from : board.lines[device].end)};
}

MO_INLINE void dag_insert(const dag_view *view, dag_board board, uint32_t task, dag_opening opening)
{
    dag_timeline *line = &board.lines[opening.device];
    dag_gap *before = &board.gaps[task + 1], *after = &board.gaps[opening.gap];
    double finish = opening.start + dag_seconds_of(view, task)[opening.device];
    before->to = opening.start;
    if (opening.gap) {
        before->from = after->from;
        after->from = finish = mo_min(finish, after->to);
        dag_gap_refresh_upwards(board.gaps, opening.gap);
    } else {
        before->from = line->end;
        line->end = finish;
    }
    if (dag_gap_room(before) >= view->shortest[opening.device])
        dag_gap_link(board.gaps, line, task + 1, opening.gap);
    board.slots[task].device = opening.device;
    board.slots[task].start = opening.start;
    board.slots[task].finish = finish;
}

/* The best opening by the rule. `outlook` is NULL, or adds a term for each device. */
MO_INLINE dag_opening dag_choose(const dag_view *view, dag_board board, uint32_t task,
                                 dag_rule rule, const double *outlook)
{
    /* Away from its sender's node, the input that is last over the network is last of all. */
    double latest = 0, latest_nearby = 0;
    uint32_t sender = 0;
    DAG_EACH_ARC (arc, view->parents, task) {
        const dag_slot *parent = &board.slots[arc->task];
        double arrival = parent->finish + arc->delay[DAG_NETWORK];
        sender = arrival > latest ? parent->device : sender;
        latest = mo_max(latest, arrival);
        latest_nearby = mo_max(latest_nearby, parent->finish + arc->delay[DAG_SAME_NODE]);
    }
    const uint8_t *routes = dag_routes_of(view, sender);
    const double *seconds = dag_seconds_of(view, task);
    double due = rule.stretch * view->pace[task], least = DAG_NEVER, earliest = DAG_NEVER;
    dag_opening best = {DAG_NONE, 0, 0};
    for (uint32_t device = 0; device < view->devices; device++) {
        if (seconds[device] == DAG_NEVER)
            continue;
        const dag_tariff *tariff = &view->tariffs[device];
        double extra = seconds[device] *
                       (rule.thrift * tariff->rate + rule.frugality * tariff->price_per_hour);
        extra += outlook ? outlook[device] : 0;
        double ready = routes[device] == DAG_NETWORK && latest_nearby <= latest
                           ? latest
                           : dag_ready(view, board.slots, task, device);
        if (mo_max(ready + seconds[device] - due, 0.0) + extra > least)
            continue;
        dag_opening opening = dag_opening_on(board, device, ready, seconds[device]);
        double finish = opening.start + seconds[device], score = mo_max(finish - due, 0.0) + extra;
        if (score < least || (score == least && finish < earliest) || best.device == DAG_NONE) {
            best = opening;
            least = score;
            earliest = finish;
        }
    }
    return best;
}

/* Of a full board, once; it leaves out the utilisation. */
MO_INLINE dag_figures dag_board_figures(const dag_view *view, dag_board board)
{
    for (uint32_t task = 0; task < view->tasks; task++) {
        uint32_t device = board.slots[task].device;
        board.lines[device].busy += dag_seconds_of(view, task)[device];
    }
    dag_figures figures = {0, 0, 0, 0};
    for (uint32_t device = 0; device < view->devices; device++)
        figures.makespan = mo_max(figures.makespan, board.lines[device].end);
    for (uint32_t device = 0; device < view->devices; device++) {
        const dag_tariff *tariff = &view->tariffs[device];
        double busy = board.lines[device].busy;
        figures.cost += busy * tariff->price_per_hour / 3600;
        figures.energy +=
            busy * tariff->busy_watts + (figures.makespan - busy) * tariff->idle_watts;
    }
    figures.energy = mo_max(figures.energy, 0.0); /* an idle time can round below 0 */
    return figures;
}

/* x holds the order, and then each task's device. */
MO_INLINE dag_figures dag_decode_both(const dag_view *view, const double *x, dag_board board)
{
    dag_board_clear(view, board);
    for (uint32_t place = 0; place < view->tasks; place++) {
        uint32_t task = (uint32_t)x[place];
        dag_append(view, board, task, dag_able_device(view, task, (uint32_t)x[view->tasks + task]));
    }
    return dag_board_figures(view, board);
}

MO_INLINE dag_figures dag_decode_order(const dag_view *view, dag_rule rule, const double *x,
                                       dag_board board)
{
    dag_board_clear(view, board);
    for (uint32_t place = 0; place < view->tasks; place++) {
        uint32_t task = (uint32_t)x[place];
        dag_insert(view, board, task, dag_choose(view, board, task, rule, NULL));
    }
    return dag_board_figures(view, board);
}

#endif
