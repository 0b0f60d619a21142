/* The metaopt library: load a problem, choose an algorithm, search.
 *
 * The library never prints, exits or aborts, though OpenMP's does if it cannot make a thread. A
 * call that can fail returns a status and, if `error` is not NULL, one line that says why. An
 * object serves one thread at a time, except where noted. Destroying NULL does nothing.
 *
 * A later release may add enumerators, and fields at the end of a structure that begins with its
 * `size`, or that only the library makes and never in arrays. A call that fills a structure lowers
 * its `size` to what it filled, for MO_HAS. Nothing under detail/ is for direct use. */
#ifndef METAOPT_H
#define METAOPT_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MO_API __attribute__((visibility("default")))

typedef enum mo_status {
    MO_OK,
    MO_ERROR_INPUT,     /* a name, value, file or device that cannot be used */
    MO_ERROR_MEMORY,    /* the run does not fit */
    MO_ERROR_OBJECTIVE, /* the objective or an algorithm plugin failed, or every point did */
    MO_ERROR_SYSTEM,    /* a write or a device transfer failed */
    MO_ERROR_ORDER      /* a call made at the wrong time */
} mo_status;

typedef struct mo_error {
    char message[1024];
} mo_error;

/* These headers' release. mo_version gives that of the library, as "MAJOR.MINOR.PATCH". */
#define MO_VERSION_MAJOR 0
#define MO_VERSION_MINOR 1
#define MO_VERSION_PATCH 0
MO_API const char *mo_version(void);

/* ---- Settings: a parameter table with the values in force ---- */

typedef struct mo_settings mo_settings;

MO_API size_t mo_settings_count(const mo_settings *settings);
MO_API const mo_parameter *mo_settings_parameter(const mo_settings *settings, size_t index);
/* NaN and NULL where the parameter is unknown or has no value. */
MO_API double mo_settings_number(const mo_settings *settings, const char *name);
MO_API const char *mo_settings_text(const mo_settings *settings, const char *name);

/* ---- Algorithms ---- */

/* A default that follows from another setting: if `when` is `is`, `name` defaults to `value`. */
typedef struct mo_implied_default {
    const char *when, *is, *name, *value;
} mo_implied_default;

typedef struct mo_algorithm_info {
    const char *name;
    const char *summary;
    const char *description;
    uint32_t revision;                 /* rises whenever the same seed would give other bits */
    const mo_parameter *parameters;    /* ends at a NULL name */
    const mo_implied_default *implied; /* ends at a NULL `when`; may be NULL */
    const char *path;                  /* of its plugin, as it was given; NULL if it is built in */
    /* What goes by this name on orders and assignments, if that has rules and parameters of its
     * own; or NULL. The two share a revision. */
    const struct mo_algorithm_info *discrete_form;
} mo_algorithm_info;

/* NULL past the last. */
MO_API const mo_algorithm_info *mo_algorithm_at(size_t index);
/* `name` is one of those or, if it holds a '/', the path of a plugin made with algorithm.h. That is
 * loaded once and lasts as long as the process, which refuses the file if it changes later. */
MO_API mo_status mo_algorithm_find(const char *name, const mo_algorithm_info **algorithm,
                                   mo_error *error);
/* Whether the file loads and exports an algorithm, sound or not. */
MO_API int mo_path_holds_algorithm(const char *path);

/* ---- Devices ---- */

/* The target that this build offloads to, such as "clang19-sm_90", or NULL. */
MO_API const char *mo_offload_tag(void);
/* The OpenMP devices that can run this build's kernels are numbered from 0. */
MO_API int mo_device_count(void);
/* "gpu", or "host" for the compiler's stand-in device; NULL without offload. */
MO_API const char *mo_device_kind(void);
/* The widest instruction set of this CPU: "baseline", "avx2" or "avx512". */
MO_API const char *mo_simd_widest(void);

/* ---- Problems ---- */

typedef struct mo_problem mo_problem;

/* `name` is NAME or, if it holds a '/', a plugin's path; either may end in :VARIANT. */
MO_API mo_status mo_problem_load(const char *name, mo_problem **problem, mo_error *error);
/* A problem from a plugin structure in the program itself. `variant` may be NULL. */
MO_API mo_status mo_problem_create(const mo_plugin *plugin, const char *variant,
                                   mo_problem **problem, mo_error *error);
