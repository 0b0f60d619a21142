/* The report's keys, and schedule.csv. */
#include "core/base/number.h"
#include "core/base/text.h"
#include "problems/common/writing.h"
#include "problems/dag/output/output.h"

static void print_schedule(FILE *out, const void *subject)
{
    const dag_outcome *outcome = subject;
    const dag_input *input = outcome->input;
    fputs("task,device,start,finish\n", out);
    for (size_t t = 0; t < input->task_count; t++) {
        dag_slot slot = outcome->schedule[t];
        mo_text_write_csv(out, input->tasks[t].name);
        fputc(',', out);
        mo_text_write_csv(out, input->devices[slot.device].name);
        fprintf(out, ",%s,%s\n", mo_number_exact(slot.start).text,
                mo_number_exact(slot.finish).text);
    }
}

static void write_figures(const dag_outcome *outcome, dag_figures figures, const mo_report *report)
{
    report->number(report, "makespan", figures.makespan);
    report->number(report, "cost", figures.cost);
    report->number(report, "energy", figures.energy);
    report->number(report, "utilisation", figures.utilisation);
    if (isfinite(outcome->deadline))
        report->truth(report, "meets_deadline", dag_meets(figures.makespan, outcome->deadline));
    if (isfinite(outcome->budget))
        report->truth(report, "meets_budget", dag_meets(figures.cost, outcome->budget));
}

static void write_loads(const dag_account *account, const mo_report *report)
{
    const dag_input *input = account->outcome->input;
    double makespan = account->found.makespan;
    report->begin_list(report, "devices");
    for (size_t d = 0; d < input->device_count; d++) {
        dag_load load = account->loads[d];
        report->begin(report, NULL);
        report->text(report, "name", input->devices[d].name);
        report->whole(report, "tasks", (int64_t)load.tasks);
        report->number(report, "busy", load.busy);
        report->number(report, "utilisation", makespan > 0 ? load.busy / makespan : 0);
        report->end(report);
    }
    report->end(report);
}

void dag_write_report(const dag_outcome *outcome, const mo_report *report)
{
    const dag_input *input = outcome->input;
    dag_account account = {.outcome = outcome,
                           .found = dag_figures_of(input, outcome->schedule),
                           .heft = dag_figures_of(input, outcome->heft)};
    dag_loads_of(input, outcome->schedule, account.loads);
    double makespan = account.found.makespan;

    write_figures(outcome, account.found, report);
    report->number(report, "heft", account.heft.makespan);
    report->number(report, "heft_cost", account.heft.cost);
    report->number(report, "heft_energy", account.heft.energy);
    report->number(report, "gain_over_heft", dag_saving(makespan, account.heft.makespan));
    report->number(report, "lower_bound", outcome->lower_bound);
    report->number(report, "gap_to_bound", fmax(dag_excess(makespan, outcome->lower_bound), 0));
    report->number(report, "least_cost", outcome->least_cost);
    report->number(report, "least_energy", outcome->least_energy);
    report->whole(report, "tasks", (int64_t)input->task_count);
    report->whole(report, "edges", (int64_t)input->edge_count);
    if (outcome->compared) {
        account.compared = dag_figures_of(input, outcome->compared);
        report->begin(report, "compared");
        write_figures(outcome, account.compared, report);
        report->number(report, "gain", dag_saving(makespan, account.compared.makespan));
        report->end(report);
    }
    write_loads(&account, report);
    report->begin_list(report, "warnings");
    for (size_t i = 0; i < input->warnings.count; i++)
        report->text(report, NULL, input->warnings.items[i].message);
    report->end(report);

    report_printed(report, NULL, dag_print_summary, &account);
    report_printed(report, "schedule.csv", print_schedule, outcome);
    report_draft chart;
    if (report_begin(&chart, report, "gantt.svg"))
        report_finish(&chart, dag_print_gantt(chart.out, &account));
}
