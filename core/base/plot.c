#include "core/base/plot.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/axis.h"
#include "core/base/number.h"
#include "core/base/text.h"

enum { WIDTH = 760, HEIGHT = 460, LEFT = 104, RIGHT = 724, TOP = 76, BOTTOM = 400 };
enum { ROLL_ROW = 14 };
enum { LETTER = 7 }; /* about the width of one */

static mo_axis value_axis(const mo_plot *plot)
{
    double low = plot->count ? plot->points[0].y : 0;
    double high = low;
    double least_positive = INFINITY;
    for (size_t i = 0; i < plot->count; i++) {
        low = fmin(low, plot->points[i].y);
        high = fmax(high, plot->points[i].y);
        if (plot->points[i].y > 0)
            least_positive = fmin(least_positive, plot->points[i].y);
    }
    return mo_axis_of_values(low, least_positive, high);
}

static void write_text(FILE *file, int x, int y, const char *attributes, const char *text)
{
    fprintf(file, "<text x=\"%d\" y=\"%d\" %s>", x, y, attributes);
    mo_text_write_xml(file, text);
    fputs("</text>\n", file);
}

/* Cut off, a number would read as another, so a long one is made smaller. */
static void write_label(FILE *file, int x, int y, const char *anchor, const char *text)
{
    enum { ROOM = 11, USUAL_SIZE = 12 }; /* in letters, and in pixels */
    size_t length = strlen(text);
    char attributes[64];
    int used = snprintf(attributes, sizeof attributes, "text-anchor=\"%s\"", anchor);
    if (length > ROOM)
        snprintf(attributes + used, sizeof attributes - (size_t)used, " font-size=\"%zu\"",
                 (size_t)USUAL_SIZE * ROOM / length);
    write_text(file, x, y, attributes, text);
}

static void write_grid(FILE *file, mo_axis x, mo_axis y)
{
    for (int tick = 0; tick <= x.steps; tick++) {
        int at = LEFT + (RIGHT - LEFT) * tick / x.steps;
        fprintf(file, "<path d=\"M%d %dV%d\" stroke=\"#e4e4e4\"/>\n", at, TOP, BOTTOM);
        write_label(file, at, BOTTOM + 20, "middle", mo_axis_label(x, tick).text);
    }
    for (int tick = 0; tick <= y.steps; tick++) {
        int at = BOTTOM - (BOTTOM - TOP) * tick / y.steps;
        fprintf(file, "<path d=\"M%d %dH%d\" stroke=\"#e4e4e4\"/>\n", LEFT, at, RIGHT);
        write_label(file, LEFT - 8, at + 4, "end", mo_axis_label(y, tick).text);
    }
    fprintf(file, "<path d=\"M%d %dV%dH%d\" fill=\"none\" stroke=\"#555\"/>\n", LEFT, TOP, BOTTOM,
            RIGHT);
}

static void write_curve(FILE *file, const mo_plot *plot, mo_axis x, mo_axis y)
{
    mo_number_text height = {""};
    fputs(
        "<path fill=\"none\" stroke=\"#1565c0\" stroke-width=\"2\" stroke-linejoin=\"round\" d=\"",
        file);
    for (size_t i = 0; i < plot->count; i++) {
        height = mo_number_rounded(mo_axis_place(y, plot->points[i].y, BOTTOM, TOP), 5);
        fprintf(file, i == 0 ? "M%s %s" : "H%sV%s",
                mo_number_rounded(mo_axis_place(x, plot->points[i].x, LEFT, RIGHT), 5).text,
                height.text);
    }
    mo_number_text end = mo_number_rounded(mo_axis_place(x, plot->x_end, LEFT, RIGHT), 5);
    fprintf(file, "H%s\"/>\n<circle cx=\"%s\" cy=\"%s\" r=\"3.5\" fill=\"#1565c0\"/>\n", end.text,
            end.text, height.text);
}

static void write_head(FILE *file, const mo_plot *plot, int height)
{
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height, WIDTH, height);
    write_text(file, LEFT, 32, "font-size=\"17\" font-weight=\"bold\"", plot->title);
    write_text(file, LEFT, 54, "font-size=\"13\" fill=\"#555\"", plot->subtitle);
}

