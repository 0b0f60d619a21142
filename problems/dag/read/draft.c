#include "problems/dag/read/draft.h"

#include "core/base/arrays.h"
#include "core/base/names.h"

enum { MOST_HINTED = 20000 };

bool dag_draft_name(dag_draft *draft, size_t line, const char *text, size_t length, uint32_t *name)
{
    if (length == 0)
        return DAG_FAIL(&draft->source, line, "a task's name is empty");
    struct dag_storage *storage = draft->storage;
    size_t known = storage->task_names.count;
    *name = dag_dictionary_add(&storage->task_names, text, length);
    if (*name < known)
        return true;
    if (!dag_allocated(&draft->source, *name != DAG_NONE && MO_MAKE_ROOM(storage->mentions, known)))
        return false;
    storage->mentions[known] = (dag_mention){.task = DAG_NONE, .work = NAN};
    /* With room for parents that are mentioned and then dropped. */
    return known < (size_t)2 * DAG_MOST_TASKS ||
           DAG_FAIL(&draft->source, line, "more than the limit of %d tasks", DAG_MOST_TASKS);
}

bool dag_draft_declare(dag_draft *draft, size_t line, uint32_t name)
{
    dag_mention *mention = dag_mention_of(draft, name);
    if (mention->task != DAG_NONE)
        return DAG_FAIL(&draft->source, line,
                        "there is already a task '%.200s', on line %u; rename one",
                        dag_text_of(draft, name), mention->line);
    if (draft->task_count == DAG_MOST_TASKS)
        return DAG_FAIL(&draft->source, line, "more than the limit of %d tasks", DAG_MOST_TASKS);
    mention->task = (uint32_t)draft->task_count++;
    mention->line = (uint32_t)line;
    return true;
}

bool dag_draft_admits_edges(dag_draft *draft, size_t line, size_t count)
{
    return count <= DAG_MOST_EDGES - draft->edge_count ||
           DAG_FAIL(&draft->source, line, "more than the limit of %d edges", DAG_MOST_EDGES);
}

static uint32_t rank_of(size_t position, double bytes)
{
    return isnan(bytes) ? 0 : (uint32_t)position + 1;
}

bool dag_draft_edge_add(dag_draft *draft, size_t line, uint32_t parent, uint32_t child,
                        double bytes)
{
    if (!dag_draft_admits_edges(draft, line, 1) ||
        !dag_allocated(&draft->source, MO_MAKE_ROOM(draft->edges, draft->edge_count)))
        return false;
    uint32_t rank = rank_of(draft->edge_count, bytes);
    draft->edges[draft->edge_count++] =
        (dag_draft_edge){parent, child, (uint32_t)line, rank, bytes};
    return true;
}

bool dag_draft_file(dag_draft *draft, const char *text, uint32_t *file)
{
    *file = dag_dictionary_add(&draft->files, text, strlen(text));
    return dag_allocated(&draft->source, *file != DAG_NONE);
}

bool dag_draft_use(dag_draft *draft, uint32_t name, const char *file, bool is_written, double bytes)
{
    dag_use **uses = is_written ? &draft->writes : &draft->reads;
    size_t *count = is_written ? &draft->write_count : &draft->read_count;
    dag_use use = {.name = name, .rank = rank_of(*count, bytes), .bytes = bytes};
    if (!dag_draft_file(draft, file, &use.file) ||
        !dag_allocated(&draft->source, MO_MAKE_ROOM(*uses, *count)))
        return false;
    (*uses)[(*count)++] = use;
    return true;
}

bool dag_draft_settle_tasks(dag_draft *draft)
{
    dag_input *input = draft->input;
    if (draft->task_count == 0)
        return DAG_FAIL(&draft->source, 0, "the workflow has no tasks");
    input->tasks = calloc(draft->task_count, sizeof *input->tasks);
    if (!dag_allocated(&draft->source, input->tasks))
        return false;
    input->task_count = draft->task_count;
    for (uint32_t name = 0; name < draft->storage->task_names.count; name++) {
        const dag_mention *mention = dag_mention_of(draft, name);
        if (mention->task == DAG_NONE)
            continue;
        if (isnan(mention->work))
            return DAG_FAIL(&draft->source, mention->line, "the task '%.200s' has no runtime",
                            dag_text_of(draft, name));
        input->tasks[mention->task] = (dag_task){.name = dag_text_of(draft, name),
                                                 .kind = mention->kind,
                                                 .work = dag_not_negative(mention->work),
                                                 .memory = dag_not_negative(mention->memory)};
    }
    return true;
}

void dag_draft_release(dag_draft *draft)
{
    free(draft->source.text);
    free(draft->edges);
    free(draft->reads);
    free(draft->writes);
    dag_dictionary_release(&draft->files);
}

void dag_hint_at_task(const dag_input *input, const char *unknown, mo_error *message)
{
    mo_hint hint = {.unknown = unknown};
    if (input->task_count > MOST_HINTED || strlen(unknown) >= sizeof hint.nearest)
        return;
    for (size_t t = 0; t < input->task_count; t++)
        if (strlen(input->tasks[t].name) < sizeof hint.nearest)
            mo_hint_offer(&hint, input->tasks[t].name);
    /* Any name of a letter or two is near any other. */
    if (mo_hint_is_near(&hint) && (strlen(unknown) > 2 || hint.distance == 0))
        mo_hint_append(&hint, message);
}