/* A problem that is a function in the program. Zero it, then set `size` and what you need. */
typedef struct mo_function {
    uint32_t size;
    uint32_t thread_safe; /* whether `call` may run in several threads at once */
    /* NaN or infinity marks the point as failed. May be NULL if you only ask and tell. */
    double (*call)(const double *x, size_t dimension, void *context);
    void *context;
    size_t dimension;
    const double *lower, *upper;       /* they are copied */
    const uint32_t *kinds;             /* MO_VARIABLE_..., or NULL if all are real; likewise */
    uint32_t inequalities, equalities; /* as in mo_shape */
    uint64_t flags;                    /* MO_SHAPE_... */
    /* In place of `call`, for constraints or noise: it fills the first and may use the seed. */
    double (*call_fully)(const double *x, size_t dimension, double *constraints, uint32_t seed,
                         void *context);
} mo_function;

/* The problem is already open. */
MO_API mo_status mo_problem_from_function(const mo_function *function, mo_problem **problem,
                                          mo_error *error);
/* Calls `visit` with each name that mo_problem_load would find, in order. */
MO_API mo_status mo_problem_list(void (*visit)(void *context, const char *name), void *context,
                                 mo_error *error);
/* After its solvers. */
MO_API void mo_problem_destroy(mo_problem *problem);

/* What a plugin gets from its surroundings. Callbacks may be NULL, and come from any thread. */
typedef struct mo_environment {
    uint32_t size;
    uint32_t threads; /* for the plugin's parallel loops; 0 is all */
    void (*message)(void *context, uint32_t level, const char *text);
    void (*progress)(void *context, const char *task, double fraction);
    void *context;
} mo_environment;

MO_API mo_status mo_problem_set(mo_problem *problem, const char *parameter, const char *value,
                                mo_error *error);
/* Fixes the parameters, reads the inputs and checks the bounds. `environment` may be NULL. */
MO_API mo_status mo_problem_open(mo_problem *problem, const mo_environment *environment,
                                 mo_error *error);
/* Has an open problem from mo_problem_load evaluated in worker processes, on the CPU. A crash, or a
 * point that takes longer than the timeout, then fails that point alone. Before its solvers. */
MO_API mo_status mo_problem_isolate(mo_problem *problem, double timeout_seconds, mo_error *error);
/* Has an open problem's batches go to `evaluate`, which takes them elsewhere, such as to other
 * machines. It is called like a thread-safe plugin's, on the CPU and with points in rows. Before
 * its solvers start. */
MO_API mo_status mo_problem_delegate(mo_problem *problem,
                                     int32_t (*evaluate)(void *context, const mo_batch *batch),
                                     void *context, mo_error *error);

/* The plugin's structure, with its tables in this library's layout and never NULL. */
MO_API const mo_plugin *mo_problem_plugin(const mo_problem *problem);
MO_API double mo_problem_timeout(const mo_problem *problem); /* 0 unless it is isolated */
MO_API const mo_variant *mo_problem_variant(const mo_problem *problem); /* or NULL */
MO_API const char *mo_problem_path(const mo_problem *problem);          /* or NULL */
MO_API const mo_settings *mo_problem_settings(const mo_problem *problem);
MO_API const mo_shape *mo_problem_shape(const mo_problem *problem); /* NULL until open */

/* A file that an open problem reads, with the parameter that names it or else its own path. */
typedef struct mo_input {
    const char *name, *path;
} mo_input;

MO_API const mo_input *mo_problem_input(const mo_problem *problem, size_t index); /* or NULL */

/* Evaluates `count` points stored in rows, to the bits that a search sees. `values` takes the
 * `count` values, and after them as many numbers for each of the shape's constraints. */
MO_API mo_status mo_problem_evaluate(mo_problem *problem, const double *x, size_t count,
                                     double *values, mo_error *error);
/* The other end of mo_problem_delegate: evaluates a batch here, even if the problem is delegated.
 * Set its size, count, x, values, strides (coordinate_stride is 1), first_evaluation, noise_key,
 * worker, simd and, if you like, cancel. *done points came before an error. Calls with different
 * workers may overlap if the plugin is thread-safe or isolated. */
MO_API mo_status mo_problem_evaluate_batch(const mo_problem *problem, const mo_batch *batch,
                                           size_t *done, mo_error *error);
