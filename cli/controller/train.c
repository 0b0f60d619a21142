#include <math.h>
#include <string.h>
#include <unistd.h>

#include "campaign/gym/gym.h"
#include "cli/controller/controller.h"
#include "cli/controller/training-files.h"
#include "cli/controller/training-options.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/system.h"
#include "core/base/text.h"

typedef struct lesson {
    const cli_arguments *arguments;
    control_training training;
    training_files files;
    const control_gym *gym;
    control_role role;
    control_policy *policy;
    double started;
    control_progress progress; /* the latest */
    control_stage curve[CONTROL_STAGES];
} lesson;

static void show_progress(const lesson *self)
{
    const control_progress *now = &self->progress;
    double seconds = mo_clock() - self->started;
    double played = (double)(now->episodes - now->resumed_episodes);
    double left = (double)(self->training.episodes - now->episodes);
    char score[48] = "", text[200];
    if (now->stage_count > 0)
        snprintf(score, sizeof score, ", score %s",
                 mo_number_rounded(now->curve[now->stage_count - 1].score, 3).text);
    snprintf(text, sizeof text, "%s of %s runs%s, about %s left",
             terminal_count(now->episodes).text, terminal_count(self->training.episodes).text,
             score, terminal_duration(fmax(ceil(seconds * left / played), 1)).text);
    terminal_show_progress((double)now->episodes / (double)self->training.episodes, text);
}

static bool note_progress(void *context, const control_progress *progress)
{
    lesson *self = context;
    self->progress = *progress;
    self->progress.curve =
        memcpy(self->curve, progress->curve, progress->stage_count * sizeof *self->curve);
    if (!cli_has(self->arguments, "quiet"))
        show_progress(self);
    return watch_signal() == 0;
}

static void abandon(void *context)
{
    (void)context;
    terminal_clear_status();
    fputs("metaopt: stopped in the middle of a run; the same command goes on from the last "
          "checkpoint\n",
          stderr);
    _exit(EXIT_SIGNAL_BASE + watch_signal());
}

static mo_status pick_gym(const campaign_gyms *gyms, const control_gym **gym, mo_error *error)
{
    *gym = gyms_at(gyms, 0);
    if (gyms_count(gyms) == 1)
        return MO_OK;
    mo_error_format(error, "a policy is for one algorithm, and %.200s has %zu; pick one with",
                    gyms_path(gyms), gyms_count(gyms));
    for (size_t i = 0; i < gyms_count(gyms) && i < 4; i++)
        mo_error_append(error, "%s --algorithm '%.100s'", i ? " or" : "",
                        gym_title(gyms_at(gyms, i)));
    return MO_ERROR_INPUT;
}

static mo_status train(lesson *self, mo_error *error)
{
    self->training.state_path = self->files.paths[TRAINED_CHECKPOINT];
    self->training.report = note_progress;
    self->training.context = self;
    self->started = mo_clock();
    mo_status status = watch_start(NULL, (watch_plan){.abandon = abandon}, error);
    if (status != MO_OK)
        return status;
    if (!cli_has(self->arguments, "quiet"))
        terminal_show_status(-1, "playing the first runs");
    status = control_train(self->gym, &self->training, &self->policy, error);
    watch_stop();
    terminal_clear_status();
    return status;
}

static json_t *curve_json(const control_progress *progress)
{
    json_t *stages = json_array();
    for (size_t i = 0; i < progress->stage_count; i++) {
        const control_stage *stage = &progress->curve[i];
        json_array_append_new(
            stages, json_pack("{sI so so so so}", "episodes", (json_int_t)stage->episodes, "score",
                              mo_json_number(stage->score), "expected",
                              mo_json_number(stage->expected), "loss", mo_json_number(stage->loss),
                              "epsilon", mo_json_number(stage->epsilon)));
    }
    return stages;
}

static mo_status print_json(const lesson *self, mo_error *error)
{
    const control_progress *progress = &self->progress;
    return cli_print_json(
        json_pack("{so so so sI sI sI sI sI sI sf so}", "policy",
                  mo_json_text(self->policy ? self->files.paths[TRAINED_POLICY] : NULL),
                  "algorithm", mo_json_text(gym_title(self->gym)), "training",
                  cli_training_json(&self->training), "problems", (json_int_t)self->gym->task_count,
                  "families", (json_int_t)self->gym->family_count, "episodes",
                  (json_int_t)progress->episodes, "resumed", (json_int_t)progress->resumed_episodes,
                  "decisions", (json_int_t)progress->decisions, "updates",
                  (json_int_t)progress->updates, "seconds", mo_clock() - self->started, "curve",
                  curve_json(progress)),
        error);
}

