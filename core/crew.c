/* Cheap points are split evenly, so that a thread meets the same rows in each generation and has
 * them in its cache. Slow ones are handed out in order to whichever thread is free, so that uneven
 * costs balance, and what is finished at an interruption is a run of points from the first. */
#include "core/crew.h"

#include <omp.h>
#include <string.h>

#include "core/base/sizes.h"
#include "core/base/system.h"

#define SLOW_POINT_SECONDS 20e-6
#define SLOW_BATCH_SECONDS 50e-3
#define HANDOUT_SECONDS 100e-6 /* of work in a stretch that is handed out */

enum { COORDINATES_IN_CACHE = 1024 };

typedef struct shift {
    mo_crew *crew;
    const mo_job *job;
    double started;
    size_t handout;   /* points in a stretch; 0 to split evenly */
    size_t next;      /* the first row that no thread has taken */
    size_t failed_at; /* the lowest row with an error, or the job's count */
    const mo_caller *culprit;
} shift;

mo_crew mo_crew_create(mo_backend *backend, const mo_objective *objective, size_t capacity,
                       const int32_t *cancel, pthread_mutex_t *lock)
{
    size_t threads = (size_t)backend->pace.most;
    size_t tiles = COORDINATES_IN_CACHE / MO_TILE / objective->shape.dimension;
    mo_crew crew = {.backend = backend,
                    .cancel = cancel,
                    .least_stretch = objective->flags & MO_PLUGIN_LANEWISE ? MO_TILE : 1,
                    .cached_stretch = MO_TILE * (tiles ? tiles : 1),
                    .lock = lock};
    crew.callers =
        (mo_caller **)mo_arena_host_array(&backend->arena, "callers", threads, sizeof(mo_caller *));
    crew.finished = mo_arena_host_array(&backend->arena, "finished", capacity, 1);
    for (uint32_t k = 0; crew.callers && k < threads; k++)
        crew.callers[k] = mo_caller_create(&backend->arena, objective, k, backend->simd, cancel);
    return crew;
}

void mo_crew_equip(mo_crew *crew, uint64_t noise_key, const mo_journal *journal, mo_logbook *log)
{
    for (int k = 0; k < crew->backend->pace.most; k++) {
        crew->callers[k]->batch.noise_key = noise_key;
        crew->callers[k]->journal = journal;
        crew->callers[k]->log = log;
    }
}

static void write_rows(const mo_job *job, size_t first, size_t last)
{
    if (!job->write_rows || first >= last)
        return;
    mo_span span = job->span;
    span.first = first;
    span.last = last;
    job->write_rows(job->state, &span);
}

static bool is_cancelled(const mo_crew *crew)
{
    return __atomic_load_n(crew->cancel, __ATOMIC_RELAXED) != 0;
}

static void mark_finished(unsigned char *finished, size_t first, size_t end)
{
#pragma GCC unroll 8
    for (; first < end; first++)
        __atomic_store_n(&finished[first], 1, __ATOMIC_RELEASE);
}

/* The rows must have been written. False after an error. */
static bool evaluate(shift *work, mo_caller *caller, size_t first, size_t last)
{
    const mo_job *job = work->job;
    size_t end = first + mo_caller_evaluate(caller, job->rows + first * job->stride, job->stride,
                                            last - first, job->first_evaluation + first,
                                            job->values + first, job->value_stride);
    mark_finished(work->crew->finished, first, end);
    if (end == last)
        return true;
    pthread_mutex_lock(work->crew->lock);
    if (end < work->failed_at) {
        __atomic_store_n(&work->failed_at, end, __ATOMIC_RELAXED);
        work->culprit = caller;
    }
    pthread_mutex_unlock(work->crew->lock);
    return false;
}

/* An even split is cut short only if the points have turned out slow, since that leaves gaps. */
static bool has_overstayed(const shift *work)
{
    bool cancelled = is_cancelled(work->crew);
    if (!cancelled && work->job->deadline == __builtin_inf())
        return false;
    double now = mo_coarse_clock();
    return now - work->started > SLOW_BATCH_SECONDS && (cancelled || now > work->job->deadline);
}

static void take_rows(shift *work, size_t member, size_t first, size_t last)
{
    size_t stretch = work->crew->cached_stretch, written = first;
    /* An objective of one point is the likelier to turn slow, so it is checked on more often. */
    size_t step = work->crew->least_stretch == MO_TILE ? stretch : MO_TILE;
    for (bool going = true; going && first < last; first += step) {
        if (first == written) {
            written = mo_smaller(first + stretch, last);
            write_rows(work->job, first, written);
        }
        going =
            evaluate(work, work->crew->callers[member], first, mo_smaller(first + step, last)) &&
            !has_overstayed(work);
    }
    write_rows(work->job, written, last);
}

static void take_even_share(shift *work, size_t member, size_t team)
{
    size_t unit = work->crew->least_stretch, count = work->job->count;
    size_t units = mo_parts(count, unit);
    take_rows(work, member, units * member / team * unit,
              mo_smaller(units * (member + 1) / team * unit, count));
}

static bool may_go_on(const shift *work)
{
    return __atomic_load_n(&work->failed_at, __ATOMIC_RELAXED) == work->job->count &&
           !is_cancelled(work->crew) && mo_clock() < work->job->deadline;
}

/* False if no rows were left. */
static bool take_stretch(shift *work, size_t member, size_t length)
{
    size_t first = __atomic_fetch_add(&work->next, length, __ATOMIC_RELAXED);
    if (first >= work->job->count)
        return false;
    size_t last = mo_smaller(first + length, work->job->count);
    write_rows(work->job, first, last);
    evaluate(work, work->crew->callers[member], first, last);
    return true;
}

