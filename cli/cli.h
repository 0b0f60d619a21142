/* What the subcommands share. */
#ifndef MO_CLI_H
#define MO_CLI_H

#include <jansson.h>
#include <stdio.h>

#include "cli/arguments.h"
#include "core/base/points.h"

enum {
    EXIT_FINISHED = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INFEASIBLE = 3,
    EXIT_SIGNAL_BASE = 128
};

extern const cli_command run_command, resume_command, eval_command, list_command, describe_command,
    plugin_command, campaign_command, controller_command;

/* Prints the error's line if there is one, and returns the exit status for `status`. */
int cli_conclude(mo_status status, const mo_error *error);
/* For output that a program will read. From now on, what is printed to standard output, as by a
 * plugin, goes to standard error, and only cli_output() reaches the reader. */
void cli_reserve_output(void);
FILE *cli_output(void);
/* Turns `exit_status` into a failure if standard output could not be written. */
int cli_flush(int exit_status);

/* Writes the object as one line, after its `format` and `version`, and releases it. */
mo_status cli_write_json(FILE *file, json_t *object, mo_error *error);
mo_status cli_print_json(json_t *object, mo_error *error);

#define CLI_JSON_OPTION {"json", 0, NULL, "print one JSON object in place of the text"}
#define CLI_QUIET_OPTION {"quiet", 'q', NULL, "show no progress"}

/* Leaves *number as it is if the option is not given. */
mo_status cli_read_count(const cli_arguments *arguments, const char *option, double least,
                         double most, uint64_t *number, mo_error *error);
/* The value of an option that must be given; `what` says what it is for. */
mo_status cli_require(const cli_arguments *arguments, const char *option, const char *what,
                      const char **value, mo_error *error);

/* That of --seed, or else one drawn from the system. */
mo_status cli_read_seed(const cli_arguments *arguments, uint64_t *seed, mo_error *error);

/* Call it after each point: at the first, it tells of any lines passed over. */
void cli_note_titles(const mo_points *points);

/* The rows of an option table that cli_open_problem reads. */
#define CLI_PROBLEM_OPTIONS                                                                        \
    {"param", 'p', "K=V", "a parameter of the problem; repeatable"},                               \
        {"dim", 0, "N", "short for -p dim=N"}

/* And those that only some of its callers have. */
#define CLI_ISOLATION_OPTIONS                                                                      \
    {"isolate", 0, NULL, "evaluate in worker processes: a crash or a hang fails one point"},       \
        {"timeout", 0, "SECONDS",                                                                  \
         "with --isolate, the longest that a point may take (default: 60)"}

/* Loads the problem, sets its parameters from the options, opens it and isolates it if asked. The
 * caller destroys *problem even after a failure. */
mo_status cli_open_problem(const char *name, const cli_arguments *arguments, mo_problem **problem,
                           mo_error *error);

/* The same, with the caller's own environment and never isolated. */
mo_status cli_open_problem_in(const mo_environment *environment, const char *name,
                              const cli_arguments *arguments, mo_problem **problem,
                              mo_error *error);

/* Whether a plugin of that name is there, sound or not. It loads none. */
bool cli_problem_is_listed(const char *name);

/* The rows of an option table that cli_set_algorithm reads. */
#define CLI_ALGORITHM_OPTIONS                                                                      \
    {"set", 'a', "K=V", "a parameter of the algorithm; repeatable"},                               \
        {"pop", 0, "N", "short for -a population=N"}

mo_status cli_set_algorithm(const cli_arguments *arguments, mo_solver *solver, mo_error *error);

#endif
