/* What an algorithm of your own includes. It links to nothing: `cc -shared -fPIC` builds it.
 *
 * The solver calls `start`, and then `ask` and `tell` by turns, one call at a time. It keeps the
 * budget and the best point. The structures carry their size and only grow, as in abi.h. */
#ifndef METAOPT_ALGORITHM_H
#define METAOPT_ALGORITHM_H

#include "plugin.h"
#include "random.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How good a point is. Lower is better, also under --maximise. `violation` is 0 where the
 * constraints hold. Neither is ever NaN: a point whose evaluation failed has both infinite. */
typedef struct mo_grade {
    double violation, value;
} mo_grade;

/* The search, and the host's services. It stays at one address from `start` on. */
typedef struct mo_task {
    uint32_t size;
    size_t dimension;
    const double *lower, *upper; /* finite; equal where a variable is fixed */
    size_t population;
    /* The most points in a batch. It is `population` unless `start` changes it. */
    size_t largest_batch;
    mo_random *random;   /* from the run's seed; checkpoints hold it */
    uint64_t generation; /* the batches told since `start`, before this one */
    double progress;     /* through the budget, from 0 to 1, before this batch; 0 in `start` */
    double slack;        /* violations up to this count as none for now; see mo_task_beats */
    /* A parameter's value, already checked: NaN and NULL where an optional one is absent. */
    double (*number)(const struct mo_task *task, const char *parameter);
    const char *(*text)(const struct mo_task *task, const char *parameter);
    /* For `start` alone: zeroed memory, or NULL. Checkpoints hold it and the host frees it. Keep
     * all that changes in it, and no pointers. */
    void *(*allocate)(const struct mo_task *task, size_t count, size_t item_size);
    /* Ends the run with a message, from any of the three calls: `return task->fail(task, ...)`. */
    int32_t (*fail)(const struct mo_task *task, const char *format, ...) MO_PRINTF(2, 3);
    void *host_context;
} mo_task;

/* Whether a ranks strictly before b: by violation, and then by value. */
MO_INLINE int mo_task_beats(const mo_task *task, mo_grade a, mo_grade b)
{
    double first = mo_max(a.violation, task->slack), second = mo_max(b.violation, task->slack);
    return first < second || (first <= second && a.value < b.value);
}

/* A uniform draw from the range of variable j. */
MO_INLINE double mo_task_uniform(const mo_task *task, size_t j)
{
    return task->lower[j] + mo_random_uniform(task->random) * (task->upper[j] - task->lower[j]);
}

/* Bits of mo_algorithm_plugin.flags. The host refuses a bit that it does not know. */
#define MO_ALGORITHM_CLAMP 1U /* a coordinate outside the box is moved to its bound */

#define MO_CONVERGED 2 /* what `tell` returns when it has nothing more to try */

/* The one symbol that is exported, as `mo_algorithm_entry`. MO_ALGORITHM fills the first three. */
typedef struct mo_algorithm_plugin {
    uint32_t abi_version;
    uint32_t size;
    uint32_t parameter_size;
    uint64_t flags;
    const char *name;
    const char *summary;     /* may be NULL */
    const char *description; /* likewise */
    /* Ends at a NULL name; may be NULL. `population` is an integer with a default, and is 1 if the
     * table lacks it. The host adds `restarts`. */
    const mo_parameter *parameters;
    /* If not 0, a promise that every build with this number visits the same points, so that a
     * checkpoint saved with one may be resumed with another. */
    uint32_t revision;
    /* The bytes of `self`, at least 1, zeroed for `start`. It holds what never changes afterwards:
     * parameters, and pointers from `allocate`. */
    size_t self_size;
    /* Returns 0. It runs again for a restart, and before a checkpoint's memory is put back. */
    int32_t (*start)(void *self, mo_task *task);
    /* Writes from 1 to `largest_batch` points as rows of `dimension`, and returns how many. */
    size_t (*ask)(const void *self, const mo_task *task, double *x);
    /* Takes those points as they were evaluated, with their grades. Returns 0 or MO_CONVERGED. */
    int32_t (*tell)(const void *self, const mo_task *task, const double *x, const mo_grade *grades,
                    size_t count);
} mo_algorithm_plugin;

#ifdef __cplusplus
}
#endif

/* Exports the algorithm: MO_ALGORITHM(.name = "mine", .start = ..., .ask = ..., .tell = ...); */
#define MO_ALGORITHM(...)                                                                          \
    MO_EXPORTED const mo_algorithm_plugin mo_algorithm_entry = {                                   \
        .abi_version = MO_ABI_VERSION,                                                             \
        .size = sizeof(mo_algorithm_plugin),                                                       \
        .parameter_size = sizeof(mo_parameter),                                                    \
        __VA_ARGS__}

#endif
