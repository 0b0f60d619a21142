#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cli/run/outcome.h"
#include "cli/terminal.h"
#include "core/base/text.h"

enum { VALUE_DIGITS = 10, MOST_NAMED = 20, MOST_UNNAMED = 10, NUMBERS_A_LINE = 5 };
enum { COMMONEST_ACTIONS = 3 };

#define LABEL "  %-13s "

static void print_named_point(const run_outcome *outcome, const mo_shape *shape)
{
    size_t shown = shape->dimension < MOST_NAMED ? shape->dimension : MOST_NAMED;
    for (size_t j = 0; j < shown; j++) {
        mo_number_text number = mo_number_rounded(outcome->x[j], VALUE_DIGITS);
        size_t length = 0;
        const char *category = outcome_category(outcome, j, &length);
        printf(LABEL "%s = %.*s\n", j == 0 ? "best point" : "",
               shape->names[j] ? shape->names[j] : "?", category ? (int)length : -1,
               category ? category : number.text);
    }
    if (shown < shape->dimension)
        printf(LABEL "and %zu more; --json gives them all\n", "", shape->dimension - shown);
}

static void print_unnamed_point(const mo_shape *shape, const double *x)
{
    size_t shown = shape->dimension < MOST_UNNAMED ? shape->dimension : MOST_UNNAMED;
    for (size_t j = 0; j < shown; j++) {
        if (j % NUMBERS_A_LINE == 0)
            printf(LABEL, j == 0 ? "best point" : "");
        bool ends_line = j + 1 == shown || (j + 1) % NUMBERS_A_LINE == 0;
        printf(ends_line ? "%s\n" : "%-12s ", mo_number_rounded(x[j], 6).text);
    }
    if (shown < shape->dimension)
        printf(LABEL "and %zu more; --json gives them all\n", "", shape->dimension - shown);
}

/* Its bounds are no choice of the user's, and its plugin may give the first points. */
static bool is_discrete(const mo_shape *shape)
{
    return shape->permuted > 0 || shape->flags & MO_SHAPE_ASSIGNMENT;
}

static void print_bound_contact(const mo_shape *shape, const double *x)
{
    size_t touching = 0;
    for (size_t j = 0; j < shape->dimension && !is_discrete(shape); j++)
        touching += shape->lower[j] < shape->upper[j] &&
                    !(shape->categories && shape->categories[j]) &&
                    (x[j] == shape->lower[j] || x[j] == shape->upper[j]);
    if (touching > 0)
        printf(LABEL "%zu of them %s on a bound, so a wider box may hold a better point\n", "",
               touching, touching == 1 ? "is" : "are");
}

static void print_report(json_t *report)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (report, key, value) {
        if (json_is_string(value))
            printf(LABEL "%s\n", key, json_string_value(value));
        else if (json_is_number(value))
            printf(LABEL "%s\n", key,
                   mo_number_rounded(json_number_value(value), VALUE_DIGITS).text);
    }
}

static void print_value(const run_outcome *outcome)
{
    const mo_result *result = &outcome->result;
    bool noisy = mo_solver_is_noisy(outcome->solver);
    printf(LABEL "%s%s%s", "best value", terminal_bold(),
           mo_number_rounded(result->value, noisy ? 6 : VALUE_DIGITS).text, terminal_plain());
    if (result->samples > 1)
        printf(" with a standard error of %s: the mean of %s fresh evaluations",
               mo_number_rounded(result->standard_error, 2).text,
               terminal_count(result->samples).text);
    else if (noisy)
        printf(result->samples ? ", from one fresh evaluation"
                               : ", the luckiest draw: it was not evaluated afresh");
    putchar('\n');
}

static void print_best(const run_outcome *outcome)
{
    const mo_shape *shape = mo_problem_shape(outcome->problem);
    if (outcome->result.best_evaluation == 0) {
        printf(LABEL "none: no point has a value\n", "best value");
        return;
    }
    if (outcome->summary) {
        fputs(outcome->summary, stdout);
        return;
    }
    print_value(outcome);
    if (outcome->result.violation > 0)
        printf(LABEL "%sNOT FEASIBLE%s: violated by %s in all\n", "constraints", terminal_bold(),
               terminal_plain(), mo_number_rounded(outcome->result.violation, 6).text);
    else if (outcome_is_constrained(outcome))
        printf(LABEL "all hold%s\n", "constraints",
               shape->equalities ? ", equalities within --tolerance" : "");
    print_report(outcome->report);
    const improvement *first = outcome->history.rows;
    bool is_drawn =
        !outcome->start && !is_discrete(shape) && !mo_solver_algorithm(outcome->solver)->path;
    if (outcome->history.count > 0)
        printf(LABEL "%s%s, the best of the first %s %s%s\n", "baseline",
               mo_number_rounded(first->value, VALUE_DIGITS).text,
               first->violation > 0 ? " (not feasible)" : "",
               terminal_count(first->evaluations).text, is_drawn ? "random " : "",
               mo_solver_is_noisy(outcome->solver) ? "draws" : "points");
    if (shape->names)
        print_named_point(outcome, shape);
    else
        print_unnamed_point(shape, outcome->x);
    print_bound_contact(shape, outcome->x);
}

