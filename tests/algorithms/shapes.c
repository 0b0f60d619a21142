/* The promises about integers, log scales, maximising and start points. */
#include <math.h>
#include <string.h>

#include "tests/algorithms/contract.h"

/* Fails at any point that is not whole. */
static double off_two_thirds(const trial *self, const double *x)
{
    (void)self;
    return x[0] == floor(x[0]) ? (3 * x[0] - 2) * (3 * x[0] - 2) : NAN;
}

static void integers_are_whole_and_reach_both_ends(subject tried)
{
    static const uint32_t kinds[] = {MO_VARIABLE_INTEGER};
    static const double cases[][3] = {{-100, 100, 1}, {4, 30, 4}, {-30, -4, -4}, {7, 7, 7}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trial run = trial_for(tried, "evals=2000");
        run.dimension = 1;
        run.kinds = kinds;
        run.lower[0] = cases[i][0];
        run.upper[0] = cases[i][1];
        run.function = off_two_thirds;
        trial_run(&run);
        check_account(&run);
        CHECK(run.failed == 0 && run.x[0] == cases[i][2]);
    }
}

static double fails_below_a_millionth(const trial *self, const double *x)
{
    (void)self;
    return x[0] < 1e-6 ? NAN : x[0];
}

static void a_log_scale_makes_each_decade_as_likely(subject tried)
{
    static const uint32_t kinds[] = {MO_VARIABLE_LOG};
    trial run = trial_for(tried, "evals=900");
    run.settings = "population=900";
    run.dimension = 1;
    run.kinds = kinds;
    run.lower[0] = 1e-9;
    run.upper[0] = 1;
    run.function = fails_below_a_millionth;
    trial_run(&run);
    check_account(&run);
    CHECK(run.failed > 240 && run.failed < 360);
}

static void maximising_visits_the_points_of_minimising_the_negative(subject tried)
{
    static const char *const options[][2] = {
        {"evals=700", "evals=700 maximise=yes"},
        {"evals=1e4 target=30", "evals=1e4 target=-30 maximise=yes"}};
    for (size_t i = 0; i < 2; i++) {
        trial least = trial_for(tried, options[i][0]);
        trial most = trial_for(tried, options[i][1]);
        most.scale = -1;
        trial_run(&least);
        trial_run(&most);
        most.result.value = -most.result.value;
        CHECK(trial_same(&least, &most) &&
              most.result.stop == (i ? MO_STOP_TARGET : MO_STOP_EVALS));
    }
}

static void start_points_come_first_and_must_be_in_the_box(subject tried)
{
    trial run = trial_for(tried, "evals=300");
    double x[TRIAL_MOST_DIMENSION] = {0};
    for (size_t j = 0; j < run.dimension; j++)
        x[j] = run.lower[j] + 0.3 * (run.upper[j] - run.lower[j]);
    CHECK(trial_begin(&run) && mo_solver_add_start(run.solver, run.upper, NULL) == MO_OK);
    CHECK(mo_solver_add_start(run.solver, x, NULL) == MO_OK);
    x[3] = nextafter(run.upper[3], INFINITY);
    CHECK(mo_solver_add_start(run.solver, x, &run.error) == MO_ERROR_INPUT);
    CHECK_CONTAINS(run.error.message, "variable x4");
    run.status = mo_solver_run(run.solver, &run.error);
    trial_end(&run);
    check_account(&run);
    CHECK(run.result.best_evaluation == 2 && run.least < 1e-20);
}

const promise promises_of_shapes[] = {
    PROMISE(integers_are_whole_and_reach_both_ends, true),
    PROMISE(a_log_scale_makes_each_decade_as_likely, false),
    PROMISE(maximising_visits_the_points_of_minimising_the_negative, false),
    PROMISE(start_points_come_first_and_must_be_in_the_box, false),
    {0},
};
