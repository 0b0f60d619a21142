#include "campaign/verify.h"
#include "cli/campaign/campaign.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/json.h"

enum { USUAL_SAMPLE = 20, MOST_TOLD = 20 };

static void tell_difference(const campaign_case *of, const campaign_run *stored,
                            const campaign_run *repeated, const char *part)
{
    static unsigned long long told;
    if (++told > MOST_TOLD)
        return;
    terminal_clear_status();
    fprintf(stderr,
            "metaopt: run %u of %s on %s differs in its %s: the best was %s, and is now %s\n",
            stored->number, of->algorithm->title, of->problem->title, part,
            mo_number_exact(stored->best).text, mo_number_exact(repeated->best).text);
}

static mo_status print_tally(const cli_arguments *arguments, const verify_tally *tally,
                             uint64_t seed, mo_error *error)
{
    if (cli_has(arguments, "json"))
        return cli_print_json(
            json_pack("{sI sI sI sI sI}", "repeatable", (json_int_t)tally->repeatable, "repeated",
                      (json_int_t)tally->repeated, "different", (json_int_t)tally->different,
                      "others", (json_int_t)tally->others, "seed", (json_int_t)seed),
            error);
    printf("Repeated %s of %s runs", terminal_count(tally->repeated).text,
           terminal_count(tally->repeatable).text);
    if (tally->repeated < tally->repeatable)
        printf(" (--seed %llu)", (unsigned long long)seed);
    if (tally->different > 0)
        printf(": %s differ.\n", terminal_count(tally->different).text);
    else
        puts(": all have the same bits.");
    if (tally->others > 0)
        printf("%s others are imported, failed or limited by time, and cannot be checked.\n",
               terminal_count(tally->others).text);
    return MO_OK;
}

static mo_status lead(const cli_arguments *arguments, worker_pool *pool, int *exit_status,
                      mo_error *error)
{
    verify_request request = {.sample = USUAL_SAMPLE,
                              .folder = cli_value(arguments, "folder"),
                              .view = campaign_show_progress,
                              .tell_difference = tell_difference};
    campaign_store *store = NULL;
    verify_tally tally = {0};
    mo_status status =
        cli_read_count(arguments, "sample", 1, MO_INTEGER_MOST, &request.sample, error);
    if (cli_has(arguments, "all"))
        request.sample = UINT64_MAX;
    if (status == MO_OK)
        status = cli_read_seed(arguments, &request.seed, error);
    if (status == MO_OK)
        status = store_open(arguments->operands[0], STORE_READ, &store, error);
    if (status == MO_OK)
        status = verify_runs(pool, store, &request, &tally, error);
    store_close(store);
    terminal_clear_status();
    if (status == MO_OK && tally.repeatable == 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' has no run that can be repeated: one must have finished here, and not "
                       "be limited by time",
                       arguments->operands[0]);
    *exit_status = tally.different > 0 ? EXIT_FAILED : EXIT_FINISHED;
    return status == MO_OK ? print_tally(arguments, &tally, request.seed, error) : status;
}

static int perform(const cli_arguments *arguments)
{
    return campaign_with_workers(arguments, lead);
}

static const cli_option options[] = {
    {"sample", 0, "N", "how many runs to draw (default: 20)"},
    {"all", 0, NULL, "repeat every run"},
    {"seed", 0, "N", "of the draw (default: another each time)"},
    {"folder", 0, "DIR", "where the campaign's own plugins and inputs are now"},
    CAMPAIGN_WORKER_OPTIONS,
    CLI_JSON_OPTION,
    {0},
};

const cli_command campaign_verify_command = {
    .name = "campaign verify",
    .operands = "DB",
    .summary = "Repeat runs, and compare their bits",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "It compares the best value, the best point, the evaluations and the whole trace.\n"
             "Exit status: 0 all are the same, 1 some differ, 2 bad input.",
    .run = perform,
};
