/* Friedman's ranks of the algorithms over the problems that they share. */
#include <stdlib.h>

#include "campaign/report/steps.h"
#include "core/base/error.h"
#include "core/base/sizes.h"

static int compare_positions(const campaign_subject *a, const campaign_subject *b)
{
    return (a->position > b->position) - (a->position < b->position);
}

static int to_cell(const void *algorithm, const void *cell)
{
    return compare_positions(algorithm, ((const report_cell *)cell)->algorithm);
}

static int to_standing(const void *algorithm, const void *standing)
{
    return compare_positions(algorithm, ((const report_standing *)standing)->algorithm);
}

const report_cell *group_find(const report_group *group, const campaign_subject *algorithm)
{
    const report_cell *cell =
        bsearch(algorithm, group->cells, group->cell_count, sizeof *group->cells, to_cell);
    return cell && cell->runs > 0 ? cell : NULL;
}

report_standing *ranking_find(const report_ranking *ranking, const campaign_subject *algorithm)
{
    return bsearch(algorithm, ranking->standings, ranking->count, sizeof *ranking->standings,
                   to_standing);
}

static int by_position(const void *first, const void *second)
{
    return to_standing(((const report_standing *)first)->algorithm, second);
}

static int by_coverage(const void *first, const void *second)
{
    const report_standing *a = first, *b = second;
    if (a->contests != b->contests)
        return a->contests > b->contests ? -1 : 1;
    return a->problems == b->problems ? by_position(a, b) : a->problems > b->problems ? -1 : 1;
}

static int by_rank(const void *first, const void *second)
{
    const report_standing *a = first, *b = second;
    return a->mean_rank == b->mean_rank ? by_position(a, b) : a->mean_rank < b->mean_rank ? -1 : 1;
}

/* Unless that would leave too few problems for a test, where there are enough without it. */
static bool admit(campaign_report *report, const campaign_subject *algorithm)
{
    report_ranking *ranking = &report->ranking;
    size_t shared = 0;
    for (size_t i = 0; i < report->group_count; i++)
        shared += !report->groups[i].absentee && group_find(&report->groups[i], algorithm);
    if (shared < (ranking->count < 2 ? 1 : mo_smaller(ranking->problems, 2)))
        return false;
    for (size_t i = 0; i < report->group_count; i++)
        if (!group_find(&report->groups[i], algorithm))
            report->groups[i].absentee = algorithm;
    ranking->problems = shared;
    return true;
}

static void count_problems(const report_group *group, report_standing *all)
{
    size_t entrants = 0;
    for (size_t k = 0; k < group->cell_count; k++)
        entrants += group->cells[k].runs > 0;
    for (size_t k = 0; k < group->cell_count; k++) {
        report_standing *standing = &all[group->cells[k].algorithm->position];
        standing->problems += group->cells[k].runs > 0;
        standing->contests += group->cells[k].runs > 0 && entrants > 1;
    }
}

mo_status ranking_choose(campaign_report *report, mo_error *error)
{
    const campaign_subjects *algorithms = &report->plan.algorithms;
    report_ranking *ranking = &report->ranking;
    report_standing *all = ranking->standings = calloc(algorithms->count, sizeof *all);
    if (!all)
        return MO_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < algorithms->count; i++)
        all[i].algorithm = algorithms->items[i];
    for (size_t i = 0; i < report->group_count; i++)
        count_problems(&report->groups[i], all);
    qsort(all, algorithms->count, sizeof *all, by_coverage);
    for (size_t i = 0; i < algorithms->count && all[i].problems > 0; i++) {
        if (!admit(report, all[i].algorithm))
            continue;
        report_standing *admitted = &all[ranking->count++];
        *admitted = all[i];
        if (report->options.with_pictures)
            admitted->runtimes = calloc(1, sizeof *admitted->runtimes);
        if (report->options.with_pictures && !admitted->runtimes)
            return MO_OUT_OF_MEMORY(error);
    }
    qsort(all, ranking->count, sizeof *all, by_position);
    return MO_OK;
}

typedef struct entrant {
    run_score score; /* first, for score_compare */
    report_standing *standing;
} entrant;

/* Adds to the sums of ranks, and returns that of t^3 - t over the ties. */
static double add_ranks(const report_ranking *ranking, const report_group *group, entrant *entrants)
{
    for (size_t i = 0; i < ranking->count; i++) {
        report_standing *standing = &ranking->standings[i];
        entrants[i] = (entrant){group_find(group, standing->algorithm)->typical, standing};
    }
    qsort(entrants, ranking->count, sizeof *entrants, score_compare);
    double ties = 0;
    for (size_t first = 0, end = 0; first < ranking->count; first = end) {
        while (end < ranking->count && score_compare(&entrants[first], &entrants[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            entrants[i].standing->mean_rank += (double)(first + 1 + end) / 2;
        double tied = (double)(end - first);
        ties += tied * (tied * tied - 1);
    }
    return ties;
}

static void add_verdicts(const report_ranking *ranking, const report_group *group)
{
    for (size_t i = 0; i < group->test_count; i++) {
        const report_test *test = &group->tests[i];
        report_standing *first = ranking_find(ranking, group->cells[test->first].algorithm);
        report_standing *second = ranking_find(ranking, group->cells[test->second].algorithm);
        if (!first || !second)
            continue;
        if (test->adjusted_p >= REPORT_LEVEL) {
            first->ties++;
            second->ties++;
        } else {
            (test->effect > 0.5 ? first : second)->wins++;
            (test->effect > 0.5 ? second : first)->losses++;
        }
    }
}

mo_status ranking_conclude(campaign_report *report, mo_error *error)
{
    report_ranking *ranking = &report->ranking;
    ranking->statistic = ranking->p = ranking->critical_difference = NAN;
    if (ranking->count == 0)
        return MO_OK;
    entrant *entrants = calloc(ranking->count, sizeof *entrants);
    if (!entrants)
        return MO_OUT_OF_MEMORY(error);
    double ties = 0, squares = 0;
    for (size_t i = 0; i < report->group_count; i++) {
        if (report->groups[i].absentee)
            continue;
        ties += add_ranks(ranking, &report->groups[i], entrants);
        add_verdicts(ranking, &report->groups[i]);
    }
    free(entrants);
    for (size_t i = 0; i < ranking->count; i++) {
        ranking->standings[i].mean_rank /= (double)ranking->problems;
        squares += pow(ranking->standings[i].mean_rank, 2);
    }
    qsort(ranking->standings, ranking->count, sizeof *ranking->standings, by_rank);
    if (ranking->count < 2 || ranking->problems < 2)
        return MO_OK;
    ranking->statistic = friedman_statistic(squares, ranking->count, ranking->problems, ties);
    ranking->p = chi_squared_tail(ranking->statistic, ranking->count - 1);
    ranking->critical_difference =
        critical_difference(ranking->count, ranking->problems, REPORT_LEVEL);
    return MO_OK;
}
