/* A finished schedule, and all that is reported about it. */
#ifndef MO_DAG_SCHEDULE_H
#define MO_DAG_SCHEDULE_H

#include <metaopt/maths.h>

#include "problems/dag/input.h"

/* A figure may pass its limit by this share, which is rounding. */
#define DAG_ROUNDING 1e-12

/* By what share a figure passes its limit; at or below 0 if it keeps it. */
MO_INLINE double dag_overrun(double figure, double limit)
{
    return limit > 0 ? figure / limit - (1 + DAG_ROUNDING) : figure;
}

/* A schedule is one of these for each task, in the input's order. */
typedef struct dag_slot {
    uint32_t device;
    double start, finish;
} dag_slot;

typedef struct dag_figures {
    double makespan, cost, energy, utilisation;
} dag_figures;

dag_figures dag_figures_of(const dag_input *input, const dag_slot *schedule);

/* Fills `schedule` from the user's CSV file, or says on which line it breaks the cost model. */
mo_status dag_schedule_read(const dag_input *input, const char *path, dag_slot *schedule,
                            mo_error *error);

typedef struct dag_outcome {
    const dag_input *input;
    const dag_slot *schedule, *heft;
    const dag_slot *compared; /* the user's own, or NULL */
    /* Of the makespan, the cost and the energy: no schedule has less. */
    double lower_bound, least_cost, least_energy;
    const char *objective;   /* as the user gave it */
    double deadline, budget; /* infinite where there is none */
} dag_outcome;

/* The keys, the summary, schedule.csv and gantt.svg. */
void dag_write_report(const dag_outcome *outcome, const mo_report *report);

#endif
