/* Tells a workflow's format by its content, and checks the workflow against its platform. */
#include <stdlib.h>
#include <string.h>

#include "core/base/number.h"
#include "core/base/table.h"
#include "problems/dag/read/dot-tokens.h"
#include "problems/dag/read/formats.h"

/* Far beyond any real time, and small enough that sums and products of times stay finite. */
#define MOST_SECONDS 1e30

static bool read_table(dag_draft *draft, dag_rows *rows)
{
    size_t end = 0; /* of the rows that may be the first after the titles */
    for (size_t titles = 0; end < rows->count && titles <= MO_TABLE_MOST_TITLE_LINES; end++)
        titles += !rows->items[end].is_comment;
    for (size_t row = 0; row < end; row++) {
        /* Only the last comment of a run can be a header. */
        if (row + 1 < end && rows->items[row].is_comment && rows->items[row + 1].is_comment)
            continue;
        if (dag_starts_stg(rows, row))
            return dag_read_stg(draft, rows, row);
        if (dag_starts_csv(rows, row))
            return dag_read_csv(draft, rows, row);
        if (dag_starts_alibaba(rows, row))
            return dag_read_alibaba(draft, rows, row);
    }
    for (size_t row = 0; (row = dag_rows_next(rows, row)) < end; row++)
        dag_refuse_half_header(rows, row);
    mo_error refusal = {
        "this is not WfFormat, Pegasus DAX, DOT, STG or Alibaba's batch_task.csv, nor "
        "a CSV file with a header such as task,seconds,parents"};
    mo_table_no_header(rows->count, &refusal);
    return DAG_FAIL(&draft->source, 0, "%s", refusal.message);
}

static bool read_workflow(dag_draft *draft)
{
    const char *start = draft->source.text + strspn(draft->source.text, " \t\n");
    if (*start == '{')
        return dag_read_wfformat(draft);
    if (*start == '<')
        return dag_read_dax(draft);
    if (dot_starts_graph(start))
        return dag_read_dot(draft);
    dag_rows rows = {.source = &draft->source};
    bool read = dag_rows_load(&rows) && read_table(draft, &rows);
    dag_rows_release(&rows);
    return read;
}

static bool check_task(dag_source *platform, const dag_input *input, size_t t)
{
    const dag_task *task = &input->tasks[t];
    double most_memory = -1; /* of the devices that its row allows */
    for (size_t d = 0; d < input->device_count; d++) {
        const dag_device *device = &input->devices[d];
        if (task->seconds && isinf(task->seconds[d]))
            continue;
        if (device->memory > most_memory)
            most_memory = device->memory;
        if (task->memory <= device->memory && dag_seconds(input, t, d) > MOST_SECONDS)
            return DAG_FAIL(platform, 0,
                            "the task '%.200s' passes the limit of %g seconds on '%.100s'",
                            task->name, MOST_SECONDS, device->name);
    }
    if (most_memory < 0)
        return DAG_FAIL(platform, 0,
                        "the task '%.200s' fits no device: its row of 'task_seconds' is all null",
                        task->name);
    return task->memory <= most_memory ||
           DAG_FAIL(platform, 0,
                    "the task '%.200s' fits no device: it needs %s bytes of memory, and the "
                    "largest device%s has %s",
                    task->name, mo_number_exact(task->memory).text,
                    task->seconds ? " that 'task_seconds' allows" : "",
                    mo_number_exact(most_memory).text);
}

static bool check_edge(dag_source *platform, const dag_input *input, const dag_edge *edge)
{
    const dag_link links[] = {input->network, input->same_node};
    for (size_t i = 0; i < 2; i++)
        if (links[i].latency_seconds + edge->bytes / links[i].bytes_per_second > MOST_SECONDS)
            return DAG_FAIL(platform, 0,
                            "the transfer from '%.200s' to '%.200s' passes the limit of %g seconds",
                            input->tasks[edge->parent].name, input->tasks[edge->child].name,
                            MOST_SECONDS);
    return true;
}

static void read_platform(dag_source *platform, dag_input *input, bool counts_flops)
{
    double reference_flops = 0;
    bool fits = dag_source_load(platform, "platform") &&
                dag_read_platform(platform, input, &reference_flops);
    for (size_t t = 0; fits && t < input->task_count; t++) {
        if (counts_flops)
            input->tasks[t].work /= reference_flops;
        fits = check_task(platform, input, t);
    }
    for (size_t e = 0; fits && e < input->edge_count; e++)
        fits = check_edge(platform, input, &input->edges[e]);
    free(platform->text);
}

static bool takes_time(const dag_input *input)
{
    for (size_t t = 0; t < input->task_count; t++)
        if (input->tasks[t].work > 0 || input->tasks[t].seconds)
            return true;
    return false;
}

mo_status dag_input_read(const mo_host *host, const char *workflow, const char *platform,
                         dag_input *input, mo_error *error)
{
    *input = (dag_input){.storage = calloc(1, sizeof *input->storage)};
    if (!input->storage)
        return MO_OUT_OF_MEMORY(error);
    dag_draft draft = {
        .source = {.host = host, .path = workflow, .error = error, .kept = &input->warnings},
        .input = input,
        .storage = input->storage};
    bool read = dag_source_load(&draft.source, "workflow") && read_workflow(&draft) &&
                dag_draft_settle_tasks(&draft) && dag_draft_settle_edges(&draft);
    dag_draft_release(&draft);
    if (!read)
        return draft.source.status;
    dag_source source = {.host = host, .path = platform, .error = error, .kept = &input->warnings};
    read_platform(&source, input, draft.counts_flops);
    if (source.status == MO_OK && !takes_time(input))
        dag_source_warn(&draft.source, 0, "no task takes any time%s",
                        draft.counts_flops ? "; give each its flops, as in a [size=\"1e9\"]" : "");
    return source.status;
}

void dag_input_release(dag_input *input)
{
    for (size_t t = 0; t < input->task_count; t++)
        free((void *)input->tasks[t].seconds);
    if (input->storage) {
        dag_dictionary_release(&input->storage->task_names);
        dag_dictionary_release(&input->storage->kinds);
        dag_dictionary_release(&input->storage->device_names);
        free(input->storage->mentions);
    }
    free(input->storage);
    free(input->tasks);
    free(input->edges);
    free(input->devices);
    *input = (dag_input){0};
}

uint32_t dag_find_task(const dag_input *input, const char *name, size_t length)
{
    uint32_t found = dag_dictionary_find(&input->storage->task_names, name, length);
    return found == DAG_NONE ? DAG_NONE : input->storage->mentions[found].task;
}
