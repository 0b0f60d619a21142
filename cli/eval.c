#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/points.h"

/* A program at the other end of a pipe may wait for each answer before it sends the next point. */
static bool is_conversation(FILE *file)
{
    struct stat source;
    return fstat(fileno(file), &source) != 0 || !S_ISREG(source.st_mode);
}

static mo_status evaluate_each(mo_problem *problem, mo_points *points, double *x, mo_error *error)
{
    bool conversation = is_conversation(points->lines.file);
    while (!ferror(cli_output())) {
        mo_status status = mo_points_next(points, x, error);
        if (status != MO_OK || !points->lines.text)
            return status;
        cli_note_titles(points);
        double *value = x + points->dimension;
        status = mo_problem_evaluate(problem, x, 1, value, error);
        if (status != MO_OK) {
            mo_error_prepend(error, "%s, line %zu: ", points->lines.name, points->lines.number);
            return status;
        }
        fprintf(cli_output(), "%s\n", mo_number_exact(*value).text);
        if (conversation)
            fflush(cli_output());
    }
    return MO_OK;
}

static mo_status evaluate_file(mo_problem *problem, const char *path, mo_error *error)
{
    bool piped = !path || strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "re");
    if (!file)
        return MO_FAIL(error, MO_ERROR_INPUT, "--points: cannot read '%s': %s", path,
                       strerror(errno));
    mo_points points = {.lines = {.file = file, .name = piped ? "standard input" : path},
                        .dimension = mo_problem_shape(problem)->dimension,
                        .names = mo_problem_shape(problem)->names};
    const mo_shape *shape = mo_problem_shape(problem);
    /* The point, then its value and its constraints. */
    double *x = calloc(shape->dimension + 1 + shape->inequalities + shape->equalities, sizeof *x);
    mo_status status = x ? evaluate_each(problem, &points, x, error) : MO_OUT_OF_MEMORY(error);
    free(x);
    mo_lines_release(&points.lines);
    if (!piped)
        fclose(file);
    return status;
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    mo_problem *problem = NULL;
    cli_reserve_output();
    mo_status status = cli_open_problem(arguments->operands[0], arguments, &problem, &error);
    if (status == MO_OK)
        status = evaluate_file(problem, cli_value(arguments, "points"), &error);
    mo_problem_destroy(problem);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {
    CLI_PROBLEM_OPTIONS,
    {"points", 0, "FILE", "read the points from FILE, not from standard input"},
    CLI_ISOLATION_OPTIONS,
    CLI_QUIET_OPTION,
    {0},
};

const cli_command eval_command = {
    .name = "eval",
    .operands = "PROBLEM",
    .summary = "Evaluate points",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes =
        "Takes a point a line, with spaces, commas or tabs between its numbers, and prints a\n"
        "value a line, to the same bits as a search sees. Points may lie outside the bounds.\n\n"
        "Example: echo 1 2 3 | metaopt eval bench:sphere --dim 3",
    .run = perform,
};
