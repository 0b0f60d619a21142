/* A workflow and its platform as their files state them, and the cost model; see docs/dag.md. */
#ifndef MO_DAG_INPUT_H
#define MO_DAG_INPUT_H

#include <math.h>
#include <stdbool.h>

#include <metaopt/metaopt.h>

enum { DAG_MOST_TASKS = 1000000, DAG_MOST_EDGES = 20000000, DAG_MOST_DEVICES = 1024 };
#define DAG_NONE UINT32_MAX

typedef struct dag_task {
    const char *name;
    const char *kind;      /* the program that it runs, where the file says; or NULL */
    double work;           /* seconds at speed 1 */
    double memory;         /* bytes */
    const double *seconds; /* for each device, infinite where it cannot run; or NULL */
} dag_task;

typedef struct dag_edge {
    uint32_t parent, child;
    double bytes;
} dag_edge;

typedef struct dag_device {
    const char *name;
    uint32_t node; /* equal for devices that name the same one; DAG_NONE if it names none */
    double speed, memory, price_per_hour, busy_watts, idle_watts;
} dag_device;

typedef struct dag_link {
    double bytes_per_second, latency_seconds;
} dag_link;

enum { DAG_MOST_FILE_WARNINGS = 10 };

/* Those of the two files, and two of the objective. */
typedef struct dag_warnings {
    mo_error items[2 * DAG_MOST_FILE_WARNINGS + 2];
    size_t count;
} dag_warnings;

/* Tells the host, and keeps the text for the report. */
void dag_warn(const mo_host *host, dag_warnings *kept, const char *text);

/* There is a task and a device, each task fits some device, and no edge repeats or closes a cycle.
 */
typedef struct dag_input {
    const char *format; /* the workflow's, for people */
    dag_task *tasks;    /* in the file's order */
    dag_edge *edges;    /* by child, and then by parent */
    dag_device *devices;
    size_t task_count, edge_count, device_count;
    dag_link network, same_node; /* equal if the file has no same_node */
    dag_warnings warnings;
    struct dag_storage *storage;
} dag_input;

/* Release the input even after a failure. A warning goes to the host. */
mo_status dag_input_read(const mo_host *host, const char *workflow, const char *platform,
                         dag_input *input, mo_error *error);
void dag_input_release(dag_input *input);
/* DAG_NONE if no task has that name. */
uint32_t dag_find_task(const dag_input *input, const char *name, size_t length);

/* Infinite where the task cannot run. */
static inline double dag_seconds(const dag_input *input, size_t task, size_t device)
{
    const dag_task *of = &input->tasks[task];
    if (of->memory > input->devices[device].memory)
        return INFINITY;
    return of->seconds ? of->seconds[device] : of->work / input->devices[device].speed;
}

static inline double dag_transfer_seconds(const dag_input *input, double bytes, size_t from,
                                          size_t to)
{
    uint32_t node = input->devices[from].node;
    const dag_link *link =
        node != DAG_NONE && node == input->devices[to].node ? &input->same_node : &input->network;
    return from == to ? 0 : link->latency_seconds + bytes / link->bytes_per_second;
}

#endif
