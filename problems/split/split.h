/* The split plugin's parts that run on the host; see docs/split.md. */
#ifndef MO_SPLIT_H
#define MO_SPLIT_H

#include <stdbool.h>
#include <stdio.h>

#include <metaopt/metaopt.h>

#include "problems/split/model.h"

typedef struct split_timing {
    double size, seconds;
    const char *device;
    size_t line;
} split_timing;

/* Why a curve is not the model's plain least-squares fit. */
typedef enum split_change {
    SPLIT_AS_FITTED,
    SPLIT_ONE_SIZE,
    SPLIT_TWO_SIZES,
    SPLIT_FLAT,
    SPLIT_NEGATIVE_START_UP,
    SPLIT_FALLING
} split_change;

typedef struct split_device {
    const char *name;
    const split_timing *timings; /* by size */
    size_t count;
    size_t first_line;
    double most; /* infinite if there is no limit */
    split_change change;
    double rmse, r_squared; /* the second is NaN if the times are all one */
    double relative_rmse;   /* to the mean time */
} split_device;

typedef struct split_timings {
    split_device *devices; /* in the file's order */
    size_t count;
    split_timing *rows;
    char *names;
    mo_error doubt; /* as in mo_table */
} split_timings;

/* Release them even after a failure. */
mo_status split_timings_read(FILE *file, const char *path, split_timings *timings, mo_error *error);
void split_timings_release(split_timings *timings);
/* Sets each device's `most` from "N", "NAME=N,..." or both. */
mo_status split_limits_read(const char *text, split_timings *timings, mo_error *error);

/* Also sets the device's account of the fit. */
split_curve split_fit(split_device *device, bool is_quadratic, double limit);

typedef struct split_plan {
    double makespan;
    double shares[SPLIT_MOST_DEVICES];
} split_plan;

/* Returns how many items could be done in any less time, which is below the total. */
double split_plan_exactly(const split_job *job, size_t count, split_plan *plan);
void split_plan_from_point(const split_job *job, size_t count, const double *x, split_plan *plan);
/* Equally, or in proportion to speed, as far as the limits allow. */
void split_plan_simply(const split_job *job, size_t count, bool by_speed, split_plan *plan);

typedef struct split_problem {
    split_timings timings;
    split_job *job;
    bool is_quadratic;
    split_plan exact, equal, proportional;
    double items_in_less_time;
    const char *names[SPLIT_MOST_DEVICES];
    double lower[SPLIT_MOST_DEVICES], upper[SPLIT_MOST_DEVICES];
    uint32_t kinds[SPLIT_MOST_DEVICES];
} split_problem;

int32_t split_open(const mo_host *host, mo_shape *shape, void **self);
void split_close(void *self);
const void *split_extension(void *self, const char *id);

/* Whether a share lies outside the sizes that were timed. */
static inline bool split_is_extrapolated(const split_device *device, double items)
{
    return items > 0 &&
           (items < device->timings[0].size || items > device->timings[device->count - 1].size);
}

/* Calls `take` with each doubt about the fits and the plan. */
void split_find_warnings(const split_problem *problem, const split_plan *plan,
                         void (*take)(void *context, const char *warning), void *context);

typedef struct split_outcome {
    const split_problem *problem;
    split_plan found;
} split_outcome;

void split_report(void *self, const double *x, const mo_report *report);
/* It takes a split_outcome. */
void split_print_picture(FILE *out, const void *subject);

#endif
