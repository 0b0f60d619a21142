/* An equality holds in too thin a sheet to be found or followed, so at first the search overlooks
 * violations well above the first batch's least, and then ever smaller ones (after Takahama and
 * Sakai's epsilon-constrained method). */
#ifndef MO_SLACK_H
#define MO_SLACK_H

#include "core/solver.h"

/* Once a whole batch has had a value. */
double mo_slack_first(const mo_solver *solver);
/* `progress` is through the horizon. */
double mo_slack_at(const mo_solver *solver, double progress);
/* The evaluations after which it is 0 for the first time, at the latest. */
uint64_t mo_slack_first_end(const mo_solver *solver);

#endif
