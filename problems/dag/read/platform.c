/* The platform file: devices, the network, and tasks' seconds on each device. */
#include <stdio.h>

#include "core/base/arrays.h"
#include "core/base/names.h"
#include "core/base/number.h"
#include "problems/dag/read/formats.h"
#include "problems/dag/read/json.h"

enum { LONGEST_KEY = 32 };

typedef struct reader {
    dag_source *source;
    dag_input *input;
    dag_json json;
    dag_dictionary nodes;
} reader;

#define REFUSE(in, ...) DAG_FAIL((in)->source, (in)->json.line, __VA_ARGS__)

/* The keys that an object may have, as "first|second|...", and those met so far. */
typedef struct key_set {
    const char *names, *owner;
    unsigned met;
} key_set;

enum { NO_MORE_KEYS = -1 };

static bool is_remark(const char *key)
{
    return mo_names_match(key, "note") || mo_names_match(key, "comment") ||
           mo_names_match(key, "description") || *key == '_' || *key == '$';
}

/* The position of the next known key. An unknown one is passed over with a warning. */
static int next_key(reader *in, key_set *keys)
{
    for (const char *key = NULL; (key = dag_json_next_key(&in->json)); dag_json_take(&in->json)) {
        mo_hint hint = {.unknown = key};
        const char *start = NULL;
        for (size_t k = 0, length = 0; (start = mo_choice_at(keys->names, k, &length)); k++) {
            char known[LONGEST_KEY];
            snprintf(known, sizeof known, "%.*s", (int)length, start);
            if (!mo_names_match(key, known)) {
                mo_hint_offer(&hint, known);
                continue;
            }
            if (keys->met >> k & 1) {
                dag_source_refuse(in->source, in->json.line, "%s has '%s' twice; keep one",
                                  keys->owner, known);
                return NO_MORE_KEYS;
            }
            keys->met |= 1U << k;
            return (int)k;
        }
        mo_error advice = {""};
        mo_hint_append(&hint, &advice);
        if (!is_remark(key))
            dag_source_warn(in->source, in->json.line, "%s has no key '%.60s', so it is ignored%s",
                            keys->owner, key, advice.message);
    }
    return NO_MORE_KEYS;
}

typedef enum least { ZERO_OR_MORE, ABOVE_ZERO } least;

/* A null leaves the default. */
static void read_number(reader *in, least bound, double *number)
{
    json_t *value = dag_json_take(&in->json);
    if (!value || json_is_null(value))
        return;
    *number = json_number_value(value);
    if (!json_is_number(value) || *number < 0 || (*number == 0 && bound == ABOVE_ZERO))
        dag_source_refuse(in->source, in->json.line, "'%s' must be a number %s%s",
                          json_string_value(in->json.key),
                          bound == ABOVE_ZERO ? "above 0" : "of 0 or more",
                          json_is_string(value) ? ", without quotes or units" : "");
}

enum { BANDWIDTH, LATENCY, SAME_NODE };
#define LINK_KEYS "bytes_per_second|latency_seconds"

static void read_link_member(reader *in, int key, dag_link *link)
{
    if (key == BANDWIDTH)
        read_number(in, ABOVE_ZERO, &link->bytes_per_second);
    else
        read_number(in, ZERO_OR_MORE, &link->latency_seconds);
}

static void read_same_node(reader *in)
{
    key_set keys = {.names = LINK_KEYS, .owner = "'same_node'"};
    dag_json_enter(&in->json, '{', keys.owner);
    size_t line = in->json.line;
    for (int key = 0; (key = next_key(in, &keys)) != NO_MORE_KEYS;)
        read_link_member(in, key, &in->input->same_node);
    if (in->input->same_node.bytes_per_second == 0)
        dag_source_refuse(in->source, line, "'same_node' needs 'bytes_per_second'");
}

static void read_network(reader *in)
{
    key_set keys = {.names = LINK_KEYS "|same_node", .owner = "'network'"};
    dag_json_enter(&in->json, '{', keys.owner);
    for (int key = 0; (key = next_key(in, &keys)) != NO_MORE_KEYS;)
        if (key != SAME_NODE)
            read_link_member(in, key, &in->input->network);
        else if (!dag_json_skip_null(&in->json))
            read_same_node(in);
    if (in->input->same_node.bytes_per_second == 0)
        in->input->same_node = in->input->network;
}

static bool read_device_name(reader *in, dag_device *device)
{
    json_t *text = dag_json_take(&in->json);
    if (json_string_length(text) == 0)
        return REFUSE(in, "a device's 'name' must be text in quotes, and not empty");
    dag_dictionary *names = &in->input->storage->device_names;
    uint32_t name = dag_dictionary_add(names, json_string_value(text), json_string_length(text));
    if (!dag_allocated(in->source, name != DAG_NONE))
        return false;
    device->name = names->names[name];
    return name == in->input->device_count ||
           REFUSE(in, "there is already a device '%.100s'; rename one", device->name);
}

static bool read_node(reader *in, dag_device *device)
{
    json_t *value = dag_json_take(&in->json);
    if (!value || json_is_null(value))
        return value;
    if (!json_is_string(value) && !json_is_number(value))
        return REFUSE(in, "a device's 'node' must be a name or a number");
    mo_number_text number = mo_number_exact(json_number_value(value));
    const char *text = json_is_string(value) ? json_string_value(value) : number.text;
    device->node = dag_dictionary_add(&in->nodes, text, strlen(text));
    return dag_allocated(in->source, device->node != DAG_NONE);
}

