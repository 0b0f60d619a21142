/* The solver's insides, shared by solver.c (its settings), start.c, loop.c (the search), rules.c
 * (its end), result.c and checkpoint.c. */
#ifndef MO_SOLVER_H
#define MO_SOLVER_H

#include "core/algorithm.h"
#include "core/helm.h"
#include "core/noise.h"
#include "core/options.h"
#include "core/relay.h"

struct mo_solver {
    const mo_algorithm *algorithm;
    const mo_algorithm *const *polishers;
    mo_objective *objective;
    uint64_t seed;
    mo_settings *settings, *options;
    void (*observer)(void *context, const mo_result *result);
    void *observer_context;
    mo_tracer *tracer;
    void *tracer_context;
    int32_t cancel;
    mo_helm helm;
    double *starts; /* rows */
    size_t start_count;
    mo_transcript *resumed_from; /* or NULL; it may be closed after the start */

    /* From the start on: */
    bool started;
    mo_limits limits;
    mo_backend backend;
    mo_search search;
    mo_fault fault;
    mo_relay relay;
    mo_evaluator evaluator;
    mo_noise *noise; /* or NULL */
    mo_journal journal;
    mo_logbook log;
    mo_scoring scoring;
    mo_ledger *ledger;
    double *best_point; /* coded, where the kernels run */
    /* Working space for decoding it, on the host. */
    double *coded_result;
    uint64_t *result_words;
    double first_slack; /* NaN until a whole batch has had a value */

    mo_proposal proposal;
    mo_portion portion; /* of that proposal; `proposal` is NULL between batches */
    mo_batch lent;      /* by mo_solver_ask; `count` is 0 unless a tell is due */
    uint64_t batches;   /* that are complete */
    double last_time;   /* when the latest one that was timed ended */
    uint64_t untimed;   /* the evaluations since */

    /* Guards what mo_solver_result reads: what follows, the best point and the crew's interim. */
    pthread_mutex_t lock;
    mo_record record;
    uint64_t evaluations, generations;
    int threads;
    mo_stop stop;
    double start_time;      /* of this run; each change of a stop rule after a stop starts one */
    double earlier_seconds; /* of the runs before it */
};

mo_status mo_solver_assemble(const mo_algorithm *algorithm, const mo_algorithm *const *polishers,
                             mo_objective *objective, uint64_t seed, mo_solver **solver,
                             mo_error *error);

/* Frees all that the start made. */
void mo_solver_release_search(mo_solver *solver);

#define MO_TOO_MANY_STARTS "there are more start points than the population of %zu; raise it"

static inline bool mo_solver_is_judging(const mo_solver *solver)
{
    return solver->noise && solver->noise->verdict.race.stage == MO_VERDICT_RUNNING;
}

/* The algorithm's own failure, if any. */
static inline mo_status mo_solver_check_fault(const mo_solver *solver, mo_error *error)
{
    if (solver->fault.status != MO_OK && error)
        *error = solver->fault.error;
    return solver->fault.status;
}

/* Of all its runs. */
double mo_solver_seconds(const mo_solver *solver);
/* Through the horizon, after that many seconds; it may pass 1. */
double mo_solver_progress(const mo_solver *solver, double seconds);
/* As of the end of the last batch. */
mo_standing mo_solver_standing(const mo_solver *solver);
/* Without those of a noisy point whose repeats are not all in. */
uint64_t mo_solver_settled_evaluations(const mo_solver *solver);
/* The points that the budget still allows the search, or the verdict once that has begun. */
uint64_t mo_solver_affordable(const mo_solver *solver);
/* The limit on stalling that is in force after so many evaluations. */
uint64_t mo_solver_stall(const mo_solver *solver, uint64_t evaluations);
/* By mo_clock. */
double mo_solver_deadline(const mo_solver *solver);
/* Whether to stop after a batch. At the end of a noisy search it begins the verdict instead. */
mo_stop mo_solver_decide(mo_solver *solver);
/* Takes the limits from the options, and decides again. */
void mo_solver_follow_limits(mo_solver *solver);

#endif