static void write_axes(FILE *file, const mo_plot *plot, mo_axis x, mo_axis y)
{
    write_text(file, (LEFT + RIGHT) / 2, HEIGHT - 16, "text-anchor=\"middle\" font-size=\"13\"",
               plot->x_label);
    char y_label[128];
    snprintf(y_label, sizeof y_label, "%s%s", plot->y_label, y.logarithmic ? " (log scale)" : "");
    write_text(file, -(TOP + BOTTOM) / 2, 20,
               "transform=\"rotate(-90)\" text-anchor=\"middle\" font-size=\"13\"", y_label);
    write_grid(file, x, y);
}

static void write_frame(FILE *file, const mo_plot *plot, mo_axis x, mo_axis y)
{
    write_head(file, plot, HEIGHT);
    write_axes(file, plot, x, y);
}

static bool has_stints(const mo_plot_roll *roll, size_t row)
{
    for (size_t i = 0; i < roll->count; i++)
        if (roll->stints[i].row == row)
            return true;
    return false;
}

static int roll_height(const mo_plot_roll *roll)
{
    int height = 0;
    for (size_t row = 0; roll && row < roll->row_count; row++)
        height += has_stints(roll, row) ? ROLL_ROW : 0;
    return height ? height + ROLL_ROW : 0;
}

/* Each pixel is as dark as its share of the row's stints, so that any number of them will do. */
static void write_roll_row(FILE *file, const mo_plot_roll *roll, size_t row, mo_axis x, int top)
{
    enum { PIXELS = RIGHT - LEFT, SHADES = 8 };
    double shares[PIXELS + 1] = {0};
    for (const mo_plot_stint *stint = roll->stints; stint < roll->stints + roll->count; stint++) {
        double from = fmax(mo_axis_place(x, stint->from, 0, PIXELS), 0);
        double to = fmin(mo_axis_place(x, stint->to, 0, PIXELS), PIXELS);
        for (int pixel = (int)fmin(from, PIXELS); stint->row == row && pixel < to; pixel++)
            shares[pixel] += fmin(to, pixel + 1) - fmax(from, pixel);
    }
    write_text(file, LEFT - 4, top + 10, "text-anchor=\"end\" font-size=\"10\"", roll->names[row]);
    fprintf(file, "<path d=\"M%d %dH%d\" stroke=\"#e4e4e4\"/>\n", LEFT, top + 6, RIGHT);
    for (int pixel = 0, start = 0; pixel < PIXELS; pixel++) {
        double shade = ceil(SHADES * shares[pixel] - 1e-6);
        if (shade == ceil(SHADES * shares[pixel + 1] - 1e-6))
            continue;
        if (shade > 0)
            fprintf(file,
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"10\" fill=\"#d55e00\" "
                    "fill-opacity=\"%s\"/>\n",
                    LEFT + start, top + 1, pixel + 1 - start,
                    mo_number_rounded(shade / SHADES, 3).text);
        start = pixel + 1;
    }
}

/* Unless there are too many to tell apart, a line leads down from each change to the curve. */
static void write_roll(FILE *file, const mo_plot_roll *roll, mo_axis x, int height)
{
    enum { MOST_LINES = 100 };
    int top = TOP - 8;
    for (size_t row = 0; row < roll->row_count; row++) {
        if (!has_stints(roll, row))
            continue;
        write_roll_row(file, roll, row, x, top);
        for (size_t i = 0; roll->count <= MOST_LINES && i < roll->count; i++)
            if (roll->stints[i].row == row && (i == 0 || roll->stints[i - 1].row != row))
                fprintf(
                    file, "<path d=\"M%s %dV%d\" stroke=\"#d55e00\" stroke-opacity=\"0.25\"/>\n",
                    mo_number_rounded(mo_axis_place(x, roll->stints[i].from, LEFT, RIGHT), 5).text,
                    top + 1, BOTTOM + height);
        top += ROLL_ROW;
    }
}

