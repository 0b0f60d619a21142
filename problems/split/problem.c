/* From the parameters to a search space and its start. */
#include <string.h>

#include <metaopt/discrete.h>

#include "core/base/error.h"
#include "problems/common/reading.h"
#include "problems/common/writing.h"
#include "problems/split/split.h"

enum { USUAL_EVALUATIONS = 1000, MOST_WARNINGS_SHOWN = 8 };

static mo_status read_input(const mo_host *host, split_timings *timings, mo_error *error)
{
    const char *path = host->text(host, "timings");
    FILE *file = reading_open(path, error);
    if (!file)
        return MO_ERROR_INPUT;
    mo_status status = split_timings_read(file, path, timings, error);
    fclose(file);
    reading_warn(host, &timings->doubt);
    const char *most = host->text(host, "most");
    if (status == MO_OK && most)
        status = split_limits_read(most, timings, error);
    if (status != MO_OK)
        return status;
    double room = 0;
    for (size_t d = 0; d < timings->count; d++)
        room += timings->devices[d].most;
    double total = host->number(host, "total");
    if (total > room)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "total is %s, but the devices hold %s items together; raise 'most', or "
                       "run the job in parts",
                       report_amount(total).text, report_amount(room).text);
    return MO_OK;
}

typedef struct teller {
    const mo_host *host;
    size_t count;
} teller;

static void tell(void *context, const char *warning)
{
    teller *to = context;
    if (to->count++ < MOST_WARNINGS_SHOWN)
        to->host->message(to->host, MO_MESSAGE_WARNING, "%s", warning);
}

static void solve(const mo_host *host, split_problem *problem)
{
    split_job *job = problem->job;
    size_t count = problem->timings.count;
    job->total = host->number(host, "total");
    problem->is_quadratic = host->number(host, "model") == 1;
    for (size_t d = 0; d < count; d++) {
        split_device *device = &problem->timings.devices[d];
        double limit = fmin(device->most, job->total);
        job->curves[d] = split_fit(device, problem->is_quadratic, limit);
        problem->names[d] = device->name;
        problem->kinds[d] = MO_VARIABLE_INTEGER;
        /* Any wish up to 0 leaves the device out, so that a search can find that by chance. */
        problem->lower[d] = 0 - floor(limit / 8);
        problem->upper[d] = limit;
    }
    problem->items_in_less_time = split_plan_exactly(job, count, &problem->exact);
    split_plan_simply(job, count, false, &problem->equal);
    split_plan_simply(job, count, true, &problem->proportional);

    teller to = {host, 0};
    split_find_warnings(problem, &problem->exact, tell, &to);
    if (to.count > MOST_WARNINGS_SHOWN)
        host->message(host, MO_MESSAGE_WARNING, "and %zu more; --json lists them all",
                      to.count - MOST_WARNINGS_SHOWN);
}

int32_t split_open(const mo_host *host, mo_shape *shape, void **self)
{
    split_problem *problem = host->allocate(host, 1, sizeof *problem);
    if (!problem)
        return 1;
    mo_error error;
    if (read_input(host, &problem->timings, &error) != MO_OK) {
        split_close(problem);
        return host->fail(host, "%s", error.message);
    }
    shape->dimension = problem->timings.count;
    shape->data_size = sizeof(split_job) + shape->dimension * sizeof(split_curve);
    problem->job = host->allocate(host, 1, shape->data_size);
    if (!problem->job) {
        split_close(problem);
        return 1;
    }
    solve(host, problem);
    shape->data = problem->job;
    shape->lower = problem->lower;
    shape->upper = problem->upper;
    shape->names = problem->names;
    shape->kinds = problem->kinds;
    shape->optimum = &problem->exact.makespan;
    shape->usual_evaluations = USUAL_EVALUATIONS;
    *self = problem;
    return 0;
}

void split_close(void *self)
{
    split_problem *problem = self;
    split_timings_release(&problem->timings);
}

static void write_start(void *self, size_t index, double *x)
{
    const split_problem *problem = self;
    (void)index;
    memcpy(x, problem->exact.shares, problem->timings.count * sizeof *x);
}

const void *split_extension(void *self, const char *id)
{
    static const mo_starts_extension starts = {sizeof starts, 1, write_start};
    static const mo_report_extension report = {sizeof report, split_report};
    (void)self;
    if (strcmp(id, MO_EXTENSION_STARTS) == 0)
        return &starts;
    return strcmp(id, MO_EXTENSION_REPORT) == 0 ? &report : NULL;
}
