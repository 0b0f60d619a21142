/* A finished run, and the forms in which it is written. */
#ifndef MO_CLI_OUTCOME_H
#define MO_CLI_OUTCOME_H

#include "cli/run/decisions.h"
#include "cli/run/history.h"
#include "core/base/json.h"

typedef struct run_outcome {
    const char *problem_name; /* as typed */
    const mo_problem *problem;
    const mo_solver *solver;
    const char *checkpoint, *resumed_from, *log, *trace; /* may be NULL */
    const char *start;                                   /* the file of start points, or NULL */
    json_t *inputs; /* NULL unless the JSON result or a checkpoint is wanted */
    json_t *report; /* the problem's account of the best point */
    char *summary;  /* and the same for people, if it gives one */

    int ranks;
    mo_result result;
    const double *x;
    run_history history; /* its first row is the baseline */
    run_decisions decisions;
    mo_error failure; /* empty if there was none */
} run_outcome;

static inline bool outcome_is_constrained(const run_outcome *outcome)
{
    const mo_shape *shape = mo_problem_shape(outcome->problem);
    return shape->inequalities + shape->equalities > 0;
}

/* The best point's category for variable j, within the list of them; NULL if it has none. */
const char *outcome_category(const run_outcome *outcome, size_t j, size_t *length);
/* Fills outcome->report, and writes the plugin's files in `folder` unless that is NULL. */
mo_status outcome_take_report(run_outcome *outcome, const char *folder, bool for_people,
                              mo_error *error);
/* Whether memory ran out for a row of its history or its decisions. */
bool outcome_has_gaps(const run_outcome *outcome);
json_t *outcome_json(const run_outcome *outcome);
void outcome_print_summary(const run_outcome *outcome);
mo_status outcome_write_trace(FILE *file, const run_outcome *outcome, mo_error *error);
mo_status outcome_write_picture(FILE *file, const run_outcome *outcome, mo_error *error);

#endif