void mo_plot_steps(FILE *file, const mo_plot *plot)
{
    mo_axis x = mo_axis_over(0, plot->x_end, 1);
    mo_axis y = value_axis(plot);
    int lowered = roll_height(plot->roll);
    write_head(file, plot, HEIGHT + lowered);
    if (lowered) {
        write_roll(file, plot->roll, x, lowered);
        fprintf(file, "<g transform=\"translate(0 %d)\">\n", lowered);
    }
    write_axes(file, plot, x, y);
    if (plot->count > 0)
        write_curve(file, plot, x, y);
    fputs(lowered ? "</g>\n</svg>\n" : "</svg>\n", file);
}

void mo_plot_dots(FILE *file, const mo_plot *plot, const mo_plot_point *line, size_t line_count)
{
    mo_plot_point low = plot->points[0];
    mo_plot_point high = low;
    for (const mo_plot_point *dot = plot->points; dot < plot->points + plot->count; dot++) {
        low = (mo_plot_point){fmin(low.x, dot->x), fmin(low.y, dot->y)};
        high = (mo_plot_point){fmax(high.x, dot->x), fmax(high.y, dot->y)};
    }
    mo_axis x = mo_axis_linear(low.x, high.x);
    mo_axis y = mo_axis_linear(low.y, high.y);
    write_frame(file, plot, x, y);

    fputs("<path fill=\"none\" stroke=\"#1565c0\" stroke-width=\"2\" d=\"", file);
    char pen = 'M';
    for (size_t i = 0; i < line_count; i++) {
        bool visible = line[i].y >= y.low && line[i].y <= y.low + y.steps * y.step;
        if (visible)
            fprintf(file, "%c%s %s", pen,
                    mo_number_rounded(mo_axis_place(x, line[i].x, LEFT, RIGHT), 5).text,
                    mo_number_rounded(mo_axis_place(y, line[i].y, BOTTOM, TOP), 5).text);
        pen = (char)(visible ? 'L' : 'M');
    }
    fputs("\"/>\n", file);
    for (const mo_plot_point *dot = plot->points; dot < plot->points + plot->count; dot++)
        fprintf(file,
                "<circle cx=\"%s\" cy=\"%s\" r=\"3\" fill=\"#d84315\" fill-opacity=\"0.8\"/>\n",
                mo_number_rounded(mo_axis_place(x, dot->x, LEFT, RIGHT), 5).text,
                mo_number_rounded(mo_axis_place(y, dot->y, BOTTOM, TOP), 5).text);
    fputs("</svg>\n", file);
}

typedef struct view {
    FILE *file;
    mo_axis x, y;
} view;

static bool is_finite(mo_plot_point point)
{
    return isfinite(point.x) && isfinite(point.y);
}

static bool is_rule(const mo_plot_series *series)
{
    return series->style == MO_PLOT_UPRIGHT || series->style == MO_PLOT_LEVEL;
}

static void widen(mo_plot_point box[2], const mo_plot_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_finite(points[i]))
            continue;
        box[0] = (mo_plot_point){fmin(box[0].x, points[i].x), fmin(box[0].y, points[i].y)};
        box[1] = (mo_plot_point){fmax(box[1].x, points[i].x), fmax(box[1].y, points[i].y)};
    }
}

/* Colours that the colour-blind can tell apart, and dashes for a page printed in grey. */
static void start_path(FILE *file, const mo_plot_series *series, size_t place)
{
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7"};
    static const char *const dashes[] = {"none", "10 3", "3 3", "10 3 3 3"};
    static const char *const rule_dashes[] = {"6 4", "2 3", "12 3 2 3", "16 4"};
    const char *colour = is_rule(series) ? "#333" : colours[place % 4];
    fprintf(file, "<path fill=\"none\" stroke=\"%s\" ", colour);
    if (series->style == MO_PLOT_DOTS)
        fputs("stroke-width=\"9\" stroke-linecap=\"round\"", file);
    else if (series->style == MO_PLOT_BARS)
        fputs("stroke-width=\"12\"", file);
    else
        fprintf(file, "stroke-width=\"%s\" stroke-dasharray=\"%s\"", is_rule(series) ? "1.2" : "2",
                (is_rule(series) ? rule_dashes : dashes)[place % 4]);
    fputs(" d=\"", file);
}

