/* The report, for people. */

#include "problems/common/writing.h"
#include "problems/dag/output/output.h"

#define CELL "%-13s "

enum { MOST_DEVICES_LISTED = 8 };

typedef struct row {
    const char *label;
    double found, heft, compared, least;
} row;

static void print_row(FILE *out, const dag_outcome *outcome, row figure)
{
    fprintf(out, REPORT_LABEL CELL CELL, figure.label, report_amount(figure.found).text,
            report_amount(figure.heft).text);
    if (outcome->compared)
        fprintf(out, CELL, report_amount(figure.compared).text);
    fprintf(out, "%s\n", report_amount(figure.least).text);
}

static void print_change(FILE *out, double value, double reference, const char *noun)
{
    double excess = dag_excess(value, reference);
    if (fabs(excess) < 1e-9)
        fprintf(out, "the same %s", noun);
    else if (isfinite(excess))
        fprintf(out, "%s%% %s %s", report_percent(fabs(excess)).text, excess < 0 ? "less" : "more",
                noun);
    else
        fprintf(out, "more %s", noun);
}

static void print_changes(FILE *out, const char *label, dag_figures found, dag_figures reference)
{
    fprintf(out, REPORT_LABEL, label);
    print_change(out, found.makespan, reference.makespan, "time");
    if (found.cost > 0 || reference.cost > 0) {
        fputs(", ", out);
        print_change(out, found.cost, reference.cost, "cost");
    }
    if (found.energy > 0 || reference.energy > 0) {
        fputs(", ", out);
        print_change(out, found.energy, reference.energy, "energy");
    }
    fputc('\n', out);
}

static void print_figures(FILE *out, const dag_account *account)
{
    const dag_outcome *outcome = account->outcome;
    dag_figures found = account->found;
    dag_figures heft = account->heft;
    dag_figures yours = account->compared;
    fprintf(out, REPORT_LABEL CELL CELL, "", "found", "HEFT");
    if (outcome->compared)
        fprintf(out, CELL, "yours");
    fputs("lower bound\n", out);
    const row rows[] = {
        {"makespan (s)", found.makespan, heft.makespan, yours.makespan, outcome->lower_bound},
        {"cost", found.cost, heft.cost, yours.cost, outcome->least_cost},
        {"energy (J)", found.energy, heft.energy, yours.energy, outcome->least_energy}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        if (r == 0 || rows[r].found > 0 || rows[r].heft > 0 || rows[r].compared > 0)
            print_row(out, outcome, rows[r]);

    print_changes(out, "against HEFT", found, heft);
    if (outcome->compared)
        print_changes(out, "against yours", found, yours);
    double gap = dag_excess(found.makespan, outcome->lower_bound);
    if (gap < 1e-9)
        fprintf(out, REPORT_LABEL "none: no schedule is shorter\n", "gap");
    else if (isfinite(gap))
        fprintf(out,
                REPORT_LABEL "the makespan is %s%% above its bound, which may be out of reach\n",
                "gap", report_percent(gap).text);
}

static void print_limit(FILE *out, const char *label, const char *unit, double limit, double value)
{
    bool is_met = dag_meets(value, limit);
    double margin = is_met ? fmax(limit - value, 0) : value - limit;
    if (isfinite(limit))
        fprintf(out,
                is_met ? REPORT_LABEL "%s%s is met, with %s%s to spare\n"
                       : REPORT_LABEL "%s%s is MISSED by %s%s\n",
                label, report_amount(limit).text, unit, report_amount(margin).text, unit);
}

static void print_load(FILE *out, const dag_account *account, size_t device, const char *lead)
{
    dag_load load = account->loads[device];
    fprintf(out, REPORT_LABEL "%s%s: %zu task%s", "", lead,
            report_shortened(account->outcome->input->devices[device].name, 40).text, load.tasks,
            report_plural(load.tasks));
    if (load.busy > 0)
        fprintf(out, ", busy %s%% of the time",
                report_percent(load.busy / account->found.makespan).text);
    fputc('\n', out);
}

static void print_loads(FILE *out, const dag_account *account)
{
    size_t count = account->outcome->input->device_count;
    size_t used = 0;
    size_t busiest = 0;
    size_t idlest = 0;
    for (size_t d = 0; d < count; d++) {
        used += account->loads[d].tasks > 0;
        busiest = account->loads[d].busy > account->loads[busiest].busy ? d : busiest;
        idlest = account->loads[d].busy <= account->loads[idlest].busy ? d : idlest;
    }
    fprintf(out, REPORT_LABEL "%s%%, with %zu of %zu device%s in use\n", "utilisation",
            report_percent(account->found.utilisation).text, used, count, report_plural(count));
    if (count > MOST_DEVICES_LISTED) {
        print_load(out, account, busiest, "most, ");
        print_load(out, account, idlest, "least, ");
        return;
    }
    for (size_t d = 0; d < count; d++)
        print_load(out, account, d, "");
}

void dag_print_summary(FILE *out, const void *subject)
{
    const dag_account *account = subject;
    const dag_outcome *outcome = account->outcome;
    const dag_input *input = outcome->input;
    fprintf(out, REPORT_LABEL "%zu task%s and %zu edge%s, read as %s\n", "workflow",
            input->task_count, report_plural(input->task_count), input->edge_count,
            report_plural(input->edge_count), input->format);
    fprintf(out, REPORT_LABEL "%s\n", "objective", report_shortened(outcome->objective, 80).text);
    print_figures(out, account);
    print_limit(out, "deadline", " s", outcome->deadline, account->found.makespan);
    print_limit(out, "budget", "", outcome->budget, account->found.cost);
    print_loads(out, account);
}
