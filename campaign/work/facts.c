/* In a worker: trying a problem and each algorithm on it, short of any evaluation. */
#include <math.h>

#include "campaign/inputs.h"
#include "campaign/values.h"
#include "campaign/work/setup.h"
#include "core/base/error.h"
#include "core/base/json.h"

/* Guesses at an evaluation's seconds. They only order the probes, and are corrected as runs end. */
#define SECONDS_A_POINT 30e-9
#define SECONDS_A_COORDINATE 5e-9
#define SECONDS_A_SLOW_POINT 0.1

/* The problem's cost is in seconds, and the algorithm's a factor. */
static mo_status read_cost(const mo_problem *open, const json_t *subject, double *cost,
                           mo_error *error)
{
    const json_t *given = json_object_get(subject, "cost");
    mo_status status = given ? setup_amount(open, false, given, cost, error) : MO_OK;
    if (status == MO_OK && *cost < 0)
        status = MO_FAIL(error, MO_ERROR_INPUT, "it must not be negative");
    if (status != MO_OK)
        mo_error_prepend(error, "cost: ");
    return status;
}

static json_t *describe_case(const mo_problem *open, const mo_solver *solver, double hint,
                             double factor)
{
    const mo_shape *shape = mo_problem_shape(open);
    const mo_settings *options = mo_solver_options(solver);
    double budget = mo_settings_number(options, "evals"),
           time = mo_settings_number(options, "time");
    double point = SECONDS_A_POINT + SECONDS_A_COORDINATE * (double)shape->dimension;
    if (shape->evaluation_seconds > 0)
        point = shape->evaluation_seconds;
    else if (shape->flags & MO_SHAPE_SLOW)
        point = SECONDS_A_SLOW_POINT;
    double points = isnan(budget) ? mo_settings_number(options, "horizon") : budget;
    double seconds = fmin(factor * (isnan(hint) ? point * points : hint), time);
    bool is_informed = !isnan(hint) || shape->evaluation_seconds > 0 || isnan(points);
    return json_pack(
        "{sI so sI so sb}", "revision", (json_int_t)mo_solver_algorithm(solver)->revision, "inputs",
        inputs_with_solver(json_object(), solver), "budget", isnan(budget) ? 0 : (json_int_t)budget,
        "seconds", mo_json_number(fmin(fmax(seconds, 1e-9), 1e9)), "informed", is_informed);
}

static mo_status try_algorithm(mo_problem *open, const json_t *problem, const json_t *algorithm,
                               const placement *where, double hint, json_t *cases, mo_error *error)
{
    mo_solver *solver = NULL;
    double factor = 1;
    mo_status status = read_cost(open, algorithm, &factor, error);
    if (status == MO_OK)
        status = setup_solver(open, algorithm, problem, where, 0, &solver, error);
    if (status == MO_OK)
        status = mo_solver_start(solver, error);
    if (status == MO_OK &&
        json_array_append_new(cases, describe_case(open, solver, hint, factor)) != 0)
        status = MO_OUT_OF_MEMORY(error);
    mo_solver_destroy(solver);
    return status;
}

static json_t *describe_problem(const mo_problem *open, json_t *cases)
{
    const mo_shape *shape = mo_problem_shape(open);
    return json_pack("{so so sI so so sb sb sO}", "parameters",
                     values_in_force(mo_problem_settings(open)), "inputs",
                     inputs_of_problem(open, NULL), "dimension", (json_int_t)shape->dimension,
                     "optimum", mo_json_number(shape->optimum ? *shape->optimum : NAN),
                     "off_centre", mo_json_number(setup_off_centre(shape, shape->optimal_point)),
                     "noisy", (shape->flags & MO_SHAPE_NOISY) != 0, "slow",
                     (shape->flags & MO_SHAPE_SLOW) != 0, "cases", cases);
}

json_t *setup_inspect(const json_t *request, const placement *where,
                      const mo_environment *environment)
{
    const json_t *problem = json_object_get(request, "problem");
    const json_t *algorithms = json_object_get(request, "algorithms");
    json_t *cases = json_array(), *culprit = NULL;
    mo_problem *open = NULL;
    mo_error error;
    double hint = NAN;
    mo_status status = setup_problem(problem, environment, &open, &error);
    if (status == MO_OK)
        status = read_cost(open, problem, &hint, &error);
    for (size_t i = 0; i < json_array_size(algorithms) && status == MO_OK; i++) {
        status =
            try_algorithm(open, problem, json_array_get(algorithms, i), where, hint, cases, &error);
        culprit = status == MO_OK ? NULL : json_integer((json_int_t)i);
    }
    json_t *facts = status == MO_OK ? describe_problem(open, cases)
                                    : json_pack("{so so*}", "refusal", mo_json_text(error.message),
                                                "culprit", culprit);
    json_decref(cases);
    mo_problem_destroy(open);
    return facts;
}
