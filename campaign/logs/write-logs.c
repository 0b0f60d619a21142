/* Walks a layout and writes its files, in either format. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "campaign/logs/folder.h"
#include "campaign/logs/write.h"
#include "core/base/error.h"
#include "core/base/json.h"

typedef struct log_writer {
    campaign_store *store;
    const log_format *format;
    export_tally *tally;
    campaign_plan plan;
    output_folder folder;

    plain_name within; /* the current algorithm's folder */
    char stem[200];    /* of the current data file's path in that */
    FILE *files[2];    /* opened for the first run that is written */
    json_int_t instance;
    json_t *runs;
} log_writer;

static mo_status open_data(log_writer *self, mo_error *error)
{
    const char *endings[] = {".dat", self->format->second_ending};
    mo_status status = MO_OK;
    for (size_t i = 0; i < 2 && endings[i] && status == MO_OK; i++) {
        char name[sizeof self->stem + 8];
        snprintf(name, sizeof name, "%s%s", self->stem, endings[i]);
        status = folder_add(&self->folder, self->within.text, name, &self->files[i], error);
    }
    return status;
}

/* Readers find a run by its first evaluation, and its cost by its last. */
static void put_block(const log_format *format, FILE *file, const campaign_run *run, double offset)
{
    trace_point last = {1, NAN};
    format->put_heading(file, offset);
    if (run->trace_count == 0 || run->trace[0].evaluation > 1)
        format->put_row(file, last.evaluation, last.value, offset);
    for (size_t i = 0; i < run->trace_count; i++) {
        last = run->trace[i];
        format->put_row(file, last.evaluation, last.value, offset);
    }
    if (last.evaluation < (double)run->evaluations)
        format->put_row(file, (double)run->evaluations, last.value, offset);
}

static json_t *summary_of(const campaign_run *run, json_int_t instance, double offset)
{
    trace_point best = run->trace_count ? run->trace[run->trace_count - 1] : (trace_point){1, NAN};
    json_t *x = json_array();
    for (size_t j = 0; best.value == run->best && j < run->dimension; j++)
        json_array_append_new(x, mo_json_number(run->x[j]));
    return json_pack("{sI sI s{sI so so}}", "instance", instance, "evals",
                     (json_int_t)run->evaluations, "best", "evals", (json_int_t)best.evaluation,
                     "y", mo_json_number(best.value - offset), "x", x);
}

static mo_status put_run(void *context, const campaign_case *of, const campaign_run *run,
                         mo_error *error)
{
    log_writer *self = context;
    bool has_optimum = isfinite(of->problem->optimum) && !case_maximises(of);
    bool found_nothing = !isfinite(run->best) || run->violation > 0;
    uint64_t *count = &self->tally->written;
    if (run->outcome != RUN_FINISHED || run->evaluations == 0)
        count = &self->tally->unfinished;
    else if (run->trace_count == 0 && !found_nothing)
        count = &self->tally->without_trace;
    else if (self->format->needs_optimum && !has_optimum)
        count = &self->tally->without_optimum;
    ++*count;
    if (count != &self->tally->written)
        return MO_OK;

    self->tally->noisy += of->problem->noisy || json_number_value(case_option(of, "repeats")) > 1;
    double offset = has_optimum ? of->problem->optimum : 0;
    mo_status status = self->files[0] ? MO_OK : open_data(self, error);
    for (size_t i = 0; i < 2 && self->files[i]; i++)
        put_block(self->format, self->files[i], run, offset);
    if (json_array_append_new(self->runs, summary_of(run, self->instance, offset)) != 0)
        return MO_OUT_OF_MEMORY(error);
    return status;
}

