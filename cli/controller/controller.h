/* The actions of `metaopt controller`. */
#ifndef MO_CLI_CONTROLLER_H
#define MO_CLI_CONTROLLER_H

#include "cli/cli.h"

extern const cli_command controller_train_command, controller_evaluate_command;

/* Tries the file, and leaves it as it was. A NULL path means that memory is out. */
mo_status controller_check_writable(const char *path, mo_error *error);

#endif
