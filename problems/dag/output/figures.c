/* What a schedule takes, by the cost model. */
#include <stdlib.h>
#include <string.h>

#include "problems/dag/output/output.h"

void dag_loads_of(const dag_input *input, const dag_slot *schedule, dag_load *loads)
{
    memset(loads, 0, input->device_count * sizeof *loads);
    for (size_t t = 0; t < input->task_count; t++) {
        loads[schedule[t].device].tasks++;
        loads[schedule[t].device].busy += dag_seconds(input, t, schedule[t].device);
    }
}

dag_figures dag_figures_of(const dag_input *input, const dag_slot *schedule)
{
    dag_figures figures = {0};
    for (size_t t = 0; t < input->task_count; t++)
        figures.makespan = fmax(figures.makespan, schedule[t].finish);
    dag_load loads[DAG_MOST_DEVICES];
    dag_loads_of(input, schedule, loads);
    double busy = 0;
    for (size_t d = 0; d < input->device_count; d++) {
        const dag_device *device = &input->devices[d];
        busy += loads[d].busy;
        figures.cost += loads[d].busy * device->price_per_hour / 3600;
        figures.energy += loads[d].busy * device->busy_watts +
                          (figures.makespan - loads[d].busy) * device->idle_watts;
    }
    figures.energy = fmax(figures.energy, 0); /* an idle time can round below 0 */
    if (figures.makespan > 0)
        figures.utilisation = busy / ((double)input->device_count * figures.makespan);
    return figures;
}

typedef struct turn {
    double start, finish;
    uint32_t device, task;
} turn;

static int by_turn(const void *first, const void *second)
{
    const turn *a = first;
    const turn *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->finish != b->finish)
        return a->finish < b->finish ? -1 : 1;
    return (a->task > b->task) - (a->task < b->task);
}

uint32_t *dag_tasks_in_turn(const dag_input *input, const dag_slot *schedule)
{
    turn *turns = calloc(input->task_count, sizeof *turns);
    uint32_t *tasks = turns ? calloc(input->task_count, sizeof *tasks) : NULL;
    if (tasks) {
        for (uint32_t t = 0; t < input->task_count; t++)
            turns[t] = (turn){schedule[t].start, schedule[t].finish, schedule[t].device, t};
        qsort(turns, input->task_count, sizeof *turns, by_turn);
        for (size_t k = 0; k < input->task_count; k++)
            tasks[k] = turns[k].task;
    }
    free(turns);
    return tasks;
}
