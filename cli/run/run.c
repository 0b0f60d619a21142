#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/inputs.h"
#include "cli/run/run.h"
#include "core/base/error.h"
#include "core/base/points.h"

static mo_status add_starts(run *self, const char *path, mo_error *error)
{
    const mo_shape *shape = mo_problem_shape(self->problem);
    mo_points points = {.lines = {.file = fopen(path, "re"), .name = path},
                        .dimension = shape->dimension,
                        .names = shape->names};
    if (!points.lines.file)
        return MO_FAIL(error, MO_ERROR_INPUT, "--start: cannot read '%s': %s", path,
                       strerror(errno));
    double *x = calloc(shape->dimension, sizeof *x);
    mo_status status = x ? mo_points_next(&points, x, error) : MO_OUT_OF_MEMORY(error);
    while (status == MO_OK && points.lines.text) {
        cli_note_titles(&points);
        status = mo_solver_add_start(self->solver, x, error);
        if (status == MO_OK)
            status = mo_points_next(&points, x, error);
        else
            mo_error_prepend(error, "%s, line %zu: ", path, points.lines.number);
    }
    if (status == MO_OK && points.count == 0)
        status = MO_FAIL(error, MO_ERROR_INPUT, "--start: %s holds no point", path);
    free(x);
    mo_lines_release(&points.lines);
    fclose(points.lines.file);
    return status;
}

static bool is_swapped(const char *first, const char *second)
{
    const mo_algorithm_info *algorithm = NULL;
    return !strchr(second, '/') && mo_algorithm_find(second, &algorithm, NULL) == MO_OK &&
           mo_algorithm_find(first, &algorithm, NULL) != MO_OK;
}

static mo_status prepare(run *self, mo_error *error)
{
    const cli_arguments *arguments = self->arguments;
    run_outcome *outcome = &self->outcome;
    outcome->problem_name = arguments->operands[1];
    outcome->start = cli_value(arguments, "start");
    outcome->checkpoint = cli_value(arguments, "checkpoint");
    uint64_t seed = 0;
    if (is_swapped(arguments->operands[0], outcome->problem_name))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the algorithm comes before the problem: metaopt run %.100s %.100s",
                       outcome->problem_name, arguments->operands[0]);
    mo_status status = cli_read_seed(arguments, &seed, error);
    if (status == MO_OK)
        status = cli_open_problem(outcome->problem_name, arguments, &self->problem, error);
    if (status == MO_OK)
        status =
            mo_solver_create(self->problem, arguments->operands[0], seed, &self->solver, error);
    if (status == MO_OK)
        status = cli_set_algorithm(arguments, self->solver, error);
    if (status == MO_OK)
        status = run_set_options(self, error);
    if (status != MO_OK)
        return status;
    if (cli_has(arguments, "json") || cli_has(arguments, "out") || outcome->checkpoint)
        outcome->inputs =
            inputs_with_solver(inputs_of_problem(self->problem, outcome->start), self->solver);
    return outcome->start ? add_starts(self, outcome->start, error) : MO_OK;
}

static int perform(const cli_arguments *arguments)
{
    run self = {.arguments = arguments, .lock = PTHREAD_MUTEX_INITIALIZER};
    mo_error error;
    return run_conclude(&self, prepare(&self, &error), &error);
}

static const char *why_not(const char *name)
{
    return strncmp(name, "minimi", 6) == 0 ? "it seeks the least value by default" : NULL;
}

static const cli_option options[] = {
    CLI_PROBLEM_OPTIONS,
    CLI_ALGORITHM_OPTIONS,
    RUN_LIMIT_OPTIONS,
    {"horizon", 0, "N", "the evaluations over which schedules run (default: --evals)"},
    {"maximise", 0, NULL, "seek the largest value"},
    {"maximize", 0, NULL, CLI_SAME_AS_ABOVE},
    {"polish", 0, NULL, "end with a local search from the best point, inside the budget"},
    {"controller", 0, "WHICH",
     "steers the search: ddqn, random, bandit, stall, none or a policy file"},
    {"guides", 0, "WHICH",
     "the plugin's own starts and moves: all (default), starts, moves or none"},
    {"tolerance", 0, "T", "within which an equality constraint holds (default: 1e-4)"},
    {"repeats", 0, "N", "evaluations averaged for each point of a noisy objective"},
    {"start", 0, "FILE", "points, one a line, to put in the first population"},
    {"seed", 0, "N", "0 to 2^53 - 1; the same seed gives the same bits (default: drawn)"},
    RUN_PLACE_AND_OUTPUT_OPTIONS,
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operands = "ALGORITHM PROBLEM",
    .summary = "Search for the least value",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .notes = "PROBLEM is NAME or NAME:VARIANT. Either operand is a plugin's path if it has a '/'.\n"
             "'metaopt list' names what is here, and 'metaopt describe NAME' its parameters.\n"
             "Exit status: 0 finished, 1 failed while running, 2 bad input, 3 nothing feasible,\n"
             "128 + signal.\n\n"
             "Example: metaopt run cso-ma bench:rastrigin --dim 100 -p shift=1 --evals 5e5",
    .why_not = why_not,
    .run = perform,
};
