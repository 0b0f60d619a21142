#include <stdio.h>

#include "core/base/error.h"

mo_status mo_minimise(const mo_function *function, const char *algorithm, uint64_t evals,
                      uint64_t seed, mo_result *result, double *x, mo_error *error)
{
    if (result && result->size < offsetof(mo_result, value) + sizeof result->value)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "set the result's size: mo_result result = {.size = sizeof result};");
    mo_problem *problem = NULL;
    mo_solver *solver = NULL;
    char budget[24];
    snprintf(budget, sizeof budget, "%llu", (unsigned long long)evals);

    mo_status status = mo_problem_from_function(function, &problem, error);
    if (status == MO_OK)
        status = mo_solver_create(problem, algorithm, seed, &solver, error);
    if (status == MO_OK && evals > 0)
        status = mo_solver_set_option(solver, "evals", budget, error);
    if (status == MO_OK) {
        status = mo_solver_run(solver, error);
        mo_solver_result(solver, result, x);
    }
    mo_solver_destroy(solver);
    mo_problem_destroy(problem);
    return status;
}
