#include "campaign/launch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/system.h"

/* Commits are this far apart at least, and take at most this share of the time. */
#define COMMIT_SECONDS 0.25
#define COMMIT_SHARE 0.05
/* With nothing to store, the time left is still brought up to date. */
#define IDLE_COMMIT_SECONDS 10.0

enum { WAITING_BYTES = 8 << 20, MOST_WAITING_BYTES = 128 << 20 };

typedef struct waiting_run {
    const campaign_case *of;
    void *block;
    size_t size;
} waiting_run;

typedef struct recorder {
    worker_pool *pool;
    campaign_store *store;
    campaign_plan *plan;
    launch_scope scope;
    progress_viewer *view;
    int64_t launch;   /* its row; 0 until it has one */
    int64_t *workers; /* likewise */
    waiting_run *waiting;
    size_t waiting_count, waiting_bytes;
    double committed, commit_seconds;
} recorder;

static mo_status add_launch(recorder *self, mo_error *error)
{
    const campaign_plan *plan = self->plan;
    json_t *shard =
        self->scope.shards > 1
            ? json_sprintf("%u/%u", self->scope.shard ? self->scope.shard : self->scope.shards,
                           self->scope.shards)
            : json_null();
    return store_add_launch(
        self->store,
        json_pack("{ss so so so so}", "kind", "run", "path", mo_json_text(plan->path), "campaign",
                  mo_json_text(plan->text), "folder", mo_json_text(plan->folder), "shard", shard),
        &self->launch, error);
}

static mo_status add_workers(recorder *self, mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t k = 0; k < pool_size(self->pool) && status == MO_OK; k++) {
        if (self->workers[k] != 0 || !pool_greeting(self->pool, k))
            continue;
        json_t *columns = json_copy(pool_greeting(self->pool, k));
        json_object_set_new(columns, "number", json_integer((json_int_t)k + 1));
        status = store_add_worker(self->store, self->launch, columns, &self->workers[k], error);
    }
    return status;
}

static mo_status write_waiting(recorder *self, const dispatch_progress *progress, mo_error *error)
{
    mo_status status = self->launch ? MO_OK : add_launch(self, error);
    if (status == MO_OK)
        status = add_workers(self, error);
    for (size_t i = 0; i < self->waiting_count && status == MO_OK; i++) {
        campaign_run run;
        run_unpack(self->waiting[i].block, self->waiting[i].size, &run);
        run.worker = self->workers[run.worker];
        status = store_add_run(self->store, self->waiting[i].of, &run, NULL, error);
    }
    if (status != MO_OK)
        return status;
    return store_query(
        self->store,
        "UPDATE launches SET (seconds, runs_left, seconds_left) = (?, ?, ?) WHERE id = ?",
        json_pack("[fIoI]", progress->seconds, (json_int_t)(progress->total - progress->done),
                  mo_json_number(progress->seconds_left), (json_int_t)self->launch),
        NULL, error);
}

static void forget_waiting(recorder *self)
{
    for (size_t i = 0; i < self->waiting_count; i++)
        free(self->waiting[i].block);
    self->waiting_count = self->waiting_bytes = 0;
}

static mo_status commit(recorder *self, const dispatch_progress *progress, bool waits,
                        mo_error *error)
{
    double began = mo_clock();
    mo_status status = store_begin(self->store, waits, error);
    /* Somebody is reading, and the runs can wait. */
    bool is_put_off = status == MO_ERROR_ORDER && !waits;
    if (status == MO_OK)
        status = store_end(self->store, write_waiting(self, progress, error), error);
    if (status == MO_OK)
        forget_waiting(self);
    self->committed = mo_clock();
    self->commit_seconds = self->committed - began;
    return is_put_off ? MO_OK : status;
}

