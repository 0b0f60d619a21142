/* The two families of local moves, and the height that both are judged by. */
#ifndef MO_DAG_WALK_H
#define MO_DAG_WALK_H

#include "problems/dag/problem.h"

/* The stages. Those before DAG_HOT_CHAIN place every task greedily; the rest edit a schedule. */
typedef enum dag_kind {
    DAG_NOISY_RANKS,
    DAG_BACK_AND_FORTH,
    DAG_SHIFT_IN_LIST,
    /* These three draw from the kinds below. */
    DAG_HOT_CHAIN,
    DAG_CHAIN,
    DAG_COLD_CHAIN,
    DAG_SHIFT,
    DAG_REASSIGN,
    DAG_SWAP,
    DAG_CLUSTER,
    DAG_EXCHANGE,
    DAG_KINDS
} dag_kind;

/* Each sets a move's work in ticks; see problem.h. */
typedef struct dag_family {
    size_t (*size)(const dag_view *view);
    void (*begin)(const dag_problem *problem, void *walk, const double *x, mo_move *here);
    void (*propose)(const dag_problem *problem, void *walk, dag_kind kind, mo_move *move);
    void (*keep)(const dag_problem *problem, void *walk);
    void (*read)(const dag_problem *problem, void *walk, double *x);
    void (*gauge)(const dag_problem *problem, void *walk, mo_usage *usage);
} dag_family;

extern const dag_family dag_relisting, dag_editing;

/* What passing a limit by a share of it adds to the height. */
#define DAG_LATENESS_PENALTY 2.0
#define DAG_OVERSPEND_PENALTY 100.0

/* The part of the figures that follows from the tasks' devices alone. */
typedef struct dag_charges {
    double value, cost;
} dag_charges;

static inline void dag_charge(const dag_view *view, dag_charges *charges, uint32_t device,
                              double seconds)
{
    charges->value += seconds * view->tariffs[device].rate;
    charges->cost += seconds * view->tariffs[device].price_per_hour * (1.0 / 3600);
}

static inline double dag_height(const dag_problem *problem, double makespan, dag_charges charges)
{
    const dag_goal *goal = &problem->model->goal;
    return (goal->time_rate * makespan + charges.value) * problem->height_per_value +
           DAG_LATENESS_PENALTY * mo_max(dag_overrun(makespan, goal->deadline), 0.0) +
           DAG_OVERSPEND_PENALTY * mo_max(dag_overrun(charges.cost, goal->budget), 0.0);
}

/* A longer makespan has a greater height. */
static inline double dag_longest_makespan(const dag_problem *problem, double height,
                                          dag_charges charges)
{
    const dag_goal *goal = &problem->model->goal;
    double room = height - dag_height(problem, 0, charges);
    double slope = goal->time_rate * problem->height_per_value;
    double longest = room < 0 ? -1 : slope > 0 ? room / slope : DAG_NEVER;
    if (longest > goal->deadline && goal->deadline > 0)
        longest = (room + DAG_LATENESS_PENALTY) / (slope + DAG_LATENESS_PENALTY / goal->deadline);
    return longest * (1 + 2 * DAG_ROUNDING);
}

static inline void dag_stand(const dag_problem *problem, double makespan, dag_charges charges,
                             mo_move *move)
{
    const dag_goal *goal = &problem->model->goal;
    move->value = goal->time_rate * makespan + charges.value;
    move->violation = dag_violation(goal, makespan, charges.cost);
    move->height = dag_height(problem, makespan, charges);
}

/* From the devices' busy seconds: their sum, and the most. */
static inline void dag_gauge(const dag_view *view, double busy, double most, double makespan,
                             mo_usage *usage)
{
    usage->utilisation = makespan > 0 ? mo_clamp(busy / view->devices / makespan, 0.0, 1.0) : 0;
    usage->balance = most > 0 ? mo_clamp(busy / view->devices / most, 0.0, 1.0) : 1;
}

/* The places from `first` to `last`. */
typedef struct dag_range {
    uint32_t first, last;
} dag_range;

/* Where in an order the task may go, between its parents and its children. */
static inline dag_range dag_window(const dag_view *view, const uint32_t *places, uint32_t task)
{
    dag_range window = {0, view->tasks - 1};
    DAG_EACH_ARC (arc, view->parents, task)
        window.first = places[arc->task] >= window.first ? places[arc->task] + 1 : window.first;
    DAG_EACH_ARC (arc, view->children, task)
        window.last = places[arc->task] <= window.last ? places[arc->task] - 1 : window.last;
    return window;
}

static inline uint32_t dag_draw_from(mo_random *random, dag_range range)
{
    return range.first + mo_random_below(random, range.last - range.first + 1);
}

/* Returns the places that change. */
static inline dag_range dag_shift(uint32_t *order, uint32_t *places, uint32_t task, uint32_t to)
{
    uint32_t from = places[task], step = to > from ? 1 : UINT32_MAX;
    for (uint32_t place = from; place != to; place += step) {
        order[place] = order[place + step];
        places[order[place]] = place;
    }
    order[to] = task;
    places[task] = to;
    return from < to ? (dag_range){from, to} : (dag_range){to, from};
}

/* The next array of a walk. */
static inline void *dag_carve(char **memory, size_t count, size_t item_size)
{
    void *array = *memory;
    *memory += count * item_size;
    return array;
}

#endif
