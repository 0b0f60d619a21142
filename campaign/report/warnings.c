/* Where a comparison is unfair or incomplete. Each check describes the first instance in a group.
 */
#include <inttypes.h>
#include <stdlib.h>

#include <metaopt/random.h>

#include "campaign/inputs.h"
#include "campaign/report/steps.h"
#include "campaign/values.h"
#include "core/base/error.h"

enum { ENOUGH_RUNS = 10 };
#define CENTRAL_OPTIMUM 0.05 /* of the way to a bound */
#define CENTRAL_FIND 0.01
#define BELOW_OPTIMUM 1e-3   /* of its size; less may be rounding or a tolerance */
#define SPENDING_MARGIN 1.05 /* a program may finish its last generation */

#define FOUND(example, ...) (mo_error_append(example, __VA_ARGS__), true)

typedef bool cell_check(const report_group *group, const report_cell *cell, mo_error *example);

static const report_cell *first_with_runs(const report_group *group)
{
    const report_cell *cell = group->cells;
    while (cell->runs == 0)
        cell++;
    return cell;
}

/* Where no budget is known, what was spent stands in, unless every run ended on the target. */
static bool may_have_had_less(const report_cell *a, const report_cell *b)
{
    if (a->most_budget > 0 && b->most_budget > 0)
        return a->most_budget < b->most_budget || a->least_budget < b->least_budget;
    if (a->most_budget == 0 && b->most_budget == 0 && !a->algorithm->imported &&
        !b->algorithm->imported)
        return false;
    double of_a = (double)(a->most_budget ? a->most_budget : a->most_evaluations);
    double of_b = (double)(b->most_budget ? b->most_budget : b->most_evaluations);
    return of_a > 0 && of_a * SPENDING_MARGIN < of_b &&
           (a->most_budget > 0 || a->successes < a->runs);
}

static void describe_budget(const report_cell *cell, mo_error *example)
{
    mo_error_append(example, "%s %s %" PRIu64, cell->algorithm->title,
                    cell->most_budget ? "has" : "spent up to",
                    cell->most_budget ? cell->most_budget : cell->most_evaluations);
}

static bool has_other_budget(const report_group *group, const report_cell *cell, mo_error *example)
{
    const report_cell *first = cell->runs > 0 ? first_with_runs(group) : cell;
    if (first == cell)
        return false;
    if (may_have_had_less(first, cell) || may_have_had_less(cell, first)) {
        describe_budget(first, example);
        mo_error_append(example, " evaluations and ");
        describe_budget(cell, example);
        return true;
    }
    static const char *const rules[] = {"time", "stall", "target", NULL};
    for (const char *const *rule = rules; *rule && !cell->algorithm->imported; rule++) {
        const json_t *a = case_option(first->cases, *rule), *b = case_option(cell->cases, *rule);
        if ((a || b) && !json_equal(a, b))
            return FOUND(example, "%s and %s differ in '%s'", first->algorithm->title,
                         cell->algorithm->title, *rule);
    }
    return false;
}

/* Equal for cells with the same set of parameters, in any order. */
static uint64_t fingerprint(const report_cell *cell)
{
    uint64_t sum = 0, previous = 0;
    for (size_t i = 0; i < cell->case_count; i++) {
        uint64_t key = 0;
        const char *name = NULL;
        json_t *value = NULL;
        mo_number_text room;
        json_object_foreach (cell->cases[i].problem->parameters, name, value)
            key = mo_key_for(mo_key_for(key, name), value_text(value, &room));
        sum += key == previous ? 0 : key;
        previous = key;
    }
    return sum;
}

static bool has_other_instances(const report_group *group, const report_cell *cell,
                                mo_error *example)
{
    const report_cell *first = cell->runs > 0 ? first_with_runs(group) : cell;
    return first != cell && fingerprint(first) != fingerprint(cell) &&
           FOUND(example, "%s and %s ran on different values of the pooled parameters",
                 first->algorithm->title, cell->algorithm->title);
}

/* A launch refuses a changed file only for a subject with the very same settings. */
static bool has_other_inputs(const report_group *group, const report_cell *cell, mo_error *example)
{
    if (cell != group->cells)
        return false;
    json_t *seen = json_object();
    const char *path = NULL;
    for (; !path && cell < group->cells + group->cell_count; cell++)
        for (size_t i = 0; !path && cell->runs > 0 && i < cell->case_count; i++) {
            path = inputs_find_clash(seen, cell->algorithm->inputs);
            path = path ? path : inputs_find_clash(seen, cell->cases[i].problem->inputs);
        }
    json_decref(seen);
    return path && FOUND(example, "its runs had different versions of '%s'", path);
}

static bool has_other_sense(const report_group *group, const report_cell *cell, mo_error *example)
{
    return cell->runs > 0 && case_maximises(cell->cases) != group->maximises &&
           FOUND(example, "the runs of %s %s", cell->algorithm->title,
                 group->maximises ? "minimise" : "maximise");
}