static const char *stop_in_words(const run_outcome *outcome)
{
    const mo_result *result = &outcome->result;
    bool noisy = mo_solver_is_noisy(outcome->solver);
    double batch = (double)result->evaluations / (double)(result->generations + 1);
    switch (result->stop) {
    case MO_STOP_EVALS:
        return "the evaluations are used up (--evals)";
    case MO_STOP_TIME:
        return "the time is up (--time)";
    case MO_STOP_TARGET:
        return noisy ? "a draw reached the target (--target)" : "the target is reached (--target)";
    case MO_STOP_STALL:
        return mo_settings_number(mo_solver_options(outcome->solver), "stall") < 3 * batch
                   ? "no new best (--stall), but that is under three batches; raise it"
                   : "the best has stopped improving (--stall)";
    case MO_STOP_CONVERGED:
        return "converged, with no restarts allowed";
    case MO_STOP_INTERRUPTED:
        return "interrupted";
    default:
        return "on an error";
    }
}

static void print_decisions(const run_outcome *outcome)
{
    uint64_t tally[MO_ACTIONS_MOST];
    uint64_t total = 0;
    memcpy(tally, outcome->decisions.tally, sizeof tally);
    for (size_t action = 0; action < MO_ACTIONS_MOST; action++)
        total += tally[action];
    printf("\n" LABEL "%s, %s decision%s", "controller", decisions_controller(outcome->solver),
           terminal_count(total).text, total == 1 ? "" : "s");
    for (int shown = 0; total > 0 && shown < COMMONEST_ACTIONS; shown++) {
        size_t top = 0;
        for (size_t action = 0; action < MO_ACTIONS_MOST; action++)
            top = tally[action] > tally[top] ? action : top;
        printf("%s%s %s", shown ? ", " : ": ", terminal_count(tally[top]).text,
               mo_solver_action_name(outcome->solver, top));
        total -= tally[top];
        tally[top] = 0;
    }
    if (total > 0)
        printf(" and %s more", terminal_count(total).text);
}

static bool has_a_choice(const mo_shape *shape)
{
    size_t j = 0;
    while (j < shape->dimension && shape->lower[j] == shape->upper[j])
        j++;
    return j < shape->dimension;
}

static void print_effort(const run_outcome *outcome)
{
    const mo_result *result = &outcome->result;
    printf(LABEL "%s in %s", "evaluations", terminal_count(result->evaluations).text,
           terminal_duration(result->seconds).text);
    if (result->best_evaluation != 0)
        printf("; the best was number %s", terminal_count(result->best_evaluation).text);
    if (result->failed_evaluations != 0)
        printf("; %s failed", terminal_count(result->failed_evaluations).text);
    const char *algorithm = mo_solver_algorithm(outcome->solver)->name;
    const char *method = has_a_choice(mo_problem_shape(outcome->problem)) ? result->method : NULL;
    if (method && (result->restarts > 0 || strcmp(method, algorithm) != 0))
        printf("\n" LABEL "%s", "found by", method);
    if (method && result->restarts > 0)
        printf("; the search started afresh %s time%s", terminal_count(result->restarts).text,
               result->restarts == 1 ? "" : "s");
    if (decisions_controller(outcome->solver))
        print_decisions(outcome);
    printf("\n" LABEL "%s\n" LABEL, "stopped", stop_in_words(outcome), "ran on");
    if (result->device != MO_NO_DEVICE)
        printf("%s device %d%s", mo_device_kind(), result->device,
               result->device_module ? "\n" : ", with the objective on ");
    if (!result->device_module)
        printf("the CPU: %s, %u thread%s\n", result->simd, result->threads,
               result->threads == 1 ? "" : "s");
    if (outcome->ranks > 1)
        printf(LABEL "%d\n", "MPI ranks", outcome->ranks);
    printf(LABEL "%llu\n", "seed", (unsigned long long)mo_solver_seed(outcome->solver));
    if (!outcome->checkpoint || result->stop == MO_STOP_CONVERGED)
        return;
    static const char *const raised[] = {[MO_STOP_EVALS] = " --evals TOTAL",
                                         [MO_STOP_TARGET] = " --target VALUE",
                                         [MO_STOP_STALL] = " --stall MORE",
                                         [MO_STOP_CONVERGED] = NULL};
    printf(LABEL "metaopt resume ", "to go on");
    mo_text_write_shell(stdout, outcome->checkpoint);
    puts(raised[result->stop] ? raised[result->stop] : "");
}

void outcome_print_summary(const run_outcome *outcome)
{
    const mo_shape *shape = mo_problem_shape(outcome->problem);
    double population = mo_settings_number(mo_solver_settings(outcome->solver), "population");
    if (has_a_choice(shape))
        printf("%s on %s: %s variable%s, population %s\n\n",
               mo_solver_algorithm(outcome->solver)->name, outcome->problem_name,
               terminal_count(shape->dimension).text, shape->dimension == 1 ? "" : "s",
               terminal_count((uint64_t)population).text);
    else
        printf("%s: there is nothing to search\n\n", outcome->problem_name);
    print_best(outcome);
    putchar('\n');
    print_effort(outcome);
}
