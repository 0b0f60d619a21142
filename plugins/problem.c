#include "plugins/problem.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/backend.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/space.h"
#include "plugins/module.h"

void *mo_problem_adopt(mo_problem *problem, void *memory)
{
    mo_loan *loan = memory ? malloc(sizeof *loan) : NULL;
    if (!loan) {
        free(memory);
        return NULL;
    }
    *loan = (mo_loan){problem->loans, memory};
    problem->loans = loan;
    return memory;
}

bool mo_problem_add_input(mo_problem *problem, const char *name, const char *path)
{
    mo_listed_input **end = &problem->inputs;
    for (; *end; end = &(*end)->next)
        if (!name && strcmp((*end)->input.path, path) == 0)
            return true;
    const char *copy = mo_problem_adopt(problem, strdup(path));
    *end = copy ? mo_problem_adopt(problem, malloc(sizeof **end)) : NULL;
    if (*end)
        **end = (mo_listed_input){{name ? name : copy, copy}, NULL};
    return *end != NULL;
}

const mo_input *mo_problem_input(const mo_problem *problem, size_t index)
{
    const mo_listed_input *listed = problem->inputs;
    for (; listed && index > 0; index--)
        listed = listed->next;
    return listed ? &listed->input : NULL;
}

/* A table whose rows start with a name, with each row cut or padded to our own size. */
static void *copy_table(mo_problem *problem, const void *table, size_t their_size, size_t our_size)
{
    const char *rows = table;
    size_t count = 0;
    while (rows && *(const char *const *)(rows + count * their_size))
        count++;
    char *copy = mo_problem_adopt(problem, calloc(count + 1, our_size));
    for (size_t i = 0; copy && i < count; i++)
        memcpy(copy + i * our_size, rows + i * their_size, mo_smaller(their_size, our_size));
    return copy;
}

static mo_status copy_plugin(mo_problem *problem, const mo_plugin *theirs, mo_error *error)
{
    mo_plugin *ours = &problem->plugin;
    memcpy(ours, theirs, mo_smaller(theirs->size, sizeof *ours));
    mo_parameter *parameters =
        copy_table(problem, theirs->parameters, theirs->parameter_size, sizeof *parameters);
    mo_variant *variants =
        copy_table(problem, theirs->variants, theirs->variant_size, sizeof *variants);
    if (!parameters || !variants)
        return MO_OUT_OF_MEMORY(error);
    ours->parameters = parameters;
    ours->variants = variants;
    ours->size = sizeof *ours;
    ours->parameter_size = sizeof *parameters;
    ours->variant_size = sizeof *variants;

    ours->summary = ours->summary ? ours->summary : "";
    for (; variants->name; variants++)
        variants->summary = variants->summary ? variants->summary : "";
    mo_status status = MO_OK;
    for (; parameters->name && status == MO_OK; parameters++)
        status = mo_module_adopt_parameter(parameters, ours->name, error);
    return status;
}

