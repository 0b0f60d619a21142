/* What every action and every feature promises, through mo_solver_steer. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <metaopt/control.h>

#include "tests/support/tap.h"
#include "tests/support/trial.h"

enum { MOST_DECISIONS = 64 };

#define BUDGET "evals=6000"

/* Takes `action` from decision `from` on; with `stride`, walks through all the actions. */
typedef struct script {
    uint32_t action, from, stride;
    mo_control control;
    size_t count;
    float features[MOST_DECISIONS][MO_FEATURES_MOST];
    uint64_t evaluations[MOST_DECISIONS];
} script;

static uint32_t follow(void *context, const mo_decision *decision)
{
    script *self = context;
    size_t k = self->count++ % MOST_DECISIONS;
    memcpy(self->features[k], decision->features, self->control.feature_count * sizeof(float));
    self->evaluations[k] = decision->evaluations;
    if (self->stride)
        return (uint32_t)(decision->number * self->stride % self->control.action_count);
    return decision->number >= self->from ? self->action : 0;
}

static void run_steered(trial *run, script *steps)
{
    steps->control.size = sizeof steps->control;
    CHECK(trial_begin(run));
    CHECK(mo_solver_control(run->solver, &steps->control, NULL) == MO_OK);
    mo_solver_steer(run->solver, follow, steps, NULL);
    run->status = mo_solver_run(run->solver, &run->error);
    trial_end(run);
    CHECK_THAT(run->status == MO_OK, "%s", run->error.message);
}

static double ripples(const trial *self, const double *x)
{
    double sum = trial_bowl(self, x);
    for (size_t j = 0; j < self->dimension; j++)
        sum += 1 - cos(9 * x[j]);
    return sum;
}

static trial rippled(const char *algorithm, const char *options)
{
    trial run = trial_for((subject){algorithm, "", "cpu"}, options);
    run.function = ripples;
    return run;
}

static void the_default_gives_the_plain_run(const char *algorithm)
{
    trial plain = rippled(algorithm, BUDGET);
    trial_run(&plain);
    const uint32_t defaults[] = {0, MO_ACTIONS_MOST};
    for (size_t i = 0; i < 2; i++) {
        trial steered = rippled(algorithm, BUDGET);
        script steps = {.action = defaults[i]};
        run_steered(&steered, &steps);
        CHECK(trial_same(&plain, &steered));
        CHECK_THAT(steps.count >= 39 && steps.count <= 40, "%zu decisions", steps.count);
        for (size_t k = 1; k < steps.count; k++)
            CHECK(steps.evaluations[k] >= 150 * k && steps.evaluations[k] < 150 * (k + 2));
    }
}

static void each_action_is_distinct_and_keeps_the_books(const char *algorithm)
{
    uint64_t digests[MO_ACTIONS_MOST];
    size_t count = 1;
    for (uint32_t action = 0; action < count; action++) {
        trial run = rippled(algorithm, BUDGET);
        script steps = {.action = action, .from = 3};
        run_steered(&run, &steps);
        count = steps.control.action_count;
        digests[action] = run.digest;
        CHECK(run.calls == 6000 && run.result.evaluations == 6000 && run.outside == 0);
        CHECK(run.result.value == run.least && run.result.best_evaluation == run.least_number);
        for (uint32_t other = 1; other < action; other++)
            CHECK_THAT(digests[other] != run.digest, "actions %u and %u", other, action);
    }
    CHECK(count > 10);
}

static void features_are_free_of_scale_and_threads(const char *algorithm)
{
    static script seen[3];
    trial runs[] = {rippled(algorithm, BUDGET), rippled(algorithm, BUDGET),
                    rippled(algorithm, BUDGET " threads=3")};
    runs[1].scale *= 4;
    for (size_t i = 0; i < 3; i++) {
        seen[i] = (script){.stride = 7};
        run_steered(&runs[i], &seen[i]);
        CHECK(seen[i].count == seen[0].count && runs[i].digest == runs[0].digest);
        for (size_t k = 0; k < seen[0].count; k++)
            for (size_t f = 0; f < seen[0].control.feature_count; f++)
                CHECK_THAT(seen[i].features[k][f] == seen[0].features[k][f] &&
                               fabsf(seen[i].features[k][f]) <= 1,
                           "feature %zu at decision %zu of run %zu", f, k, i);
    }
}