static void take_part(shift *work, size_t member, size_t team)
{
    if (work->handout == 0 && team == 1)
        take_rows(work, 0, 0, work->job->count);
    else if (work->handout == 0)
        take_even_share(work, member, team);
    else
        while (may_go_on(work) && take_stretch(work, member, work->handout))
            continue;
}

/* Before anything is known, the first points are timed alone. */
static void probe(shift *work)
{
    double started = mo_clock();
    take_stretch(work, 0, work->crew->least_stretch);
    work->next = mo_smaller(work->next, work->job->count);
    mo_pace_probe(&work->crew->backend->pace, work->next, mo_clock() - started,
                  work->job->count - work->next);
}

static size_t handout_length(const mo_crew *crew, size_t count, bool unproven)
{
    double point_seconds = crew->backend->pace.point_seconds;
    if (!unproven && point_seconds < SLOW_POINT_SECONDS &&
        point_seconds * (double)count < SLOW_BATCH_SECONDS)
        return 0;
    double points = mo_min(HANDOUT_SECONDS / point_seconds, (double)crew->cached_stretch);
    size_t units = unproven ? 1 : (size_t)points / crew->least_stretch;
    return crew->least_stretch * (units ? units : 1);
}

mo_status mo_crew_run(mo_crew *crew, const mo_job *job, size_t *done, mo_error *error)
{
    shift work = {.crew = crew, .job = job, .started = mo_coarse_clock(), .failed_at = job->count};
    pthread_mutex_lock(crew->lock);
    crew->job = *job;
    crew->settled = 0;
    crew->only_evaluating = !job->write_rows;
    memset(crew->finished, 0, job->count);
    pthread_mutex_unlock(crew->lock);

    /* One cheap point says little of the next, so all of the first batch is handed out. */
    bool unproven = crew->backend->pace.point_seconds == 0;
    if (unproven)
        probe(&work);
    work.handout = handout_length(crew, job->count, unproven);

    int threads = crew->backend->pace.threads;
    if (threads == 1) {
        take_part(&work, 0, 1);
    } else {
#pragma omp parallel num_threads(threads)
        take_part(&work, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads());
    }

    size_t taken = work.handout ? mo_smaller(work.next, job->count) : job->count;
    if (job->write_rows)
        write_rows(job, taken, job->span.last);
    const unsigned char *gap = memchr(crew->finished, 0, job->count);
    *done = gap ? (size_t)(gap - crew->finished) : job->count;
    if (!work.culprit || is_cancelled(crew))
        return MO_OK;
    return mo_caller_explain(work.culprit, job->first_evaluation + work.failed_at, error);
}

mo_batch mo_crew_lend(const mo_crew *crew, const mo_job *job)
{
    crew->callers[0]->failed_at = SIZE_MAX;
    mo_batch batch = crew->callers[0]->batch;
    batch.count = job->count;
    batch.x = job->rows;
    batch.point_stride = job->stride;
    batch.coordinate_stride = 1;
    batch.values = job->values;
    batch.value_stride = job->value_stride;
    batch.first_evaluation = job->first_evaluation;
    batch.scratch = NULL;
    for (size_t k = 0; k <= batch.constraints; k++)
        for (size_t i = 0; i < job->count; i++)
            job->values[k * job->value_stride + i] = __builtin_nan("");
    return batch;
}

mo_status mo_crew_take_back(const mo_crew *crew, const mo_batch *lent, size_t *done,
                            mo_error *error)
{
    const mo_caller *caller = crew->callers[0];
    bool has_failed = caller->failed_at != SIZE_MAX;
    *done = has_failed ? mo_smaller(caller->failed_at, lent->count - 1) : lent->count;
    return has_failed ? mo_caller_explain(caller, lent->first_evaluation + *done, error) : MO_OK;
}

mo_interim mo_crew_interim(const mo_crew *crew, mo_scoring scoring)
{
    const mo_job *job = &crew->job;
    mo_interim interim = {.best = mo_entry_none()};
    scoring.stride = job->value_stride;
    for (size_t i = crew->settled; i < job->count; i++) {
        if (!__atomic_load_n(&crew->finished[i], __ATOMIC_ACQUIRE))
            continue;
        mo_score score = mo_score_of(scoring, job->values + i);
        interim.evaluations++;
        interim.failed += mo_score_is_failed(score);
        if (mo_score_beats(score, interim.best.score, 0)) {
            interim.best = (mo_entry){score, job->first_evaluation + i};
            interim.best_point = job->rows + i * job->stride;
        }
    }
    return interim;
}

void mo_crew_write_unsettled(const mo_crew *crew, const mo_journal *known,
                             mo_transcript *transcript)
{
    const mo_job *job = &crew->job;
    mo_journal unsettled = {.shape = known->shape};
    for (size_t i = crew->settled; i < job->count; i++) {
        uint64_t number = job->first_evaluation + i;
        const double *x = job->rows + i * job->stride;
        if (__atomic_load_n(&crew->finished[i], __ATOMIC_ACQUIRE) &&
            !mo_journal_recall(known, number, x, NULL, 0) &&
            !mo_journal_add(&unsettled, number, x, job->values + i, job->value_stride))
            mo_transcript_need(transcript, NULL);
    }
    mo_journal_write(&unsettled, 0, transcript);
    mo_journal_release(&unsettled);
}

void mo_crew_settle(mo_crew *crew, size_t done, bool discard)
{
    crew->settled = done;
    crew->only_evaluating = false;
    if (discard || done >= crew->job.count)
        crew->job.count = 0;
}
