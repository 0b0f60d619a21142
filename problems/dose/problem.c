/* From a spec to a problem: the admissible doses, the criterion's terms, and what is refused. */
#include "problems/dose/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/sizes.h"
#include "problems/dose/factors.h"

#define SHOWN(number) mo_number_rounded(number, 6).text
/* Of the range, so that no other program's rounding finds a dose above the MTD. */
#define BELOW_THE_MTD 1e-14

static mo_status find_top(dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    problem->top = mo_min(spec->max_dose, spec->high);
    if (!(problem->top > spec->low))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "no dose is left: the highest allowed, %s, must be above the lowest, %s",
                       SHOWN(problem->top), SHOWN(spec->low));
    if (isnan(spec->mtd_cap))
        return MO_OK;
    dose_estimand mtd = {0};
    mo_status status = dose_find_target(
        spec, spec->theta, (dose_part){DOSE_C, DOSE_MTD, spec->mtd_cap, 1}, &mtd, error);
    if (status != MO_OK) {
        mo_error_prepend(error, "mtd-cap: ");
        return status;
    }
    double cap = mtd.dose - BELOW_THE_MTD * (fabs(mtd.dose) + fabs(mtd.dose - spec->low));
    for (size_t k = 0; k < spec->level_count; k++)
        if (spec->levels[k] > cap && spec->levels[k] <= mtd.dose + (mtd.dose - cap))
            cap = spec->levels[k]; /* a strength that is the MTD itself */
    problem->top = mo_min(cap, problem->top);
    if (!(cap > spec->low))
        return MO_FAIL(
            error, MO_ERROR_INPUT,
            "the MTD, %s, is below the lowest dose, %s, whose toxicity is %s%% against a "
            "cap of %s%%; lower the range, or check the guess",
            SHOWN(mtd.dose), SHOWN(spec->low),
            mo_number_rounded(100 * dose_mean(spec->model, spec->theta, spec->low), 3).text,
            SHOWN(100 * spec->mtd_cap));
    return MO_OK;
}

static void whiten(const dose_problem *problem, dose_scenario *scenario)
{
    const dose_criterion *criterion = problem->criterion;
    const dose_grid *grid = &problem->coarse;
    double root[4][4] = {{0}};
    for (size_t k = 0; k < grid->count; k++) {
        double f[4];
        dose_factors(criterion->model, scenario->theta, grid->doses[k], f);
        dose_absorb_patient(criterion, root, f, 1 / (double)grid->count);
    }
    for (size_t a = 0; a < 4; a++) {
        double squares = 0;
        for (size_t b = 0; b <= a; b++)
            squares += root[b][a] * root[b][a];
        scenario->scale[a] = squares > 0 ? sqrt(squares) : 1;
        root[a][a] = a < criterion->parameters ? mo_max(root[a][a], 1e-12 * scenario->scale[a]) : 1;
        scenario->log_determinant += 2 * mo_log(root[a][a]);
        for (size_t column = 0; column <= a; column++) {
            double rest = column == a;
            for (size_t b = column; b < a; b++)
                rest -= root[b][a] * scenario->whitening[b][column];
            scenario->whitening[a][column] = rest / root[a][a];
        }
    }
}

