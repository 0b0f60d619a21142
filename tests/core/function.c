/* A function of the program's own, in one call and by ask and tell. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <metaopt/control.h>

#include "tests/support/tap.h"

static const double lower[] = {-5, 1};
static const double upper[] = {5, 9};

static double counted_bowl(const double *x, size_t dimension, void *calls)
{
    ++*(int *)calls;
    return (x[0] - 2) * (x[0] - 2) + x[dimension - 1] * x[dimension - 1];
}

static mo_function bowl_in(size_t dimension, const double *least, const double *most, void *calls)
{
    return (mo_function){.size = sizeof(mo_function),
                         .call = counted_bowl,
                         .context = calls,
                         .dimension = dimension,
                         .lower = least,
                         .upper = most};
}

static void one_call_and_ask_and_tell_agree(void)
{
    int calls = 0;
    mo_function function = bowl_in(2, lower, upper, &calls);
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
    mo_function uncallable = bowl_in(2, lower, upper, &calls), constrained = uncallable;
    uncallable.call = NULL;
    constrained.inequalities = 1;
    const struct {
        mo_function function;
        const char *algorithm, *message;
    } cases[] = {
        {{0}, "pso", "sizeof(mo_function)"},
        {bowl_in(2, lower, NULL, &calls), "pso", "both lower and upper"},
        {bowl_in(2, upper, lower, &calls), "pso", "variable x1"},
        {bowl_in(0, lower, upper, &calls), "pso", "0 variables"},
        {bowl_in(SIZE_MAX, lower, upper, &calls), "pso", "must be 1 to"},
        {bowl_in(2, lower, upper, &calls), "spo", "did you mean 'pso'?"},
        {constrained, "pso", "set call_fully"},
        {uncallable, "pso", "use ask and tell"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mo_error error = {""};
        CHECK(mo_minimise(&cases[i].function, cases[i].algorithm, 0, 1, NULL, NULL, &error) !=
              MO_OK);
        CHECK_CONTAINS(error.message, cases[i].message);
    }
    CHECK(calls == 0);
}

/* The least x + n with x n >= 7.5, for x up to 5, is at n = 3. */
static double sum_with_product(const double *x, size_t dimension, double *constraints,
                               uint32_t seed, void *context)
{
    (void)dimension, (void)seed, (void)context;
    constraints[0] = 7.5 - x[0] * x[1];
    return x[0] + x[1];
}

static void a_function_may_have_constraints_and_integers(void)
{
    mo_function function = bowl_in(2, (const double[]){0, 1}, (const double[]){5, 9}, NULL);
    function.kinds = (const uint32_t[]){MO_VARIABLE_REAL, MO_VARIABLE_INTEGER};
    function.inequalities = 1;
    function.call_fully = sum_with_product;
    double x[2] = {0};
    CHECK(mo_minimise(&function, "pso", 50000, 1, NULL, x, NULL) == MO_OK);
    CHECK(fabs(x[0] - 2.5) < 1e-6 && x[1] == 3);
}

static void the_algorithm_may_be_left_out_but_not_the_size_of_the_result(void)
{
    const double low[] = {0, 1}, high[] = {5, 9};
    const mo_function function = {.size = sizeof function,
                                  .call_fully = sum_with_product,
                                  .dimension = 2,
                                  .lower = low,
                                  .upper = high,
                                  .inequalities = 1};
    mo_result unnamed = {0}, named = {.size = sizeof named};
    mo_error error;
    CHECK(mo_minimise(&function, NULL, 500, 1, &unnamed, NULL, &error) == MO_ERROR_INPUT);
    CHECK_CONTAINS(error.message, ".size = sizeof result");
    unnamed.size = sizeof unnamed;
    CHECK(mo_minimise(&function, NULL, 500, 1, &unnamed, NULL, NULL) == MO_OK);
    CHECK(mo_minimise(&function, "auto", 500, 1, &named, NULL, NULL) == MO_OK);
    CHECK(unnamed.value == named.value && unnamed.best_evaluation == named.best_evaluation);
}

static uint32_t choose_default(void *context, const mo_decision *decision)
{
    (void)context, (void)decision;
    return 0;
}

