/* convergence.svg. */
#include <stdlib.h>
#include <string.h>

#include "cli/run/outcome.h"
#include "cli/terminal.h"
#include "core/base/error.h"

enum { LONGEST_NAME = 42 }; /* that the title has room for */

/* Each decision holds until the next, and the last of all until the end. NULL if out of memory. */
static mo_plot_stint *list_stints(const run_outcome *outcome)
{
    const run_decisions *decisions = &outcome->decisions;
    mo_plot_stint *stints = calloc(decisions->count + 1, sizeof *stints);
    for (size_t i = 0; stints && i < decisions->count; i++) {
        const decision_row *made = &decisions->rows[i];
        uint64_t end = i + 1 < decisions->count  ? made[1].evaluations
                       : i + 1 == DECISIONS_KEPT ? made->evaluations
                                                 : outcome->result.evaluations;
        stints[i] = (mo_plot_stint){(double)made->evaluations, (double)end, made->action};
    }
    return stints;
}

mo_status outcome_write_picture(FILE *file, const run_outcome *outcome, mo_error *error)
{
    const mo_result *result = &outcome->result;
    const char *slash = strrchr(outcome->problem_name, '/');
    char title[128];
    char subtitle[200];
    const char *name = slash ? slash + 1 : outcome->problem_name;
    snprintf(title, sizeof title, "%s on %.*s%s", mo_solver_algorithm(outcome->solver)->name,
             LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");
    char finding[96] = "no point had a value";
    if (result->violation > 0)
        snprintf(finding, sizeof finding, "no feasible point was found");
    else if (result->samples > 1)
        snprintf(finding, sizeof finding, "mean %s, standard error %s",
                 mo_number_rounded(result->value, 6).text,
                 mo_number_rounded(result->standard_error, 2).text);
    else if (result->best_evaluation != 0)
        snprintf(finding, sizeof finding, "best %s at evaluation %s",
                 mo_number_rounded(result->value, 10).text,
                 terminal_count(result->best_evaluation).text);
    snprintf(subtitle, sizeof subtitle, "%s; dimension %zu, seed %llu", finding,
             mo_problem_shape(outcome->problem)->dimension,
             (unsigned long long)mo_solver_seed(outcome->solver));
    const char *actions[MO_ACTIONS_MOST];
    for (size_t action = 0; action < MO_ACTIONS_MOST; action++)
        actions[action] = mo_solver_action_name(outcome->solver, action);
    mo_plot_stint *stints = list_stints(outcome);
    if (!stints)
        return MO_OUT_OF_MEMORY(error);
    mo_plot_roll roll = {actions, MO_ACTIONS_MOST, stints, outcome->decisions.count};
    mo_plot_point curve[CURVE_POINTS];
    char y_label[48];
    snprintf(y_label, sizeof y_label, "best %s%s so far",
             outcome_is_constrained(outcome) ? "feasible " : "",
             mo_solver_is_noisy(outcome->solver) ? "draw" : "value");
    mo_plot_steps(file, &(mo_plot){.title = title,
                                   .subtitle = subtitle,
                                   .x_label = "evaluations",
                                   .y_label = y_label,
                                   .points = curve,
                                   .count = history_curve(&outcome->history, curve),
                                   .x_end = (double)result->evaluations,
                                   .roll = &roll});
    free(stints);
    return MO_OK;
}