/* Adds it to `written` if it has any run. */
static mo_status put_scenario(log_writer *self, long long id, const json_t *scenario,
                              json_t *written, mo_error *error)
{
    json_int_t dimension = mo_json_member_integer(scenario, "dimension");
    snprintf(self->stem, sizeof self->stem, "data_f%lld/%s_f%lld_DIM%lld", id, self->format->prefix,
             id, (long long)dimension);
    self->runs = json_array();
    mo_status status = MO_OK;
    const json_t *cases = json_object_get(scenario, "cases"), *entry = NULL;
    for (size_t i = 0; status == MO_OK && (entry = json_array_get(cases, i)); i++) {
        self->instance = mo_json_member_integer(entry, "instance");
        const campaign_case *of = &self->plan.cases[mo_json_member_integer(entry, "index")];
        status = store_each_run(self->store, of, true, put_run, self, error);
    }
    for (size_t i = 0; i < 2; i++)
        status = folder_finish_file(&self->folder, &self->files[i], status, error);
    if (status == MO_OK && json_array_size(self->runs) > 0 &&
        json_array_append_new(written, json_pack("{sI ss+ sO sO*}", "dimension", dimension, "path",
                                                 self->stem, ".dat", "runs", self->runs, "problems",
                                                 json_object_get(scenario, "problems"))) != 0)
        status = MO_OUT_OF_MEMORY(error);
    json_decref(self->runs);
    return status;
}

static mo_status put_function(log_writer *self, json_t *function, mo_error *error)
{
    long long id = mo_json_member_integer(function, "id");
    json_t *written = json_array(), *scenario = NULL;
    const char *key = NULL;
    mo_status status = MO_OK;
    json_object_foreach (json_object_get(function, "scenarios"), key, scenario)
        if (status == MO_OK)
            status = put_scenario(self, id, scenario, written, error);
    FILE *file = NULL;
    char name[80];
    snprintf(name, sizeof name, "%s_f%lld%s", self->format->prefix, id, self->format->index_ending);
    if (status == MO_OK && json_array_size(written) > 0)
        status = folder_add(&self->folder, self->within.text, name, &file, error);
    json_object_set_new(function, "scenarios", written);
    if (file)
        status = self->format->put_index(file, function, error);
    json_object_del(function, "scenarios");
    return folder_finish_file(&self->folder, &file, status, error);
}

/* Some file systems take no notice of letter case. A plain name has no '.', so a numbered one is
 * like no other. */
static plain_name unused_name(const char *title, json_t *uses)
{
    plain_name name = plain_name_of(title), key = name;
    for (char *c = key.text; *c; c++)
        *c = (char)tolower(*c);
    long long count = mo_json_member_integer(uses, key.text) + 1;
    json_object_set_new(uses, key.text, json_integer(count));
    size_t length = strlen(name.text);
    if (count > 1)
        snprintf(name.text + length, sizeof name.text - length, ".%lld", count);
    return name;
}

static mo_status put_layout(log_writer *self, mo_error *error)
{
    json_t *folders = layout_of_plan(&self->plan), *uses = json_object();
    json_t *functions = NULL, *function = NULL;
    const char *title = NULL, *id = NULL;
    mo_status status = folders && uses ? MO_OK : MO_OUT_OF_MEMORY(error);
    json_object_foreach (folders, title, functions) {
        self->within = unused_name(title, uses);
        json_object_foreach (functions, id, function)
            if (status == MO_OK)
                status = put_function(self, function, error);
    }
    json_decref(folders);
    json_decref(uses);
    return status;
}

static mo_status refuse_nothing(const log_writer *self, mo_error *error)
{
    const char *why = "none has finished";
    if (self->tally->without_optimum > 0)
        why = "they need a problem that is minimised and has a known optimum; try --format ioh";
    else if (self->tally->without_trace > 0)
        why = "those that came from a CSV have no trace";
    return MO_FAIL(error, MO_ERROR_INPUT, "'%s' has no run for %s's logs: %s",
                   store_path(self->store), self->format->name, why);
}

mo_status export_logs(campaign_store *store, const log_format *format, const char *path,
                      export_tally *tally, mo_error *error)
{
    *tally = (export_tally){0};
    log_writer self = {.store = store, .format = format, .tally = tally};
    mo_status status = folder_open(&self.folder, path, error);
    if (status == MO_OK)
        status = store_read_plan(store, &self.plan, error);
    if (status == MO_OK)
        status = put_layout(&self, error);
    if (status == MO_OK && tally->written == 0)
        status = refuse_nothing(&self, error);
    plan_release(&self.plan);
    return folder_close(&self.folder, status, error);
}
