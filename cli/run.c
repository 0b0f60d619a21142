#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "core/base/error.h"

typedef struct run {
    const cli_arguments *arguments;
    mo_problem *problem;
    mo_solver *solver;
    double *x;
    /* Guards the rest, since the watching thread reports if the search never returns. */
    pthread_mutex_t lock;
    uint64_t last_noted; /* the evaluation in the trace's last row */
    run_outcome outcome;
    run_files files;
} run;

static mo_status choose_seed(const char *text, uint64_t *seed, mo_error *error)
{
    if (!text) {
        uint32_t drawn = 0; /* short enough to copy by hand */
        if (getrandom(&drawn, sizeof drawn, 0) != sizeof drawn)
            drawn = (uint32_t)time(NULL) ^ (uint32_t)getpid() << 16;
        *seed = drawn;
        return MO_OK;
    }
    double number = 0;
    if (!mo_number_parse(text, &number) || number < 0 || number > MO_INTEGER_MOST ||
        number != floor(number))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "--seed must be a whole number from 0 to %.0f, not '%.100s'",
                       MO_INTEGER_MOST, text);
    *seed = (uint64_t)number;
    return MO_OK;
}

static mo_status set_setting(void *solver, const char *key, const char *value, mo_error *error)
{
    return mo_solver_set(solver, key, value, error);
}

/* Each of the solver's options is an option of the command, under the same name. */
static mo_status set_options(run *self, mo_error *error)
{
    const mo_settings *options = mo_solver_options(self->solver);
    for (size_t i = 0; i < mo_settings_count(options); i++) {
        const char *name = mo_settings_parameter(options, i)->name;
        const char *value = cli_value(self->arguments, name);
        mo_status status = value ? mo_solver_set_option(self->solver, name, value, error) : MO_OK;
        if (status != MO_OK) {
            mo_error_prepend(error, "--");
            return status;
        }
    }
    return MO_OK;
}

static mo_status prepare(run *self, mo_error *error)
{
    const cli_arguments *arguments = self->arguments;
    run_outcome *outcome = &self->outcome;
    outcome->problem_name = arguments->operands[1];
    mo_status status = choose_seed(cli_value(arguments, "seed"), &outcome->seed, error);
    if (status == MO_OK)
        status = cli_open_problem(outcome->problem_name, arguments, &self->problem, error);
    if (status == MO_OK)
        status = mo_solver_create(self->problem, arguments->operands[0], outcome->seed,
                                  &self->solver, error);
    if (status == MO_OK)
        status = cli_apply_pairs(arguments, "set", "pop", "population", set_setting, self->solver,
                                 error);
    if (status == MO_OK)
        status = set_options(self, error);
    if (status != MO_OK)
        return status;

    outcome->problem = self->problem;
    outcome->solver = self->solver;
    outcome->x = self->x = calloc(mo_problem_shape(self->problem)->dimension, sizeof *self->x);
    if (cli_has(arguments, "json") || cli_has(arguments, "out"))
        outcome->inputs = outcome_inputs(self->problem);
    return self->x ? mo_solver_start(self->solver, error) : MO_OUT_OF_MEMORY(error);
}

static void note_improvement(run *self, const mo_result *result)
{
    if (result->best_evaluation == self->last_noted)
        return;
    if (self->last_noted == 0)
        self->outcome.first = *result;
    self->last_noted = result->best_evaluation;
    files_note_improvement(&self->files, result);
}

static void observe(void *context, const mo_result *result)
{
    run *self = context;
    pthread_mutex_lock(&self->lock);
    note_improvement(self, result);
    pthread_mutex_unlock(&self->lock);
}

