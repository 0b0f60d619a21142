#include "campaign/merge.h"

#include <stdlib.h>
#include <string.h>

#include "campaign/logs/subjects.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/number.h"

typedef struct merger {
    campaign_store *source, *target;
    json_t *launches, *workers; /* the target's ids, by the source's */
    const campaign_case *into;
    const campaign_run *run;
    merge_tally *tally;
} merger;

static int64_t id_in_target(const json_t *ids, int64_t id)
{
    return mo_json_member_integer(ids, mo_number_exact((double)id).text);
}

static mo_status copy_rows(merger *self, bool are_workers, mo_error *error)
{
    json_t *rows = NULL, *row = NULL, *ids = are_workers ? self->workers : self->launches;
    mo_status status =
        store_query(self->source, are_workers ? "SELECT * FROM workers" : "SELECT * FROM launches",
                    NULL, &rows, error);
    for (size_t i = 0; status == MO_OK && (row = json_array_get(rows, i)); i++) {
        mo_number_text key = mo_number_exact((double)mo_json_member_integer(row, "id"));
        int64_t launch = id_in_target(self->launches, mo_json_member_integer(row, "launch")),
                id = 0;
        status = are_workers ? store_add_worker(self->target, launch, json_incref(row), &id, error)
                             : store_add_launch(self->target, json_incref(row), &id, error);
        if (status == MO_OK && json_object_set_new(ids, key.text, json_integer(id)) != 0)
            status = MO_OUT_OF_MEMORY(error);
    }
    json_decref(rows);
    return status;
}

static mo_status require_agreement(void *context, const campaign_case *of,
                                   const campaign_run *known, mo_error *error)
{
    const merger *self = context;
    const char *part = run_difference(known, self->run);
    if (!part || case_option(of, "time"))
        return MO_OK;
    return MO_FAIL(
        error, MO_ERROR_INPUT,
        "run %u of %.200s on %.200s has another %s in '%s'; 'campaign verify' shows which "
        "can be repeated here",
        known->number, of->algorithm->title, of->problem->title, part, store_path(self->target));
}

static mo_status copy_run(void *context, const campaign_case *of, const campaign_run *run,
                          mo_error *error)
{
    (void)of;
    merger *self = context;
    campaign_run copy = *run;
    copy.worker = id_in_target(self->workers, run->worker);
    bool is_added = false;
    mo_status status = store_add_run(self->target, self->into, &copy, &is_added, error);
    ++*(is_added ? &self->tally->added : &self->tally->known);
    if (status != MO_OK || is_added || run->outcome != RUN_FINISHED)
        return status;
    self->run = run;
    return store_find_run(self->target, self->into, run->identity, require_agreement, self, error);
}

static mo_status copy_all(merger *self, campaign_plan *plan, mo_error *error)
{
    /* Registering changes the ids. */
    campaign_case *cases = calloc(plan->case_count + 1, sizeof *cases);
    if (!cases)
        return MO_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < plan->case_count; i++)
        cases[i] = plan->cases[i];
    mo_status status = subjects_agree_with_earlier(self->target, plan, error);
    if (status == MO_OK)
        status = store_register(self->target, plan, STORE_ADDS, error);
    if (status == MO_OK)
        status = copy_rows(self, false, error);
    if (status == MO_OK)
        status = copy_rows(self, true, error);
    for (size_t i = 0; i < plan->case_count && status == MO_OK; i++) {
        self->into = &plan->cases[i];
        status = store_each_run(self->source, &cases[i], true, copy_run, self, error);
    }
    free(cases);
    return status;
}

mo_status merge_into(campaign_store *target, const char *path, merge_tally *tally, mo_error *error)
{
    merger self = {
        .target = target, .launches = json_object(), .workers = json_object(), .tally = tally};
    campaign_plan plan = {0};
    mo_status status = store_open(path, STORE_SNAPSHOT, &self.source, error);
    if (status == MO_OK)
        status = store_read_plan(self.source, &plan, error);
    if (status == MO_OK)
        status = store_begin(target, true, error);
    if (status == MO_OK) {
        status = store_end(target, copy_all(&self, &plan, error), error);
        if (status != MO_OK)
            mo_error_prepend(error, "nothing of '%s' was merged: ", path);
    }
    store_close(self.source);
    plan_release(&plan);
    json_decref(self.launches);
    json_decref(self.workers);
    return status;
}