/* Has the plugin give its account of the point x, if it has one. The library supplies `fail`, which
 * gives MO_ERROR_OBJECTIVE; any other call may be NULL. They get a copy of `report`, so reach your
 * own by host_context. */
MO_API mo_status mo_problem_report(const mo_problem *problem, const double *x,
                                   const mo_report *report, mo_error *error);

/* Checks of an open problem's plugin, numbered from 0. A faulty plugin may crash or hang in them,
 * which is why `metaopt plugin check` runs each in a process of its own. */
typedef struct mo_check {
    const char *name;
    const char *promise;
    uint32_t is_basic; /* whether the later checks mean nothing once it fails */
} mo_check;

MO_API const mo_check *mo_check_at(size_t index); /* NULL past the last */
/* MO_ERROR_OBJECTIVE if the plugin breaks the promise. If the check does not apply, *skipped says
 * why, and is otherwise NULL. The environment's `progress` is called before each evaluation. */
MO_API mo_status mo_problem_check(mo_problem *problem, size_t index, const char **skipped,
                                  mo_error *error);

/* ---- Solvers ---- */

typedef struct mo_solver mo_solver;

#define MO_THREADS_MOST 1024

/* Why a search stopped, which is apart from whether a call failed. */
typedef enum mo_stop {
    MO_STOP_NONE,
    MO_STOP_EVALS,
    MO_STOP_TIME,
    MO_STOP_TARGET,
    MO_STOP_STALL,
    MO_STOP_INTERRUPTED,
    MO_STOP_ERROR,
    MO_STOP_CONVERGED /* with no restarts allowed */
} mo_stop;

MO_API const char *mo_stop_name(mo_stop stop);

typedef struct mo_result {
    uint32_t size; /* set by the caller: mo_result result = {.size = sizeof result}; */
    mo_stop stop;
    double value;             /* the best, or NaN while every point has failed */
    double violation;         /* of its constraints, beyond the tolerance: 0 if it is feasible */
    uint64_t best_evaluation; /* its number, from 1; 0 while every point has failed */
    uint64_t evaluations, failed_evaluations;
    uint64_t generations; /* batches after the first */
    double seconds;
    double progress; /* through the horizon, from 0 to 1 */
    int32_t device;  /* or MO_NO_DEVICE */
    uint32_t threads;
    const char *simd;
    const char *device_module; /* the path of the plugin's device code if it is in use, or NULL */
    /* For a noisy objective, `value` is in the end the mean of this many fresh evaluations. Before
     * that, and for any other objective, they are 0 and NaN. */
    uint64_t samples;
    double standard_error;
    const char *method; /* the algorithm that found the best point, or "polish"; or NULL */
    uint64_t restarts;  /* by the algorithm, by another in its place, or for the polish */
} mo_result;

/* `problem` must be open, and outlive the solver. Solvers that search at the same time each need
 * their own. `algorithm` is as mo_algorithm_find takes it, or NULL for "auto". Seeds run from 0 to
 * 2^53 - 1. */
MO_API mo_status mo_solver_create(mo_problem *problem, const char *algorithm, uint64_t seed,
                                  mo_solver **solver, mo_error *error);
MO_API void mo_solver_destroy(mo_solver *solver);

/* Sets a parameter of the algorithm, before the start. */
MO_API mo_status mo_solver_set(mo_solver *solver, const char *parameter, const char *value,
                               mo_error *error);
/* Puts a point in the first population, before the start. */
MO_API mo_status mo_solver_add_start(mo_solver *solver, const double *x, mo_error *error);
/* Sets evals, time, target, stall, horizon, maximise, polish (no or yes), tolerance, repeats,
 * controller, guides, threads, device, simd or log, as the command's options do. The first four may
 * also change after a stop, and the search then goes on as if unbroken. */
MO_API mo_status mo_solver_set_option(mo_solver *solver, const char *option, const char *value,
                                      mo_error *error);
MO_API const mo_algorithm_info *mo_solver_algorithm(const mo_solver *solver);
MO_API uint64_t mo_solver_seed(const mo_solver *solver);
MO_API const mo_settings *mo_solver_settings(const mo_solver *solver);
MO_API const mo_settings *mo_solver_options(const mo_solver *solver);

/* Whether the shape, or `repeats` above 1, makes the objective noisy. */
MO_API int mo_solver_is_noisy(const mo_solver *solver);

