/* What a campaign's runs show; docs/campaign-reports.md defines each figure. */
#ifndef MO_CAMPAIGN_REPORT_H
#define MO_CAMPAIGN_REPORT_H

#include "campaign/report/statistics.h"
#include "campaign/store/store.h"

#define REPORT_LEVEL 0.05 /* of significance */

enum {
    REPORT_TARGETS = 51,         /* of a runtime distribution, at most */
    REPORT_CURVE_POINTS = 64,    /* of a convergence curve */
    REPORT_BINS_PER_DECADE = 20, /* of evaluations */
    REPORT_BINS = 12 * REPORT_BINS_PER_DECADE + 1,
    REPORT_MOST_DRAWN = 12,     /* algorithms in one picture */
    REPORT_MOST_ALL_PAIRS = 24, /* more algorithms are tested against the leader alone */
    REPORT_MOST_WARNINGS = 16
};

typedef struct report_options {
    const char *target;   /* a formula, or NULL */
    const char *baseline; /* an algorithm's title, label or name; or NULL */
    const char *problem;  /* a part of the titles to keep, or NULL */
    bool with_pictures;
} report_options;

/* The share of pairs of a run and a target that were first met in each bin of evaluations. */
typedef struct report_runtimes {
    double shares[REPORT_BINS];
    double end; /* the most that a run spent */
} report_runtimes;

typedef struct report_curves {
    double quartiles[3][REPORT_CURVE_POINTS]; /* of the loss, at the group's `moments` */
    report_runtimes runtimes;
} report_curves;

typedef struct report_test {
    size_t first, second; /* among the group's cells */
    double p, adjusted_p, effect;
} report_test;

/* An algorithm on a group of problems. A loss is the error if the group measures that, and
 * otherwise the value, negated if it is maximised. An infeasible run's is +infinity. */
typedef struct report_cell {
    const campaign_subject *algorithm;
    const campaign_case *cases;
    size_t case_count;
    size_t runs; /* that finished */
    size_t failed, missing, infeasible, untraced, successes;
    double best, lower_quartile, median, upper_quartile, worst; /* losses */
    double mean, deviation;                                     /* of those that are finite */
    double expected_evaluations;
    uint64_t least_budget, most_budget, most_evaluations;
    run_score typical; /* the median */
    bool is_ranked;
    double adjusted_p;     /* against the group's reference, or NaN */
    double effect;         /* likewise */
    report_curves *curves; /* NULL unless it is drawn */
} report_cell;

typedef enum target_origin {
    TARGET_GIVEN,
    TARGET_STOP_RULE,
    TARGET_NEAR_OPTIMUM,
    TARGET_BEST_MEDIAN
} target_origin;

/* Problems that differ only in pooled parameters. */
typedef struct report_group {
    const campaign_subject *problem; /* the first, which is our own if any is */
    report_cell *cells;              /* in the order of the algorithms */
    size_t cell_count;
    bool maximises, measures_error, is_drawn;
    const campaign_subject
        *absentee;     /* a ranked algorithm without runs, which leaves it unranked */
    unsigned warnings; /* a bit for each of the report's that applies */
    double off_centre; /* of the best point found */

    target_origin origin;
    char target_text[200]; /* the formula, if there is one */
    double target;         /* a loss, on the first problem; +infinity for any feasible point */
    double targets[REPORT_TARGETS]; /* of the runtime distribution, from the easiest */
    size_t target_count;
    bool has_found_targets; /* quantiles of the final results, and not fixed errors */
    double moments[REPORT_CURVE_POINTS];
    bool has_log_moments;

    const report_cell *leader, *reference; /* either may be NULL */
    report_test *tests;
    size_t test_count;
} report_group;

typedef struct report_standing {
    const campaign_subject *algorithm;
    size_t problems; /* on which it has runs */
    size_t contests; /* those on which another has too */
    double mean_rank;
    size_t wins, ties, losses; /* in the tests on the ranked problems */
    report_runtimes *runtimes; /* in evaluations per dimension */
} report_standing;

/* Friedman's, over the groups on which all of these algorithms have runs. */
typedef struct report_ranking {
    report_standing *standings; /* the best first */
    size_t count, problems;
    double statistic, p, critical_difference; /* NaN without two of each */
} report_ranking;

typedef struct report_warning {
    const char *kind, *heading, *advice;
    size_t problems;
    mo_error example;
} report_warning;

/* Start as {0}. */
typedef struct campaign_report {
    campaign_plan plan;
    report_options options;
    const campaign_subject *baseline;
    report_group *groups;
    size_t group_count, runs;
    report_ranking ranking;
    report_warning warnings[REPORT_MOST_WARNINGS];
    size_t warning_count;
    json_t *launches, *workers, *machines, *inputs; /* lists of rows */
} campaign_report;

/* The report outlives the store. Release it even after a failure. */
mo_status report_make(campaign_store *store, report_options options, campaign_report *report,
                      mo_error *error);
void report_release(campaign_report *report);

/* NULL unless the algorithm has finished runs there. */
const report_cell *group_find(const report_group *group, const campaign_subject *algorithm);

/* The error or value that people see. */
static inline double report_shown(const report_group *group, double loss)
{
    return group->maximises && !group->measures_error ? 0 - loss : loss;
}

/* Whether runs that reach the target rank by their evaluations, ahead of the rest. */
static inline bool group_ranks_by_time(const report_group *group)
{
    return group->origin == TARGET_GIVEN || group->origin == TARGET_STOP_RULE;
}

#endif