static bool is_flat(const control_progress *progress)
{
    for (size_t i = 1; i < progress->stage_count; i++)
        if (progress->curve[i].score != progress->curve[0].score)
            return false;
    return progress->stage_count > 1;
}

static void print_summary(const lesson *self)
{
    const control_progress *progress = &self->progress;
    const control_gym *gym = self->gym;
    char *const *paths = self->files.paths;
    if (!self->policy) {
        printf("Stopped after %s of %s runs; the same command goes on from %s.\n",
               terminal_count(progress->episodes).text,
               terminal_count(self->training.episodes).text, paths[TRAINED_CHECKPOINT]);
        return;
    }
    printf("Trained a policy for %s on %s problem%s of %zu famil%s, in %s.\n", gym_title(gym),
           terminal_count(gym->task_count).text, gym->task_count == 1 ? "" : "s", gym->family_count,
           gym->family_count == 1 ? "y" : "ies",
           terminal_duration(mo_clock() - self->started).text);
    printf("  runs     %s", terminal_count(progress->episodes).text);
    if (progress->resumed_episodes > 0)
        printf(" (%s from the checkpoint)", terminal_count(progress->resumed_episodes).text);
    printf(", with %s decisions and %s updates\n", terminal_count(progress->decisions).text,
           terminal_count(progress->updates).text);
    printf("  score    %s at first and %s at last, while exploring\n",
           mo_number_rounded(progress->curve[0].score, 3).text,
           mo_number_rounded(progress->curve[progress->stage_count - 1].score, 3).text);
    if (is_flat(progress))
        puts("           every run scored alike, so there was nothing to learn; try other problems "
             "or budgets");
    printf("  curve    %s, %s\n", paths[TRAINED_PICTURE], paths[TRAINED_TABLE]);
    fputs("Use it with --controller ", stdout);
    if (!strpbrk(paths[TRAINED_POLICY], "./"))
        fputs("./", stdout); /* or it could be taken for a name, such as ddqn */
    mo_text_write_shell(stdout, paths[TRAINED_POLICY]);
    puts(". 'metaopt controller evaluate' says if it helps.");
}

static mo_status teach(lesson *self, campaign_gyms **gyms, mo_error *error)
{
    const cli_arguments *arguments = self->arguments;
    mo_status status = cli_read_training(arguments, &self->training, error);
    if (status == MO_OK)
        status = training_files_open(&self->files, arguments, error);
    if (status == MO_OK)
        status = gyms_open(arguments->operands[0], cli_value(arguments, "algorithm"),
                           self->training.threads, gyms, error);
    if (status == MO_OK)
        status = pick_gym(*gyms, &self->gym, error);
    if (status == MO_OK)
        status = control_role_of(self->gym->solver, &self->role, error);
    if (status == MO_OK)
        status = train(self, error);
    if (status == MO_OK && self->policy)
        status =
            training_files_finish(&self->files, &self->role, self->policy, &self->progress, error);
    if (status != MO_OK)
        return status;
    if (cli_has(arguments, "json"))
        return print_json(self, error);
    print_summary(self);
    return MO_OK;
}

static int perform(const cli_arguments *arguments)
{
    lesson self = {.arguments = arguments};
    campaign_gyms *gyms = NULL;
    mo_error error;
    mo_status status = teach(&self, &gyms, &error);
    int exit_status = cli_conclude(status, &error);
    if (watch_signal() != 0 && !self.policy)
        exit_status = EXIT_SIGNAL_BASE + watch_signal();
    control_policy_destroy(self.policy);
    gyms_close(gyms);
    training_files_release(&self.files);
    return exit_status;
}

static const cli_option options[] = {
    {"out", 'o', "FILE", "the policy; its learning curve goes to FILE.csv and FILE.svg"},
    {"algorithm", 0, "NAME", "the one to train for, if the file has several"},
    CLI_TRAINING_OPTIONS,
    {"checkpoint", 0, "FILE", "where an unfinished training is kept (--out with .checkpoint)"},
    CLI_JSON_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

const cli_command controller_train_command = {
    .name = "controller train",
    .operands = "CAMPAIGN",
    .summary = "Train a policy on the problems of a campaign file",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "It may be killed at any time; the same command then goes on, to the same policy.\n"
             "Exit status: 0 done, 1 a run or a write failed, 2 bad input, 128 + signal.\n\n"
             "Example: metaopt controller train mine.ini --out mine.policy",
    .run = perform,
};
