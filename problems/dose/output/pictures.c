/* The study's tables as SVG pictures. */
#include <math.h>

#include "core/base/plot.h"
#include "problems/dose/output/figure.h"
#include "problems/dose/output/study.h"

enum { MOST_RULES = 3, MOST_CURVES = DOSE_MOST_PARAMETERS, MOST_SERIES = MOST_CURVES + MOST_RULES };

typedef struct chart {
    const dose_study *study;
    mo_plot plot;
    mo_plot_point corners[2]; /* in view, whatever the series hold */
    char dose_label[128];
    size_t count, curve_count, rule_count;
    mo_plot_series series[MOST_SERIES];
    mo_plot_point curves[MOST_CURVES][DOSE_MOST_ROWS], rules[MOST_RULES];
    char rule_names[MOST_RULES][80], bar_texts[DOSE_MOST_DOSES][64];
    const char *bar_labels[DOSE_MOST_DOSES];
} chart;

/* The caller fills in its points. */
static mo_plot_point *add_series(chart *drawn, const char *name, mo_plot_style style, size_t count)
{
    mo_plot_point *points = drawn->curves[drawn->curve_count++];
    drawn->series[drawn->count++] = (mo_plot_series){name, style, points, count, NULL};
    return points;
}

static void add_columns(chart *drawn, const dose_table *table)
{
    for (size_t j = 1; j < DOSE_MOST_COLUMNS && drawn->curve_count < MOST_CURVES; j++) {
        if (!dose_table_has_column(table, j))
            continue;
        mo_plot_point *points =
            add_series(drawn, table->layout.columns[j].heading, MO_PLOT_LINE, table->count);
        for (size_t i = 0; i < table->count; i++)
            points[i] = (mo_plot_point){table->rows[i].values[0], table->rows[i].values[j]};
    }
}

static void add_rule(chart *drawn, mo_plot_style style, double at, const char *name,
                     const char *value)
{
    if (drawn->rule_count == MOST_RULES)
        return;
    size_t place = drawn->rule_count++;
    drawn->rules[place] = (mo_plot_point){at, at};
    snprintf(drawn->rule_names[place], sizeof drawn->rule_names[place], "%s%s%s", name,
             *value ? ": " : "", value);
    drawn->series[drawn->count++] =
        (mo_plot_series){drawn->rule_names[place], style, &drawn->rules[place], 1, NULL};
}

static void mark_dose(chart *drawn, const char *name, double dose)
{
    const dose_study *study = drawn->study;
    if (dose >= study->spec->low && dose <= study->spec->high)
        add_rule(drawn, MO_PLOT_UPRIGHT, dose, name, dose_figure_dose(study->problem, dose).text);
}

static void mark_targets(chart *drawn)
{
    const dose_study *study = drawn->study;
    double top = dose_problem_top(study->problem);
    if (top < study->spec->high && top == study->spec->max_dose)
        mark_dose(drawn, "cap", top);
    for (size_t i = 0; i < study->aim_count; i++)
        mark_dose(drawn, dose_part_name(study->aims[i].part).text, study->aims[i].dose);
}

static void set_axes(chart *drawn, const char *x_label, const char *y_label, mo_plot_point low,
                     mo_plot_point high)
{
    drawn->plot.x_label = x_label;
    drawn->plot.y_label = y_label;
    drawn->corners[0] = low;
    drawn->corners[1] = high;
}

static void draw_design(chart *drawn)
{
    const dose_study *study = drawn->study;
    const dose_design *trial = &study->trial;
    double scale = study->spec->patients ? (double)study->spec->patients : 1;
    const char *measure = study->spec->patients ? "patients" : "share of the patients";
    mo_plot_point *bars = add_series(drawn, measure, MO_PLOT_BARS, trial->count);
    drawn->series[0].labels = drawn->bar_labels;
    double tallest = 0;
    for (size_t i = 0; i < trial->count; i++) {
        bars[i] = (mo_plot_point){trial->doses[i], scale * trial->weights[i]};
        tallest = bars[i].y > tallest ? bars[i].y : tallest;
        mo_number_text height = study->spec->patients ? mo_number_rounded(bars[i].y, 7)
                                                      : dose_figure_percent(bars[i].y);
        snprintf(drawn->bar_texts[i], sizeof drawn->bar_texts[i], "%.16s at %s", height.text,
                 dose_figure_dose(study->problem, bars[i].x).text);
        drawn->bar_labels[i] = drawn->bar_texts[i];
    }
    set_axes(drawn, drawn->dose_label, measure, (mo_plot_point){study->spec->low, 0},
             (mo_plot_point){study->spec->high, 1.1 * tallest});
    mark_targets(drawn);
}

static void add_dots(chart *drawn, const char *name, const double *doses, size_t count,
                     bool on_sensitivity)
{
    const dose_study *study = drawn->study;
    mo_plot_point *dots = add_series(drawn, name, MO_PLOT_DOTS, count);
    for (size_t i = 0; i < count; i++)
        dots[i] = (mo_plot_point){
            doses[i], on_sensitivity ? dose_sensitivity(study->solution, doses[i])
                                     : dose_mean(study->spec->model, study->spec->theta, doses[i])};
}

