/* The host's threads at work on one batch of rows. */
#ifndef MO_CREW_H
#define MO_CREW_H

#include <pthread.h>

#include "core/backend.h"
#include "core/logbook.h"

typedef struct mo_job {
    const double *rows;
    size_t stride, count;
    double *values;
    size_t value_stride;
    uint64_t first_evaluation;
    double deadline; /* by mo_clock; slow points are not started after it */

    /* If not NULL, writes each stretch of rows just before it is evaluated. It has run on all of
     * `span` when the job returns, whether or not they were evaluated. */
    mo_kernel_code *write_rows;
    const void *state;
    mo_span span;
} mo_job;

typedef struct mo_crew {
    mo_backend *backend;
    const int32_t *cancel;
    mo_caller **callers; /* one for each thread */
    size_t least_stretch, cached_stretch;

    pthread_mutex_t *lock;   /* guards the next three */
    mo_job job;              /* the latest; its count is 0 once it has nothing to add to a result */
    size_t settled;          /* its rows that the solver has accounted for */
    bool only_evaluating;    /* a job is running that writes no rows, so the search stands still */
    unsigned char *finished; /* for each of its rows, set once the value may be read */
} mo_crew;

/* For jobs of up to `capacity` rows. */
mo_crew mo_crew_create(mo_backend *backend, const mo_objective *objective, size_t capacity,
                       const int32_t *cancel, pthread_mutex_t *lock);

/* What every call needs beyond its points. `log` may be NULL. */
void mo_crew_equip(mo_crew *crew, uint64_t noise_key, const mo_journal *journal, mo_logbook *log);

/* Evaluates the job's first *done rows: all, unless it is cancelled, runs out of time or fails. */
mo_status mo_crew_run(mo_crew *crew, const mo_job *job, size_t *done, mo_error *error);

/* The job as a batch for the library's caller to evaluate, with every value NaN. */
mo_batch mo_crew_lend(const mo_crew *crew, const mo_job *job);
/* Its first *done points have values: all, unless the caller has called its `fail`. */
mo_status mo_crew_take_back(const mo_crew *crew, const mo_batch *lent, size_t *done,
                            mo_error *error);

/* The finished points that are not settled: those of a running job, or those after a gap in one
 * that was cut short. */
typedef struct mo_interim {
    uint64_t evaluations, failed;
    mo_entry best;            /* its index is its evaluation's number */
    const double *best_point; /* NULL if none has a value */
} mo_interim;

/* Call these with the lock held. */
mo_interim mo_crew_interim(const mo_crew *crew, mo_scoring scoring);
/* Saves the finished points that are not settled, and that `known` lacks. */
void mo_crew_write_unsettled(const mo_crew *crew, const mo_journal *known,
                             mo_transcript *transcript);
/* The first `done` rows are accounted for; with `discard`, no others will count. */
void mo_crew_settle(mo_crew *crew, size_t done, bool discard);

#endif
