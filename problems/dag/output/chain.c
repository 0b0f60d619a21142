/* The critical chain: the tasks whose lengths and transfers add up to the makespan. */
#include "problems/dag/output/gantt.h"

enum { MOST_LINKS = 60 }; /* between devices; more would hide the tasks */

static size_t first_edge_into(const dag_input *input, uint32_t child)
{
    size_t low = 0;
    for (size_t high = input->edge_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (input->edges[middle].child < child)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The parent whose data come last, unless the task `ahead` on its device ends later still. */
static uint32_t awaited(const dag_input *input, const dag_slot *schedule, uint32_t task,
                        uint32_t ahead)
{
    uint32_t cause = ahead;
    double latest = ahead == DAG_NONE ? 0 : schedule[ahead].finish;
    for (size_t e = first_edge_into(input, task);
         e < input->edge_count && input->edges[e].child == task; e++) {
        dag_slot parent = schedule[input->edges[e].parent];
        double arrival = parent.finish + dag_transfer_seconds(input, input->edges[e].bytes,
                                                              parent.device, schedule[task].device);
        if (arrival >= latest) {
            latest = arrival;
            cause = input->edges[e].parent;
        }
    }
    return cause;
}

size_t gantt_find_chain(const dag_input *input, const dag_slot *schedule, const uint32_t *turns,
                        uint32_t *chain)
{
    uint32_t *ahead = calloc(input->task_count, sizeof *ahead);
    if (!ahead)
        return 0;
    uint32_t last = turns[0];
    uint32_t previous = DAG_NONE, running = DAG_NONE;
    for (size_t k = 0; k < input->task_count; k++) {
        dag_slot slot = schedule[turns[k]];
        if (previous != DAG_NONE && schedule[previous].device != slot.device)
            previous = running = DAG_NONE;
        /* A task of no length never waits for another, which may be its own child. */
        bool has_length = slot.finish > slot.start;
        ahead[turns[k]] = has_length ? previous : running;
        previous = turns[k];
        running = has_length ? previous : running;
        if (slot.finish >= schedule[last].finish)
            last = turns[k];
    }
    size_t length = 0;
    for (uint32_t task = last; task != DAG_NONE && length < input->task_count;
         task = awaited(input, schedule, task, ahead[task]))
        chain[length++] = task;
    free(ahead);
    return length;
}

static double underline_y(const gantt *chart, size_t device)
{
    return gantt_y(chart, device + 1) - 2.5;
}

static void draw_links(const gantt *chart)
{
    size_t links = 0;
    for (size_t k = 1; k < chart->chain_length; k++)
        links +=
            chart->schedule[chart->chain[k]].device != chart->schedule[chart->chain[k - 1]].device;
    if (links == 0 || links > MOST_LINKS)
        return;
    fputs("<path class=\"links\" fill=\"none\" stroke=\"#555\" pointer-events=\"none\" d=\"",
          chart->out);
    for (size_t k = 1; k < chart->chain_length; k++) {
        dag_slot from = chart->schedule[chart->chain[k]];
        dag_slot to = chart->schedule[chart->chain[k - 1]];
        if (from.device != to.device)
            fprintf(chart->out, "M%s %sL%s %s", svg_at(gantt_x(chart, from.finish)).text,
                    svg_at(underline_y(chart, from.device)).text,
                    svg_at(gantt_x(chart, to.start)).text,
                    svg_at(underline_y(chart, to.device)).text);
    }
    fputs("\"/>\n", chart->out);
}

/* A line under the chain's tasks. Pieces that nearly touch are joined, which bounds their number.
 */
void gantt_draw_chain(const gantt *chart)
{
    const dag_input *input = chart->input;
    double least_gap =
        chart->chain_length > GANTT_MOST_BARS ? 0.1 * (double)input->device_count : 0;
    uint32_t device = DAG_NONE;
    double end = 0;
    fputs("<path class=\"chain\" fill=\"none\" stroke=\"#111\" stroke-width=\"3\" d=\"",
          chart->out);
    for (size_t k = 0; k < input->task_count; k++) {
        dag_slot slot = chart->schedule[chart->turns[k]];
        if (!chart->is_critical[chart->turns[k]])
            continue;
        double start = gantt_x(chart, slot.start);
        if (slot.device != device || start > end + least_gap) {
            if (device != DAG_NONE)
                fprintf(chart->out, "H%s", svg_at(end).text);
            device = slot.device;
            fprintf(chart->out, "M%s %s", svg_at(start).text,
                    svg_at(underline_y(chart, device)).text);
        }
        end = fmax(gantt_x(chart, slot.finish), start + 0.5);
    }
    fprintf(chart->out, "H%s\"/>\n", svg_at(end).text);
    draw_links(chart);
}
