/* WfCommons' WfFormat. Up to 1.4 a task's record holds everything; 1.5 keeps the files' sizes and
 * the runtimes in lists of their own, which may come in any order. */
#include "core/base/arrays.h"
#include "problems/dag/read/formats.h"
#include "problems/dag/read/json.h"

typedef struct reader {
    dag_draft *draft;
    dag_json json;
    bool has_tasks, has_parents;
    size_t unread_children; /* a line, or 0 */
    double *sizes;          /* of the draft's first files */
    size_t size_count;
} reader;

#define REFUSE(in, ...) DAG_FAIL(&(in)->draft->source, (in)->json.line, __VA_ARGS__)

/* NULL if it is absent or null. */
static json_t *member(json_t *record, const char *key)
{
    json_t *value = json_object_get(record, key);
    return json_is_null(value) ? NULL : value;
}

/* Leaves *number as it is if the key is absent. `owner` is a task's name or a file's. */
static bool read_number(reader *in, json_t *record, const char *key, const char *owner,
                        double *number)
{
    json_t *value = member(record, key);
    if (value && !json_is_number(value))
        return REFUSE(in, "'%s' of '%.200s' must be a number, without quotes", key, owner);
    if (value)
        *number = json_number_value(value);
    return true;
}

static bool read_list(reader *in, json_t *record, const char *key, uint32_t name, json_type of,
                      json_t **list)
{
    *list = member(record, key);
    bool fits = !*list || json_is_array(*list);
    for (size_t i = 0; fits && i < json_array_size(*list); i++)
        fits = json_typeof(json_array_get(*list, i)) == of;
    return fits ||
           REFUSE(in, "'%s' of the task '%.200s' must be a list of %s", key,
                  dag_text_of(in->draft, name), of == JSON_STRING ? "names in quotes" : "objects");
}

static bool name_of(reader *in, json_t *text, uint32_t *name)
{
    return dag_draft_name(in->draft, in->json.line, json_string_value(text),
                          json_string_length(text), name);
}

static bool read_name(reader *in, json_t *record, const char *key, uint32_t *name)
{
    json_t *text = member(record, key);
    return json_is_string(text)
               ? name_of(in, text, name)
               : REFUSE(in, "a task must be an object with text for its '%s'", key);
}

static bool read_run(reader *in, json_t *record, uint32_t name)
{
    dag_mention *mention = dag_mention_of(in->draft, name);
    const char *task = dag_text_of(in->draft, name);
    const char *seconds = member(record, "runtimeInSeconds") ? "runtimeInSeconds" : "runtime";
    return read_number(in, record, seconds, task, &mention->work) &&
           read_number(in, record, "memoryInBytes", task, &mention->memory);
}

static bool read_edges(reader *in, json_t *record, uint32_t name, bool to_children)
{
    /* Children in another form are no fault yet, since parents may make them needless. */
    json_t *others = member(record, "children");
    bool read = to_children || read_list(in, record, "parents", name, JSON_STRING, &others);
    size_t i = 0;
    for (; read && json_is_string(json_array_get(others, i)); i++) {
        uint32_t other = 0;
        read = name_of(in, json_array_get(others, i), &other) &&
               dag_draft_edge_add(in->draft, in->json.line, to_children ? name : other,
                                  to_children ? other : name, 0);
    }
    if (others && (!json_is_array(others) || i < json_array_size(others)))
        in->unread_children = in->json.line;
    return read;
}

static bool declare(reader *in, json_t *record, const char *key, uint32_t *name)
{
    /* The children stand in only until some task has a parent. */
    if (!in->has_parents && json_array_size(member(record, "parents")) > 0) {
        in->has_parents = true;
        in->draft->edge_count = 0;
    }
    return read_name(in, record, key, name) && dag_draft_declare(in->draft, in->json.line, *name) &&
           read_edges(in, record, *name, false) &&
           (in->has_parents || read_edges(in, record, *name, true));
}

static bool read_own_file(reader *in, json_t *file, uint32_t name)
{
    const char *text = json_string_value(member(file, "name"));
    const char *link = json_string_value(member(file, "link"));
    if (!text || !link || (strcasecmp(link, "input") != 0 && strcasecmp(link, "output") != 0))
        return REFUSE(in,
                      "each file of the task '%.200s' needs a 'name', and a 'link' that is "
                      "\"input\" or \"output\"",
                      dag_text_of(in->draft, name));
    double bytes = NAN;
    return read_number(in, file, member(file, "sizeInBytes") ? "sizeInBytes" : "size", text,
                       &bytes) &&
           dag_draft_use(in->draft, name, text, strcasecmp(link, "output") == 0, bytes);
}

