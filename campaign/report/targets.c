/* The target that counts as a success, and those of a runtime distribution. */
#include <string.h>

#include "campaign/file/syntax.h"
#include "campaign/report/steps.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"

#define NEAR_OPTIMUM 1e-8

typedef struct setting {
    const campaign_subject *problem;
    double optimum;
} setting;

static double number_in(const void *parameters, const char *name)
{
    return mo_json_member_number(parameters, name);
}

/* NaN, with the reason, if it has none. */
static double value_of(const char *formula, const report_group *group, setting on, mo_error *error)
{
    amount read;
    const amount_scope scope = {.title = on.problem->title,
                                .dimension = on.problem->dimension,
                                .optimum = on.optimum,
                                .seeks_opposite = group->maximises && !group->problem->imported,
                                .parameter = number_in,
                                .parameters = on.problem->parameters};
    return amount_read(formula, amount_look_up, &scope, &read, error) == MO_OK ? read.value : NAN;
}

static double first_value(const char *formula, const report_group *group, mo_error *error)
{
    return value_of(formula, group, (setting){group->problem, group->problem->optimum}, error);
}

mo_status report_check_target(const campaign_report *report, mo_error *error)
{
    for (size_t i = report->group_count; i-- > 0;)
        if (!isnan(first_value(report->options.target, &report->groups[i], error)))
            return MO_OK;
    mo_error_prepend(error, "--target: ");
    return MO_ERROR_INPUT;
}

static bool adopt(report_group *group, target_origin origin, const char *formula)
{
    mo_error ignored;
    group->origin = origin;
    double value = formula ? first_value(formula, group, &ignored) : NAN;
    if (!formula || isnan(value) || strlen(formula) >= sizeof group->target_text)
        return false;
    snprintf(group->target_text, sizeof group->target_text, "%s", formula);
    group->target = group_loss(group, group->measures_error ? group->problem->optimum : 0, value);
    return true;
}

/* A log made elsewhere may hold errors in place of values, which a formula would misjudge. */
double group_target_of(const report_group *group, const campaign_case *of)
{
    double origin = group_origin(group, of);
    bool may_hold_errors = of->problem->imported && group->measures_error && origin == 0;
    if (!*group->target_text || may_hold_errors)
        return group->target;
    mo_error ignored;
    double value = value_of(
        group->target_text, group,
        (setting){of->problem, group->measures_error ? origin : of->problem->optimum}, &ignored);
    return isnan(value) ? group->target : group_loss(group, origin, value);
}

static double best_median(const report_group *group)
{
    double best = INFINITY;
    for (size_t i = 0; i < group->cell_count; i++)
        best = fmin(best, group->cells[i].median);
    return best;
}

/* The stop rule that all of our own algorithms share, wherever the file gives it. */
static const json_t *stop_rule(const report_group *group)
{
    const json_t *shared = case_option(group->cells->cases, "target");
    for (size_t i = 0; i < group->cell_count; i++)
        if (!group->cells[i].algorithm->imported &&
            !json_equal(shared, case_option(group->cells[i].cases, "target")))
            shared = NULL;
    return shared ? shared : json_object_get(group->problem->options, "target");
}

/* COCO's errors from 100 to 1e-8, short of any that a stop rule puts out of reach. The margin is
 * for the rounding of optimum + 1e-8. */
static void use_fixed_errors(report_group *group)
{
    mo_error ignored;
    mo_number_text room;
    const json_t *rule = stop_rule(group);
    double stop = rule ? first_value(value_text(rule, &room), group, &ignored) : NAN;
    double least = group_loss(group, group->problem->optimum, stop);
    for (int k = 0; k < REPORT_TARGETS; k++) {
        double level = pow(10, (10 - k) / 5.0);
        if (level * 1.001 < least)
            break;
        group->targets[group->target_count++] = fmax(level, least);
    }
}

void group_choose_targets(report_group *group, const char *given, const double *losses,
                          size_t count)
{
    mo_number_text room;
    const json_t *rule = stop_rule(group);
    if (!adopt(group, TARGET_GIVEN, given) &&
        !adopt(group, TARGET_STOP_RULE, rule ? value_text(rule, &room) : NULL)) {
        group->origin = group->measures_error ? TARGET_NEAR_OPTIMUM : TARGET_BEST_MEDIAN;
        group->target = group->measures_error ? NEAR_OPTIMUM : best_median(group);
    }
    if (group->measures_error)
        use_fixed_errors(group);
    if (group->target_count > 0 || count == 0)
        return;
    for (int k = REPORT_TARGETS - 1; k >= 0; k--)
        group->targets[group->target_count++] =
            numbers_quantile(losses, count, k / (REPORT_TARGETS - 1.0));
    group->has_found_targets = true;
}
