/* All that scoring a schedule reads, as one block without pointers. Safe in device code. */
#ifndef MO_DAG_MODEL_H
#define MO_DAG_MODEL_H

#include <metaopt/plugin.h>

#include "problems/dag/schedule.h"

#define DAG_NEVER __builtin_inf()

enum { DAG_SAME_DEVICE, DAG_SAME_NODE, DAG_NETWORK, DAG_ROUTES };

/* An edge, seen from one of its ends. */
typedef struct dag_arc {
    double delay[DAG_ROUTES];
    uint32_t task; /* at the other end */
} dag_arc;

typedef struct dag_tariff {
    double price_per_hour, busy_watts, idle_watts;
    double rate; /* what a busy second adds to the value, at a given makespan */
} dag_tariff;

typedef struct dag_goal {
    double makespan, cost, energy; /* the value is the sum of the figures times these */
    double deadline, budget;       /* infinite where there is none */
    double time_rate;              /* what a second of makespan adds to the value */
} dag_goal;

/* Greedy placement takes the device with the least
 *     max(finish - stretch x pace, 0) + seconds x (thrift x rate + frugality x price),
 * and on a tie the earliest finish. All zeros is HEFT's rule. */
typedef struct dag_rule {
    double stretch, thrift, frugality;
} dag_rule;

typedef struct dag_model {
    uint32_t tasks, edges, devices;
    uint32_t places_greedily; /* a point is an order alone */
    dag_goal goal;
    dag_rule rule;
    /* Where the arrays of a dag_view start, in bytes. */
    size_t seconds, shortest, pace, tariffs, routes, first_parent, parents, first_child, children;
    size_t size;
} dag_model;

/* Task t's are arcs[first[t]] up to arcs[first[t + 1]]. */
typedef struct dag_arcs {
    const uint32_t *first;
    const dag_arc *arcs;
} dag_arcs;

typedef struct dag_view {
    uint32_t tasks, edges, devices;
    const double *seconds;  /* by task and device; infinite where it cannot run */
    const double *shortest; /* of each device's seconds */
    const double *pace;     /* when each task finishes in HEFT's schedule */
    const dag_tariff *tariffs;
    const uint8_t *routes; /* by pair of devices */
    dag_arcs parents, children;
} dag_view;

#define DAG_EACH_ARC(arc, side, task)                                                              \
    for (const dag_arc *(arc) = (side).arcs + (side).first[task],                                  \
                       *arc##_end = (side).arcs + (side).first[(task) + 1];                        \
         (arc) < arc##_end; (arc)++)

#define DAG_ARRAY(model, name) ((void *)((char *)(model) + (model)->name))

MO_INLINE dag_view dag_view_of(const dag_model *model)
{
    return (dag_view){model->tasks,
                      model->edges,
                      model->devices,
                      DAG_ARRAY(model, seconds),
                      DAG_ARRAY(model, shortest),
                      DAG_ARRAY(model, pace),
                      DAG_ARRAY(model, tariffs),
                      DAG_ARRAY(model, routes),
                      {DAG_ARRAY(model, first_parent), DAG_ARRAY(model, parents)},
                      {DAG_ARRAY(model, first_child), DAG_ARRAY(model, children)}};
}

MO_INLINE const double *dag_seconds_of(const dag_view *view, uint32_t task)
{
    return view->seconds + (size_t)task * view->devices;
}

MO_INLINE const uint8_t *dag_routes_of(const dag_view *view, uint32_t device)
{
    return view->routes + (size_t)device * view->devices;
}

MO_INLINE uint32_t dag_degree(const dag_view *view, uint32_t task)
{
    return view->parents.first[task + 1] - view->parents.first[task] +
           view->children.first[task + 1] - view->children.first[task];
}

MO_INLINE double dag_value(const dag_goal *goal, dag_figures figures)
{
    return goal->makespan * figures.makespan + goal->cost * figures.cost +
           goal->energy * figures.energy;
}

MO_INLINE double dag_violation(const dag_goal *goal, double makespan, double cost)
{
    return mo_max(dag_overrun(makespan, goal->deadline), 0.0) +
           mo_max(dag_overrun(cost, goal->budget), 0.0);
}

/* In the host's memory, with no goal yet; NULL after a message. */
dag_model *dag_model_create(const mo_host *host, const dag_input *input);

int32_t dag_evaluate(void *self, const mo_batch *batch);

#endif
