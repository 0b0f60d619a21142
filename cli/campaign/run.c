#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "campaign/file/file.h"
#include "campaign/inspect.h"
#include "campaign/shard.h"
#include "cli/campaign/campaign.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"

typedef struct launch {
    const cli_arguments *arguments;
    worker_pool *pool;
    const char *database; /* may be NULL in a dry run */
    launch_scope scope;
    campaign_plan plan;
    campaign_store *store;
    run_backlog backlog;
    launch_tally tally;
} launch;

static mo_status read_scope(const cli_arguments *arguments, launch_scope *scope, mo_error *error)
{
    const char *text = cli_value(arguments, "shard");
    *scope = (launch_scope){0, 1, cli_has(arguments, "retry-failed")};
    return text ? shard_read(text, &scope->shard, &scope->shards, error) : MO_OK;
}

static mo_status advise_on_change(mo_status status, mo_error *error)
{
    if (status == MO_ERROR_INPUT && strstr(error->message, "has changed since"))
        mo_error_append(
            error, "; restore it, use another --db, or add --redo-changed to replace those runs");
    return status;
}

static bool has_content(const char *path)
{
    struct stat file;
    return path && stat(path, &file) == 0 && file.st_size > 0;
}

static store_intent intent_of(const launch *self)
{
    return cli_has(self->arguments, "redo-changed") ? STORE_REDOES : STORE_REPLACES;
}

static mo_status rehearse(launch *self, mo_error *error)
{
    mo_status status = has_content(self->database)
                           ? store_open(self->database, STORE_READ, &self->store, error)
                           : MO_OK;
    if (self->store)
        status = advise_on_change(store_recognise(self->store, &self->plan, intent_of(self), error),
                                  error);
    if (status == MO_OK)
        status = launch_find_missing(self->store, &self->plan, self->scope, &self->backlog,
                                     &self->tally, error);
    double seconds = NAN;
    if (status == MO_OK)
        status = plan_estimate(self->pool, &self->plan, &self->backlog, &seconds, error);
    return status == MO_OK
               ? campaign_print_plan(&self->plan, &self->backlog, self->tally, seconds,
                                     pool_size(self->pool), cli_has(self->arguments, "json"), error)
               : status;
}

static mo_status print_outcome(const launch *self, const dispatch_progress *progress,
                               mo_error *error)
{
    uint64_t left = progress->total - progress->done,
             earlier = self->tally.planned - progress->total;
    uint64_t failed = self->tally.failed + progress->failed;
    size_t workers = pool_size(self->pool);
    double busy = progress->busy_seconds / (progress->seconds * (double)workers);
    if (cli_has(self->arguments, "json"))
        return cli_print_json(
            json_pack("{sI sI sI sI sI sf sI so sI}", "planned", (json_int_t)self->tally.planned,
                      "earlier", (json_int_t)earlier, "made", (json_int_t)progress->done, "failed",
                      (json_int_t)failed, "missing", (json_int_t)left, "seconds", progress->seconds,
                      "workers", (json_int_t)workers, "busy", mo_json_number(busy), "deleted",
                      (json_int_t)self->plan.stale_runs),
            error);
    if (progress->total > 0)
        printf("Made %s runs in %s, on %zu worker%s (%.0f%% busy).\n",
               terminal_count(progress->done).text, terminal_duration(progress->seconds).text,
               workers, workers == 1 ? "" : "s", 100 * fmin(busy, 1));
    if (earlier > 0)
        printf("%s of the %s runs were there already.\n", terminal_count(earlier).text,
               terminal_count(self->tally.planned).text);
    if (failed > 0)
        printf("%s failed; 'campaign status' says why, and --retry-failed tries them again.\n",
               terminal_count(failed).text);
    if (left > 0) {
        printf("%s are left; the same command goes on with them.\n", terminal_count(left).text);
    } else if (self->scope.shards == 1) {
        fputs("Next: metaopt campaign report ", stdout);
        mo_text_write_shell(stdout, self->database);
        puts(" --out report");
    }
    return MO_OK;
}

static mo_status carry_out(launch *self, int *exit_status, mo_error *error)
{
    mo_status status =
        self->store ? MO_OK : store_open(self->database, STORE_WRITE, &self->store, error);
    if (status == MO_OK)
        status = store_begin(self->store, true, error);
    if (status != MO_OK)
        return status;
    status =
        advise_on_change(store_register(self->store, &self->plan, intent_of(self), error), error);
    if (status == MO_OK)
        status = launch_find_missing(self->store, &self->plan, self->scope, &self->backlog,
                                     &self->tally, error);
    status = store_end(self->store, status, error);
    if (status == MO_OK && self->plan.stale_runs > 0 && !cli_has(self->arguments, "json")) {
        printf("Deleted %s runs whose plugin, input or revision had changed.\n",
               terminal_count(self->plan.stale_runs).text);
        fflush(stdout);
    }
    dispatch_progress progress = {0};
    if (status == MO_OK && self->backlog.total > 0)
        status = launch_make_runs(self->pool, self->store, &self->plan, self->scope, &self->backlog,
                                  campaign_show_progress, &progress, error);
    terminal_clear_status();
    *exit_status = self->tally.failed + progress.failed > 0 ? EXIT_FAILED : EXIT_FINISHED;
    return status == MO_OK ? print_outcome(self, &progress, error) : status;
}

static mo_status lead(const cli_arguments *arguments, worker_pool *pool, int *exit_status,
                      mo_error *error)
{
    launch self = {.arguments = arguments, .pool = pool, .database = cli_value(arguments, "db")};
    bool is_dry = cli_has(arguments, "dry-run");
    mo_status status = read_scope(arguments, &self.scope, error);
    if (status == MO_OK && !is_dry)
        status = cli_require(arguments, "db", "the database for the results; or add --dry-run",
                             &self.database, error);
    if (status == MO_OK)
        status = plan_read_file(arguments->operands[0], &self.plan, error);
    /* One that cannot be used is refused at once, but none is made for a faulty file. */
    if (status == MO_OK && !is_dry && has_content(self.database))
        status = store_open(self.database, STORE_WRITE, &self.store, error);
    if (status == MO_OK)
        status = plan_inspect(pool, &self.plan, error);
    if (status == MO_OK)
        status = is_dry ? rehearse(&self, error) : carry_out(&self, exit_status, error);
    backlog_release(&self.backlog);
    store_close(self.store);
    plan_release(&self.plan);
    return status;
}

static int perform(const cli_arguments *arguments)
{
    return campaign_with_workers(arguments, lead);
}

static const cli_option options[] = {
    {"db", 0, "FILE", "the database, which is made if it is missing"},
    {"dry-run", 0, NULL, "show the runs and an estimate of their time, and store nothing"},
    {"shard", 0, "I/N", "make only the Ith of N equal parts, for 'campaign merge' to join"},
    {"retry-failed", 0, NULL, "make the runs that failed again"},
    {"redo-changed", 0, NULL, "delete the runs whose plugin or input has changed, and run afresh"},
    CAMPAIGN_WORKER_OPTIONS,
    CLI_JSON_OPTION,
    {0},
};

const cli_command campaign_run_command = {
    .name = "campaign run",
    .operands = "FILE",
    .summary = "Make the runs that the database lacks",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes =
        "It may be killed at any time, and run again. 'metaopt campaign --help' shows a file.\n"
        "Exit status: 0 done, 1 some runs failed, 2 bad input, 128 + signal.\n\n"
        "Example: mpirun -n 64 metaopt campaign run mine.ini --db mine.db",
    .run = perform,
};
