/* Searches 30-dimensional Ackley with CSO-MA, and prints the best value. */
#include <stdio.h>

#include <metaopt/metaopt.h>

int main(void)
{
    mo_error error;
    mo_problem *problem = NULL;
    mo_solver *solver = NULL;
    const uint64_t seed = 1;

    /* MO_OK is 0, so the first failure ends the chain. */
    int failed =
        mo_problem_load("bench:ackley", &problem, &error) ||
        mo_problem_set(problem, "dim", "30", &error) || mo_problem_open(problem, NULL, &error) ||
        mo_solver_create(problem, "cso-ma", seed, &solver, &error) ||
        mo_solver_set_option(solver, "evals", "5e4", &error) || mo_solver_run(solver, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        mo_result result = {.size = sizeof result};
        mo_solver_result(solver, &result, NULL);
        printf("%.17g\n", result.value);
    }
    mo_solver_destroy(solver);
    mo_problem_destroy(problem);
    return failed;
}