static bool read_device(reader *in)
{
    enum { NAME, NODE, SPEED };
    key_set keys = {.names = "name|node|speed|memory_bytes|price_per_hour|busy_watts|idle_watts",
                    .owner = "a device"};
    dag_device device = {.node = DAG_NONE, .speed = 1, .memory = INFINITY};
    double *numbers[] = {&device.speed, &device.memory, &device.price_per_hour, &device.busy_watts,
                         &device.idle_watts};
    dag_input *input = in->input;
    dag_json_enter(&in->json, '{', keys.owner);
    size_t line = in->json.line;
    if (input->device_count == DAG_MOST_DEVICES)
        return REFUSE(in, "more than the limit of %d devices", DAG_MOST_DEVICES);
    for (int key = 0; (key = next_key(in, &keys)) != NO_MORE_KEYS;)
        if (key == NAME)
            read_device_name(in, &device);
        else if (key == NODE)
            read_node(in, &device);
        else
            read_number(in, key == SPEED ? ABOVE_ZERO : ZERO_OR_MORE, numbers[key - SPEED]);
    if (!device.name)
        return DAG_FAIL(in->source, line, "this device has no 'name'");
    if (!dag_allocated(in->source, MO_MAKE_ROOM(input->devices, input->device_count)))
        return false;
    input->devices[input->device_count++] = device;
    return true;
}

static bool read_row(reader *in, dag_task *task, json_t *row)
{
    size_t count = in->input->device_count;
    if (task->seconds)
        return REFUSE(in, "'task_seconds' has '%.200s' twice; keep one", task->name);
    if (json_array_size(row) != count)
        return REFUSE(
            in, "the seconds of '%.200s' must be a list with an entry for each device: %zu in all",
            task->name, count);
    double *seconds = calloc(count, sizeof *seconds);
    task->seconds = seconds;
    if (!dag_allocated(in->source, seconds))
        return false;
    for (size_t d = 0; d < count; d++) {
        json_t *entry = json_array_get(row, d);
        seconds[d] = json_is_null(entry) ? INFINITY : dag_not_negative(json_number_value(entry));
        if (!json_is_null(entry) && (!json_is_number(entry) || json_number_value(entry) < 0))
            return REFUSE(
                in, "the seconds of '%.200s' on '%.100s' must be a number of 0 or more, or null",
                task->name, in->input->devices[d].name);
    }
    return true;
}

/* Until the devices are known, this only passes over the rows. */
static void read_task_seconds(reader *in)
{
    size_t strays = 0, line = 0;
    mo_error first = {""};
    dag_json_enter(&in->json, '{', "'task_seconds'");
    for (const char *key = NULL; (key = dag_json_next_key(&in->json));) {
        json_t *row = dag_json_take(&in->json);
        if (!row || in->input->device_count == 0)
            continue;
        uint32_t task = dag_find_task(in->input, key, strlen(key));
        if (task != DAG_NONE) {
            read_row(in, &in->input->tasks[task], row);
        } else if (strays++ == 0) {
            line = in->json.line;
            mo_error_format(&first, "'%.200s'", key);
            dag_hint_at_task(in->input, key, &first);
        }
    }
    if (strays == 1)
        dag_source_warn(in->source, line,
                        "a row of 'task_seconds' is ignored, since the workflow has no task %s",
                        first.message);
    else if (strays)
        dag_source_warn(in->source, line,
                        "%zu rows of 'task_seconds' name no task and are ignored, such as %s",
                        strays, first.message);
}

static void read_members(reader *in, double *reference_flops)
{
    enum { NAME, FLOPS, NETWORK, DEVICES, TASK_SECONDS };
    key_set keys = {.names = "name|reference_flops|network|devices|task_seconds",
                    .owner = "a platform"};
    const char *early_rows = NULL;
    dag_json_enter(&in->json, '{', "the platform");
    for (int key = 0; (key = next_key(in, &keys)) != NO_MORE_KEYS;)
        if (key == NAME) {
            dag_json_take(&in->json);
        } else if (key == FLOPS) {
            read_number(in, ABOVE_ZERO, reference_flops);
        } else if (key == NETWORK) {
            read_network(in);
        } else if (key == DEVICES) {
            dag_json_enter(&in->json, '[', "'devices'");
            while (dag_json_next_item(&in->json))
                read_device(in);
        } else if (!dag_json_skip_null(&in->json)) {
            early_rows = in->input->device_count ? NULL : in->json.at;
            read_task_seconds(in);
        }
    if (early_rows) {
        const char *end = in->json.at;
        in->json.at = early_rows;
        read_task_seconds(in);
        in->json.at = end;
    }
}

bool dag_read_platform(dag_source *source, dag_input *input, double *reference_flops)
{
    reader in = {.source = source, .input = input, .json = {.source = source, .at = source->text}};
    *reference_flops = 1e9;
    read_members(&in, reference_flops);
    dag_dictionary_release(&in.nodes);
    if (!dag_json_finish(&in.json))
        return false;
    if (input->device_count == 0)
        return DAG_FAIL(source, 0,
                        "the platform needs devices, as in \"devices\": [{\"name\": \"gpu0\"}]");
    return input->network.bytes_per_second > 0 ||
           DAG_FAIL(source, 0,
                    "the platform needs a network, as in \"network\": {\"bytes_per_second\": 1e9}");
}
