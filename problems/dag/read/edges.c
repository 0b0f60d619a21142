/* From the edges and files that a workflow mentions to sorted edges with their bytes. */
#include <stdlib.h>
#include <string.h>

#include "problems/dag/read/draft.h"

enum { LONGEST_SHOWN_CYCLE = 8 };

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_child(const void *first, const void *second)
{
    const dag_draft_edge *a = first, *b = second;
    if (a->child != b->child)
        return compare(a->child, b->child);
    return a->parent != b->parent ? compare(a->parent, b->parent) : compare(a->rank, b->rank);
}

static int by_file(const void *first, const void *second)
{
    const dag_use *a = first, *b = second;
    if (a->file != b->file)
        return compare(a->file, b->file);
    return a->name != b->name ? compare(a->name, b->name) : compare(a->rank, b->rank);
}

static int is_from(const void *task, const void *edge)
{
    return compare(*(const uint32_t *)task, ((const dag_edge *)edge)->parent);
}

static int is_by(const void *task, const void *use)
{
    return compare(*(const uint32_t *)task, ((const dag_use *)use)->name);
}

static bool refuse_unknown(dag_draft *draft, const dag_draft_edge *edge)
{
    const char *parent = dag_text_of(draft, edge->parent);
    const char *child = dag_text_of(draft, edge->child);
    bool has_child = dag_mention_of(draft, edge->child)->task != DAG_NONE;
    if (has_child)
        dag_source_refuse(&draft->source, edge->line,
                          "the task '%.200s' has the parent '%.200s', which is not a task", child,
                          parent);
    else
        dag_source_refuse(&draft->source, edge->line, "the child '%.200s' is not a task", child);
    dag_hint_at_task(draft->input, has_child ? parent : child, draft->source.error);
    return false;
}

/* Turns the edges' names into tasks, sorts them and drops the repeats. */
static bool resolve(dag_draft *draft)
{
    size_t count = 0;
    for (size_t e = 0; e < draft->edge_count; e++) {
        dag_draft_edge edge = draft->edges[e];
        edge.bytes = dag_not_negative(edge.bytes) +
                     dag_not_negative(dag_mention_of(draft, edge.parent)->output);
        edge.parent = dag_mention_of(draft, edge.parent)->task;
        edge.child = dag_mention_of(draft, edge.child)->task;
        if (edge.parent != DAG_NONE && edge.child != DAG_NONE)
            draft->edges[count++] = edge;
        else if (!draft->drops_unknown_parents)
            return refuse_unknown(draft, &draft->edges[e]);
    }
    if (count)
        qsort(draft->edges, count, sizeof *draft->edges, by_child);
    draft->edge_count = 0;
    for (size_t e = 0; e < count; e++) {
        const dag_draft_edge *edge = &draft->edges[e];
        if (e + 1 == count || edge[1].child != edge->child || edge[1].parent != edge->parent)
            draft->edges[draft->edge_count++] = *edge;
    }
    return true;
}

/* The same for uses, whose `name` then holds a task. Returns how many are left. */
static size_t resolve_uses(const dag_draft *draft, dag_use *uses, size_t count)
{
    for (size_t u = 0; u < count; u++)
        uses[u].name = dag_mention_of(draft, uses[u].name)->task;
    qsort(uses, count, sizeof *uses, by_file);
    size_t kept = 0;
    for (size_t u = 0; u < count; u++)
        if (u + 1 == count || uses[u + 1].file != uses[u].file || uses[u + 1].name != uses[u].name)
            uses[kept++] = uses[u];
    return kept;
}

/* Adds one file to the edges into one reader. Either list may be long, so walk the shorter. */
static void add_file(dag_edge *edges, size_t parents, const dag_use *writes, size_t writers)
{
    for (size_t i = 0; i < parents && i < writers; i++) {
        dag_edge *edge = &edges[i];
        const dag_use *write = &writes[i];
        if (writers < parents)
            edge = bsearch(&write->name, edges, parents, sizeof *edges, is_from);
        else
            write = bsearch(&edge->parent, writes, writers, sizeof *writes, is_by);
        if (edge && write)
            edge->bytes += dag_not_negative(write->bytes);
    }
}

