#include <stdlib.h>
#include <string.h>

#include "campaign/report/writers.h"
#include "cli/campaign/campaign.h"
#include "cli/paths.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/output.h"

static mo_status write_page(const campaign_report *report, const char *database, const char *folder,
                            const char *path, mo_error *error)
{
    if (paths_are_one(path, database))
        return MO_FAIL(error, MO_ERROR_INPUT, "'%s' is the database itself", path);
    mo_output output = {0};
    mo_status status = mo_folder_make(folder, error);
    if (status == MO_OK)
        status = mo_output_open(&output, path, error);
    if (status != MO_OK)
        return status;
    const char *slash = strrchr(database, '/');
    report_write_html(output.file, report, slash ? slash + 1 : database);
    return mo_output_commit(&output, error);
}

static mo_status present(const campaign_report *report, const cli_arguments *arguments,
                         mo_error *error)
{
    const char *folder = cli_value(arguments, "out");
    char *path = NULL;
    if (folder && asprintf(&path, "%s/report.html", folder) < 0)
        return MO_OUT_OF_MEMORY(error);
    mo_status status =
        path ? write_page(report, arguments->operands[0], folder, path, error) : MO_OK;
    if (status == MO_OK && cli_has(arguments, "json")) {
        status = cli_print_json(report_as_json(report), error);
    } else if (status == MO_OK) {
        report_write_text(stdout, report, terminal_bold(), terminal_plain());
        if (path)
            printf("\nThe pictures are in %s\n", path);
    }
    free(path);
    return status;
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    const report_options wanted = {.target = cli_value(arguments, "target"),
                                   .baseline = cli_value(arguments, "baseline"),
                                   .problem = cli_value(arguments, "problem"),
                                   .with_pictures = cli_has(arguments, "out")};
    campaign_store *store = NULL;
    campaign_report report = {0};
    const char *folder = NULL;
    mo_status status =
        wanted.with_pictures
            ? cli_require(arguments, "out", "the folder for report.html", &folder, &error)
            : MO_OK;
    if (status == MO_OK)
        status = store_open(arguments->operands[0], STORE_SNAPSHOT, &store, &error);
    if (status == MO_OK)
        status = report_make(store, wanted, &report, &error);
    /* Before any output, since a pager would keep a running campaign from committing. */
    store_close(store);
    if (status == MO_OK)
        status = present(&report, arguments, &error);
    report_release(&report);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {
    {"out", 'o', "DIR", "write report.html there, with pictures and provenance"},
    {"target", 0, "VALUE", "what counts as a success; may be a formula, as 'optimum + 1e-3'"},
    {"baseline", 0, "NAME", "test each algorithm against this one (default: every pair)"},
    {"problem", 0, "TEXT", "only the problems with this in their titles"},
    CLI_JSON_OPTION,
    {0}};

const cli_command campaign_report_command = {
    .name = "campaign report",
    .operands = "DB",
    .summary = "Compare the algorithms by tables, tests and pictures",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "Example: metaopt campaign report mine.db --out report",
    .run = perform,
};
