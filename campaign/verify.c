#include "campaign/verify.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <metaopt/random.h>

#include "core/base/error.h"
#include "core/base/json.h"

enum { MOST_NUMBER = 10000000 };

typedef struct verifier {
    campaign_store *store;
    const verify_request *request;
    verify_tally *tally;
    campaign_plan plan;
    run_backlog backlog;
    mo_random random;
    uint64_t seen;
    const campaign_run *repeated;
} verifier;

static bool is_repeatable(const campaign_case *of, const campaign_run *run)
{
    return !of->algorithm->imported && run->outcome == RUN_FINISHED && run->number <= MOST_NUMBER &&
           (!case_option(of, "time") ||
            (case_option(of, "evals") && run->stop && strcmp(run->stop, "time") != 0));
}

static mo_status count_run(void *context, const campaign_case *of, const campaign_run *run,
                           mo_error *error)
{
    (void)error;
    verifier *self = context;
    bool counts = is_repeatable(of, run);
    ++*(counts ? &self->tally->repeatable : &self->tally->others);
    campaign_case *own = &self->plan.cases[of - self->plan.cases];
    if (counts) {
        own->runs = run->number > own->runs ? run->number : own->runs;
        own->seconds = fmax(own->seconds, run->seconds);
        own->is_informed = true;
    }
    return MO_OK;
}

/* Each is as likely as any other to be in the sample. */
static mo_status draw_run(void *context, const campaign_case *of, const campaign_run *run,
                          mo_error *error)
{
    (void)error;
    verifier *self = context;
    if (!is_repeatable(of, run) || run->number > of->runs)
        return MO_OK;
    double left = (double)self->tally->repeatable - (double)self->seen++;
    double wanted = (double)(self->request->sample - self->backlog.total);
    if (wanted > 0 && mo_random_uniform(&self->random) * left < wanted)
        backlog_set(&self->backlog, (size_t)(of - self->plan.cases), run->number, true);
    return MO_OK;
}

static mo_status visit_all(verifier *self, run_visitor *visit, mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t i = 0; i < self->plan.case_count && status == MO_OK; i++)
        status = store_each_run(self->store, &self->plan.cases[i], false, visit, self, error);
    return status;
}

static mo_status compare(void *context, const campaign_case *of, const campaign_run *stored,
                         mo_error *error)
{
    (void)error;
    verifier *self = context;
    const char *part = run_difference(stored, self->repeated);
    self->tally->repeated++;
    self->tally->different += part != NULL;
    if (part)
        self->request->tell_difference(of, stored, self->repeated, part);
    return MO_OK;
}

static mo_status take(void *context, const campaign_case *of, const campaign_run *run,
                      mo_error *error)
{
    verifier *self = context;
    self->repeated = run;
    return store_find_run(self->store, of, run->identity, compare, self, error);
}

static mo_status tick(void *context, const dispatch_progress *progress, mo_error *error)
{
    (void)error;
    ((const verifier *)context)->request->view(progress);
    return MO_OK;
}

static mo_status find_folder(verifier *self, mo_error *error)
{
    json_t *rows = NULL;
    mo_status status = store_query(
        self->store,
        "SELECT folder FROM launches WHERE kind = 'run' ORDER BY started DESC, id DESC LIMIT 1",
        NULL, &rows, error);
    const char *asked = self->request->folder;
    const char *stored = mo_json_member_text(json_array_get(rows, 0), "folder");
    /* A database from another machine may need no file, and hashes guard those that it does. */
    self->plan.folder =
        asked ? realpath(asked, NULL) : strdup(access(stored, X_OK) == 0 ? stored : ".");
    json_decref(rows);
    if (status == MO_OK && !self->plan.folder)
        return asked && errno != ENOMEM
                   ? MO_FAIL(error, MO_ERROR_INPUT, "--folder: there is no folder '%s'", asked)
                   : MO_OUT_OF_MEMORY(error);
    return status;
}

mo_status verify_runs(worker_pool *pool, campaign_store *store, const verify_request *request,
                      verify_tally *tally, mo_error *error)
{
    *tally = (verify_tally){0};
    verifier self = {.store = store,
                     .request = request,
                     .tally = tally,
                     .random = mo_random_stream(mo_key_for(request->seed, "verify"), 0)};
    dispatch_progress progress;
    mo_status status = store_read_plan(store, &self.plan, error);
    if (status == MO_OK)
        status = find_folder(&self, error);
    if (status == MO_OK)
        status = visit_all(&self, count_run, error);
    if (status == MO_OK)
        status = backlog_create(&self.backlog, &self.plan, error);
    if (status == MO_OK)
        status = visit_all(&self, draw_run, error);
    if (status == MO_OK)
        status = dispatch(pool, &self.plan, &self.backlog, &(dispatch_sink){take, tick, &self},
                          &progress, error);
    backlog_release(&self.backlog);
    plan_release(&self.plan);
    return status;
}
