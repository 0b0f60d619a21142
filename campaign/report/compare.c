/* Rank-sum tests between the algorithms on one group of problems. */
#include <stdlib.h>

#include "campaign/report/steps.h"
#include "core/base/arrays.h"
#include "core/base/error.h"

static bool leads(const report_cell *cell, const report_cell *leader)
{
    int order = score_compare(&cell->typical, &leader->typical);
    if (order == 0 && cell->infeasible != leader->infeasible)
        return cell->infeasible * leader->runs < leader->infeasible * cell->runs;
    return order < 0 || (order == 0 && cell->mean < leader->mean);
}

static bool add_test(report_group *group, run_score *const *scores, size_t first, size_t second)
{
    size_t first_runs = group->cells[first].runs, second_runs = group->cells[second].runs;
    rank_sum found;
    if (first_runs == 0 || second_runs == 0)
        return true;
    if (!MO_MAKE_ROOM(group->tests, group->test_count) ||
        !rank_sum_test(scores[first], first_runs, scores[second], second_runs, &found))
        return false;
    group->tests[group->test_count++] =
        (report_test){.first = first, .second = second, .p = found.p, .effect = found.effect};
    return true;
}

static int by_p(const void *first, const void *second)
{
    const report_test *a = first, *b = second;
    if (a->p != b->p)
        return a->p < b->p ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

/* Also sorts the tests by p. False if memory is out. */
static bool adjust(report_group *group, size_t family)
{
    if (group->test_count == 0)
        return true;
    qsort(group->tests, group->test_count, sizeof *group->tests, by_p);
    double *p = calloc(group->test_count, sizeof *p);
    for (size_t i = 0; p && i < group->test_count; i++)
        p[i] = group->tests[i].p;
    bool made = p && holm_adjust(p, group->test_count, family);
    for (size_t i = 0; made && i < group->test_count; i++) {
        report_test *test = &group->tests[i];
        test->adjusted_p = p[i];
        report_cell *first = &group->cells[test->first], *second = &group->cells[test->second];
        if (first != group->reference && second != group->reference)
            continue;
        report_cell *other = first == group->reference ? second : first;
        other->adjusted_p = p[i];
        other->effect = other == first ? test->effect : 1 - test->effect;
    }
    free(p);
    return made;
}

mo_status group_compare(const campaign_report *report, report_group *group,
                        run_score *const *scores, mo_error *error)
{
    size_t entrants = 0;
    for (const report_cell *cell = group->cells; cell < group->cells + group->cell_count; cell++) {
        if (cell->runs == 0)
            continue;
        entrants++;
        if (!group->leader || leads(cell, group->leader))
            group->leader = cell;
        if (cell->algorithm == report->baseline)
            group->reference = cell;
    }
    if (!report->baseline)
        group->reference = group->leader;
    if (!group->reference)
        return MO_OK;
    bool tests_all_pairs = !report->baseline && entrants <= REPORT_MOST_ALL_PAIRS;
    size_t reference = (size_t)(group->reference - group->cells);
    bool made = true;
    for (size_t i = 0; i < group->cell_count && made; i++) {
        if (!tests_all_pairs && i != reference)
            made = add_test(group, scores, i, reference);
        for (size_t k = i + 1; tests_all_pairs && k < group->cell_count && made; k++)
            made = add_test(group, scores, i, k);
    }
    /* The data chose the leader, so a test against it is one of all the pairs. */
    made = made && adjust(group, report->baseline ? entrants - 1 : entrants * (entrants - 1) / 2);
    return made ? MO_OK : MO_OUT_OF_MEMORY(error);
}
