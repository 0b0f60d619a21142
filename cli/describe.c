#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <metaopt/control.h>

#include "cli/cli.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/scroll.h"
#include "core/base/settings.h"
#include "core/base/text.h"

enum { EFFECT_MOST = 128 };

/* An algorithm or a problem. */
typedef struct subject {
    const char *kind, *name, *summary, *description;
    uint32_t revision; /* 0 if a plugin has none */
    const mo_parameter *parameters;
    const mo_implied_default *implied;
    const mo_variant *variants; /* those to show */
    size_t variant_count;
    char *example;
    const mo_algorithm_info *algorithm, *discrete_form; /* or NULL */
} subject;

static const char *type_name(uint32_t type)
{
    static const char *const names[] = {"", "integer", "real", "choice", "text", "file"};
    return names[type];
}

static void print_indented(const char *text, const char *indent)
{
    while (text && *text) {
        int length = (int)strcspn(text, "\n");
        printf("%s%.*s\n", indent, length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_heading(const char *heading)
{
    printf("\n%s%s%s\n", terminal_bold(), heading, terminal_plain());
}

static void print_parameter(const mo_parameter *parameter, const mo_implied_default *implied)
{
    char domain[256];
    mo_parameter_domain(parameter, domain, sizeof domain);
    printf("  %-14s %s\n  %-14s %s; ", parameter->name, parameter->help, "", domain);
    if (parameter->default_value)
        printf("default %s", parameter->default_value);
    else
        fputs(parameter->flags & MO_PARAMETER_OPTIONAL ? "optional" : "required", stdout);
    for (; implied && implied->when; implied++)
        if (strcmp(implied->name, parameter->name) == 0 && parameter->default_value &&
            strcmp(implied->value, parameter->default_value) != 0)
            printf(", or %s with %s=%s", implied->value, implied->when, implied->is);
    putchar('\n');
}

static void print_actions(const mo_algorithm_info *algorithm)
{
    char effect[EFFECT_MOST];
    const char *name = NULL;
    for (size_t i = 0; (name = mo_algorithm_action(algorithm, i, effect, sizeof effect)); i++) {
        if (i == 0)
            print_heading("Actions (--controller)");
        printf(*effect ? "  %-18s %s\n" : "  %s%s\n", name, effect);
    }
}

static void print_discrete_form(const mo_algorithm_info *form)
{
    print_heading("On orders and assignments");
    printf("  %s\n\n", form->summary);
    print_indented(form->description, "  ");
    putchar('\n');
    for (const mo_parameter *parameter = form->parameters; parameter->name; parameter++)
        print_parameter(parameter, form->implied);
    print_actions(form);
}

static void print_subject(const subject *about)
{
    printf("%s%s%s: %s", terminal_bold(), about->name, terminal_plain(), about->summary);
    if (about->revision)
        printf(" (revision %u)", about->revision);
    fputs(about->description ? "\n\n" : "\n", stdout);
    print_indented(about->description, "");
    for (size_t i = 0; i < about->variant_count; i++) {
        printf("\n  %s: %s\n", about->variants[i].name, about->variants[i].summary);
        print_indented(about->variants[i].description, "    ");
    }
    if (about->parameters->name)
        print_heading(strcmp(about->kind, "algorithm") == 0 ? "Parameters (-a KEY=VALUE)"
                                                            : "Parameters (-p KEY=VALUE)");
    for (const mo_parameter *parameter = about->parameters; parameter->name; parameter++)
        print_parameter(parameter, about->implied);
    if (about->algorithm)
        print_actions(about->algorithm);
    if (about->discrete_form)
        print_discrete_form(about->discrete_form);
    print_heading("Example");
    printf("  %s\n", about->example);
    if (strstr(about->example, "=examples/") && access("examples", F_OK) != 0)
        puts(
            "  Run it in the folder of the source, or in share/doc/metaopt where it is installed.");
}

static json_t *choices_json(const char *choices)
{
    json_t *array = json_array();
    for (size_t length = 0; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        json_array_append_new(array, json_stringn(choices, length));
    }
    return array;
}

static json_t *parameter_json(const mo_parameter *parameter, const mo_implied_default *implied)
{
    json_t *object = json_pack(
        "{so ss so sb sb so}", "name", mo_json_text(parameter->name), "type",
        type_name(parameter->type), "default", mo_json_setting(parameter, parameter->default_value),
        "required", !parameter->default_value && !(parameter->flags & MO_PARAMETER_OPTIONAL),
        "tunable", (parameter->flags & MO_PARAMETER_TUNABLE) != 0, "help",
        mo_json_text(parameter->help));
    if (parameter->type == MO_TYPE_CHOICE)
        json_object_set_new(object, "choices", choices_json(parameter->choices));
    if (parameter->least != 0 || parameter->most != 0) {
        json_object_set_new(object, "least", mo_json_number(parameter->least));
        json_object_set_new(object, "most", mo_json_number(parameter->most));
    }
    json_t *rules = json_array();
    for (; implied && implied->when; implied++)
        if (strcmp(implied->name, parameter->name) == 0)
            json_array_append_new(rules,
                                  json_pack("{ss ss so}", "when", implied->when, "is", implied->is,
                                            "default", mo_json_setting(parameter, implied->value)));
    json_object_set_new(object, "implied", rules);
    return object;
}

static json_t *parameters_json(const mo_parameter *table, const mo_implied_default *implied)
{
    json_t *parameters = json_array();
    for (const mo_parameter *parameter = table; parameter->name; parameter++)
        json_array_append_new(parameters, parameter_json(parameter, implied));
    return parameters;
}

static json_t *actions_json(const mo_algorithm_info *algorithm)
{
    json_t *actions = json_array();
    char effect[EFFECT_MOST];
    const char *name = NULL;
    for (size_t i = 0;
         algorithm && (name = mo_algorithm_action(algorithm, i, effect, sizeof effect)); i++)
        json_array_append_new(actions, json_pack("{ss ss}", "name", name, "effect", effect));
    return actions;
}

static json_t *form_json(const mo_algorithm_info *form)
{
    return form ? json_pack("{ss ss so so}", "summary", form->summary, "description",
                            form->description, "parameters",
                            parameters_json(form->parameters, form->implied), "actions",
                            actions_json(form))
                : json_null();
}

static json_t *subject_json(const subject *about)
{
    json_t *parameters = parameters_json(about->parameters, about->implied);
    json_t *variants = json_array();
    for (const mo_variant *variant = about->variants;
         variant < about->variants + about->variant_count; variant++)
        json_array_append_new(variants,
                              json_pack("{so so so}", "name", mo_json_text(variant->name),
                                        "summary", mo_json_text(variant->summary), "description",
                                        mo_json_text(variant->description)));
    return json_pack(
        "{ss so so so so so so so so so}", "kind", about->kind, "name", mo_json_text(about->name),
        "summary", mo_json_text(about->summary), "description", mo_json_text(about->description),
        "revision", about->revision ? json_integer(about->revision) : json_null(), "parameters",
        parameters, "variants", variants, "example", mo_json_text(about->example), "discrete_form",
        form_json(about->discrete_form), "actions", actions_json(about->algorithm));
}

/* A command to paste; `variant` is added to the problem's name unless it is NULL. */
static char *example_for(const char *algorithm, const char *problem, const char *variant,
                         const char *options)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = mo_scroll_open(&text, &size);
    if (!file)
        return NULL;
    fputs("metaopt run ", file);
    mo_text_write_shell(file, algorithm);
    fputc(' ', file);
    mo_text_write_shell(file, problem);
    if (variant) {
        fputc(':', file);
        mo_text_write_shell(file, variant);
    }
    if (options)
        fprintf(file, " %s", options);
    fclose(file);
    return text;
}

/* An algorithm that was made for one of our problems shows that problem's own example. */
static char *algorithm_example(const mo_algorithm_info *algorithm)
{
    static const char *const suited[][2] = {{"maco", "landscape"}, {"worl", "dag"}};
    const char *name = algorithm->path ? algorithm->path : algorithm->name;
    for (size_t i = 0; i < sizeof suited / sizeof *suited; i++) {
        mo_problem *problem = NULL;
        if (strcmp(name, suited[i][0]) != 0 ||
            mo_problem_load(suited[i][1], &problem, NULL) != MO_OK)
            continue;
        char *example = example_for(name, suited[i][1], NULL, mo_problem_plugin(problem)->example);
        mo_problem_destroy(problem);
        return example;
    }
    return example_for(name, "bench:rastrigin", NULL, "--dim 30 -p shift=1 --evals 3e5 --seed 1");
}

static subject algorithm_subject(const mo_algorithm_info *algorithm)
{
    static const mo_variant none[1];
    return (subject){.kind = "algorithm",
                     .name = algorithm->name,
                     .summary = algorithm->summary,
                     .description = algorithm->description,
                     .revision = algorithm->revision,
                     .parameters = algorithm->parameters,
                     .implied = algorithm->implied,
                     .variants = none,
                     .algorithm = algorithm,
                     .discrete_form = algorithm->discrete_form,
                     .example = algorithm_example(algorithm)};
}

static subject problem_subject(const mo_problem *problem, const char *typed)
{
    const mo_plugin *plugin = mo_problem_plugin(problem);
    const mo_variant *chosen = mo_problem_variant(problem);
    size_t count = 0;
    while (plugin->variants[count].name)
        count++;
    return (subject){.kind = "problem",
                     .name = plugin->name,
                     .summary = plugin->summary,
                     .description = plugin->description,
                     .revision = plugin->revision,
                     .parameters = plugin->parameters,
                     .variants = chosen ? chosen : plugin->variants,
                     .variant_count = chosen ? 1 : count,
                     .example = example_for("auto", typed, chosen ? NULL : plugin->variants->name,
                                            plugin->example)};
}

static void offer(void *hint, const char *name)
{
    mo_hint_offer(hint, name);
}

static mo_status find_subject(const char *name, subject *about, mo_problem **problem,
                              mo_error *error)
{
    if (mo_path_holds_algorithm(name)) {
        const mo_algorithm_info *algorithm = NULL;
        mo_status status = mo_algorithm_find(name, &algorithm, error);
        if (status == MO_OK)
            *about = algorithm_subject(algorithm);
        return status;
    }
    mo_hint hint = {.unknown = name};
    for (size_t i = 0; mo_algorithm_at(i); i++) {
        if (mo_names_match(name, mo_algorithm_at(i)->name)) {
            *about = algorithm_subject(mo_algorithm_at(i));
            return MO_OK;
        }
        mo_hint_offer(&hint, mo_algorithm_at(i)->name);
    }
    mo_status status = mo_problem_load(name, problem, error);
    if (status == MO_OK) {
        *about = problem_subject(*problem, name);
    } else if (!strpbrk(name, "/:") && mo_hint_is_near(&hint) && !cli_problem_is_listed(name)) {
        mo_problem_list(offer, &hint, NULL);
        mo_error_format(error, "unknown algorithm or problem '%.100s'", name);
        mo_hint_append(&hint, error);
    }
    return status;
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    subject about = {0};
    mo_problem *problem = NULL;
    mo_status status = find_subject(arguments->operands[0], &about, &problem, &error);
    if (status == MO_OK && !about.example)
        status = MO_OUT_OF_MEMORY(&error);
    if (status == MO_OK && cli_has(arguments, "json"))
        status = cli_print_json(subject_json(&about), &error);
    else if (status == MO_OK)
        print_subject(&about);
    free(about.example);
    mo_problem_destroy(problem);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {CLI_JSON_OPTION, {0}};

const cli_command describe_command = {
    .name = "describe",
    .operands = "NAME",
    .summary = "Explain an algorithm or a problem",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes =
        "Shows its parameters with their types, defaults and ranges, and an example to paste.\n\n"
        "Examples: metaopt describe pso; metaopt describe bench:ackley",
    .run = perform,
};
