/* The dose plugin: optimal designs for dose-finding trials. */
#include <math.h>
#include <stdio.h>

#include <metaopt/plugin.h>

#include "core/base/error.h"
#include "problems/dose/problem.h"
#include "problems/dose/report.h"

/* The finish brings any start to the optimum, so a long search would buy little. */
#define USUAL_EVALUATIONS 20000
#define MOST_SCENARIO_EVALUATIONS 1e6
#define LEAST_EVALUATIONS 1000
/* With more cohorts than this beyond the least weights, each dose that matters is sure of one. */
#define FEW_COHORTS 24

static int32_t describe_search(const mo_host *host, const dose_problem *problem, mo_shape *shape)
{
    const dose_criterion *criterion = problem->criterion;
    size_t slots = criterion->slots;
    double *bounds = host->allocate(host, 4 * slots, sizeof *bounds);
    uint32_t *kinds = host->allocate(host, 2 * slots, sizeof *kinds);
    char(*texts)[32] = host->allocate(host, 2 * slots, sizeof *texts);
    const char **names = (const char **)host->allocate(host, 2 * slots, sizeof *names);
    if (!bounds || !kinds || !texts || !names)
        return 1;
    double *upper = bounds + 2 * slots;
    for (size_t i = 0; i < slots; i++) {
        bounds[i] = criterion->levels ? 0 : problem->spec.low;
        upper[i] = criterion->levels ? criterion->levels - 1 : problem->top;
        upper[slots + i] = 1;
        kinds[i] = criterion->levels ? MO_VARIABLE_INTEGER : MO_VARIABLE_REAL;
        snprintf(texts[i], sizeof *texts, "%s[%zu]", criterion->levels ? "level" : "dose", i + 1);
        snprintf(texts[slots + i], sizeof *texts, "share[%zu]", i + 1);
        names[i] = texts[i];
        names[slots + i] = texts[slots + i];
    }
    shape->dimension = 2 * slots;
    shape->lower = bounds;
    shape->upper = upper;
    shape->kinds = kinds;
    shape->names = names;
    shape->data = criterion;
    shape->data_size = problem->criterion_size;
    shape->scratch = 2 * (slots + criterion->pinned.count);
    shape->usual_evaluations = (uint64_t)mo_clamp(MOST_SCENARIO_EVALUATIONS / criterion->scenarios,
                                                  LEAST_EVALUATIONS, USUAL_EVALUATIONS);
    return 0;
}

static mo_status check_patients(const dose_problem *problem, const dose_design *design,
                                mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    size_t needed = 0;
    for (size_t i = 0; i < design->count; i++)
        needed += design->weights[i] >= 0.01 || dose_least_weight(problem, design->doses[i]) > 0;
    dose_design rounded;
    dose_round(problem, design, &rounded);
    if (spec->patients / spec->cohort >= needed && isfinite(dose_loss(problem, &rounded)))
        return MO_OK;
    if (spec->pinned.count && spec->patients / spec->cohort >= design->count)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "min-weights: of %zu patients they leave too few cohorts for the design's "
                       "other doses; lower them, or enrol more",
                       spec->patients);
    return MO_FAIL(
        error, MO_ERROR_INPUT,
        "patients: %zu, in cohorts of %zu, is too few for the design's %zu doses, "
        "each of which needs a cohort; enrol at least %zu%s",
        spec->patients, spec->cohort, design->count, design->count * spec->cohort,
        spec->patients / spec->cohort >= dose_fewest_doses(problem) ? ", or set max-doses" : "");
}

/* Some restrictions show only in the design whether they can be met. */
static mo_status try_restrictions(const dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    double free_patients = problem->criterion->free_share * (double)spec->patients;
    bool has_few_cohorts = spec->patients && free_patients < FEW_COHORTS * (double)spec->cohort;
    if (!has_few_cohorts && !spec->max_doses)
        return MO_OK;
    dose_solution solution;
    mo_status status = dose_solve(problem, NULL, &solution, error);
    if (status == MO_OK && spec->patients)
        status = check_patients(problem, &solution.design, error);
    dose_solution_release(&solution);
    return status;
}

static int32_t open_dose(const mo_host *host, mo_shape *shape, void **self)
{
    dose_spec spec;
    if (dose_spec_read(host, &spec) != 0)
        return 1;
    dose_problem *problem = NULL;
    mo_error error;
    mo_status status = dose_problem_create(&spec, &problem, &error);
    if (status == MO_OK)
        status = try_restrictions(problem, &error);
    int32_t failed = status == MO_OK ? describe_search(host, problem, shape)
                                     : host->fail(host, "%s", error.message);
    if (failed)
        dose_problem_destroy(problem);
    else
        *self = problem;
    return failed;
}

static void close_dose(void *self)
{
    dose_problem_destroy(self);
}

static void write_report(void *self, const double *x, const mo_report *report)
{
    const dose_problem *problem = self;
    dose_design searched;
    dose_decode(problem->criterion, x, &searched);
    dose_solution solution;
    mo_error error;
    if (dose_solve(problem, &searched, &solution, &error) == MO_OK)
        dose_report(problem, &searched, &solution, report);
    else
        report->fail(report, "%s", error.message);
    dose_solution_release(&solution);
}
MO_REPORTS(extension, write_report)

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE | MO_PLUGIN_LANEWISE, .name = "dose", .revision = 1,
          .summary = "optimal dose-finding designs, each with a bound on its efficiency",
          .description =
              "Finds the doses, and the share of patients for each, that best estimate a\n"
              "dose-response model or a target dose, given a guess at the parameters. The\n"
              "example is a phase I/II trial with no dose above the MTD; add --out DIR for\n"
              "its pictures and a page for the protocol.",
          .example = "-p model=cr -p parameters=a_e=-3.5,b_e=1,a_t=-6,b_t=0.72 -p dose-range=0,10 "
                     "-p mtd-cap=0.2 -p patients=42 -p cohort=3 -p unit=mg",
          .parameters = dose_parameters, .open = open_dose, .evaluate = dose_evaluate,
          .close = close_dose, .extension = extension);