static void write_series(const view *in, const mo_plot_series *series, size_t place)
{
    start_path(in->file, series, place);
    char pen = 'M';
    for (const mo_plot_point *at = series->points; at < series->points + series->count; at++) {
        if (!is_finite(*at)) {
            pen = 'M';
            continue;
        }
        mo_number_text x = mo_number_rounded(mo_axis_place(in->x, at->x, LEFT, RIGHT), 5);
        mo_number_text y = mo_number_rounded(mo_axis_place(in->y, at->y, BOTTOM, TOP), 5);
        if (series->style == MO_PLOT_LINE)
            fprintf(in->file, "%c%s %s", pen, x.text, y.text);
        else if (series->style == MO_PLOT_DOTS)
            fprintf(in->file, "M%s %sh0.01", x.text, y.text);
        else if (series->style == MO_PLOT_BARS)
            fprintf(in->file, "M%s %dV%s", x.text, BOTTOM, y.text);
        else if (series->style == MO_PLOT_UPRIGHT)
            fprintf(in->file, "M%s %dV%d", x.text, BOTTOM, TOP);
        else
            fprintf(in->file, "M%d %sH%d", LEFT, y.text, RIGHT);
        pen = 'L';
    }
    fputs("\"/>\n", in->file);
}

/* A label that would run into the one before goes above it, if there is room. */
static void write_bar_labels(const view *in, const mo_plot_series *series)
{
    mo_plot_point taken = {0, 0};
    for (size_t i = 0; series->labels && i < series->count; i++) {
        int width = LETTER * (int)strlen(series->labels[i]);
        int x = (int)mo_axis_place(in->x, series->points[i].x, LEFT, RIGHT) - width / 2;
        int y = (int)mo_axis_place(in->y, series->points[i].y, BOTTOM, TOP) - 8;
        x = (int)fmin(fmax(x, LEFT + 4), WIDTH - 4 - width);
        if (x < taken.x && fabs(y - taken.y) < 18)
            y = (int)taken.y - 18;
        if (y < TOP + 8)
            continue;
        fprintf(in->file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"white\"/>\n",
                x, y - 12, width);
        write_text(in->file, x + width / 2, y, "text-anchor=\"middle\"", series->labels[i]);
        taken = (mo_plot_point){x + width, y};
    }
}

void mo_plot_together(FILE *file, const mo_plot *plot, const mo_plot_series *series, size_t count)
{
    mo_plot_point box[2] = {plot->points[0], plot->points[0]};
    widen(box, plot->points, plot->count);
    for (size_t i = 0; i < count; i++)
        widen(box, series[i].points, is_rule(&series[i]) ? 0 : series[i].count);
    view in = {file, mo_axis_linear(box[0].x, box[1].x), mo_axis_linear(box[0].y, box[1].y)};
    mo_plot frame = *plot;
    frame.subtitle = "";
    write_frame(file, &frame, in.x, in.y);

    /* The legend's second row is for the rules. */
    size_t places[2] = {0, 0};
    int ends[2] = {LEFT, LEFT};
    for (const mo_plot_series *one = series; one < series + count; one++) {
        int row = is_rule(one);
        int y = 47 + 17 * row;
        write_series(&in, one, places[row]);
        start_path(file, one, places[row]++);
        if (one->style == MO_PLOT_DOTS)
            fprintf(file, "M%d %dh0.01\"/>\n", ends[row] + 16, y);
        else
            fprintf(file, "M%d %dh24\"/>\n", ends[row], y);
        write_text(file, ends[row] + 29, y + 4, "text-anchor=\"start\"", one->name);
        ends[row] += 42 + LETTER * (int)strlen(one->name);
    }
    for (size_t i = 0; i < count; i++)
        write_bar_labels(&in, &series[i]);
    fputs("</svg>\n", file);
}