static void draw_outcomes(chart *drawn)
{
    const dose_spec *spec = drawn->study->spec;
    const dose_design *trial = &drawn->study->trial;
    double first = dose_mean(spec->model, spec->theta, spec->low);
    bool is_binary = dose_models[spec->model].is_binary;
    set_axes(drawn, drawn->dose_label, is_binary ? "probability" : "mean response",
             (mo_plot_point){spec->low, is_binary ? 0 : first},
             (mo_plot_point){spec->high, is_binary ? 1 : first});
    add_dots(drawn, "the design's doses", trial->doses, trial->count, false);
    mark_targets(drawn);
}

static void draw_sensitivity(chart *drawn)
{
    const dose_study *study = drawn->study;
    const dose_design *design = &study->solution->design;
    set_axes(drawn, drawn->dose_label, "sensitivity", (mo_plot_point){study->spec->low, 0},
             (mo_plot_point){dose_problem_top(study->problem), 1.1});
    add_dots(drawn, "the design's doses", design->doses, design->count, true);
    /* Weight that is held at poor doses leaves the rest more to do. */
    const dose_design *pinned = &study->spec->pinned;
    double free_share = 1, left = 1;
    for (size_t i = 0; i < pinned->count; i++) {
        free_share -= pinned->weights[i];
        left -= pinned->weights[i] * dose_sensitivity(study->solution, pinned->doses[i]);
    }
    if (free_share > 1e-9)
        add_rule(drawn, MO_PLOT_LEVEL, left / free_share,
                 study->spec->levels ? "the limit, at the available strengths only"
                 : pinned->count     ? "the limit, given the least weights"
                                     : "the limit",
                 "");
}

static void draw_misjudgement(chart *drawn, dose_topic topic)
{
    bool is_toxicity = topic == DOSE_MISJUDGED_TOXICITY;
    double cap = drawn->study->spec->mtd_cap;
    bool has_cap = is_toxicity && !isnan(cap);
    set_axes(drawn, "steps s from the guess to the truth",
             is_toxicity ? "probability of toxicity" : "efficiency", (mo_plot_point){0, 0},
             (mo_plot_point){0, has_cap ? cap : !is_toxicity});
    if (has_cap)
        add_rule(drawn, MO_PLOT_LEVEL, cap, "the cap's rate", dose_figure_percent(cap).text);
}

static void draw_trade_off(chart *drawn)
{
    const dose_part *parts = drawn->study->spec->parts;
    double chosen = parts[0].weight / (parts[0].weight + parts[1].weight);
    set_axes(drawn, "λ, the weight of the first aim", "efficiency", (mo_plot_point){0, 0},
             (mo_plot_point){1, 1});
    add_rule(drawn, MO_PLOT_UPRIGHT, chosen, "the chosen weight",
             mo_number_rounded(chosen, 3).text);
}

static void write_search(chart *drawn, const dose_table *table, FILE *file)
{
    for (size_t i = 0; i < table->count; i++)
        drawn->curves[0][i] = (mo_plot_point){table->rows[i].values[0], table->rows[i].values[2]};
    mo_plot_steps(file, &(mo_plot){.title = table->layout.title,
                                   .subtitle = "an excess of 0.01 costs about 1% of efficiency",
                                   .x_label = "evaluations",
                                   .y_label = "loss above the finished design's",
                                   .points = drawn->curves[0],
                                   .count = table->count,
                                   .x_end = (double)drawn->study->report->evaluations});
}

bool dose_has_picture(const dose_study *study, dose_topic topic)
{
    return study->tables[topic].count > 0 && (topic == DOSE_DESIGN || topic >= DOSE_OUTCOMES);
}

void dose_write_picture(const dose_study *study, dose_topic topic, FILE *file)
{
    const dose_table *table = &study->tables[topic];
    chart drawn = {.study = study, .plot = {.title = table->layout.title, .count = 2}};
    drawn.plot.points = drawn.corners;
    if (topic == DOSE_SEARCH) {
        write_search(&drawn, table, file);
        return;
    }
    snprintf(drawn.dose_label, sizeof drawn.dose_label, *study->unit ? "dose (%s)" : "dose%s",
             study->unit);
    if (topic != DOSE_DESIGN)
        add_columns(&drawn, table);
    if (topic == DOSE_DESIGN)
        draw_design(&drawn);
    else if (topic == DOSE_OUTCOMES)
        draw_outcomes(&drawn);
    else if (topic == DOSE_SENSITIVITY)
        draw_sensitivity(&drawn);
    else if (topic == DOSE_TRADE_OFF)
        draw_trade_off(&drawn);
    else
        draw_misjudgement(&drawn, topic);
    mo_plot_together(file, &drawn.plot, drawn.series, drawn.count);
}
