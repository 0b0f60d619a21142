/* The solver's own rules, which do not depend on the algorithm. */
#include <math.h>
#include <string.h>

#include "tests/support/tap.h"
#include "tests/support/trial.h"

static const subject swarm = {"pso", "population=10", "cpu"};

static void default_budgets(void)
{
    static const struct {
        const char *options;
        double evals, horizon;
    } cases[] = {{"", 5e4, 5e4},        {"evals=70", 70, 70}, {"target=0", 5e6, 5e4},
                 {"stall=9", NAN, 5e4}, {"time=1", NAN, NAN}, {"time=1 evals=70", 70, 70},
                 {"horizon=9", 5e4, 9}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trial run = trial_for(swarm, cases[i].options);
        CHECK(trial_begin(&run) && mo_solver_start(run.solver, NULL) == MO_OK);
        double evals = mo_settings_number(mo_solver_options(run.solver), "evals");
        double horizon = mo_settings_number(mo_solver_options(run.solver), "horizon");
        CHECK(isnan(cases[i].evals) ? isnan(evals) : evals == cases[i].evals);
        CHECK(isnan(cases[i].horizon) ? isnan(horizon) : horizon == cases[i].horizon);
        trial_end(&run);
    }
}

static void calls_out_of_order_are_refused(void)
{
    trial run = trial_for(swarm, "evals=15");
    const mo_batch *batch = NULL;
    const mo_batch *second = NULL;
    CHECK(trial_begin(&run));
    CHECK(mo_solver_tell(run.solver, NULL) == MO_ERROR_ORDER);
    CHECK(mo_solver_ask(run.solver, &batch, NULL) == MO_OK && batch && batch->count == 10);
    CHECK(mo_solver_ask(run.solver, &second, NULL) == MO_ERROR_ORDER && !second);
    CHECK(mo_solver_step(run.solver, NULL) == MO_ERROR_ORDER);
    CHECK(mo_solver_set(run.solver, "c1", "1", NULL) == MO_ERROR_ORDER);
    CHECK(mo_solver_set_option(run.solver, "threads", "1", NULL) == MO_ERROR_ORDER);
    CHECK(mo_problem_set(run.problem, "dim", "1", NULL) == MO_ERROR_ORDER);
    trial_end(&run);
}

static void values_left_unfilled_fail_their_points(void)
{
    trial run = trial_for(swarm, "evals=10");
    const mo_batch *batch = NULL;
    if (CHECK(trial_begin(&run) && mo_solver_ask(run.solver, &batch, NULL) == MO_OK) && batch)
        batch->values[3] = 5;
    CHECK(mo_solver_tell(run.solver, NULL) == MO_OK);
    CHECK(mo_solver_ask(run.solver, &batch, NULL) == MO_OK && !batch);
    trial_end(&run);
    CHECK(run.result.value == 5 && run.result.best_evaluation == 4);
    CHECK(run.result.failed_evaluations == 9);
}

static void an_older_program_gets_only_the_fields_it_knows(void)
{
    trial run = trial_for(swarm, "evals=10");
    CHECK(trial_begin(&run) && mo_solver_run(run.solver, NULL) == MO_OK);
    mo_result result = {.size = offsetof(mo_result, evaluations), .evaluations = 12345};
    mo_solver_result(run.solver, &result, NULL);
    CHECK(result.value == run.least && result.evaluations == 12345);
    trial_end(&run);
}

static void a_time_limit_cuts_a_slow_batch(void)
{
    trial run = trial_for(swarm, "time=0.01 threads=1");
    run.settings = "population=1000";
    run.most_delay = 4000;
    trial_run(&run);
    CHECK(run.result.stop == MO_STOP_TIME && run.result.evaluations == run.calls &&
          run.calls < 100);
}

static void check_every_point_counts(const trial *run)
{
    CHECK(run->status == MO_OK && run->result.evaluations == run->calls);
    CHECK(run->result.value == run->least && run->x[0] == run->least_x[0]);
}

static void a_batch_that_turns_slow_is_cut_too(void)
{
    for (int timed = 0; timed < 2; timed++) {
        trial run = trial_for(swarm, timed ? "time=0.1 threads=2" : "threads=2");
        run.settings = "population=2000";
        run.delay_from = 4001;
        run.most_delay = 10000;
        run.interrupt_at = timed ? 0 : 4001;
        trial_run(&run);
        check_every_point_counts(&run);
        CHECK(run.result.stop == (timed ? MO_STOP_TIME : MO_STOP_INTERRUPTED) && run.calls < 6000);
    }
}

static void points_that_finish_after_a_cancelled_one_count(void)
{
    trial run = trial_for(swarm, "threads=2");
    run.settings = "population=60";
    run.give_up_at = 3;
    trial_run(&run);
    check_every_point_counts(&run);
    CHECK(run.result.stop == MO_STOP_INTERRUPTED);
}

static void *run_in_thread(void *self)
{
    trial_run(self);
    return NULL;
}

static void solvers_in_different_threads_share_nothing(void)
{
    enum { THREADS = 4 };
    trial runs[THREADS];
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++) {
        runs[k] = trial_for(swarm, "evals=20000");
        pthread_create(&threads[k], NULL, run_in_thread, &runs[k]);
    }
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    trial alone = trial_for(swarm, "evals=20000");
    trial_run(&alone);
    for (int k = 0; k < THREADS; k++)
        CHECK(trial_same(&runs[k], &alone));
}

int main(void)
{
    TEST(default_budgets);
    TEST(calls_out_of_order_are_refused);
    TEST(values_left_unfilled_fail_their_points);
    TEST(an_older_program_gets_only_the_fields_it_knows);
    TEST(a_time_limit_cuts_a_slow_batch);
    TEST(a_batch_that_turns_slow_is_cut_too);
    TEST(points_that_finish_after_a_cancelled_one_count);
    TEST(solvers_in_different_threads_share_nothing);
    return tap_finish();
}
