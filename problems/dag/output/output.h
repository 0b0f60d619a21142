/* What the parts of the report share. */
#ifndef MO_DAG_OUTPUT_H
#define MO_DAG_OUTPUT_H

#include <stdio.h>

#include "problems/dag/schedule.h"

typedef struct dag_load {
    size_t tasks;
    double busy; /* seconds */
} dag_load;

/* One for each device. */
void dag_loads_of(const dag_input *input, const dag_slot *schedule, dag_load *loads);

/* The tasks by device, and then by start and finish; or NULL. The caller frees it. */
uint32_t *dag_tasks_in_turn(const dag_input *input, const dag_slot *schedule);

/* As dag_schedule_read, from an open file. */
mo_status dag_schedule_parse(const dag_input *input, FILE *file, const char *path,
                             dag_slot *schedule, mo_error *error);

/* An outcome, with what follows from it. */
typedef struct dag_account {
    const dag_outcome *outcome;
    dag_figures found, heft, compared;
    dag_load loads[DAG_MOST_DEVICES];
} dag_account;

/* As shares of the reference, and 0 where the two are equal. */
static inline double dag_excess(double value, double reference)
{
    return value == reference ? 0 : (value - reference) / reference;
}

static inline double dag_saving(double value, double reference)
{
    return value == reference ? 0 : (reference - value) / reference;
}

static inline bool dag_meets(double value, double limit)
{
    return dag_overrun(value, limit) <= 0;
}

/* It takes a dag_account. */
void dag_print_summary(FILE *out, const void *subject);
/* False if memory ran out. */
bool dag_print_gantt(FILE *out, const dag_account *account);

#endif
