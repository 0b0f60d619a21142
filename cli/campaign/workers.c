/* The workers of `campaign run` and `campaign verify`, their signals and their progress. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/file/syntax.h"
#include "campaign/folder.h"
#include "cli/campaign/campaign.h"
#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/sizes.h"
#include "core/base/system.h"

enum { MOST_WARNINGS = 10 };

static volatile sig_atomic_t interrupted;
static bool is_quiet;

static void note_signal(int number)
{
    interrupted = number;
}

static void warn(const char *text)
{
    static unsigned long long count;
    if (++count > MOST_WARNINGS + 1)
        return;
    terminal_clear_status();
    fprintf(stderr, "metaopt: warning: %s\n",
            count <= MOST_WARNINGS ? text : "further warnings are not shown");
}

void campaign_show_progress(const dispatch_progress *progress)
{
    char text[200];
    int length = snprintf(text, sizeof text, "%s of %s runs", terminal_count(progress->done).text,
                          terminal_count(progress->total).text);
    if (progress->failed > 0)
        length += snprintf(text + length, sizeof text - (size_t)length, ", %s failed",
                           terminal_count(progress->failed).text);
    if (!isnan(progress->seconds_left))
        snprintf(text + length, sizeof text - (size_t)length, ", about %s left",
                 terminal_duration(fmax(ceil(progress->seconds_left), 1)).text);
    if (!is_quiet)
        terminal_show_progress((double)progress->done / (double)progress->total, text);
}

static size_t usual_jobs(const pool_setting *setting)
{
    if (setting->world)
        return 1;
    const char *first = json_string_value(json_array_get(setting->devices, 0));
    bool has_gpus = mo_device_kind() && strcmp(mo_device_kind(), "gpu") == 0;
    size_t gpus = has_gpus && !mo_names_match(first, "cpu") ? (size_t)mo_device_count() : 0;
    if (mo_names_match(first, "gpu"))
        return mo_larger(gpus, 1);
    if (!mo_names_match(first, "auto") && !mo_names_match(first, "cpu"))
        return json_array_size(setting->devices);
    return mo_larger(mo_larger(mo_core_count() / setting->threads, gpus), 1);
}

static mo_status check_devices(const json_t *devices, mo_error *error)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *name = json_string_value(json_array_get(devices, i));
        double number = 0;
        if (mo_names_match(name, "auto") || mo_names_match(name, "cpu") ||
            mo_names_match(name, "gpu"))
            continue;
        if (!mo_number_parse(name, &number) || number < 0 || number != floor(number) ||
            number >= mo_device_count())
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "there is no device '%.100s'; give auto, cpu, gpu, or numbers from "
                           "'metaopt list devices'",
                           name);
    }
    return MO_OK;
}

static mo_status read_setting(const cli_arguments *arguments, pool_setting *setting,
                              mo_error *error)
{
    const char *asked = cli_value(arguments, "device");
    mo_status status = list_split(asked ? asked : "auto", LIST_OF_WORDS, &setting->devices, error);
    if (status == MO_OK)
        status = check_devices(setting->devices, error);
    if (status != MO_OK) {
        mo_error_prepend(error, "--device: ");
        return status;
    }
    uint64_t threads = 1;
    status = cli_read_count(arguments, "threads", 1, MO_THREADS_MOST, &threads, error);
    setting->threads = (unsigned)threads;
    uint64_t jobs = mo_smaller(usual_jobs(setting), POOL_MOST_JOBS);
    if (status == MO_OK)
        status = cli_read_count(arguments, "jobs", 1, POOL_MOST_JOBS, &jobs, error);
    setting->jobs = jobs;
    return status;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        /* As nohup leaves it. */
        if (numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &action) == 0 &&
            action.sa_handler == SIG_IGN)
            continue;
        action =
            (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
        sigaction(numbers[i], &action, NULL);
    }
}

static int lead_pool(const cli_arguments *arguments, const pool_setting *setting,
                     campaign_leader *lead)
{
    mo_error error;
    int exit_status = EXIT_FINISHED;
    worker_pool *pool = pool_create(setting);
    mo_status status =
        pool ? lead(arguments, pool, &exit_status, &error) : MO_OUT_OF_MEMORY(&error);
    terminal_clear_status();
    if (status != MO_OK)
        exit_status = cli_conclude(status, &error);
    fflush(cli_output());
    pool_destroy(pool, setting);
    return interrupted ? EXIT_SIGNAL_BASE + interrupted : exit_status;
}

int campaign_with_workers(const cli_arguments *arguments, campaign_leader *lead)
{
    pool_setting setting = {.interrupted = &interrupted, .warn = warn};
    is_quiet = cli_has(arguments, "quiet");
    mo_error error;
    mo_status status = folder_anchor_plugin_path(&error);
    if (status == MO_OK)
        status = world_join(&setting.world, &error);
    bool leads = !setting.world || world_rank(setting.world) == 0;
    if (status == MO_OK)
        status = read_setting(arguments, &setting, &error);
    catch_signals();
    int exit_status = EXIT_FINISHED;
    if (status != MO_OK && leads)
        exit_status = cli_conclude(status, &error);
    else if (leads)
        exit_status = lead_pool(arguments, &setting, lead);
    else if (status == MO_OK)
        pool_serve(&setting);
    world_leave(setting.world);
    json_decref(setting.devices);
    return exit_status;
}
