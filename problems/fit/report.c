/* The account of a fit: its residual sum, and the data beside the model. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/number.h"
#include "core/base/plot.h"
#include "problems/common/writing.h"
#include "problems/fit/fit.h"

enum { CURVE_POINTS = 300, MOST_DOTS = 3000 };

/* The machine, set up for the best point alone. */
typedef struct single_point {
    mo_batch batch;
    double values[MO_TILE];
    program *one_row; /* the model without its residuals */
} single_point;

static double run(single_point *machine, const program *compiled)
{
    machine->batch.data = compiled;
    machine->batch.values = machine->values;
    program_run(NULL, &machine->batch);
    return machine->values[0];
}

static double predict(single_point *machine, const double *row)
{
    program *model = machine->one_row;
    memcpy(model->code + model->length, row, model->columns * sizeof *row);
    return run(machine, model);
}

/* With one predictor, the data and the curve; otherwise the response against its prediction. */
static bool draw(const fit *fitted, single_point *machine, FILE *file, double rss)
{
    mo_plot_point *points = calloc(MOST_DOTS + CURVE_POINTS, sizeof *points);
    if (!points)
        return false;
    const program *compiled = fitted->compiled;
    bool curve = compiled->columns == 2;
    mo_plot_point *line = points + MOST_DOTS;
    size_t every = (compiled->rows + MOST_DOTS - 1) / MOST_DOTS;
    char subtitle[160];
    snprintf(subtitle, sizeof subtitle, "residual sum of squares %s over %zu rows%s",
             mo_number_rounded(rss, 10).text, compiled->rows,
             every > 1 ? ", of which some are shown" : "");
    char title[80];
    snprintf(title, sizeof title, "%.12s = %.44s%s", fitted->columns[compiled->response],
             fitted->model, strlen(fitted->model) > 44 ? "..." : "");
    mo_plot plot = {.title = title,
                    .subtitle = subtitle,
                    .points = points,
                    .x_label = curve ? fitted->columns[0] : "the model's prediction",
                    .y_label = fitted->columns[compiled->response]};

    double low = INFINITY;
    double high = -INFINITY;
    for (size_t r = 0; r < compiled->rows; r += every) {
        const double *row = program_cells(compiled) + r * compiled->columns;
        double x = curve ? row[0] : predict(machine, row);
        points[plot.count++] = (mo_plot_point){x, row[compiled->response]};
        low = fmin(low, x);
        high = fmax(high, x);
    }
    for (size_t k = 0; k < CURVE_POINTS; k++) {
        double share = (double)k / (CURVE_POINTS - 1);
        double row[2] = {low * (1 - share) + high * share, 0};
        line[k] = (mo_plot_point){row[0], curve ? predict(machine, row) : row[0]};
    }
    mo_plot_dots(file, &plot, line, CURVE_POINTS);
    free(points);
    return true;
}

void fit_report(const fit *fitted, const double *x, const mo_report *report)
{
    const program *compiled = fitted->compiled;
    size_t dimension = fitted->shape.dimension;
    size_t head = sizeof *compiled + compiled->length * sizeof(instruction);
    double *tile = calloc(dimension + fitted->shape.scratch, MO_TILE * sizeof *tile);
    single_point machine = {.one_row = malloc(head + compiled->columns * sizeof(double))};
    if (tile && machine.one_row) {
        for (size_t j = 0; j < dimension; j++)
            tile[j * MO_TILE] = x[j];
        machine.batch = (mo_batch){.count = 1,
                                   .dimension = dimension,
                                   .x = tile,
                                   .point_stride = 1,
                                   .coordinate_stride = MO_TILE,
                                   .scratch = tile + dimension * MO_TILE};
        memcpy(machine.one_row, compiled, head);
        machine.one_row->rows = 1;
        machine.one_row->response = NO_RESPONSE;
        double rss = run(&machine, compiled);
        report->number(report, "rss", rss);
        report->whole(report, "rows", (int64_t)compiled->rows);

        report_draft picture;
        if (report_begin(&picture, report, "fit.svg"))
            report_finish(&picture, draw(fitted, &machine, picture.out, rss));
    } else {
        report->fail(report, "out of memory");
    }
    free(tile);
    free(machine.one_row);
}