/* Has `observer` called, on the searching thread, after each batch that improves the best. For
 * one that a stop cut in parts, it may be called after each. */
typedef void mo_observer(void *context, const mo_result *result);
MO_API void mo_solver_observe(mo_solver *solver, mo_observer *observer, void *context);

/* Has `tracer` called, on the searching thread, for each point that ranks above all before it. It
 * must not call the solver. On a device it costs a copy of each improving batch's scores. */
typedef void mo_tracer(void *context, uint64_t evaluation, double value, double violation);
MO_API void mo_solver_trace(mo_solver *solver, mo_tracer *tracer, void *context);

/* Checks the settings together, allocates and starts the clock. The calls below do so if needed. */
MO_API mo_status mo_solver_start(mo_solver *solver, mo_error *error);
/* Searches until a stop rule is met. */
MO_API mo_status mo_solver_run(mo_solver *solver, mo_error *error);
/* Searches for one batch. Once stopped it does nothing, and after a failure gives MO_ERROR_ORDER.
 */
MO_API mo_status mo_solver_step(mo_solver *solver, mo_error *error);
/* The same loop opened up: fill (*batch)->values for its points, which lie in rows, and tell.
 * *batch is NULL once stopped, and otherwise the solver's own until mo_solver_tell. After
 * (*batch)->fail, the tell ends the search with that message. */
MO_API mo_status mo_solver_ask(mo_solver *solver, const mo_batch **batch, mo_error *error);
MO_API mo_status mo_solver_tell(mo_solver *solver, mo_error *error);

MO_API mo_stop mo_solver_stop_reason(const mo_solver *solver);
/* Ends the search once the evaluations under way finish, until a stop rule is set again. Safe in
 * any thread or signal handler. */
MO_API void mo_solver_interrupt(mo_solver *solver);
/* The result so far and the best point; either may be NULL. After the start, safe in any thread.
 * It fails only if the result's size is not set. */
MO_API mo_status mo_solver_result(mo_solver *solver, mo_result *result, double *x);

/* ---- Checkpoints ---- */

/* Bytes of the caller's own, kept in a checkpoint under a name of up to 100 bytes. */
typedef struct mo_note {
    const char *name;
    const void *bytes;
    size_t size;
} mo_note;

/* Replaces the file, whole or not at all. Call it between steps, or between an ask and its tell. */
MO_API mo_status mo_solver_save(mo_solver *solver, const char *path, const mo_note *notes,
                                size_t note_count, mo_error *error);
/* The same from another thread, while the search waits for slow evaluations; those that have
 * finished are saved too. At any other moment it gives MO_ERROR_ORDER. */
MO_API mo_status mo_solver_save_meanwhile(mo_solver *solver, const char *path, const mo_note *notes,
                                          size_t note_count, mo_error *error);

typedef struct mo_checkpoint mo_checkpoint;

/* Refuses a file that is truncated, corrupt or of a newer format. */
MO_API mo_status mo_checkpoint_open(const char *path, mo_checkpoint **checkpoint, mo_error *error);
MO_API void mo_checkpoint_close(mo_checkpoint *checkpoint);
MO_API const char *mo_checkpoint_algorithm(const mo_checkpoint *checkpoint);
/* Its bytes are NULL if there is none. They are not aligned, and last until the close. */
MO_API mo_note mo_checkpoint_note(const mo_checkpoint *checkpoint, const char *name);

/* As mo_solver_create, for a search that goes on from the checkpoint, which must stay open until
 * the solver has started. Until then the stop rules, threads, device, simd and log may be set. The
 * problem's shape is checked; that its objective is the same is for the caller to know. */
MO_API mo_status mo_solver_resume(mo_problem *problem, mo_checkpoint *checkpoint,
                                  mo_solver **solver, mo_error *error);

/* ---- In one call ---- */

/* A whole search, of at most `evals` evaluations (0: the default budget). Fills
 * `result`, whose size the caller sets, and x as mo_solver_result does; either may be NULL.
 * Under constraints, MO_OK does not say that x is feasible: result->violation does. */
MO_API mo_status mo_minimise(const mo_function *function, const char *algorithm, uint64_t evals,
                             uint64_t seed, mo_result *result, double *x, mo_error *error);

#ifdef __cplusplus
}
#endif

#endif
