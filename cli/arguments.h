/* A subcommand's arguments, parsed and explained from one table. Options must be spelt in full,
 * which getopt_long does not demand: an abbreviation would break when a later option shares it. */
#ifndef MO_CLI_ARGUMENTS_H
#define MO_CLI_ARGUMENTS_H

#include <stdbool.h>

#include <metaopt/metaopt.h>

typedef struct cli_option {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* what it takes, for the help; NULL for a switch */
    const char *help;
} cli_option;

/* As its help, makes an option another spelling of the one before it. */
#define CLI_SAME_AS_ABOVE "the same"

typedef struct cli_given {
    const cli_option *option;
    const char *value;
} cli_given;

typedef struct cli_arguments {
    const char **operands; /* ends at NULL */
    size_t operand_count;
    cli_given *given; /* in the order typed */
    size_t given_count;
    bool wants_help;
} cli_arguments;

typedef struct cli_command {
    const char *name, *operands, *summary;
    size_t least_operands, most_operands;
    const cli_option *options; /* ends at a NULL name */
    const char *notes;
    /* Why there is no such option, where the nearest name would mislead. May be, or give, NULL. */
    const char *(*why_not)(const char *name);
    int (*run)(const cli_arguments *arguments); /* returns the exit status */
    /* In place of the options and `run`: commands named "NAME ACTION". Ends at NULL. */
    const struct cli_command *const *actions;
} cli_command;

/* Release the arguments even after a failure. */
mo_status cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments,
                    mo_error *error);
void cli_release(cli_arguments *arguments);
void cli_print_help(const cli_command *command);
const cli_option *cli_option_named(const cli_command *command, const char *name); /* or NULL */

bool cli_has(const cli_arguments *arguments, const char *option);
/* The last value given, or NULL. */
const char *cli_value(const cli_arguments *arguments, const char *option);

#endif
