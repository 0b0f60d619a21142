#include <math.h>
#include <string.h>

#include "campaign/status.h"
#include "cli/campaign/campaign.h"
#include "cli/terminal.h"
#include "core/base/json.h"

static mo_number_text count_at(const json_t *object, const char *key)
{
    return terminal_count((uint64_t)mo_json_member_integer(object, key));
}

static void print_counts(const char *title, int width, const json_t *row)
{
    printf("%-*s  %10s  %10s  %10s\n", width, title, count_at(row, "finished").text,
           count_at(row, "failed").text, count_at(row, "missing").text);
}

static void print_state(const json_t *status)
{
    const json_t *launch = json_object_get(status, "launch");
    const char *shard = mo_json_member_text(launch, "shard");
    double left = mo_json_member_number(launch, "seconds_left");
    if (json_is_true(json_object_get(status, "running"))) {
        printf("It is running, since %s", mo_json_member_text(launch, "started"));
        if (!isnan(left))
            printf(", with about %s left", terminal_duration(fmax(ceil(left), 1)).text);
        puts(".");
    } else if (mo_json_member_integer(status, "missing") == 0) {
        puts("It is complete.");
    } else if (*shard && mo_json_member_number(launch, "runs_left") == 0) {
        printf("Shard %s is complete; 'campaign merge' brings in the others.\n", shard);
    } else {
        puts("It is not running; 'campaign run' makes what is missing.");
    }
}

static void print_status(const json_t *status)
{
    const json_t *algorithms = json_object_get(status, "algorithms"), *row = NULL;
    int width = (int)strlen("algorithm");
    for (size_t i = 0; (row = json_array_get(algorithms, i)); i++)
        width = (int)fmax(width, (double)strnlen(mo_json_member_text(row, "algorithm"), 60));
    printf("%-*s  %10s  %10s  %10s\n", width, "algorithm", "finished", "failed", "missing");
    for (size_t i = 0; (row = json_array_get(algorithms, i)); i++)
        print_counts(mo_json_member_text(row, "algorithm"), width, row);
    print_counts("all", width, status);
    putchar('\n');
    for (size_t i = 0; (row = json_array_get(json_object_get(status, "failures"), i)); i++)
        printf("%s failed, such as %s on %s with seed %lld: %s\n", count_at(row, "runs").text,
               mo_json_member_text(row, "algorithm"), mo_json_member_text(row, "problem"),
               (long long)mo_json_member_integer(row, "seed"), mo_json_member_text(row, "message"));
    print_state(status);
}

static int perform(const cli_arguments *arguments)
{
    mo_error error;
    campaign_store *store = NULL;
    json_t *found = NULL;
    mo_status status = store_open(arguments->operands[0], STORE_SNAPSHOT, &store, &error);
    if (status == MO_OK)
        status = status_of_store(store, &found, &error);
    store_close(store);
    if (status == MO_OK && cli_has(arguments, "json"))
        status = cli_print_json(json_incref(found), &error);
    else if (status == MO_OK)
        print_status(found);
    json_decref(found);
    return cli_conclude(status, &error);
}

static const cli_option options[] = {CLI_JSON_OPTION, {0}};

const cli_command campaign_status_command = {
    .name = "campaign status",
    .operands = "DB",
    .summary = "Say how far it has got, and what failed",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "It works while the campaign runs.",
    .run = perform,
};
