#include <stdlib.h>
#include <unistd.h>

#include "cli/controller/controller.h"
#include "cli/controller/evaluation-files.h"
#include "cli/controller/protocol.h"
#include "cli/controller/training-options.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "core/base/error.h"
#include "core/base/json.h"

typedef struct inquiry {
    const cli_arguments *arguments;
    cli_protocol read;
    evaluation_files files;
    evaluation **evaluations; /* one for each algorithm */
    size_t count;
    json_t *result;
} inquiry;

static void show_progress(const char *algorithm, const char *stage, double fraction)
{
    mo_error line;
    mo_error_format(&line, "%.100s: %s", algorithm, stage);
    terminal_show_progress(fraction, line.message);
}

static void show_nothing(const char *algorithm, const char *stage, double fraction)
{
    (void)algorithm, (void)stage, (void)fraction;
}

static const char *advice_on_a_stop(const inquiry *self)
{
    return self->files.policies ? "the same command goes on with the policies in --out"
                                : "with --out, the policies would be kept";
}

static void abandon(void *context)
{
    terminal_clear_status();
    fprintf(stderr, "metaopt: stopped in the middle of a run; %s\n", advice_on_a_stop(context));
    _exit(EXIT_SIGNAL_BASE + watch_signal());
}

static mo_status prepare(inquiry *self, mo_error *error)
{
    evaluation_protocol *protocol = &self->read.protocol;
    protocol->interrupted = watch_signal;
    protocol->show = cli_has(self->arguments, "quiet") ? show_nothing : show_progress;
    mo_status status = cli_read_protocol(self->arguments, &self->read, error);
    if (status != MO_OK)
        return status;
    size_t count = gyms_count(protocol->host);
    self->evaluations = (evaluation **)calloc(count, sizeof *self->evaluations);
    self->result = json_pack("{s[] s[]}", "unfinished", "algorithms");
    if (!self->evaluations || !self->result)
        return MO_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count && status == MO_OK; i++) {
        status = evaluation_create(protocol, i, &self->evaluations[self->count++], error);
        if (json_array_append_new(json_object_get(self->result, "unfinished"),
                                  mo_json_text(gym_title(gyms_at(protocol->host, i)))) != 0)
            status = MO_OUT_OF_MEMORY(error);
    }
    if (status == MO_ERROR_INPUT && count > 1 && protocol->policy)
        mo_error_append(error, " (--algorithm picks one of the file's)");
    if (status == MO_OK && cli_has(self->arguments, "out"))
        status = evaluation_files_open(&self->files, cli_value(self->arguments, "out"), error);
    protocol->store = self->files.policies;
    return status;
}

/* Its results are out before the next algorithm starts. */
static mo_status evaluate(inquiry *self, evaluation *next, mo_error *error)
{
    mo_status status = evaluation_perform(next, error);
    terminal_clear_status();
    if (status != MO_OK)
        return status;
    json_t *summary = evaluation_summarise(next);
    if (json_array_append_new(json_object_get(self->result, "algorithms"), summary) != 0)
        return MO_OUT_OF_MEMORY(error);
    json_array_remove(json_object_get(self->result, "unfinished"), 0);
    if (self->files.policies)
        status = evaluation_files_write(&self->files, self->result, self->evaluations, error);
    if (!cli_has(self->arguments, "json") &&
        !evaluation_write_text(stdout, summary, terminal_bold(), terminal_plain()))
        status = MO_OUT_OF_MEMORY(error);
    fflush(stdout);
    return status;
}

static mo_status evaluate_all(inquiry *self, mo_error *error)
{
    mo_status status = watch_start(NULL, (watch_plan){.abandon = abandon, .context = self}, error);
    if (status != MO_OK)
        return status;
    for (size_t i = 0; i < self->count && status == MO_OK; i++)
        status = evaluate(self, self->evaluations[i], error);
    watch_stop();
    if (status != MO_OK && watch_signal() != 0)
        mo_error_append(error, "; %s", advice_on_a_stop(self));
    if (status == MO_OK && cli_has(self->arguments, "json"))
        return cli_print_json(json_incref(self->result), error);
    if (status == MO_OK && self->files.policies)
        printf("These tables, their JSON, a CSV of every run and the policies are in %s\n",
               cli_value(self->arguments, "out"));
    return status;
}

static int perform(const cli_arguments *arguments)
{
    inquiry self = {.arguments = arguments};
    mo_error error;
    mo_status status = prepare(&self, &error);
    if (status == MO_OK)
        status = evaluate_all(&self, &error);
    int exit_status = cli_conclude(status, &error);
    for (size_t i = 0; i < self.count; i++)
        evaluation_destroy(self.evaluations[i]);
    free((void *)self.evaluations);
    json_decref(self.result);
    evaluation_files_release(&self.files);
    cli_release_protocol(&self.read);
    return status != MO_OK && watch_signal() != 0 ? EXIT_SIGNAL_BASE + watch_signal() : exit_status;
}

static const cli_option options[] = {
    {"folds", 0, "K", "hold each family out in one of K folds (3; none with --test)"},
    {"test", 0, "FILE", "train on all of CAMPAIGN, and score this file's problems; repeatable"},
    {"seeds", 0, "N", "the trainings to compare, from --seed up (5)"},
    {"runs", 0, "N", "of each player on each problem (as the files say)"},
    {"policy", 0, "FILE|ddqn", "score this policy, or the one that ships, and train no other ddqn"},
    {"references", 0, "LIST", "other algorithms, polish, or none (polish,lshade,auto)"},
    {"algorithm", 0, "NAME", "only this one of the file's"},
    CLI_TRAINING_OPTIONS,
    {"out", 'o', "DIR", "write the results there, and keep the policies for another time"},
    CLI_JSON_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

const cli_command controller_evaluate_command = {
    .name = "controller evaluate",
    .operands = "CAMPAIGN",
    .summary = "Find out whether a policy helps on problems that it never trained on",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes =
        "With --out it may be killed at any time; the same command then trains only what is\n"
        "missing. Exit status: 0 done, 1 a run or a write failed, 2 bad input, 128 + signal.\n\n"
        "Example: metaopt controller evaluate mine.ini --out evaluation",
    .run = perform,
};
