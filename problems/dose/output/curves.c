/* The curves over the doses, and the search's progress. */
#include <math.h>
#include <metaopt/maths.h>

#include "problems/dose/output/outcome.h"
#include "problems/dose/output/study.h"

enum { CURVE_STEPS = 200 };

static const dose_layout outcomes_layout = {
    .file = "outcomes",
    .title = "Outcomes under the guessed parameters",
    .note = "The curves span the whole range, with any doses that a cap rules out.",
    .columns = {{.key = "dose"},
                {"success", "efficacy alone", DOSE_AS_NUMBER},
                {"toxicity", "toxicity", DOSE_AS_NUMBER},
                {"neither", "neither", DOSE_AS_NUMBER},
                {"mean", "mean response", DOSE_AS_NUMBER}}};

static const dose_layout sensitivity_layout = {
    .file = "sensitivity",
    .title = "The check of optimality",
    .note = "By the equivalence theorem, a design is optimal if its sensitivity is nowhere above 1 "
            "on the admissible doses. It then reaches 1 at the design's doses. With least weights, "
            "the limit is the line shown, which may be above 1.",
    .columns = {{.key = "dose"}, {"sensitivity", "sensitivity", DOSE_AS_NUMBER}}};

static const dose_layout search_layout = {
    .file = "search",
    .title = "The search's progress",
    .note = "The search's best point is merged and polished to give the finished design.",
    .columns = {{.key = "evaluation"}, {.key = "loss"}, {.key = "excess_loss"}}};

static double between(double low, double high, double share)
{
    return mo_clamp(low * (1 - share) + high * share, low, high);
}

static void trace_outcomes(dose_table *table, const dose_spec *spec)
{
    table->layout = outcomes_layout;
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double x = between(spec->low, spec->high, (double)step / CURVE_STEPS);
        dose_outcome outcome = dose_outcome_at(spec->model, spec->theta, x);
        double mean = isnan(outcome.toxicity) ? dose_mean(spec->model, spec->theta, x) : NAN;
        *dose_table_add(table, "") =
            (dose_row){.values = {x, outcome.success, outcome.toxicity, outcome.neither, mean}};
    }
}

static void add_sensitivity(dose_study *study, double x)
{
    dose_row *row = dose_table_add(&study->tables[DOSE_SENSITIVITY], "");
    row->values[0] = x;
    row->values[1] = dose_sensitivity(study->solution, x);
}

/* Denser at low doses, where the curves turn fastest, and through the design's own. */
static void trace_sensitivity(dose_study *study)
{
    const dose_design *design = &study->solution->design;
    study->tables[DOSE_SENSITIVITY].layout = sensitivity_layout;
    size_t next = 0;
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double share = (double)step / CURVE_STEPS;
        double x = between(study->spec->low, dose_problem_top(study->problem), share * share);
        for (; next < design->count && design->doses[next] <= x; next++)
            if (design->doses[next] < x)
                add_sensitivity(study, design->doses[next]);
        add_sensitivity(study, x);
    }
}

static void trace_search(dose_study *study)
{
    const mo_report *report = study->report;
    dose_table *table = &study->tables[DOSE_SEARCH];
    table->layout = search_layout;
    size_t every = report->curve_count / DOSE_MOST_ROWS + 1;
    for (size_t i = 0; i < report->curve_count; i++) {
        double loss = report->curve[2 * i + 1];
        if (isfinite(loss) && (i % every == 0 || i + 1 == report->curve_count))
            *dose_table_add(table, "") = (dose_row){
                .values = {report->curve[2 * i], loss, mo_max(loss - study->solution->loss, 0)}};
    }
}

void dose_study_curves(dose_study *study)
{
    trace_outcomes(&study->tables[DOSE_OUTCOMES], study->spec);
    trace_sensitivity(study);
    trace_search(study);
}