static mo_status choose_variant(mo_problem *problem, const char *name, mo_error *error)
{
    mo_hint hint = {.unknown = name};
    for (const mo_variant *variant = problem->plugin.variants; variant->name; variant++) {
        if (mo_names_match(name, variant->name)) {
            problem->variant = variant;
            return MO_OK;
        }
        mo_hint_offer(&hint, variant->name);
    }
    mo_error_format(error, "%s has no variant '%.100s'", problem->plugin.name, name);
    mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

mo_status mo_problem_create_from(const mo_plugin *plugin, const char *variant, const char *path,
                                 mo_problem **problem, mo_error *error)
{
    *problem = NULL;
    mo_status status = mo_plugin_check(plugin, path ? path : "the plugin", false, error);
    if (status != MO_OK)
        return status;
    mo_problem *made = calloc(1, sizeof *made);
    if (!made)
        return MO_OUT_OF_MEMORY(error);
    made->arena.device = MO_NO_DEVICE;
    made->objective.name = plugin->name;
    status = copy_plugin(made, plugin, error);
    if (status == MO_OK && path) {
        made->path = mo_problem_adopt(made, strdup(path));
        made->device_path = mo_problem_adopt(made, mo_device_module_path(path));
        status = made->path && made->device_path ? MO_OK : MO_OUT_OF_MEMORY(error);
    }
    if (status == MO_OK && variant)
        status = choose_variant(made, variant, error);
    if (status == MO_OK)
        status =
            mo_settings_create(plugin->name, made->plugin.parameters, NULL, &made->settings, error);
    if (status == MO_OK)
        *problem = made;
    else
        mo_problem_destroy(made);
    return status;
}

mo_status mo_problem_create(const mo_plugin *plugin, const char *variant, mo_problem **problem,
                            mo_error *error)
{
    return mo_problem_create_from(plugin, variant, NULL, problem, error);
}

static void close_plugin(mo_problem *problem)
{
    if (problem->plugin.close)
        problem->plugin.close(problem->self);
}

void mo_problem_destroy(mo_problem *problem)
{
    if (!problem)
        return;
    mo_isolation_end(problem->isolation);
    if (mo_problem_shape(problem))
        close_plugin(problem);
    mo_arena_release(&problem->arena);
    mo_settings_destroy(problem->settings);
    while (problem->loans) {
        mo_loan *loan = problem->loans;
        problem->loans = loan->next;
        free(loan->memory);
        free(loan);
    }
    free(problem);
}

mo_status mo_problem_set(mo_problem *problem, const char *parameter, const char *value,
                         mo_error *error)
{
    if (mo_problem_shape(problem))
        return MO_FAIL(error, MO_ERROR_ORDER, "'%s' cannot change once the problem is open",
                       parameter);
    return mo_settings_set(problem->settings, parameter, value, error);
}

static mo_status find_device_code(mo_objective *objective, mo_device_code *code, mo_error *error)
{
    const mo_problem *problem = (const mo_problem *)objective;
    const char *path = problem->device_path;
    if (!path || objective->delegated || access(path, F_OK) != 0)
        return MO_OK;
    const mo_plugin *module = NULL;
    mo_status status = mo_module_load(path, &module, error);
    if (status == MO_OK)
        status = mo_plugin_check(module, path, true, error);
    if (status != MO_OK)
        return status;
    if (strcmp(module->name, problem->plugin.name) != 0 || module->flags != problem->plugin.flags)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s was not built from the source of %s; rebuild both", path, problem->path);
    *code = (mo_device_code){module->evaluate, path};
    return MO_OK;
}

static mo_status require_variant(const mo_problem *problem, mo_error *error)
{
    const mo_variant *variants = problem->plugin.variants;
    if (problem->variant || !variants->name)
        return MO_OK;
    mo_error_format(error, "%s needs a variant, as in %s:%s; it has", problem->plugin.name,
                    problem->plugin.name, variants->name);
    for (size_t i = 0; variants[i].name; i++)
        mo_error_append(error, "%s %s", i ? "," : "", variants[i].name);
    return MO_ERROR_INPUT;
}

static mo_status call_open(mo_problem *problem, mo_error *error)
{
    mo_objective *objective = &problem->objective;
    objective->shape = (mo_shape){.size = sizeof(mo_shape)};
    problem->self = NULL;
    problem->host = mo_host_for(problem);
    problem->inputs = NULL;
    for (const mo_parameter *row = problem->plugin.parameters; row->name; row++) {
        const char *path = mo_settings_text(problem->settings, row->name);
        if (row->type == MO_TYPE_FILE && path && !mo_problem_add_input(problem, row->name, path))
            return MO_OUT_OF_MEMORY(error);
    }
    problem->refusal = MO_FAIL(&problem->complaint, MO_ERROR_INPUT, "it gave no reason");
    if (problem->plugin.open(&problem->host, &objective->shape, &problem->self) != 0)
        return MO_FAIL(error, problem->refusal, "%s: %s", objective->name,
                       problem->complaint.message);
    objective->self = problem->self;
    mo_status status = mo_problem_complete_order(problem, error);
    if (status == MO_OK)
        status = mo_objective_check(objective, error);
    if (status == MO_OK)
        status = mo_problem_find_guides(problem, error);
    if (status != MO_OK)
        close_plugin(problem);
    return status;
}

mo_status mo_problem_open(mo_problem *problem, const mo_environment *environment, mo_error *error)
{
    if (mo_problem_shape(problem))
        return MO_OK;
    if (environment)
        memcpy(&problem->environment, environment,
               mo_smaller(environment->size, sizeof *environment));
    mo_status status = require_variant(problem, error);
    if (status == MO_OK)
        status = mo_settings_require(problem->settings, error);
    if (status == MO_OK)
        status = call_open(problem, error);
    if (status != MO_OK)
        return status;
    problem->objective.flags = problem->plugin.flags;
    problem->objective.find_device_code = find_device_code;
    problem->objective.evaluate = problem->plugin.evaluate;
    return MO_OK;
}

const mo_plugin *mo_problem_plugin(const mo_problem *problem)
{
    return &problem->plugin;
}

const mo_variant *mo_problem_variant(const mo_problem *problem)
{
    return problem->variant;
}

const char *mo_problem_path(const mo_problem *problem)
{
    return problem->path;
}

const mo_settings *mo_problem_settings(const mo_problem *problem)
{
    return problem->settings;
}

const mo_shape *mo_problem_shape(const mo_problem *problem)
{
    return problem->objective.evaluate ? &problem->objective.shape : NULL;
}

mo_status mo_problem_evaluate(mo_problem *problem, const double *x, size_t count, double *values,
                              mo_error *error)
{
    if (!mo_problem_shape(problem))
        return MO_FAIL(error, MO_ERROR_ORDER, "open the problem before evaluating it");
    const mo_shape *shape = &problem->objective.shape;
    for (size_t i = 0; i < count; i++) {
        mo_status status = mo_space_check_indices(shape, x + i * shape->dimension, error);
        if (status != MO_OK)
            return status;
    }
    if (!problem->caller)
        problem->caller = mo_caller_create(&problem->arena, &problem->objective, 0,
                                           mo_simd_detect(), &problem->never_cancelled);
    if (!problem->caller)
        return mo_arena_check(&problem->arena, error);
    uint64_t first = problem->evaluations + 1;
    size_t done = mo_caller_evaluate(problem->caller, x, problem->objective.shape.dimension, count,
                                     first, values, count);
    problem->evaluations += done;
    return done == count ? MO_OK : mo_caller_explain(problem->caller, first + done, error);
}
