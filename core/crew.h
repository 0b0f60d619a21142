/* The host's threads at work on one batch of rows. */
#ifndef MO_CREW_H
#define MO_CREW_H

#include <pthread.h>

#include "core/backend.h"

typedef struct mo_job {
    const double *rows;
    size_t stride, count;
    double *values;
    uint64_t first_evaluation;
    double deadline; /* by mo_clock; slow points are not started after it */

    /* If not NULL, writes each stretch of rows just before it is evaluated. It has run on all of
     * `span` when the job returns, whether or not they were evaluated. */
    mo_kernel_code *write_rows;
    const void *state;
    mo_span span;
} mo_job;

/* What slow points have yielded in a job that is still running. */
typedef struct mo_interim {
    uint64_t evaluations, failed;
    mo_entry best; /* its index is its evaluation's number */
    const double *best_point;
} mo_interim;

typedef struct mo_crew {
    mo_backend *backend;
    const int32_t *cancel;
    mo_caller **callers; /* one for each thread */
    size_t least_stretch, cached_stretch;
    pthread_mutex_t *lock; /* guards `interim`, which its reader clears after each job */
    mo_interim interim;
} mo_crew;

mo_crew mo_crew_create(mo_backend *backend, const mo_objective *objective, const int32_t *cancel,
                       pthread_mutex_t *lock);

/* Evaluates the job's first *done rows: all, unless it is cancelled, runs out of time or fails. */
mo_status mo_crew_run(mo_crew *crew, const mo_job *job, size_t *done, mo_error *error);

#endif
