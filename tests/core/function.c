/* A function of the program's own, in one call and by ask and tell. */
#include <math.h>
#include <string.h>

#include <metaopt/metaopt.h>

#include "tests/support/tap.h"

static const double lower[] = {-5, 1};
static const double upper[] = {5, 9};

static double counted_bowl(const double *x, size_t dimension, void *calls)
{
    ++*(int *)calls;
    return (x[0] - 2) * (x[0] - 2) + x[dimension - 1] * x[dimension - 1];
}

static void one_call_and_ask_and_tell_agree(void)
{
    int calls = 0;
    mo_function function = {sizeof function, 0, counted_bowl, &calls, 2, lower, upper};
    mo_result whole = {.size = sizeof whole};
    double x[2] = {0};
    CHECK(mo_minimise(&function, "cso", 9001, 4, &whole, x, NULL) == MO_OK);
    CHECK(calls == 9001 && fabs(x[0] - 2) < 1e-6 && x[1] == 1);

    function.call = NULL;
    mo_problem *problem = NULL;
    mo_solver *solver = NULL;
    const mo_batch *batch = NULL;
    CHECK(mo_problem_from_function(&function, &problem, NULL) == MO_OK);
    CHECK(mo_solver_create(problem, "cso", 4, &solver, NULL) == MO_OK);
    CHECK(mo_solver_set_option(solver, "evals", "9001", NULL) == MO_OK);
    while (mo_solver_ask(solver, &batch, NULL) == MO_OK && batch) {
        for (size_t i = 0; i < batch->count; i++)
            batch->values[i] = counted_bowl(batch->x + i * batch->point_stride, 2, &calls);
        CHECK(mo_solver_tell(solver, NULL) == MO_OK);
    }
    mo_result opened = {.size = sizeof opened};
    mo_solver_result(solver, &opened, NULL);
    CHECK(opened.value == whole.value && opened.best_evaluation == whole.best_evaluation);
    mo_solver_destroy(solver);
    mo_problem_destroy(problem);
}

static void mistakes_are_explained(void)
{
    int calls = 0;
    const uint32_t size = sizeof(mo_function);
    const struct {
        mo_function function;
        const char *algorithm, *message;
    } cases[] = {
        {{0, 0, counted_bowl, &calls, 2, lower, upper}, "pso", "sizeof(mo_function)"},
        {{size, 0, counted_bowl, &calls, 2, lower, NULL}, "pso", "both lower and upper"},
        {{size, 0, counted_bowl, &calls, 2, upper, lower}, "pso", "variable x1"},
        {{size, 0, counted_bowl, &calls, 0, lower, upper}, "pso", "0 variables"},
        {{size, 0, counted_bowl, &calls, SIZE_MAX, lower, upper}, "pso", "must be 1 to"},
        {{size, 0, counted_bowl, &calls, 2, lower, upper}, "spo", "did you mean 'pso'?"},
        {{size, 0, NULL, NULL, 2, lower, upper}, "pso", "use ask and tell"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mo_error error = {""};
        CHECK(mo_minimise(&cases[i].function, cases[i].algorithm, 0, 1, NULL, NULL, &error) !=
              MO_OK);
        CHECK_CONTAINS(error.message, cases[i].message);
    }
    CHECK(calls == 0);
}

int main(void)
{
    TEST(one_call_and_ask_and_tell_agree);
    TEST(mistakes_are_explained);
    return tap_finish();
}
