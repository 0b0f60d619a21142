#include <string.h>

#include "campaign/logs/export.h"
#include "campaign/report/writers.h"
#include "cli/campaign/campaign.h"
#include "cli/paths.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/output.h"

typedef struct export_format {
    const char *name;
    /* One of these: */
    mo_status (*write)(campaign_store *store, const cli_arguments *arguments, FILE *file,
                       mo_error *error);
    const log_format *logs;
} export_format;

static mo_status write_csv(campaign_store *store, const cli_arguments *arguments, FILE *file,
                           mo_error *error)
{
    return export_csv(store, cli_has(arguments, "timings"), file, error);
}

static mo_status write_latex(campaign_store *store, const cli_arguments *arguments, FILE *file,
                             mo_error *error)
{
    (void)arguments;
    return export_latex(store, file, error);
}

/* The first is the default. */
static const export_format formats[] = {
    {"csv", .write = write_csv},
    {"latex", .write = write_latex},
    {"coco", .logs = &coco_format},
    {"ioh", .logs = &ioh_format},
    {0},
};

static mo_status choose_format(const cli_arguments *arguments, const export_format **format,
                               mo_error *error)
{
    const char *name = cli_value(arguments, "format");
    const char *path = cli_value(arguments, "out"), *suffix = path ? strrchr(path, '.') : NULL;
    if (!name && suffix && mo_names_match(suffix, ".tex"))
        name = "latex";
    for (*format = formats; (*format)->name; ++*format)
        if (!name || mo_names_match(name, (*format)->name))
            return MO_OK;
    mo_error_format(error, "--format must be %s", formats->name);
    for (const export_format *other = formats + 1; other->name; other++)
        mo_error_append(error, "%s%s", other[1].name ? ", " : " or ", other->name);
    mo_error_append(error, ", not '%.100s'", name);
    return MO_ERROR_INPUT;
}

static mo_status write_file(campaign_store *store, const export_format *format,
                            const cli_arguments *arguments, mo_error *error)
{
    const char *path = cli_value(arguments, "out");
    mo_output output = {0};
    mo_status status = path ? mo_output_open(&output, path, error) : MO_OK;
    if (status == MO_OK)
        status = format->write(store, arguments, path ? output.file : stdout, error);
    if (status == MO_OK && path)
        status = mo_output_commit(&output, error);
    mo_output_discard(&output);
    return status;
}

static void warn_of(uint64_t runs, const char *kind)
{
    if (runs > 0)
        fprintf(stderr, "metaopt: warning: left out %s run%s %s\n", terminal_count(runs).text,
                runs == 1 ? "" : "s", kind);
}

static mo_status write_folder(campaign_store *store, const export_format *format,
                              const cli_arguments *arguments, mo_error *error)
{
    const char *path = NULL;
    export_tally tally = {0};
    mo_status status = cli_require(arguments, "out", "the folder for the logs", &path, error);
    if (status == MO_OK)
        status = export_logs(store, format->logs, path, &tally, error);
    if (status != MO_OK)
        return status;
    printf("Wrote %s runs to %s.\n", terminal_count(tally.written).text, path);
    warn_of(tally.unfinished, "that failed");
    warn_of(tally.without_trace, "from a CSV, which has no traces");
    warn_of(tally.without_optimum, "with no known least value; --format ioh needs none");
    if (tally.noisy > 0)
        fputs("metaopt: warning: the logs of noisy runs end on the luckiest sample, not on the "
              "final estimate; --format csv has that\n",
              stderr);
    return MO_OK;
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    const char *path = cli_value(arguments, "out");
    const export_format *format = NULL;
    campaign_store *store = NULL;
    mo_status status = choose_format(arguments, &format, &error);
    if (status == MO_OK && format->write != write_csv && cli_has(arguments, "timings"))
        status = MO_FAIL(&error, MO_ERROR_INPUT, "--timings is only for --format csv");
    if (status == MO_OK && path && paths_are_one(path, arguments->operands[0]))
        status = MO_FAIL(&error, MO_ERROR_INPUT, "--out '%s' is the database itself", path);
    if (status == MO_OK)
        status = store_open(arguments->operands[0], STORE_SNAPSHOT, &store, &error);
    if (status == MO_OK)
        status = (format->logs ? write_folder : write_file)(store, format, arguments, &error);
    store_close(store);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {
    {"format", 0, "NAME", "csv (the default), latex (the default for a .tex file), coco or ioh"},
    {"out", 'o', "PATH", "the file (default: standard output); for coco and ioh, the folder"},
    {"timings", 0, NULL, "add each run's seconds, worker and machine to the CSV"},
    {0}};

const cli_command campaign_export_command = {
    .name = "campaign export",
    .operands = "DB",
    .summary = "Write the runs for other programs",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "Example: metaopt campaign export mine.db --format csv --out mine.csv",
    .run = perform,
};
