/* In a worker: from the subjects of a request to a problem and a solver. */
#ifndef MO_CAMPAIGN_SETUP_H
#define MO_CAMPAIGN_SETUP_H

#include <jansson.h>
#include <stdbool.h>

#include <metaopt/metaopt.h>

typedef struct placement {
    char device[48], threads[24];
} placement;

/* Deals the request's devices among a machine's workers, of which this is number `slot`. */
placement setup_place(const json_t *request, size_t slot);

/* The caller destroys what these leave, even after a failure. */
mo_status setup_problem(const json_t *problem, const mo_environment *environment, mo_problem **open,
                        mo_error *error);
/* Not yet started. */
mo_status setup_solver(mo_problem *open, const json_t *algorithm, const json_t *problem,
                       const placement *where, uint64_t seed, mo_solver **solver, mo_error *error);

/* If so, it is opened afresh for each run: state that a plugin kept from one would tie the next
 * one's result to the schedule. */
bool setup_may_have_state(const mo_problem *open);

/* A number, or an amount in the problem's terms. */
mo_status setup_amount(const mo_problem *open, bool maximises, const json_t *value, double *number,
                       mo_error *error);
/* As in campaign_run. */
double setup_off_centre(const mo_shape *shape, const double *x);

/* What a plan needs to know of a problem and of each algorithm on it, or else a `refusal` with the
 * position of the algorithm at fault, if one is, as `culprit`. */
json_t *setup_inspect(const json_t *request, const placement *where,
                      const mo_environment *environment);

#endif
