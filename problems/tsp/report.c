/* The report's keys, its summary and its tables. */
#include <math.h>

#include "core/base/text.h"
#include "problems/tsp/outcome.h"

enum { MOST_LISTED = 30 };

static double excess(double length, double base)
{
    return length == base ? 0 : length / base - 1;
}

static void print_summary(FILE *out, const void *subject)
{
    const tsp_outcome *found = subject;
    fprintf(out, REPORT_LABEL "%s, through %zu cities\n", "length", tsp_shown(found->length).text,
            found->count);
    fprintf(out, REPORT_LABEL "%s (%s)", "lower bound", tsp_shown(found->bound.length).text,
            found->bound.method);
    if (found->is_optimal)
        fputs(", so no tour is shorter", out);
    else if (found->bound.length > 0)
        fprintf(out, ", so at most %s%% above the optimum",
                mo_number_rounded(100 * excess(found->length, found->bound.length), 2).text);
    fputc('\n', out);
    if (found->problem->compared) {
        double longer = excess(found->compared, found->length);
        fprintf(out, REPORT_LABEL "%s", "your tour", tsp_shown(found->compared).text);
        if (fabs(longer) > TSP_ROUNDING)
            fprintf(out, ", which is %s%% %s", mo_number_rounded(100 * fabs(longer), 2).text,
                    longer > 0 ? "longer" : "shorter");
        fputc('\n', out);
    }
    fprintf(out, REPORT_LABEL, "tour");
    for (size_t stop = 0; stop < found->count && stop < MOST_LISTED; stop++) {
        fprintf(out, "%s%s", stop > 0 ? ", " : "", tsp_label_at(found, stop).text);
    }
    fputs(found->count > MOST_LISTED ? ", ... (--out writes it all)\n" : "\n", out);
}

static void print_tour(FILE *out, const void *subject)
{
    const tsp_outcome *found = subject;
    fprintf(out,
            "NAME : best.tour\nCOMMENT : length %s\nTYPE : TOUR\nDIMENSION : %zu\nTOUR_SECTION\n",
            mo_number_exact(found->length).text, found->count);
    for (size_t stop = 0; stop < found->count; stop++)
        fprintf(out, "%zu\n", tsp_city_at(found, stop) + 1);
    fputs("-1\nEOF\n", out);
}

static void print_table(FILE *out, const void *subject)
{
    const tsp_outcome *found = subject;
    fputs("city,name,to_next\n", out);
    for (size_t stop = 0; stop < found->count; stop++) {
        const char *name = tsp_city_name(&found->problem->input, tsp_city_at(found, stop));
        fprintf(out, "%zu,", tsp_city_at(found, stop) + 1);
        if (name)
            mo_text_write_csv(out, name);
        fprintf(out, ",%s\n", mo_number_exact(tsp_leg_after(found, stop)).text);
    }
}

static void write_stops(const tsp_outcome *found, const mo_report *report)
{
    const tsp_input *input = &found->problem->input;
    report->begin_list(report, "tour");
    for (size_t stop = 0; stop < found->count; stop++)
        report->whole(report, NULL, (int64_t)tsp_city_at(found, stop) + 1);
    report->end(report);
    if (!tsp_city_name(input, 0))
        return;
    report->begin_list(report, "names");
    for (size_t stop = 0; stop < found->count; stop++)
        report->text(report, NULL, tsp_city_name(input, tsp_city_at(found, stop)));
    report->end(report);
}

void tsp_report(void *self, const double *x, const mo_report *report)
{
    const tsp_problem *problem = self;
    const tsp_map *map = problem->map;
    tsp_outcome found = {
        .problem = problem, .x = x, .count = map->count, .length = tsp_length(x, map->count, map)};
    if (!tsp_find_bound(problem, x, &found.bound))
        report->fail(report, "out of memory for the Held-Karp bound, so a weaker one is given");
    while (x[found.start] != 0)
        found.start++;
    double slack = found.bound.is_whole ? 0 : 2 * TSP_ROUNDING;
    found.is_optimal = found.length <= found.bound.length * (1 + slack);

    report->number(report, "length", found.length);
    report->whole(report, "cities", map->count);
    report->number(report, "lower_bound", found.bound.length);
    report->number(report, "gap_to_bound", excess(found.length, found.bound.length));
    report->truth(report, "proved_optimal", found.is_optimal);
    if (problem->compared) {
        found.compared = tsp_length(problem->compared, map->count, map);
        report->begin(report, "compared");
        report->number(report, "length", found.compared);
        report->number(report, "gain", 0 - excess(found.length, found.compared));
        report->end(report);
    }
    write_stops(&found, report);
    report_printed(report, NULL, print_summary, &found);
    report_printed(report, "best.tour", print_tour, &found);
    report_printed(report, "tour.csv", print_table, &found);
    report_draft picture;
    if (report_begin(&picture, report, "tour.svg"))
        report_finish(&picture, tsp_print_picture(picture.out, &found));
}
