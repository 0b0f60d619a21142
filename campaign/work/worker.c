#include "campaign/work/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/inputs.h"
#include "campaign/work/figures.h"
#include "campaign/work/replies.h"
#include "campaign/work/schedule.h"
#include "campaign/work/setup.h"
#include "campaign/work/trace.h"
#include "core/base/child.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/system.h"

typedef struct worker {
    size_t slot;
    placement where;
    mo_environment environment;
    mo_problem *problem; /* the latest, kept open if that is safe */
    json_t *opened_as;
    double *x;
    trace_builder trace;
} worker;

static void pass_message(void *context, uint32_t level, const char *text)
{
    (void)context;
    if (level == MO_MESSAGE_WARNING)
        reply_text(REPLY_MESSAGE, text);
}

static void note_improvement(void *trace, uint64_t evaluation, double value, double violation)
{
    if (violation == 0)
        trace_add(trace, (double)evaluation, value);
}

static void close_problem(worker *self)
{
    mo_problem_destroy(self->problem);
    json_decref(self->opened_as);
    free(self->x);
    self->problem = NULL;
    self->opened_as = NULL;
    self->x = NULL;
}

/* Releases `now`. */
static mo_status require_unchanged(const json_t *subject, json_t *now, mo_error *error)
{
    const char *path = inputs_find_change(json_object_get(subject, "inputs"), now);
    mo_status status = path ? MO_FAIL(error, MO_ERROR_INPUT,
                                      "the file '%s' has changed since the campaign began, or "
                                      "differs between its machines",
                                      path)
                            : MO_OK;
    json_decref(now);
    return status;
}

static mo_status open_problem(worker *self, json_t *problem, mo_error *error)
{
    if (json_equal(problem, self->opened_as))
        return MO_OK;
    close_problem(self);
    mo_status status = setup_problem(problem, &self->environment, &self->problem, error);
    if (status == MO_OK)
        status = require_unchanged(problem, inputs_of_problem(self->problem, NULL), error);
    if (status != MO_OK)
        return status;
    self->opened_as = json_incref(problem);
    self->x = calloc(mo_problem_shape(self->problem)->dimension, sizeof *self->x);
    return self->x ? MO_OK : MO_OUT_OF_MEMORY(error);
}

static campaign_run search(worker *self, mo_solver *solver, mo_error *failure)
{
    const mo_shape *shape = mo_problem_shape(self->problem);
    trace_begin(&self->trace, shape->optimum ? *shape->optimum : NAN);
    mo_solver_trace(solver, note_improvement, &self->trace);
    mo_status status = mo_solver_start(solver, failure);
    if (status == MO_OK) {
        replies_watch(solver);
        status = mo_solver_run(solver, failure);
        replies_watch(NULL);
    }
    mo_result result = {.size = sizeof result};
    mo_solver_result(solver, &result, self->x);
    double budget = mo_settings_number(mo_solver_options(solver), "evals");
    campaign_run run = {.outcome = status == MO_OK ? RUN_FINISHED : RUN_FAILED,
                        .message = status == MO_OK ? NULL : failure->message,
                        .best = NAN,
                        .violation = NAN,
                        .off_centre = NAN,
                        .evaluations = result.evaluations,
                        .budget = isnan(budget) ? 0 : (uint64_t)budget,
                        .device = result.device};
    if (status != MO_OK)
        return run;
    run.stop = mo_stop_name(result.stop);
    run.best = result.value;
    run.violation = result.violation;
    run.off_centre = setup_off_centre(shape, self->x);
    run.best_evaluation = result.best_evaluation;
    run.trace = self->trace.points;
    run.trace_count = self->trace.count;
    run.x = self->x;
    run.dimension = shape->dimension;
    return run;
}