/* A guess's own optimum, under the same cap and strengths and no other restriction. */
// NOLINTNEXTLINE(misc-no-recursion): a local problem has no prior
static mo_status find_offset(const dose_problem *problem, const double *theta, dose_part part,
                             double *offset, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    dose_spec local = {.model = spec->model,
                       .low = spec->low,
                       .high = spec->high,
                       .mtd_cap = NAN,
                       .max_dose = problem->top,
                       .levels = spec->levels,
                       .level_count = spec->level_count,
                       .parts = {part},
                       .part_count = 1};
    memcpy(local.theta, theta, sizeof local.theta);
    dose_problem *made = NULL;
    dose_solution solution = {0};
    mo_status status = dose_problem_create(&local, &made, error);
    if (status == MO_OK)
        status = dose_solve(made, NULL, &solution, error);
    *offset = solution.loss;
    dose_solution_release(&solution);
    dose_problem_destroy(made);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static mo_status fill_term(const dose_problem *problem, dose_scenario *scenario, size_t index,
                           mo_error *error)
{
    dose_part part = problem->spec.parts[index];
    dose_term *term = &scenario->terms[index];
    term->columns = part.type == DOSE_A ? problem->criterion->parameters : part.type == DOSE_C;
    dose_estimand target = {0};
    mo_status status = part.type == DOSE_C
                           ? dose_find_target(&problem->spec, scenario->theta, part, &target, error)
                           : MO_OK;
    for (size_t column = 0; column < term->columns; column++)
        for (size_t a = 0; a < 4; a++) {
            term->wanted[column][a] = part.type == DOSE_C ? target.gradient[a] : a == column;
            for (size_t b = 0; b <= a; b++)
                term->whitened[column][a] += scenario->whitening[a][b] * term->wanted[column][b];
        }
    return status == MO_OK && problem->criterion->is_maximin
               ? find_offset(problem, scenario->theta, part, &term->offset, error)
               : status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static mo_status fill_scenarios(dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    dose_criterion *criterion = problem->criterion;
    double total = 0;
    for (size_t k = 0; k < mo_larger(spec->prior_count, 1); k++) {
        double weight = spec->prior && !spec->is_maximin ? spec->prior[k].weight : 1;
        if (weight == 0)
            continue;
        dose_scenario *scenario =
            (dose_scenario *)dose_scenario_at(criterion, criterion->scenarios++);
        memcpy(scenario->theta, spec->prior ? spec->prior[k].theta : spec->theta,
               sizeof spec->theta);
        mo_status status =
            dose_model_check(spec->model, scenario->theta, spec->low, spec->high, error);
        if (status == MO_OK)
            whiten(problem, scenario);
        for (size_t part = 0; part < spec->part_count && status == MO_OK; part++) {
            status = fill_term(problem, scenario, part, error);
            total += scenario->terms[part].mass = weight * spec->parts[part].weight;
        }
        if (status != MO_OK && spec->prior)
            mo_error_prepend(error, "prior, point %zu: ", k + 1);
        if (status != MO_OK)
            return status;
    }
    for (size_t s = 0; s < criterion->scenarios; s++)
        for (size_t part = 0; part < spec->part_count; part++)
            ((dose_scenario *)dose_scenario_at(criterion, s))->terms[part].mass /= total;
    return total > 0 && isfinite(total)
               ? MO_OK
               : MO_FAIL(error, MO_ERROR_INPUT,
                         "prior: the weights must have a positive, finite sum");
}

static bool is_admissible(const dose_problem *problem, double dose)
{
    return dose >= problem->spec.low && dose <= problem->top;
}

static mo_status allocate_criterion(dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    dose_criterion header = {.model = spec->model,
                             .parameters = (uint32_t)dose_models[spec->model].count,
                             .parts = (uint32_t)spec->part_count,
                             .is_maximin = spec->prior && spec->is_maximin,
                             .pinned = spec->pinned,
                             .free_share = 1};
    bool is_all_pinned = spec->max_doses && spec->max_doses == spec->pinned.count;
    const double *levels = is_all_pinned ? spec->pinned.doses : spec->levels;
    size_t level_count = is_all_pinned ? spec->pinned.count : spec->level_count;
    problem->criterion_size = sizeof header + level_count * sizeof(double) +
                              mo_larger(spec->prior_count, 1) * dose_scenario_size(&header);
    dose_criterion *criterion = problem->criterion = calloc(1, problem->criterion_size);
    problem->coarse = dose_grid_make(spec, problem->top, false);
    problem->fine = dose_grid_make(spec, problem->top, true);
    if (!criterion || !problem->coarse.doses || !problem->fine.doses)
        return MO_OUT_OF_MEMORY(error);
    *criterion = header;
    for (size_t k = 0; k < level_count; k++)
        if (is_admissible(problem, levels[k]))
            criterion->numbers[criterion->levels++] = levels[k];
    if (spec->levels && criterion->levels == 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "dose-levels: none of the strengths lies in the allowed range, %s to %s",
                       SHOWN(spec->low), SHOWN(problem->top));
    size_t slots = (spec->prior ? 3 : 2) * (size_t)criterion->parameters;
    if (spec->max_doses && !is_all_pinned)
        slots = mo_smaller(slots, spec->max_doses - spec->pinned.count);
    criterion->slots = (uint32_t)(levels ? mo_smaller(slots, criterion->levels) : slots);
    problem->may_be_singular = true;
    for (size_t part = 0; part < spec->part_count; part++)
        problem->may_be_singular &= spec->parts[part].type == DOSE_C;
    return MO_OK;
}

static mo_status check_pinned(dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    dose_criterion *criterion = problem->criterion;
    double cohorts = spec->patients ? (double)spec->patients / (double)spec->cohort : 0, taken = 0;
    for (size_t i = 0; i < spec->pinned.count; i++) {
        double dose = spec->pinned.doses[i];
        bool is_available = !spec->levels;
        for (size_t k = 0; !is_available && k < spec->level_count; k++)
            is_available = spec->levels[k] == dose;
        if (!is_admissible(problem, dose))
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "min-weights: dose %s is outside the allowed range, %s to %s",
                           SHOWN(dose), SHOWN(spec->low), SHOWN(problem->top));
        if (!is_available)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "min-weights: dose %s is not among the available strengths",
                           SHOWN(dose));
        criterion->free_share -= spec->pinned.weights[i];
        taken += dose_least_cohorts(spec->pinned.weights[i], cohorts);
    }
    if (spec->patients && taken > cohorts)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "min-weights: they take %.0f patients in whole cohorts, but there are %zu",
                       taken * (double)spec->cohort, spec->patients);
    return MO_OK;
}

