/* The solver's insides, shared by solver.c (its life and settings) and loop.c (the search). */
#ifndef MO_SOLVER_H
#define MO_SOLVER_H

#include "core/algorithm.h"
#include "core/evaluator.h"
#include "core/options.h"
#include "core/settle.h"

struct mo_solver {
    const mo_algorithm *algorithm;
    mo_objective *objective;
    uint64_t seed;
    mo_settings *settings, *options;
    void (*observer)(void *context, const mo_result *result);
    void *observer_context;
    int32_t cancel;
    double *starts; /* rows */
    size_t start_count;

    /* From the start on: */
    bool started;
    mo_limits limits;
    mo_backend backend;
    mo_search search;
    void *algorithm_state;
    mo_evaluator evaluator;
    mo_scoring scoring;
    mo_ledger *ledger;
    double *best_point; /* coded, where the kernels run */
    double first_slack; /* NaN until a whole batch has had a value */

    mo_proposal proposal;
    mo_portion portion; /* of that proposal; `proposal` is NULL between batches */
    mo_batch lent;      /* by mo_solver_ask; `count` is 0 unless a tell is due */
    uint64_t batches;   /* that are complete */
    double last_time;   /* when the latest one ended */

    /* Guards what mo_solver_result reads: what follows, the best point and the crew's interim. */
    pthread_mutex_t lock;
    mo_record record;
    uint64_t evaluations, generations;
    int threads;
    mo_stop stop;
    double start_time;      /* of this run; each change of a stop rule after a stop starts one */
    double earlier_seconds; /* of the runs before it */
};

mo_status mo_solver_assemble(const mo_algorithm *algorithm, mo_objective *objective, uint64_t seed,
                             mo_solver **solver, mo_error *error);

/* Which of the rules on evaluations and values is met. */
mo_stop mo_solver_rule_met(const mo_solver *solver, mo_stop by_values);
/* Through the horizon at the time `now`. */
double mo_solver_progress(const mo_solver *solver, double now);

#endif