static void a_resume_goes_on_with_the_same_decisions(const char *algorithm)
{
    const char *const controllers[] = {"random", "bandit", "stall"};
    for (size_t i = 0; i < sizeof controllers / sizeof *controllers; i++) {
        char options[64];
        snprintf(options, sizeof options, "evals=3000 controller=%s", controllers[i]);
        trial whole = rippled(algorithm, options);
        trial_run(&whole);
        trial broken = rippled(algorithm, options);
        CHECK(trial_begin(&broken));
        for (int step = 1;
             broken.status == MO_OK && mo_solver_stop_reason(broken.solver) == MO_STOP_NONE;
             step++) {
            broken.status = mo_solver_step(broken.solver, &broken.error);
            if (i == 0 || step % 7 == 0)
                trial_resume(&broken, NULL);
        }
        trial_end(&broken);
        CHECK_THAT(broken.status == MO_OK, "%s", broken.error.message);
        CHECK_THAT(trial_same(&whole, &broken), "%s", controllers[i]);
    }
}

static double mostly_failing(const trial *self, const double *x)
{
    return x[0] < (3 * self->lower[0] + self->upper[0]) / 4 ? trial_bowl(self, x) : NAN;
}

static void count_decision(void *count, const mo_decision *decision)
{
    *(size_t *)count += decision->action == 0;
}

static void features_that_are_not_finite_give_the_default(void)
{
    trial run = rippled("pso", BUDGET);
    run.function = mostly_failing;
    script steps = {.action = 1, .control.size = sizeof steps.control};
    size_t defaults = 0;
    CHECK(trial_begin(&run));
    CHECK(mo_solver_control(run.solver, &steps.control, NULL) == MO_OK);
    mo_solver_steer(run.solver, follow, &steps, NULL);
    mo_solver_follow_decisions(run.solver, count_decision, &defaults);
    CHECK(mo_solver_run(run.solver, NULL) == MO_OK);
    trial_end(&run);
    CHECK_THAT(defaults > 0 && defaults + steps.count >= 39, "%zu and %zu", defaults, steps.count);
    for (size_t k = 0; k < steps.count; k++)
        for (size_t f = 0; f < steps.control.feature_count; f++)
            CHECK(isfinite(steps.features[k][f]));
}

static void a_steered_checkpoint_needs_its_chooser(void)
{
    trial run = rippled("pso", BUDGET);
    script steps = {0};
    CHECK(trial_begin(&run));
    mo_solver_steer(run.solver, follow, &steps, NULL);
    CHECK(mo_solver_step(run.solver, NULL) == MO_OK);
    trial_resume(&run, NULL);
    CHECK(run.status == MO_ERROR_INPUT);
    CHECK_CONTAINS(run.error.message, "under mo_solver_steer");
    trial_end(&run);
}

#define TEST_WITH(function, algorithm)                                                             \
    (function(algorithm), tap_report("%s: %s", #function, algorithm))

int main(void)
{
    const char *const algorithms[] = {"pso", "cso-ma", "woa", "aco"};
    for (size_t i = 0; i < sizeof algorithms / sizeof *algorithms; i++) {
        TEST_WITH(the_default_gives_the_plain_run, algorithms[i]);
        TEST_WITH(each_action_is_distinct_and_keeps_the_books, algorithms[i]);
        TEST_WITH(features_are_free_of_scale_and_threads, algorithms[i]);
        TEST_WITH(a_resume_goes_on_with_the_same_decisions, algorithms[i]);
    }
    TEST(features_that_are_not_finite_give_the_default);
    TEST(a_steered_checkpoint_needs_its_chooser);
    return tap_finish();
}