/* `status` and `error` are the search's. Returns the exit status. */
static int report(run *self, mo_status status, const mo_error *error)
{
    run_outcome *outcome = &self->outcome;
    terminal_clear_status();
    outcome->result.size = sizeof outcome->result;
    mo_solver_result(self->solver, &outcome->result, self->x);
    note_improvement(self, &outcome->result);
    bool abandoned = outcome->result.stop == MO_STOP_NONE;
    if (abandoned)
        outcome->result.stop = MO_STOP_INTERRUPTED;
    if (status != MO_OK)
        outcome->failure = *error;
    /* A plugin that is still evaluating must not be asked for anything else. */
    outcome->report = abandoned ? json_object() : outcome_report(outcome);

    mo_error write_error;
    mo_status written = files_finish(&self->files, outcome, &write_error);
    if (!cli_has(self->arguments, "json"))
        outcome_print_summary(outcome);
    else if (cli_json_write(stdout, outcome_json(outcome), &write_error) != MO_OK)
        written = MO_ERROR_SYSTEM;

    bool failed = cli_conclude(status, error) != EXIT_FINISHED;
    failed |= cli_conclude(written, &write_error) != EXIT_FINISHED;
    if (outcome->result.stop == MO_STOP_INTERRUPTED)
        return EXIT_SIGNAL_BASE + watch_signal();
    return failed ? EXIT_FAILED : EXIT_FINISHED;
}

static void abandon(void *context)
{
    run *self = context;
    pthread_mutex_lock(&self->lock);
    _exit(cli_flush(report(self, MO_OK, NULL)));
}

static int search(run *self)
{
    const cli_arguments *arguments = self->arguments;
    mo_error error;
    mo_status status = files_open(&self->files, cli_value(arguments, "trace"),
                                  cli_value(arguments, "out"), self->problem, &error);
    bool show_progress = !cli_has(arguments, "quiet") && isatty(STDERR_FILENO);
    if (status == MO_OK)
        status = watch_start(self->solver, show_progress, abandon, self, &error);
    if (status != MO_OK)
        return cli_conclude(status, &error);

    mo_solver_observe(self->solver, observe, self);
    status = mo_solver_run(self->solver, &error);
    watch_stop();
    return report(self, status, &error);
}

static int perform(const cli_arguments *arguments)
{
    run self = {.arguments = arguments, .lock = PTHREAD_MUTEX_INITIALIZER};
    mo_error error;
    mo_status status = prepare(&self, &error);
    int exit_status = status == MO_OK ? search(&self) : cli_conclude(status, &error);

    files_release(&self.files);
    json_decref(self.outcome.inputs);
    json_decref(self.outcome.report);
    free(self.x);
    mo_solver_destroy(self.solver);
    mo_problem_destroy(self.problem);
    return exit_status;
}

static const cli_option options[] = {
    CLI_PROBLEM_OPTIONS,
    {"set", 'a', "K=V", "a parameter of the algorithm; repeatable"},
    {"pop", 0, "N", "short for -a population=N"},
    {"evals", 0, "N", "the most evaluations (without a stop rule: 10,000 a variable)"},
    {"time", 0, "SECONDS", "stop after this long"},
    {"target", 0, "VALUE", "stop at a value this low"},
    {"stall", 0, "N", "stop after N evaluations without a new best"},
    {"horizon", 0, "N", "the evaluations over which schedules run (default: --evals)"},
    {"seed", 0, "N", "0 to 2^53 - 1; the same seed gives the same bits (default: drawn)"},
    {"threads", 0, "N", "default: as many as measure faster"},
    {"device", 0, "WHICH", "auto, cpu, gpu or a number from 'metaopt list devices'"},
    {"simd", 0, "SET", "auto, baseline, avx2 or avx512"},
    {"json", 0, NULL, "print one JSON object in place of the summary"},
    {"trace", 0, "FILE", "write a CSV row for each improvement"},
    {"out", 0, "DIR", "write result.json and convergence.svg there"},
    {"quiet", 'q', NULL, "no progress line"},
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operands = "ALGORITHM PROBLEM",
    .summary = "Search for the least value",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .notes = "PROBLEM is NAME, NAME:VARIANT or, if it holds a '/', a plugin's path.\n"
             "'metaopt list' names what is here, and 'metaopt describe NAME' its parameters.\n"
             "Exit status: 0 finished, 1 failed while running, 2 bad input, 128 + signal.\n\n"
             "Example: metaopt run cso-ma bench:rastrigin --dim 100 -p shift=1 --evals 5e5",
    .run = perform,
};
