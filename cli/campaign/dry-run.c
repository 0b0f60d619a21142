/* A plan's runs, as --dry-run shows them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/values.h"
#include "cli/campaign/campaign.h"
#include "cli/terminal.h"
#include "core/base/json.h"
#include "core/base/sizes.h"

enum { WIDEST = 50 };

static json_t *subject_json(const campaign_subject *subject)
{
    return json_pack("{ss sO sO}", "name", subject->name, "settings", subject->values, "options",
                     subject->options);
}

static json_t *cases_json(const campaign_plan *plan, const run_backlog *backlog)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < plan->case_count; i++) {
        const campaign_case *of = &plan->cases[i];
        json_array_append_new(
            cases, json_pack("{so so sI sI so}", "algorithm", subject_json(of->algorithm),
                             "problem", subject_json(of->problem), "runs", (json_int_t)of->runs,
                             "missing", (json_int_t)backlog->cases[i].count, "evals",
                             of->budget ? json_integer((json_int_t)of->budget) : json_null()));
    }
    return cases;
}

/* A row for each algorithm on each group of problems. */
static void print_rows(const campaign_plan *plan, const run_backlog *backlog)
{
    size_t problem_width = strlen("problem"), algorithm_width = strlen("algorithm");
    for (const campaign_case *of = plan->cases; of < plan->cases + plan->case_count; of++) {
        problem_width = mo_larger(problem_width, strnlen(of->problem->title, WIDEST));
        algorithm_width = mo_larger(algorithm_width, strnlen(of->algorithm->title, WIDEST));
    }
    printf("%-*s  %-*s  %13s  %9s  %9s\n", (int)problem_width, "problem", (int)algorithm_width,
           "algorithm", "evaluations", "runs", "to make");
    uint64_t runs = 0, missing = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        const campaign_case *of = &plan->cases[i];
        runs += of->runs;
        missing += backlog->cases[i].count;
        if (i + 1 < plan->case_count && of[1].algorithm == of->algorithm &&
            of[1].problem->group == of->problem->group)
            continue;
        printf("%-*s  %-*s  %13s  %9s  %9s\n", (int)problem_width, of->problem->title,
               (int)algorithm_width, of->algorithm->title,
               of->budget ? terminal_count(of->budget).text : "-", terminal_count(runs).text,
               terminal_count(missing).text);
        runs = missing = 0;
    }
}

mo_status campaign_print_plan(const campaign_plan *plan, const run_backlog *backlog,
                              launch_tally tally, double seconds, size_t workers, bool as_json,
                              mo_error *error)
{
    double shared = seconds / (double)workers;
    for (size_t i = 0; i < plan->case_count; i++)
        if (backlog->cases[i].count > 0 && plan->cases[i].is_informed &&
            plan->cases[i].seconds > shared)
            shared = plan->cases[i].seconds;
    if (as_json)
        return cli_print_json(json_pack("{sI sI sI so sI so}", "planned", (json_int_t)tally.planned,
                                        "missing", (json_int_t)backlog->total, "deleted",
                                        (json_int_t)plan->stale_runs, "seconds",
                                        mo_json_number(shared), "workers", (json_int_t)workers,
                                        "cases", cases_json(plan, backlog)),
                              error);
    print_rows(plan, backlog);
    if (plan->stale_runs > 0)
        printf("\n%s runs are to be deleted, since their plugin, input or revision has changed.",
               terminal_count(plan->stale_runs).text);
    printf("\n%s runs, of which %s are to be made", terminal_count(tally.planned).text,
           terminal_count(backlog->total).text);
    if (isnan(shared))
        puts(". For an estimate of the time, give each slow problem\n'cost = SECONDS', the time of "
             "one run.");
    else
        printf(": about %s on %zu worker%s.\n", terminal_duration(shared).text, workers,
               workers == 1 ? "" : "s");
    return MO_OK;
}