static bool has_few_runs(const report_group *group, const report_cell *cell, mo_error *example)
{
    (void)group;
    return cell->runs > 0 && cell->runs < ENOUGH_RUNS &&
           FOUND(example, "%s has %zu", cell->algorithm->title, cell->runs);
}

static bool is_central(const report_group *group, const report_cell *cell, mo_error *example)
{
    if (group->maximises || isnan(group->problem->off_centre))
        return group->off_centre < CENTRAL_FIND &&
               FOUND(example, "the best point found lies there");
    for (size_t i = 0; i < cell->case_count; i++)
        if (cell->cases[i].problem->off_centre < CENTRAL_OPTIMUM)
            return FOUND(example, "it is off centre by %.2g%% of the way to a bound",
                         100 * cell->cases[i].problem->off_centre);
    return false;
}

static bool is_noisy(const report_group *group, const report_cell *cell, mo_error *example)
{
    if (json_number_value(case_option(cell->cases, "repeats")) > 1)
        return FOUND(example, "%s repeats its evaluations", cell->algorithm->title);
    return group->problem->noisy && FOUND(example, "the objective is random");
}

static bool is_below_optimum(const report_group *group, double error)
{
    return group->measures_error && !group->problem->noisy &&
           error < -BELOW_OPTIMUM * fmax(fabs(group->problem->optimum), 1);
}

static bool is_impossible(const report_group *group, const report_cell *cell, mo_error *example)
{
    if (is_below_optimum(group, group->target) && group_ranks_by_time(group))
        return FOUND(example, "the target %s is %.3g below it", group->target_text, -group->target);
    return cell->runs > 0 && is_below_optimum(group, cell->best) &&
           FOUND(example, "%s is %.3g below it", cell->algorithm->title, -cell->best);
}

static bool is_unranked(const report_group *group, const report_cell *cell, mo_error *example)
{
    if (group->absentee)
        return FOUND(example, "%s has no runs", group->absentee->title);
    return cell->runs > 0 && !cell->is_ranked &&
           FOUND(example, "%s shares too few problems with the rest", cell->algorithm->title);
}

static const struct check {
    const char *kind, *heading, *advice;
    cell_check *finds;
    size_t counter; /* without `finds`: the offset of a count of runs that should be 0 */
} checks[] = {
    {"budgets", "Unequal budgets", "Compare them at equal evaluations, by the curves or ERT.",
     has_other_budget, 0},
    {"instances", "Unequal instances", "Some may be harder than others.", has_other_instances, 0},
    {"inputs", "Changed inputs", "Old and new runs may not be comparable; use a new database.",
     has_other_inputs, 0},
    {"sense", "Opposite goals", "They are judged by the goal of the first algorithm.",
     has_other_sense, 0},
    {"impossible", "Better than the optimum",
     "Targets and imported results are values, not errors; a target may be 'optimum + 1e-8'.",
     is_impossible, 0},
    {"few-runs", "Too few runs", "With fewer than 10, a test misses all but gross differences.",
     has_few_runs, 0},
    {"centre", "An optimum at the centre of the box",
     "That favours algorithms which drift there; shift the problem.", is_central, 0},
    {"failed", "Failed runs", "They are left out, which may flatter; 'campaign status' says why.",
     NULL, offsetof(report_cell, failed)},
    {"missing", "Missing runs", "'campaign run' makes them.", NULL, offsetof(report_cell, missing)},
    {"infeasible", "Infeasible results",
     "They rank last, and are left out of the mean and the standard deviation.", NULL,
     offsetof(report_cell, infeasible)},
    {"untraced", "Runs without a trace",
     "They count as reaching a target no sooner than their best point.", NULL,
     offsetof(report_cell, untraced)},
    {"noisy", "Noisy values", "The curves follow the luckiest samples.", is_noisy, 0},
    {"unranked", "Gaps in the ranking", "Ranks need every algorithm on every problem.", is_unranked,
     0},
};
_Static_assert(sizeof checks / sizeof *checks <= REPORT_MOST_WARNINGS, "a place for each");

static bool applies(const struct check *check, const report_group *group, mo_error *example)
{
    for (const report_cell *cell = group->cells; cell < group->cells + group->cell_count; cell++) {
        size_t count = check->finds ? 0 : *(const size_t *)((const char *)cell + check->counter);
        if (count > 0)
            return FOUND(example, "%s has %zu", cell->algorithm->title, count);
        if (check->finds && check->finds(group, cell, example))
            return true;
    }
    return false;
}

void report_find_warnings(campaign_report *report)
{
    for (size_t k = 0; k < sizeof checks / sizeof *checks; k++) {
        report_warning warning = {
            .kind = checks[k].kind, .heading = checks[k].heading, .advice = checks[k].advice};
        for (size_t i = 0; i < report->group_count; i++) {
            mo_error example;
            mo_error_format(&example, "%s: ", report->groups[i].problem->title);
            if (!applies(&checks[k], &report->groups[i], &example))
                continue;
            report->groups[i].warnings |= 1U << report->warning_count;
            if (warning.problems++ == 0)
                warning.example = example;
        }
        if (warning.problems > 0)
            report->warnings[report->warning_count++] = warning;
    }
}