static mo_status take(void *context, const campaign_case *of, const campaign_run *run,
                      mo_error *error)
{
    recorder *self = context;
    waiting_run added = {.of = of};
    if (MO_MAKE_ROOM(self->waiting, self->waiting_count))
        added.block = run_pack(run, &added.size);
    if (!added.block)
        return MO_OUT_OF_MEMORY(error);
    self->waiting[self->waiting_count++] = added;
    self->waiting_bytes += added.size;
    return MO_OK;
}

static mo_status tick(void *context, const dispatch_progress *progress, mo_error *error)
{
    recorder *self = context;
    self->view(progress);
    double pause =
        fmax(self->waiting_count > 0 ? COMMIT_SECONDS : IDLE_COMMIT_SECONDS,
             self->waiting_bytes > WAITING_BYTES ? 0 : self->commit_seconds / COMMIT_SHARE);
    if (mo_clock() - self->committed < fmin(pause, IDLE_COMMIT_SECONDS))
        return MO_OK;
    return commit(self, progress, self->waiting_bytes > MOST_WAITING_BYTES, error);
}

static mo_status write_elsewhere(recorder *self, const char *path,
                                 const dispatch_progress *progress)
{
    mo_error ignored;
    self->launch = 0;
    memset(self->workers, 0, pool_size(self->pool) * sizeof *self->workers);
    mo_status status = store_open(path, STORE_WRITE, &self->store, &ignored);
    if (status != MO_OK)
        return status;
    status = store_begin(self->store, true, &ignored);
    if (status == MO_OK)
        status = store_register(self->store, self->plan, STORE_ADDS, &ignored);
    if (status == MO_OK)
        status = write_waiting(self, progress, &ignored);
    status = store_end(self->store, status, &ignored);
    store_close(self->store);
    return status;
}

/* Adds to the message. */
static void rescue(recorder *self, const dispatch_progress *progress, mo_error *error)
{
    const char *folder = getenv("TMPDIR"), *meant = store_path(self->store);
    char path[400];
    snprintf(path, sizeof path, "%s/metaopt-rescued-XXXXXX.db",
             folder && *folder ? folder : "/tmp");
    int descriptor = mkstemps(path, sizeof ".db" - 1);
    if (descriptor >= 0)
        close(descriptor);
    if (descriptor >= 0 && write_elsewhere(self, path, progress) == MO_OK) {
        mo_error_append(error,
                        ". What it holds is safe, and the last %zu runs are in '%s': put things "
                        "right, add them with 'metaopt campaign merge %s --db %s', and run the "
                        "campaign again",
                        self->waiting_count, path, path, meant);
        return;
    }
    if (descriptor >= 0)
        unlink(path);
    mo_error_append(error,
                    ". What it holds is safe: put things right and run the campaign again, "
                    "which repeats the last %zu runs",
                    self->waiting_count);
}

mo_status launch_make_runs(worker_pool *pool, campaign_store *store, campaign_plan *plan,
                           launch_scope scope, run_backlog *backlog, progress_viewer *view,
                           dispatch_progress *progress, mo_error *error)
{
    recorder self = {.pool = pool,
                     .store = store,
                     .plan = plan,
                     .scope = scope,
                     .view = view,
                     .workers = calloc(pool_size(pool), sizeof(int64_t))};
    *progress = (dispatch_progress){.total = backlog->total, .seconds_left = NAN};
    mo_status status =
        self.workers ? commit(&self, progress, true, error) : MO_OUT_OF_MEMORY(error);
    if (status == MO_OK) {
        self.committed = -INFINITY;
        status =
            dispatch(pool, plan, backlog, &(dispatch_sink){take, tick, &self}, progress, error);
        /* Rows of a commit that failed are gone, and their ids with them. */
        memset(self.workers, 0, pool_size(pool) * sizeof *self.workers);
        mo_error failure;
        mo_status stored = commit(&self, progress, true, &failure);
        if (stored != MO_OK) {
            *error = failure;
            status = stored;
        }
        if (stored != MO_OK && self.waiting_count > 0)
            rescue(&self, progress, error);
    }
    forget_waiting(&self);
    free(self.waiting);
    free(self.workers);
    return status;
}
