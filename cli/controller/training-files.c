#include "cli/controller/training-files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/controller/controller.h"
#include "cli/paths.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/output.h"
#include "core/base/plot.h"

#define TABLE_HEADER "episodes,score,expected,loss,epsilon"
#define PICTURE_TITLE "Learning to steer"

/* A mark stands near the start of its file. The training itself checks a checkpoint. */
static const struct {
    const char *ending, *what, *mark;
} kinds[TRAINED_FILES] = {{"", "a policy", CONTROL_POLICY_MAGIC},
                          {".csv", "a learning curve", TABLE_HEADER},
                          {".svg", "a learning curve", PICTURE_TITLE},
                          {".checkpoint", "a checkpoint", ""}};

static bool holds_something_else(const char *path, const char *mark)
{
    char start[512];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return size > 0 && !memmem(start, size, mark, strlen(mark));
}

static mo_status check_own_file(const char *path, mo_error *error)
{
    struct stat found;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode))
        return MO_FAIL(error, MO_ERROR_INPUT, "'%.200s' is not a file; name a file of its own",
                       path);
    return controller_check_writable(path, error);
}

static mo_status check(const training_files *files, size_t which, mo_error *error)
{
    const char *path = files->paths[which];
    mo_status status = check_own_file(path, error);
    if (status == MO_OK && holds_something_else(path, kinds[which].mark))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%.200s' is there already and is not %s; choose another name", path,
                       kinds[which].what);
    for (size_t other = 0; other < which && status == MO_OK; other++)
        if (paths_share_a_place(path, files->paths[other]))
            return MO_FAIL(error, MO_ERROR_INPUT, "--out writes '%.200s'; choose another name",
                           path);
    return status;
}

mo_status training_files_open(training_files *files, const cli_arguments *arguments,
                              mo_error *error)
{
    *files = (training_files){0};
    const char *out = NULL, *checkpoint = cli_value(arguments, "checkpoint");
    mo_status status = cli_require(arguments, "out", "the file for the policy", &out, error);
    for (size_t i = 0; i < TRAINED_FILES && status == MO_OK; i++) {
        bool is_named = i == TRAINED_CHECKPOINT && checkpoint;
        char *path = NULL;
        if (asprintf(&path, "%s%s", is_named ? checkpoint : out, is_named ? "" : kinds[i].ending) <
            0)
            return MO_OUT_OF_MEMORY(error);
        files->paths[i] = path;
        status = check(files, i, error);
        if (status != MO_OK)
            mo_error_prepend(error, "--%s: ", is_named ? "checkpoint" : "out");
    }
    return status;
}

static void write_table(FILE *file, const control_progress *progress)
{
    fputs(TABLE_HEADER "\n", file);
    for (size_t i = 0; i < progress->stage_count; i++) {
        const control_stage *stage = &progress->curve[i];
        fprintf(file, "%llu,%s,%s,%s,%s\n", (unsigned long long)stage->episodes,
                mo_number_rounded(stage->score, 6).text, mo_number_rounded(stage->expected, 6).text,
                isnan(stage->loss) ? "" : mo_number_rounded(stage->loss, 6).text,
                mo_number_rounded(stage->epsilon, 6).text);
    }
}

/* A discounted value is not on the scale of a score, and is left out. */
static void write_picture(FILE *file, const mo_control *control, const control_progress *progress)
{
    mo_plot_point scores[CONTROL_STAGES], expected[CONTROL_STAGES];
    size_t count = progress->stage_count;
    for (size_t i = 0; i < count; i++) {
        const control_stage *stage = &progress->curve[i];
        scores[i] = (mo_plot_point){stage->episodes, stage->score};
        expected[i] = (mo_plot_point){stage->episodes, stage->expected};
    }
    mo_plot_style style = count > 1 ? MO_PLOT_LINE : MO_PLOT_DOTS;
    const mo_plot_series series[] = {{"reached, while exploring", style, scores, count, NULL},
                                     {"expected by the network", style, expected, count, NULL}};
    char title[128];
    snprintf(title, sizeof title, PICTURE_TITLE " %s", control->algorithm);
    mo_plot_together(file,
                     &(mo_plot){.title = title,
                                .x_label = "runs",
                                .y_label = "mean score of a run",
                                .points = &(mo_plot_point){0, scores[0].y},
                                .count = 1},
                     series, control->discount > 0 ? 1 : 2);
}

mo_status training_files_finish(const training_files *files, const control_role *role,
                                const control_policy *policy, const control_progress *progress,
                                mo_error *error)
{
    size_t size = 0;
    const void *bytes = control_policy_bytes(policy, &size);
    for (size_t i = 0; i < TRAINED_CHECKPOINT; i++) {
        mo_output output;
        if (mo_output_open(&output, files->paths[i], error) != MO_OK)
            return MO_ERROR_SYSTEM;
        if (i == TRAINED_POLICY)
            fwrite(bytes, 1, size, output.file);
        else if (i == TRAINED_TABLE)
            write_table(output.file, progress);
        else
            write_picture(output.file, &role->control, progress);
        if (mo_output_commit(&output, error) != MO_OK)
            return MO_ERROR_SYSTEM;
    }
    unlink(files->paths[TRAINED_CHECKPOINT]);
    return MO_OK;
}

void training_files_release(training_files *files)
{
    for (size_t i = 0; i < TRAINED_FILES; i++)
        free(files->paths[i]);
}