static mo_status make_run(worker *self, const json_t *item, uint64_t seed, mo_error *error)
{
    double started = mo_clock();
    json_t *algorithm = json_object_get(item, "algorithm"),
           *problem = json_object_get(item, "problem");
    mo_solver *solver = NULL;
    mo_status status = open_problem(self, problem, error);
    if (status == MO_OK)
        status =
            setup_solver(self->problem, algorithm, problem, &self->where, seed, &solver, error);
    if (status == MO_OK)
        status = require_unchanged(algorithm, inputs_with_solver(json_object(), solver), error);
    if (status == MO_OK &&
        mo_solver_algorithm(solver)->revision != mo_json_member_integer(algorithm, "revision"))
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "the revision of '%s' has changed since the campaign began, or differs "
                         "between its machines",
                         mo_json_member_text(algorithm, "name"));
    if (status != MO_OK) {
        mo_solver_destroy(solver);
        return status;
    }
    campaign_run run = search(self, solver, error);
    mo_solver_destroy(solver);
    char *figures = run.x ? figures_of_point(self->problem, run.x) : NULL;
    run.report = figures;
    run.seconds = mo_clock() - started;
    size_t size = 0;
    void *block = run_pack(&run, &size);
    if (run.outcome != RUN_FINISHED || setup_may_have_state(self->problem))
        close_problem(self);
    reply_bytes(REPLY_RUN, block, size);
    free(block);
    free(figures);
    return MO_OK;
}

static void make_runs(worker *self, const json_t *items)
{
    double deadline = mo_clock() + SCHEDULE_OVERRUN_SECONDS;
    mo_error error;
    mo_status status = MO_OK;
    bool goes_on = true;
    for (size_t i = 0; i < json_array_size(items) && goes_on; i++) {
        const json_t *item = json_array_get(items, i), *seeds = json_object_get(item, "seeds");
        for (size_t k = 0; k < json_array_size(seeds) && goes_on; k++) {
            status = make_run(self, item, (uint64_t)json_integer_value(json_array_get(seeds, k)),
                              &error);
            goes_on = status == MO_OK && mo_clock() < deadline;
        }
    }
    if (status != MO_OK)
        close_problem(self);
    reply_text(status == MO_OK ? REPLY_DONE : REPLY_REFUSAL, status == MO_OK ? "" : error.message);
}

static void serve(worker *self, const json_t *request)
{
    const char *folder = mo_json_member_text(request, "folder");
    if (chdir(folder) != 0) {
        mo_error error;
        mo_error_format(&error, "a worker cannot enter the campaign's folder '%s': %s", folder,
                        strerror(errno));
        reply_text(REPLY_REFUSAL, error.message);
        return;
    }
    self->where = setup_place(request, self->slot);
    self->environment =
        (mo_environment){.size = sizeof self->environment,
                         .threads = (uint32_t)mo_json_member_integer(request, "threads"),
                         .message = pass_message};
    if (json_object_get(request, "runs"))
        make_runs(self, json_object_get(request, "runs"));
    else
        reply_json(REPLY_FACTS, setup_inspect(request, &self->where, &self->environment));
}

int worker_serve(const char *slot)
{
    static worker self;
    self.slot = strtoul(slot, NULL, 10);
    mo_keep_freed_memory();
    if (fcntl(MO_CHILD_REQUESTS, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(MO_CHILD_REPLIES, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("metaopt: " WORKER_ARGUMENT " is for 'metaopt campaign' to use\n", stderr);
        return EXIT_FAILURE;
    }
    replies_begin();
    FILE *requests = fdopen(MO_CHILD_REQUESTS, "r");
    if (!requests)
        replies_lack_memory();
    /* So that what a plugin prints just before it crashes is seen. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    char *line = NULL;
    size_t room = 0;
    json_t *request = NULL;
    while (getline(&line, &room, requests) > 0 && (request = json_loads(line, 0, NULL))) {
        serve(&self, request);
        json_decref(request);
    }
    if (!feof(requests) && errno == ENOMEM)
        replies_lack_memory();
    close_problem(&self);
    free(line);
    fclose(requests);
    return EXIT_SUCCESS;
}
