/* The exact design, and how the search's compares with it. */
#include "problems/common/writing.h"
#include "problems/simon/simon.h"

static double early_stop(const simon_table *table, simon_design design)
{
    return 1 - simon_row(table, SIMON_POOR, design.n1)[design.r1].more;
}

static const char *type_of(const simon_trial *trial)
{
    return trial->is_minimax ? "minimax" : "optimal";
}

static void write_design(const simon_table *table, simon_design design, const mo_report *report)
{
    report->whole(report, "r1", design.r1);
    report->whole(report, "n1", design.n1);
    report->whole(report, "r", design.r);
    report->whole(report, "n", design.n);
    report->number(report, "expected_n", simon_expected_n(table, design));
    report->number(report, "pet", early_stop(table, design));
    report->number(report, "alpha", design.alpha);
    report->number(report, "power", design.power);
}

/* In the form that the parameter `spec` reads. */
static void write_spec(const simon_trial *trial, const mo_report *report)
{
    report->begin(report, "spec");
    report->text(report, "model", "simon");
    report->begin(report, "parameters");
    report->number(report, "p0", trial->rates[SIMON_POOR]);
    report->number(report, "p1", trial->rates[SIMON_GOOD]);
    report->number(report, "alpha", trial->alpha);
    report->number(report, "beta", trial->beta);
    report->end(report);
    report->begin(report, "criterion");
    report->text(report, "type", type_of(trial));
    report->whole(report, "n_max", trial->n_max);
    report->end(report);
    report->end(report);
}

static void print_table(FILE *out, const void *subject)
{
    const simon *problem = subject;
    simon_design design = problem->exact;
    fprintf(out, "r1,n1,r,n,expected_n,pet,alpha,power\n%d,%d,%d,%d,%s,%s,%s,%s\n", design.r1,
            design.n1, design.r, design.n,
            mo_number_exact(simon_expected_n(problem->table, design)).text,
            mo_number_exact(early_stop(problem->table, design)).text,
            mo_number_exact(design.alpha).text, mo_number_exact(design.power).text);
}

static mo_number_text shown(double value)
{
    return mo_number_rounded(value, 4);
}

static void print_rule(FILE *out, const simon_trial *trial, simon_design design)
{
    fprintf(out,
            REPORT_LABEL "%s, for a response rate of %s against %s: r1/n1 = %d/%d, r/n = %d/%d\n",
            "design", type_of(trial), shown(trial->rates[SIMON_GOOD]).text,
            shown(trial->rates[SIMON_POOR]).text, design.r1, design.n1, design.r, design.n);
    fprintf(out, REPORT_LABEL "treat %d patient%s; stop and reject the drug if ", "stage 1",
            design.n1, report_plural((size_t)design.n1));
    if (design.r1 == 0)
        fputs("none responds\n", out);
    else
        fprintf(out, "%d or fewer respond\n", design.r1);
    fprintf(out,
            REPORT_LABEL
            "otherwise treat %d more; call it promising if %d or more of all %d respond\n",
            "stage 2", design.n - design.n1, design.r + 1, design.n);
}

static void print_properties(FILE *out, const simon_table *table, simon_design design)
{
    const simon_trial *trial = &table->trial;
    fprintf(out,
            REPORT_LABEL "%s patients if the rate is %s, with a chance of %s of stopping early\n",
            "expected size", shown(simon_expected_n(table, design)).text,
            shown(trial->rates[SIMON_POOR]).text, shown(early_stop(table, design)).text);
    fprintf(out, REPORT_LABEL "%s, where at most %s was asked for\n", "type I error",
            shown(design.alpha).text, shown(trial->alpha).text);
    fprintf(out, REPORT_LABEL "%s, where at least %s was asked for\n", "power",
            shown(design.power).text, shown(1 - trial->beta).text);
}

static void print_summary(FILE *out, const simon *problem, simon_design found, bool is_confirmed)
{
    const simon_table *table = problem->table;
    print_rule(out, &table->trial, problem->exact);
    print_properties(out, table, problem->exact);
    fprintf(out, REPORT_LABEL "enumeration up to %d patients %s the search's design", "exact check",
            table->trial.n_max, is_confirmed ? "confirmed" : "corrected");
    if (!is_confirmed)
        fprintf(out, ",\n" REPORT_LABEL "which was %d/%d, %d/%d with an expected size of %s%s", "",
                found.r1, found.n1, found.r, found.n, shown(simon_expected_n(table, found)).text,
                simon_is_feasible(&table->trial, found) ? "" : ", and missed the error rates");
    fputc('\n', out);
    simon_design better = problem->better;
    if (better.n)
        fprintf(out, REPORT_LABEL "-p n-max=%d gives %d/%d, %d/%d with an expected size of %s\n",
                "better design", better.n, better.r1, better.n1, better.r, better.n,
                shown(problem->better_expected_n).text);
}

void simon_report(void *self, const double *x, const mo_report *report)
{
    const simon *problem = self;
    const simon_table *table = problem->table;
    simon_design found = simon_design_at(table, x);
    bool is_confirmed = found.n1 == problem->exact.n1 && found.n == problem->exact.n;
    write_spec(&table->trial, report);
    report->text(report, "type", type_of(&table->trial));
    write_design(table, problem->exact, report);
    report->number(report, "criterion", simon_expected_n(table, problem->exact));
    report->truth(report, "reaches_n_max", problem->exact.n == table->trial.n_max);
    report->whole(report, "checked_up_to", problem->checked_up_to);
    report->truth(report, "larger_n_max_is_better", problem->better.n > 0);
    if (problem->better.n) {
        report->whole(report, "better_n", problem->better.n);
        report->number(report, "better_expected_n", problem->better_expected_n);
    }
    report->text(report, "enumeration", is_confirmed ? "confirmed" : "corrected");
    report->begin(report, "search");
    write_design(table, found, report);
    report->truth(report, "feasible", simon_is_feasible(&table->trial, found));
    report->end(report);
    report_printed(report, "design.csv", print_table, problem);
    report_draft summary;
    if (report_begin(&summary, report, NULL)) {
        print_summary(summary.out, problem, found, is_confirmed);
        report_finish(&summary, true);
    }
}
