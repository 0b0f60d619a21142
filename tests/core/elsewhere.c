/* Evaluations that the library's caller makes: through a delegate, or by asking and telling. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <metaopt/metaopt.h>

#include "tests/support/tap.h"

static char checkpoint_path[64], log_path[64];

static double sphere(const double *x)
{
    return x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
}

static int32_t evaluate_rows(void *calls, const mo_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        batch->values[i] = sphere(batch->x + i * batch->point_stride);
    *(size_t *)calls += batch->count;
    return 0;
}

static int32_t pass_on(void *problem, const mo_batch *batch)
{
    size_t done = 0;
    return mo_problem_evaluate_batch(problem, batch, &done, NULL) != MO_OK;
}

/* Its plugin takes a lane for each point. */
static mo_problem *open_sphere(void)
{
    mo_problem *problem = NULL;
    CHECK(mo_problem_load("bench:sphere", &problem, NULL) == MO_OK &&
          mo_problem_set(problem, "dim", "3", NULL) == MO_OK &&
          mo_problem_open(problem, NULL, NULL) == MO_OK);
    return problem;
}

static mo_solver *swarm_on(mo_problem *problem)
{
    mo_solver *solver = NULL;
    CHECK(mo_solver_create(problem, "pso", 1, &solver, NULL) == MO_OK &&
          mo_solver_set(solver, "population", "20", NULL) == MO_OK &&
          mo_solver_set_option(solver, "threads", "1", NULL) == MO_OK &&
          mo_solver_set_option(solver, "evals", "200", NULL) == MO_OK);
    return solver;
}

/* Destroys the solver. */
static mo_result result_of(mo_solver *solver)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(solver, &result, NULL);
    mo_solver_destroy(solver);
    return result;
}

/* Returns how many points it was asked for. */
static size_t answer(mo_solver *solver, size_t most_batches)
{
    size_t calls = 0;
    const mo_batch *batch = NULL;
    while (most_batches-- > 0 && mo_solver_ask(solver, &batch, NULL) == MO_OK && batch) {
        evaluate_rows(&calls, batch);
        CHECK(mo_solver_tell(solver, NULL) == MO_OK);
    }
    return calls;
}

static void a_delegate_gets_rows_whatever_the_plugin_takes(void)
{
    for (int passes_on = 0; passes_on < 2; passes_on++) {
        size_t calls = 0;
        mo_problem *problem = open_sphere();
        CHECK((passes_on ? mo_problem_delegate(problem, pass_on, problem, NULL)
                         : mo_problem_delegate(problem, evaluate_rows, &calls, NULL)) == MO_OK);
        mo_solver *solver = swarm_on(problem);
        CHECK(mo_solver_run(solver, NULL) == MO_OK);
        double x[3];
        mo_solver_result(solver, NULL, x);
        double ratio = result_of(solver).value / sphere(x);
        CHECK_THAT(ratio > 1 - 1e-12 && ratio < 1 + 1e-12, "%g times the true value", ratio);
        mo_problem_destroy(problem);
    }
}

static void a_failure_that_is_told_ends_the_search_at_its_point(void)
{
    mo_problem *problem = open_sphere();
    mo_solver *solver = swarm_on(problem);
    size_t calls = answer(solver, 1);
    const mo_batch *batch = NULL;
    CHECK(mo_solver_ask(solver, &batch, NULL) == MO_OK);
    evaluate_rows(&calls, batch);
    batch->fail(batch, 7, "the rig is %s", "down");
    mo_error error;
    CHECK(mo_solver_tell(solver, &error) == MO_ERROR_OBJECTIVE);
    CHECK_CONTAINS(error.message, "evaluation 28: the rig is down");
    mo_result result = result_of(solver);
    CHECK(result.stop == MO_STOP_ERROR && result.evaluations == 27);
    mo_problem_destroy(problem);
}

static mo_solver *resumed(mo_problem *problem, mo_checkpoint *checkpoint)
{
    mo_solver *solver = NULL;
    CHECK(mo_solver_resume(problem, checkpoint, &solver, NULL) == MO_OK);
    return solver;
}

static void a_resume_asks_only_for_what_the_log_lacks(void)
{
    mo_problem *problem = open_sphere();
    mo_solver *first = swarm_on(problem);
    CHECK(mo_solver_set_option(first, "log", log_path, NULL) == MO_OK);
    answer(first, 2);
    CHECK(mo_solver_save(first, checkpoint_path, NULL, 0, NULL) == MO_OK);
    answer(first, 4);
    mo_solver_destroy(first);

    mo_checkpoint *checkpoint = NULL;
    CHECK(mo_checkpoint_open(checkpoint_path, &checkpoint, NULL) == MO_OK);
    mo_solver *plain = resumed(problem, checkpoint), *logged = resumed(problem, checkpoint);
    /* Neither another solver nor a start that fails uses the checkpoint up. */
    CHECK(answer(plain, 99) == 160);
    CHECK(mo_solver_set_option(logged, "log", "absent/log", NULL) == MO_OK &&
          mo_solver_start(logged, NULL) != MO_OK);
    CHECK(mo_solver_set_option(logged, "log", log_path, NULL) == MO_OK);
    CHECK(answer(logged, 99) == 80);
    mo_result one = result_of(plain), other = result_of(logged);
    CHECK(one.value == other.value && other.evaluations == 200);
    mo_checkpoint_close(checkpoint);
    mo_problem_destroy(problem);
    CHECK(unlink(checkpoint_path) == 0 && unlink(log_path) == 0);
}

int main(void)
{
    snprintf(checkpoint_path, sizeof checkpoint_path, "elsewhere-%ld.checkpoint", (long)getpid());
    snprintf(log_path, sizeof log_path, "elsewhere-%ld.csv", (long)getpid());
    TEST(a_delegate_gets_rows_whatever_the_plugin_takes);
    TEST(a_failure_that_is_told_ends_the_search_at_its_point);
    TEST(a_resume_asks_only_for_what_the_log_lacks);
    return tap_finish();
}
