#include "campaign/work/setup.h"

#include <math.h>
#include <string.h>

#include "campaign/file/syntax.h"
#include "campaign/plan.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"

placement setup_place(const json_t *request, size_t slot)
{
    placement where;
    snprintf(where.threads, sizeof where.threads, "%lld",
             (long long)mo_json_member_integer(request, "threads"));
    const json_t *listed = json_object_get(request, "device");
    const char *asked = json_string_value(json_array_get(listed, slot % json_array_size(listed)));
    bool wants_gpu = mo_names_match(asked, "gpu");
    size_t gpus = wants_gpu && mo_device_kind() && strcmp(mo_device_kind(), "gpu") == 0
                      ? (size_t)mo_device_count()
                      : 0;
    if (mo_names_match(asked, "auto"))
        snprintf(where.device, sizeof where.device, "auto:%zu", slot);
    else if (gpus > 0)
        snprintf(where.device, sizeof where.device, "%zu", slot % gpus);
    else
        snprintf(where.device, sizeof where.device, "%s", asked);
    return where;
}

mo_status setup_problem(const json_t *problem, const mo_environment *environment, mo_problem **open,
                        mo_error *error)
{
    mo_status status = mo_problem_load(mo_json_member_text(problem, "name"), open, error);
    const char *key = NULL;
    json_t *value = NULL;
    mo_number_text room;
    json_object_foreach (json_object_get(problem, "values"), key, value)
        if (status == MO_OK)
            status = mo_problem_set(*open, key, value_text(value, &room), error);
    return status == MO_OK ? mo_problem_open(*open, environment, error) : status;
}

bool setup_may_have_state(const mo_problem *open)
{
    return !(mo_problem_plugin(open)->flags & MO_PLUGIN_THREAD_SAFE) ||
           mo_problem_shape(open)->flags & MO_SHAPE_SLOW;
}

static double number_in(const void *settings, const char *name)
{
    return mo_settings_number(settings, name);
}

mo_status setup_amount(const mo_problem *open, bool maximises, const json_t *value, double *number,
                       mo_error *error)
{
    const mo_shape *shape = mo_problem_shape(open);
    const amount_scope scope = {.title = "this problem",
                                .dimension = shape->dimension,
                                .optimum = shape->optimum ? *shape->optimum : NAN,
                                .seeks_opposite = maximises,
                                .parameter = number_in,
                                .parameters = mo_problem_settings(open)};
    amount read = {.value = json_number_value(value)};
    mo_status status = json_is_string(value) ? amount_read(json_string_value(value), amount_look_up,
                                                           &scope, &read, error)
                                             : MO_OK;
    *number = read.value;
    return status;
}

static uint32_t type_of_option(const mo_solver *solver, const char *name)
{
    const mo_parameter *option = NULL;
    for (size_t i = 0; (option = mo_settings_parameter(mo_solver_options(solver), i)); i++)
        if (strcmp(option->name, name) == 0)
            return option->type;
    return MO_TYPE_TEXT;
}

static mo_status set_option(mo_solver *solver, const mo_problem *open, bool maximises,
                            const char *name, const json_t *value, mo_error *error)
{
    uint32_t type = type_of_option(solver, name);
    mo_number_text room;
    if (!json_is_string(value) || (type != MO_TYPE_INTEGER && type != MO_TYPE_REAL))
        return mo_solver_set_option(solver, name, value_text(value, &room), error);
    double number = 0;
    mo_status status = setup_amount(open, maximises, value, &number, error);
    if (status != MO_OK) {
        mo_error_prepend(error, "%s: ", name);
        return status;
    }
    room = mo_number_exact(type == MO_TYPE_INTEGER ? round(number) : number);
    return mo_solver_set_option(solver, name, room.text, error);
}

mo_status setup_solver(mo_problem *open, const json_t *algorithm, const json_t *problem,
                       const placement *where, uint64_t seed, mo_solver **solver, mo_error *error)
{
    mo_status status =
        mo_solver_create(open, mo_json_member_text(algorithm, "name"), seed, solver, error);
    bool maximises = options_maximise(json_object_get(problem, "options"));
    const json_t *overriding = json_object_get(algorithm, "options");
    const char *key = NULL;
    json_t *value = NULL;
    mo_number_text room;
    json_object_foreach (json_object_get(algorithm, "values"), key, value)
        if (status == MO_OK)
            status = mo_solver_set(*solver, key, value_text(value, &room), error);
    json_object_foreach (json_object_get(problem, "options"), key, value)
        if (status == MO_OK && !json_object_get(overriding, key))
            status = set_option(*solver, open, maximises, key, value, error);
    json_object_foreach ((json_t *)overriding, key, value)
        if (status == MO_OK)
            status = set_option(*solver, open, maximises, key, value, error);
    if (status == MO_OK)
        status = mo_solver_set_option(*solver, "threads", where->threads, error);
    return status == MO_OK ? mo_solver_set_option(*solver, "device", where->device, error) : status;
}

double setup_off_centre(const mo_shape *shape, const double *x)
{
    double greatest = NAN;
    for (size_t j = 0; x && j < shape->dimension; j++) {
        double half = shape->upper[j] / 2 - shape->lower[j] / 2;
        if (half > 0)
            greatest = fmax(greatest, fabs(x[j] - (shape->lower[j] + half)) / half);
    }
    return greatest;
}