static size_t doses_for_model(dose_model model)
{
    return model == DOSE_CR ? 2 : dose_models[model].count;
}

size_t dose_fewest_doses(const dose_problem *problem)
{
    return problem->may_be_singular ? 1 : doses_for_model(problem->spec.model);
}

static mo_status check_estimable(const dose_problem *problem, mo_error *error)
{
    const dose_spec *spec = &problem->spec;
    const dose_model_info *info = &dose_models[spec->model];
    size_t needed = doses_for_model(spec->model);
    size_t levels = problem->criterion->levels;
    if (spec->max_doses && spec->max_doses < dose_fewest_doses(problem))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "max-doses: %zu is too few doses to estimate the %s model, which needs %zu",
                       spec->max_doses, info->title, needed);
    dose_design spread;
    dose_design_spread(problem, &spread);
    if (isfinite(dose_loss(problem, &spread)))
        return MO_OK;
    if (spec->levels && levels < needed)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "dose-levels: too few doses to estimate the %s model: it needs %zu, and %zu "
                       "of the strengths lie%s in the allowed range, %s to %s",
                       info->title, needed, levels, levels == 1 ? "s" : "", SHOWN(spec->low),
                       SHOWN(problem->top));
    return MO_FAIL(error, MO_ERROR_INPUT,
                   "doses from %s to %s cannot tell the %s model's parameters apart: the curve "
                   "hardly bends there; check that the guesses are in the unit of the doses",
                   SHOWN(spec->low), SHOWN(problem->top), info->title);
}

// NOLINTNEXTLINE(misc-no-recursion)
mo_status dose_problem_create(const dose_spec *spec, dose_problem **problem, mo_error *error)
{
    dose_problem *made = calloc(1, sizeof *made);
    *problem = NULL;
    if (!made)
        return MO_OUT_OF_MEMORY(error);
    made->spec = *spec;
    mo_status status = dose_model_check(spec->model, spec->theta, spec->low, spec->high, error);
    if (status == MO_OK)
        status = find_top(made, error);
    if (status == MO_OK)
        status = allocate_criterion(made, error);
    if (status == MO_OK)
        status = check_pinned(made, error);
    if (status == MO_OK)
        status = fill_scenarios(made, error);
    if (status == MO_OK)
        status = check_estimable(made, error);
    if (status == MO_OK)
        *problem = made;
    else
        dose_problem_destroy(made);
    return status;
}

void dose_problem_destroy(dose_problem *problem)
{
    if (!problem)
        return;
    free(problem->criterion);
    free(problem->coarse.doses);
    free(problem->fine.doses);
    free(problem);
}

const dose_spec *dose_problem_spec(const dose_problem *problem)
{
    return &problem->spec;
}

double dose_problem_top(const dose_problem *problem)
{
    return problem->top;
}
