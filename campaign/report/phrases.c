#include "campaign/report/phrases.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/error.h"

enum { LEAST_DIGITS = 3, MOST_DIGITS = 8 };

const char *const phrase_headings[PHRASE_COLUMNS] = {"best", "median", "mean", "sd",  "success",
                                                     "ERT",  "A",      "p",    "test"};

static mo_number_text word(const char *text)
{
    mo_number_text made;
    snprintf(made.text, sizeof made.text, "%s", text);
    return made;
}

/* Whole numbers up to a million keep all their digits, as a tour's length should. */
static mo_number_text figure(double number, int digits)
{
    if (isnan(number))
        return word("-");
    bool is_plain = fabs(number) < 1e6 && fabs(number) + 0.5 >= pow(10, digits);
    return is_plain ? mo_number_rounded(round(number), 7) : mo_number_rounded(number, digits);
}

int phrase_digits(const report_group *group)
{
    double least = INFINITY, most = -INFINITY;
    for (const report_cell *cell = group->cells; cell < group->cells + group->cell_count; cell++) {
        least = fmin(least, cell->best);
        most = isfinite(cell->median) ? fmax(most, cell->median) : most;
    }
    if (!(most > least))
        return group->measures_error ? LEAST_DIGITS : 6;
    double shared = ceil(log10(fmax(fabs(least), fabs(most)) / (most - least)) - 0.5);
    return (int)fmin(fmax(shared, 0) + LEAST_DIGITS + !group->measures_error, MOST_DIGITS);
}

static mo_number_text result(const report_group *group, double loss, int digits)
{
    return loss == INFINITY ? word("infeasible") : figure(report_shown(group, loss), digits);
}

static const char *verdict(const report_group *group, const report_cell *cell)
{
    if (cell == group->reference && group->test_count > 0)
        return "ref";
    if (isnan(cell->adjusted_p))
        return "-";
    if (cell->adjusted_p >= REPORT_LEVEL)
        return "tie";
    return cell->effect > 0.5 ? "better" : "worse";
}

phrase_row phrase_cell(const report_group *group, const report_cell *cell, int digits)
{
    mo_number_text success, effect = word("-");
    snprintf(success.text, sizeof success.text, "%zu/%zu", cell->successes, cell->runs);
    if (!isnan(cell->effect))
        snprintf(effect.text, sizeof effect.text, "%.2f", cell->effect);
    return (phrase_row){{result(group, cell->best, digits), result(group, cell->median, digits),
                         result(group, cell->mean, digits), figure(cell->deviation, LEAST_DIGITS),
                         success, figure(cell->expected_evaluations, LEAST_DIGITS), effect,
                         figure(cell->adjusted_p, 2), word(verdict(group, cell))}};
}

phrase phrase_measure(const report_group *group)
{
    phrase made;
    mo_error_format(&made, "%s; ",
                    group->measures_error ? "error"
                    : group->maximises    ? "value, maximised"
                                          : "value, minimised");
    if (group_ranks_by_time(group) && group->measures_error && group->problem->optimum != 0 &&
        !strcasestr(group->target_text, "optimum"))
        mo_error_append(&made, "target value %s, an error of %s, and the sooner the better",
                        group->target_text, result(group, group->target, LEAST_DIGITS).text);
    else if (group_ranks_by_time(group))
        mo_error_append(&made, "target %s, and the sooner the better", group->target_text);
    else if (group->target == INFINITY)
        mo_error_append(&made, "the target is any feasible point");
    else
        mo_error_append(&made, "target %s%s",
                        result(group, group->target, phrase_digits(group)).text,
                        group->origin == TARGET_BEST_MEDIAN ? ", the best median" : "");
    return made;
}

phrase phrase_key(const campaign_report *report)
{
    phrase made;
    mo_error_format(&made,
                    "ERT: expected evaluations to the target. A: the chance of beating a run of "
                    "ref, %s. p: of the rank-sum test against ref, with Holm's correction; a tie "
                    "is p of %g or more.",
                    report->baseline ? "the baseline" : "which has the best median", REPORT_LEVEL);
    return made;
}

phrase phrase_friedman(const report_ranking *ranking)
{
    phrase made;
    if (isnan(ranking->p))
        mo_error_format(&made, "Friedman's test needs two problems that the algorithms share.");
    else
        mo_error_format(&made, "Friedman's test: chi-squared %.4g, p = %.2g. %s %.3g%s.",
                        ranking->statistic, ranking->p,
                        ranking->p < REPORT_LEVEL
                            ? "Mean ranks differ if they are further apart than"
                            : "That shows no difference. The critical difference is",
                        ranking->critical_difference,
                        ranking->problems < 10 ? ". With under 10 problems, this is rough" : "");
    return made;
}

phrase phrase_warning(const report_warning *warning)
{
    phrase made = {0};
    if (warning->problems > 1)
        mo_error_format(&made, "on %zu problems, such as ", warning->problems);
    else
        mo_error_format(&made, "on ");
    mo_error_append(&made, "%s. %s", warning->example.message, warning->advice);
    return made;
}

size_t phrase_length(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}
