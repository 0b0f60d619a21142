#include <string.h>

#include "cli/cli.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"

static void add_entry(json_t *entries, const char *name, const char *summary)
{
    json_array_append_new(entries, json_pack("{so so}", "name", mo_json_text(name), "summary",
                                             mo_json_text(summary)));
}

static mo_status list_algorithms(json_t *entries, mo_error *error)
{
    (void)error;
    for (size_t i = 0; mo_algorithm_at(i); i++)
        add_entry(entries, mo_algorithm_at(i)->name, mo_algorithm_at(i)->summary);
    return MO_OK;
}

typedef struct listing {
    json_t *entries;
    bool lacks_memory;
} listing;

/* One broken plugin must not hide the others. */
static void add_problem(void *context, const char *name)
{
    listing *self = context;
    json_t *entries = self->entries;
    mo_error error;
    mo_problem *problem = NULL;
    mo_status status = mo_problem_load(name, &problem, &error);
    if (status == MO_ERROR_MEMORY)
        self->lacks_memory = true;
    else if (status != MO_OK)
        fprintf(stderr, "metaopt: warning: %s\n", error.message);
    if (status != MO_OK)
        return;
    const mo_plugin *plugin = mo_problem_plugin(problem);
    if (!plugin->variants->name)
        add_entry(entries, name, plugin->summary);
    for (const mo_variant *variant = plugin->variants; variant->name; variant++) {
        char full_name[512];
        snprintf(full_name, sizeof full_name, "%s:%s", name, variant->name);
        add_entry(entries, full_name, variant->summary);
    }
    mo_problem_destroy(problem);
}

static mo_status list_problems(json_t *entries, mo_error *error)
{
    listing self = {.entries = entries};
    mo_status status = mo_problem_list(add_problem, &self, error);
    return self.lacks_memory ? MO_OUT_OF_MEMORY(error) : status;
}

static mo_status list_devices(json_t *entries, mo_error *error)
{
    (void)error;
    char summary[200];
    int count = mo_device_count();
    int length =
        snprintf(summary, sizeof summary, "this machine's processor, with %s", mo_simd_widest());
    if (!mo_offload_tag())
        snprintf(summary + length, sizeof summary - (size_t)length,
                 " (this build has no GPU code)");
    else if (count == 0)
        snprintf(summary + length, sizeof summary - (size_t)length, " (no device runs %s code)",
                 mo_offload_tag());
    add_entry(entries, "cpu", summary);
    for (int device = 0; device < count; device++) {
        char name[16];
        snprintf(name, sizeof name, "%d", device);
        snprintf(summary, sizeof summary, "%s, for %s code",
                 strcmp(mo_device_kind(), "gpu") == 0 ? "a GPU"
                                                      : "the CPU standing in for a device",
                 mo_offload_tag());
        add_entry(entries, name, summary);
    }
    return MO_OK;
}

static const struct {
    const char *name;
    mo_status (*fill)(json_t *entries, mo_error *error);
} kinds[] = {
    {"algorithms", list_algorithms}, {"problems", list_problems}, {"devices", list_devices}};

static void print_lists(json_t *lists)
{
    const char *kind = NULL;
    json_t *entries = NULL;
    bool headed = json_object_size(lists) > 1;
    const char *gap = "";
    json_object_foreach (lists, kind, entries) {
        if (headed)
            printf("%s%s%s%s\n", gap, terminal_bold(), kind, terminal_plain());
        gap = "\n";
        for (size_t i = 0; i < json_array_size(entries); i++) {
            json_t *entry = json_array_get(entries, i);
            printf("%s%-20s %s\n", headed ? "  " : "",
                   json_string_value(json_object_get(entry, "name")),
                   json_string_value(json_object_get(entry, "summary")));
        }
    }
}

static mo_status gather(const char *wanted, json_t *lists, mo_error *error)
{
    mo_hint hint = {.unknown = wanted ? wanted : ""};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        mo_hint_offer(&hint, kinds[k].name);
        if (wanted && !mo_names_match(wanted, kinds[k].name))
            continue;
        json_t *entries = json_array();
        if (json_object_set_new(lists, kinds[k].name, entries) != 0)
            return MO_OUT_OF_MEMORY(error);
        mo_status status = kinds[k].fill(entries, error);
        if (status != MO_OK)
            return status;
    }
    if (json_object_size(lists) > 0)
        return MO_OK;
    mo_error_format(error, "cannot list '%.100s'", hint.unknown);
    mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    json_t *lists = json_object();
    mo_status status = gather(arguments->operands[0], lists, &error);
    if (status == MO_OK && cli_has(arguments, "json"))
        status = cli_print_json(json_incref(lists), &error);
    else if (status == MO_OK)
        print_lists(lists);
    json_decref(lists);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {CLI_JSON_OPTION, {0}};

const cli_command list_command = {
    .name = "list",
    .operands = "[algorithms|problems|devices]",
    .summary = "Show what is here",
    .most_operands = 1,
    .options = options,
    .notes = "Problems are looked for in METAOPT_PLUGIN_PATH, then among those installed.",
    .run = perform,
};