static void a_later_release_s_structures_are_told_what_is_known(void)
{
    int calls = 0;
    struct {
        mo_function known;
        uint64_t later;
    } function = {bowl_in(2, lower, upper, &calls), 0};
    struct {
        mo_result known;
        uint64_t later;
    } result = {{.size = sizeof result}, 7};
    function.known.size = sizeof function;
    CHECK(mo_minimise(&function.known, "pso", 50, 1, &result.known, NULL, NULL) == MO_OK);
    CHECK(result.known.size == sizeof result.known && result.known.evaluations == 50);
    CHECK(result.later == 7);
    function.later = 1;
    mo_error error;
    CHECK(mo_minimise(&function.known, "pso", 50, 1, NULL, NULL, &error) == MO_ERROR_INPUT);
    CHECK_CONTAINS(error.message, "newer metaopt");
}

static void no_misuse_of_a_solver_passes_in_silence(void)
{
    int calls = 0;
    mo_function function = bowl_in(2, lower, upper, &calls);
    mo_problem *problem = NULL;
    mo_solver *solver = NULL;
    CHECK(mo_problem_from_function(&function, &problem, NULL) == MO_OK);
    CHECK(mo_solver_create(problem, "pso", 4, &solver, NULL) == MO_OK);
    CHECK(mo_solver_set_option(solver, "target", NULL, NULL) == MO_ERROR_INPUT);
    CHECK(mo_solver_result(solver, &(mo_result){0}, NULL) == MO_ERROR_INPUT);
    CHECK(mo_solver_control(solver, &(mo_control){0}, NULL) == MO_ERROR_INPUT);
    char name[102] = {0};
    memset(name, 'n', sizeof name - 1);
    CHECK(mo_solver_save(solver, "/dev/null", &(mo_note){name, "", 1}, 1, NULL) == MO_ERROR_INPUT);
    CHECK(mo_solver_steer(solver, choose_default, NULL, NULL) == MO_ERROR_ORDER);
    const mo_batch *batch = NULL;
    CHECK(mo_solver_ask(solver, &batch, NULL) == MO_OK);
    batch->fail(batch, 0, "broken");
    CHECK(mo_solver_tell(solver, NULL) == MO_ERROR_OBJECTIVE);
    CHECK(mo_solver_run(solver, NULL) == MO_ERROR_ORDER);
    mo_solver_destroy(solver);
    mo_problem_destroy(problem);
}

static void keep_length(const mo_report *report, const char *key, double value)
{
    if (key && strcmp(key, "length") == 0)
        *(double *)report->host_context = value;
}

static void a_report_may_want_only_numbers_and_needs_a_real_point(void)
{
    char path[] = "/tmp/metaopt-cities-XXXXXX";
    int cities = mkstemp(path);
    if (cities >= 0) {
        dprintf(cities, "x,y\n0,0\n3,0\n3,4\n");
        close(cities);
    }
    mo_problem *problem = NULL;
    CHECK(mo_problem_load("tsp", &problem, NULL) == MO_OK);
    CHECK(mo_problem_set(problem, "file", path, NULL) == MO_OK);
    CHECK(mo_problem_open(problem, NULL, NULL) == MO_OK);
    double length = 0;
    mo_report report = {.size = sizeof report, .number = keep_length, .host_context = &length};
    CHECK(mo_problem_report(problem, (double[]){2, 0, 1}, &report, NULL) == MO_OK);
    CHECK(length == 3 + 4 + 5);
    CHECK(mo_problem_report(problem, (double[]){NAN, NAN, NAN}, &report, NULL) == MO_ERROR_INPUT);
    mo_problem_destroy(problem);
    remove(path);
}

int main(void)
{
    TEST(a_later_release_s_structures_are_told_what_is_known);
    TEST(no_misuse_of_a_solver_passes_in_silence);
    TEST(a_report_may_want_only_numbers_and_needs_a_real_point);
    TEST(the_algorithm_may_be_left_out_but_not_the_size_of_the_result);
    TEST(one_call_and_ask_and_tell_agree);
    TEST(a_function_may_have_constraints_and_integers);
    TEST(mistakes_are_explained);
    return tap_finish();
}