/* The edges into task t are those from first[t] up to first[t + 1]. */
static void add_files(dag_draft *draft, const uint32_t *first)
{
    if (!draft->reads || !draft->writes)
        return;
    size_t read_count = resolve_uses(draft, draft->reads, draft->read_count);
    size_t write_count = resolve_uses(draft, draft->writes, draft->write_count);
    for (size_t r = 0, begin = 0, end = 0; r < read_count; r++) {
        const dag_use *read = &draft->reads[r];
        while (end < write_count && draft->writes[end].file <= read->file)
            end++;
        while (begin < end && draft->writes[begin].file < read->file)
            begin++;
        add_file(draft->input->edges + first[read->name], first[read->name + 1] - first[read->name],
                 draft->writes + begin, end - begin);
    }
}

/* Each of the `count` edges leads to the child of the next; the last closes the cycle. */
static bool refuse_cycle(dag_draft *draft, const uint32_t *path, size_t count)
{
    const dag_task *tasks = draft->input->tasks;
    const dag_draft_edge *edges = draft->edges;
    dag_source *source = &draft->source;
    const char *start = tasks[edges[path[0]].child].name;
    if (count == 1)
        return DAG_FAIL(source, edges[path[0]].line, "a cycle: the task '%.200s' waits for itself",
                        start);
    dag_source_refuse(source, edges[path[0]].line, "a cycle of %zu tasks: '%.70s'", count, start);
    for (size_t i = 0; i + 1 < count && i + 1 < LONGEST_SHOWN_CYCLE; i++)
        mo_error_append(source->error, "%s waits for '%.70s'", i ? ", which" : "",
                        tasks[edges[path[i]].parent].name);
    mo_error_append(source->error, "%s '%.70s'",
                    count > LONGEST_SHOWN_CYCLE ? ", and so on back to" : ", which waits for",
                    start);
    return false;
}

/* A depth-first search from children to parents. path[d] is the edge in hand at depth d. */
static bool has_no_cycle(dag_draft *draft, const uint32_t *first, uint32_t *path, uint32_t *depths)
{
    enum { UNSEEN = 0, CLEARED = DAG_MOST_TASKS + 1 }; /* or else the task's depth plus 1 */
    const dag_edge *edges = draft->input->edges;
    for (uint32_t root = 0; root < draft->task_count; root++) {
        if (depths[root] != UNSEEN)
            continue;
        uint32_t task = root, depth = 0;
        depths[root] = 1;
        path[0] = first[root];
        while (depths[root] != CLEARED) {
            if (path[depth] == first[task + 1]) {
                depths[task] = CLEARED;
                task = depth ? edges[path[--depth]].child : root;
                continue;
            }
            uint32_t parent = edges[path[depth]].parent;
            if (depths[parent] == CLEARED) {
                path[depth]++;
            } else if (depths[parent] == UNSEEN) {
                task = parent;
                path[++depth] = first[task];
                depths[task] = depth + 1;
            } else {
                return refuse_cycle(draft, path + depths[parent] - 1, depth + 2 - depths[parent]);
            }
        }
    }
    return true;
}

bool dag_draft_settle_edges(dag_draft *draft)
{
    if (!resolve(draft))
        return false;
    dag_input *input = draft->input;
    size_t tasks = input->task_count;
    input->edges = calloc(draft->edge_count + 1, sizeof *input->edges);
    uint32_t *first = calloc(3 * tasks + 1, sizeof *first);
    bool settled = dag_allocated(&draft->source, input->edges && first);
    if (settled) {
        input->edge_count = draft->edge_count;
        for (size_t e = 0; e < input->edge_count; e++) {
            const dag_draft_edge *edge = &draft->edges[e];
            input->edges[e] = (dag_edge){edge->parent, edge->child, edge->bytes};
            first[edge->child + 1]++;
        }
        for (size_t t = 0; t < tasks; t++)
            first[t + 1] += first[t];
        add_files(draft, first);
        settled = has_no_cycle(draft, first, first + tasks + 1, first + 2 * tasks + 1);
    }
    free(first);
    return settled;
}
