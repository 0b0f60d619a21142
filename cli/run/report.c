/* Takes the plugin's account of the best point: keys for the result, and files for --out. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/paths.h"
#include "cli/run/files.h"
#include "cli/run/outcome.h"
#include "core/base/error.h"
#include "core/base/output.h"

enum { MOST_GROUPS = 8 };

typedef struct account {
    json_t *groups[MOST_GROUPS];
    size_t depth; /* keys nested past the limit are dropped */
    run_outcome *outcome;
    const char *folder;
    mo_status status;
    mo_error *error;
} account;

/* Returns the value if it was kept. */
static json_t *add(const mo_report *report, const char *key, json_t *value)
{
    const account *taken = report->host_context;
    json_t *group = taken->depth < MOST_GROUPS ? taken->groups[taken->depth] : NULL;
    int failure = json_is_array(group) ? json_array_append_new(group, value)
                                       : json_object_set_new(group, key, value);
    return failure ? NULL : value;
}

static void add_number(const mo_report *report, const char *key, double value)
{
    add(report, key, mo_json_number(value));
}

static void add_text(const mo_report *report, const char *key, const char *value)
{
    add(report, key, mo_json_text(value));
}

static void add_whole(const mo_report *report, const char *key, int64_t value)
{
    add(report, key, json_integer(value));
}

static void add_truth(const mo_report *report, const char *key, int value)
{
    add(report, key, json_boolean(value));
}

static void descend(const mo_report *report, const char *key, json_t *container)
{
    account *taken = report->host_context;
    json_t *group = add(report, key, container);
    if (++taken->depth < MOST_GROUPS)
        taken->groups[taken->depth] = group;
}

static void begin_group(const mo_report *report, const char *key)
{
    descend(report, key, json_object());
}

static void begin_list(const mo_report *report, const char *key)
{
    descend(report, key, json_array());
}

static void take_summary(const mo_report *report, const char *text)
{
    account *taken = report->host_context;
    free(taken->outcome->summary);
    taken->outcome->summary = strdup(text);
    if (!taken->outcome->summary)
        taken->status = MO_OUT_OF_MEMORY(taken->error);
}

static void end_group(const mo_report *report)
{
    account *taken = report->host_context;
    taken->depth -= taken->depth > 0;
}

/* One run's output may be the next one's input, in the same folder, and must not be lost. */
static bool is_in_use(const char *path, const run_outcome *outcome)
{
    return files_is_input(path, outcome) || paths_share_a_place(path, outcome->checkpoint) ||
           paths_share_a_place(path, outcome->log) || paths_share_a_place(path, outcome->trace);
}

static char *unused_path(const account *taken, const char *name)
{
    char *path = NULL;
    bool is_input = false;
    for (int number = 1; !path || is_in_use(path, taken->outcome); number++) {
        is_input |= path && files_is_input(path, taken->outcome);
        free(path);
        if ((number == 1 ? asprintf(&path, "%s/%s", taken->folder, name)
                         : asprintf(&path, "%s/%d-%s", taken->folder, number, name)) < 0)
            return NULL;
    }
    if (strcmp(basename(path), name) != 0)
        fprintf(stderr, "metaopt: warning: '%s/%s' is an %s of this run, so the new one is '%s'\n",
                taken->folder, name, is_input ? "input" : "output", path);
    return path;
}

/* GDAL believes this file over the raster beside it, so an earlier raster's must not stay. */
static void remove_sidecar(const account *taken, const char *path)
{
    char sidecar[PATH_MAX];
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".tif") == 0 &&
        snprintf(sidecar, sizeof sidecar, "%s.aux.xml", path) < PATH_MAX &&
        !is_in_use(sidecar, taken->outcome))
        remove(sidecar);
}

static mo_status write_file(const account *taken, const char *name, const void *bytes, size_t size,
                            mo_error *error)
{
    if (strchr(name, '/'))
        return MO_FAIL(error, MO_ERROR_SYSTEM, "the plugin's file '%s' must not name a folder",
                       name);
    char *path = unused_path(taken, name);
    if (!path)
        return MO_OUT_OF_MEMORY(error);
    mo_output output;
    mo_status status = mo_output_open(&output, path, error);
    if (status == MO_OK) {
        fwrite(bytes, 1, size, output.file);
        status = mo_output_commit(&output, error);
    }
    if (status == MO_OK)
        remove_sidecar(taken, path);
    free(path);
    return status;
}

static void add_file(const mo_report *report, const char *name, const void *bytes, size_t size)
{
    account *taken = report->host_context;
    if (taken->status == MO_OK)
        taken->status = write_file(taken, name, bytes, size, taken->error);
}

mo_status outcome_take_report(run_outcome *outcome, const char *folder, bool for_people,
                              mo_error *error)
{
    account taken = {
        .groups = {outcome->report}, .outcome = outcome, .folder = folder, .error = error};
    mo_plot_point curve[CURVE_POINTS];
    mo_report report = {.size = sizeof report,
                        .number = add_number,
                        .text = add_text,
                        .host_context = &taken,
                        .begin = begin_group,
                        .end = end_group,
                        .file = folder ? add_file : NULL,
                        .begin_list = begin_list,
                        .truth = add_truth,
                        .summary = for_people ? take_summary : NULL,
                        .whole = add_whole,
                        .algorithm = mo_solver_algorithm(outcome->solver)->name,
                        .seed = mo_solver_seed(outcome->solver),
                        .evaluations = outcome->result.evaluations,
                        .curve = &curve[0].x,
                        .curve_count = history_curve(&outcome->history, curve)};
    if (outcome->result.best_evaluation == 0)
        return MO_OK;
    mo_error failure;
    mo_status status = mo_problem_report(outcome->problem, outcome->x, &report, &failure);
    /* A test function's is its least value. */
    if (mo_problem_shape(outcome->problem)->optimum &&
        mo_settings_number(mo_solver_options(outcome->solver), "maximise") > 0)
        json_object_del(outcome->report, "optimum");
    if (status == MO_OK)
        return taken.status;
    json_object_set_new(outcome->report, "error", mo_json_text(failure.message));
    return MO_FAIL(error, status, "%s", failure.message);
}
