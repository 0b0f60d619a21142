#include "cli/campaign/campaign.h"

#include "cli/terminal.h"

mo_status campaign_print_added(const cli_arguments *arguments, uint64_t added, uint64_t known,
                               mo_error *error)
{
    if (cli_has(arguments, "json"))
        return cli_print_json(
            json_pack("{sI sI}", "added", (json_int_t)added, "earlier", (json_int_t)known), error);
    printf("Added %s runs to %s; %s were there already.\n", terminal_count(added).text,
           cli_value(arguments, "db"), terminal_count(known).text);
    return MO_OK;
}

static const cli_command *const actions[] = {
    &campaign_run_command,    &campaign_status_command,
    &campaign_report_command, &campaign_export_command,
    &campaign_import_command, &campaign_merge_command,
    &campaign_verify_command, NULL,
};

const cli_command campaign_command = {
    .name = "campaign",
    .operands = "ACTION",
    .summary = "Run and compare many searches",
    .actions = actions,
    .notes = "A campaign file names algorithms, problems and the values to try:\n\n"
             "  [campaign]\n  runs = 15\n  evals = 1e3 * dim\n\n"
             "  [algorithm pso]\n  population = 20, 40\n\n"
             "  [problem bench:ackley]\n  dim = 10, 30\n  shift = 1\n\n"
             "Example: metaopt campaign run mine.ini --db mine.db",
};
