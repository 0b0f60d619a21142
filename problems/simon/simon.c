/* The simon plugin: optimal and minimax two-stage phase II designs. */
#include "problems/simon/simon.h"

#include "core/base/number.h"

enum { USUAL_EVALUATIONS = 10000 };

MO_INLINE double objective(const double *x, size_t dimension, const void *data, double *constraints)
{
    (void)dimension;
    const simon_table *table = data;
    simon_design design = simon_design_at(table, x);
    constraints[0] = design.alpha - table->trial.alpha;
    constraints[1] = (1 - table->trial.beta) - design.power;
    return simon_value(table, design);
}

MO_CONSTRAINED(evaluate, objective, 2)

/* Sizes that work come in a sawtooth, so n-max may bind though the design falls short of it. No
 * larger trial improves a minimax design. */
static int32_t look_past_n_max(const mo_host *host, simon *problem)
{
    simon_trial wider = problem->table->trial;
    int n_max = problem->checked_up_to = wider.n_max;
    if (wider.is_minimax || n_max == SIMON_MOST_PATIENTS)
        return 0;
    wider.n_max += n_max / 2 + 10;
    if (wider.n_max > SIMON_MOST_PATIENTS)
        wider.n_max = SIMON_MOST_PATIENTS;
    simon_table *table = host->allocate(host, 1, simon_table_size(wider.n_max));
    if (!table)
        return 1;
    simon_table_fill(table, &wider);
    problem->checked_up_to = wider.n_max;
    if (simon_enumerate(table, n_max + 1, simon_value(table, problem->exact), &problem->better))
        problem->better_expected_n = simon_expected_n(table, problem->better);
    return 0;
}

static int32_t find_exact(const mo_host *host, simon *problem)
{
    const simon_trial *trial = &problem->table->trial;
    if (!simon_enumerate(problem->table, simon_fewest_patients(problem->table), __builtin_inf(),
                         &problem->exact))
        return host->fail(
            host,
            "no two-stage design of up to %d patients meets these error rates; %smove "
            "p1 further from p0, or allow a larger alpha or beta",
            trial->n_max, trial->n_max < SIMON_MOST_PATIENTS ? "raise n-max, " : "");
    if (look_past_n_max(host, problem))
        return 1;
    if (problem->better.n)
        host->message(host, MO_MESSAGE_WARNING,
                      "n-max=%d leaves out a better design, of %d patients with an expected size "
                      "of %s against %s; give -p n-max=%d for it",
                      trial->n_max, problem->better.n,
                      mo_number_rounded(problem->better_expected_n, 4).text,
                      mo_number_rounded(simon_expected_n(problem->table, problem->exact), 4).text,
                      problem->better.n);
    else if (problem->exact.n == trial->n_max)
        host->message(host, MO_MESSAGE_WARNING,
                      "the design takes all %d patients that n-max allows%s", trial->n_max,
                      trial->is_minimax ? "" : "; a larger n-max may give a smaller expected size");
    if (problem->exact.r == problem->exact.r1)
        host->message(host, MO_MESSAGE_WARNING,
                      "the second stage cannot change the verdict: one stage of %d patients has "
                      "the same error rates",
                      problem->exact.n1);
    return 0;
}

static int32_t open_simon(const mo_host *host, mo_shape *shape, void **self)
{
    static const char *const names[] = {"n1", "n"};
    static const uint32_t kinds[] = {MO_VARIABLE_INTEGER, MO_VARIABLE_INTEGER};
    simon_trial trial;
    if (simon_trial_read(host, &trial))
        return 1;
    simon *problem = host->allocate(host, 1, sizeof *problem);
    simon_table *table = host->allocate(host, 1, simon_table_size(trial.n_max));
    if (!problem || !table)
        return 1;
    simon_table_fill(table, &trial);
    *problem = (simon){.table = table,
                       .lower = {1, simon_fewest_patients(table)},
                       .upper = {trial.n_max - 1, trial.n_max}};
    *self = problem;
    shape->dimension = 2;
    shape->lower = problem->lower;
    shape->upper = problem->upper;
    shape->names = names;
    shape->kinds = kinds;
    shape->inequalities = 2;
    shape->data = table;
    shape->data_size = simon_table_size(trial.n_max);
    shape->usual_evaluations = USUAL_EVALUATIONS;
    return find_exact(host, problem);
}

MO_REPORTS(extension, simon_report)

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "simon", .revision = 1,
          .summary = "Simon's optimal and minimax two-stage phase II designs",
          .description = "The search chooses the stages' sizes, and the cut-offs follow from them. "
                         "Exact enumeration confirms or corrects its answer. --out also writes "
                         "design.csv.",
          .example = "-p p0=0.1 -p p1=0.3 -p alpha=0.05 -p beta=0.2",
          .parameters = simon_parameters, .open = open_simon, .evaluate = evaluate,
          .extension = extension);
