#include "cli/controller/controller.h"

#include <stddef.h>

#include "core/base/error.h"
#include "core/base/output.h"

mo_status controller_check_writable(const char *path, mo_error *error)
{
    mo_output trial = {0};
    mo_status status = path ? mo_output_open(&trial, path, error) : MO_OUT_OF_MEMORY(error);
    mo_output_discard(&trial);
    return status;
}

static const cli_command *const actions[] = {
    &controller_train_command,
    &controller_evaluate_command,
    NULL,
};

const cli_command controller_command = {
    .name = "controller",
    .operands = "ACTION",
    .summary = "Train and test policies that steer a search",
    .actions = actions,
    .notes = "Both take their algorithm, problems and budgets from a campaign file.\n\n"
             "Example: metaopt controller train mine.ini --out mine.policy",
};