static bool read_whole_task(reader *in, json_t *record)
{
    uint32_t name = 0;
    json_t *files = NULL;
    bool read = declare(in, record, "name", &name) && read_run(in, record, name) &&
                read_list(in, record, "files", name, JSON_OBJECT, &files);
    for (size_t i = 0; read && i < json_array_size(files); i++)
        read = read_own_file(in, json_array_get(files, i), name);
    return read;
}

static bool read_file_names(reader *in, json_t *record, uint32_t name, bool is_written)
{
    json_t *files = NULL;
    bool read =
        read_list(in, record, is_written ? "outputFiles" : "inputFiles", name, JSON_STRING, &files);
    for (size_t i = 0; read && i < json_array_size(files); i++)
        read = dag_draft_use(in->draft, name, json_string_value(json_array_get(files, i)),
                             is_written, 0);
    return read;
}

static bool read_specified_task(reader *in, json_t *record)
{
    uint32_t name = 0;
    return declare(in, record, "id", &name) && read_file_names(in, record, name, false) &&
           read_file_names(in, record, name, true);
}

static bool read_executed_task(reader *in, json_t *record)
{
    uint32_t name = 0;
    return read_name(in, record, "id", &name) && read_run(in, record, name);
}

static bool read_size(reader *in, json_t *record)
{
    const char *text = json_string_value(member(record, "id"));
    uint32_t file = 0;
    if (!text)
        return REFUSE(in, "a file must be an object with text for its 'id'");
    if (!dag_draft_file(in->draft, text, &file))
        return false;
    while (in->size_count <= file) {
        if (!dag_allocated(&in->draft->source, MO_MAKE_ROOM(in->sizes, in->size_count)))
            return false;
        in->sizes[in->size_count++] = 0;
    }
    return read_number(in, record, "sizeInBytes", text, &in->sizes[file]);
}

static void read_records(reader *in, const char *what, bool (*read)(reader *, json_t *))
{
    dag_json_enter(&in->json, '[', what);
    while (dag_json_next_item(&in->json) && dag_json_take(&in->json))
        read(in, in->json.value);
}

static void read_part(reader *in, bool is_specification)
{
    in->has_tasks |= is_specification;
    dag_json_enter(&in->json, '{', is_specification ? "'specification'" : "'execution'");
    for (const char *key = NULL; (key = dag_json_next_key(&in->json));)
        if (strcmp(key, "tasks") == 0)
            read_records(in, "'tasks'",
                         is_specification ? read_specified_task : read_executed_task);
        else if (strcmp(key, "files") == 0 && is_specification)
            read_records(in, "'files'", read_size);
        else
            dag_json_take(&in->json);
}

static void read_workflow(reader *in)
{
    dag_json_enter(&in->json, '{', "'workflow'");
    for (const char *key = NULL; (key = dag_json_next_key(&in->json));)
        if (strcmp(key, "specification") == 0 || strcmp(key, "execution") == 0) {
            read_part(in, *key == 's');
        } else if (strcmp(key, "tasks") == 0 || strcmp(key, "jobs") == 0) {
            in->has_tasks = true;
            read_records(in, *key == 't' ? "'tasks'" : "'jobs'", read_whole_task);
        } else {
            dag_json_take(&in->json);
        }
}

bool dag_read_wfformat(dag_draft *draft)
{
    draft->input->format = "WfFormat";
    reader in = {.draft = draft, .json = {.source = &draft->source, .at = draft->source.text}};
    bool has_devices = false;
    dag_json_enter(&in.json, '{', "a WfFormat file");
    for (const char *key = NULL; (key = dag_json_next_key(&in.json));) {
        has_devices |= strcmp(key, "devices") == 0;
        if (strcmp(key, "workflow") == 0)
            read_workflow(&in);
        else
            dag_json_take(&in.json);
    }
    for (size_t w = 0; w < draft->write_count; w++)
        if (draft->writes[w].file < in.size_count)
            draft->writes[w].bytes = in.sizes[draft->writes[w].file];
    free(in.sizes);
    if (!dag_json_finish(&in.json))
        return false;
    if (in.unread_children && !in.has_parents)
        return DAG_FAIL(&draft->source, in.unread_children,
                        "'children' must be a list of names in quotes");
    if (!in.has_tasks && has_devices)
        return DAG_FAIL(&draft->source, 0, "this is a platform, but it was given as the workflow");
    return in.has_tasks || DAG_FAIL(&draft->source, 0,
                                    "this JSON is not WfFormat, which has its tasks in "
                                    "workflow.specification.tasks or workflow.tasks");
}
