/* The fit plugin: least squares of a model formula over a table's columns. */
#include "problems/fit/fit.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/names.h"

static const mo_parameter parameters[] = {
    {"data", MO_TYPE_FILE, 0, NULL, 0, 0, NULL, "a CSV file with a header"},
    {"model", MO_TYPE_TEXT, 0, NULL, 0, 0, NULL,
     "a formula as expr takes; a name that is not in bounds is a column"},
    BOUNDS_PARAMETER,
    {"response", MO_TYPE_TEXT, 0, "y", 0, 0, NULL, "the column that the model predicts"},
    {0},
};

static int32_t check_model(const formula *read, const char *response)
{
    const mo_host *host = read->host;
    for (size_t c = 0; c < read->column_count; c++)
        if (mo_names_match(read->columns[c], response))
            return host->fail(host,
                              "the model reads the response '%s'; give only the right-hand side, "
                              "or set response",
                              response);
    return 0;
}

/* It would be reported as if it had been fitted. */
static void warn_of_unused(const formula *read)
{
    const mo_host *host = read->host;
    const declaration *all = read->variables.declared;
    for (const declaration *own = all; own < all + read->variables.count; own++)
        if (!formula_reads(read, 0, own)) {
            host->message(host, MO_MESSAGE_WARNING,
                          "the model does not use %s, so its value means nothing", own->name);
            return;
        }
    if (read->column_count == 0)
        host->message(host, MO_MESSAGE_WARNING,
                      "the model reads no column; a name in bounds is a variable, not a column");
}

static int32_t load(formula *read, fit *fitted, mo_shape *shape)
{
    const mo_host *host = read->host;
    const char *response = host->text(host, "response");
    if (variables_read(host, host->text(host, "bounds"), &read->variables, shape) ||
        formula_read(read, "model", fitted->model) || check_model(read, response))
        return 1;
    warn_of_unused(read);
    read->columns[read->column_count++] = response;
    size_t rows = 0;
    double *cells = fit_read_data(read, &rows);
    program *compiled = cells ? formula_finish(read, rows, shape) : NULL;
    const char **columns = (const char **)host->allocate(host, 1, sizeof read->columns);
    if (compiled)
        memcpy(compiled->code + compiled->length, cells, rows * read->column_count * sizeof *cells);
    free(cells);
    if (!compiled || !columns)
        return 1;
    compiled->response = read->column_count - 1;
    memcpy((void *)columns, (const void *)read->columns, sizeof read->columns);
    if (rows < shape->dimension)
        host->message(host, MO_MESSAGE_WARNING, "%zu rows cannot determine %zu variables", rows,
                      shape->dimension);
    *fitted = (fit){*shape, compiled, columns, fitted->model};
    return 0;
}

static int32_t open_fit(const mo_host *host, mo_shape *shape, void **self)
{
    fit *fitted = host->allocate(host, 1, sizeof *fitted);
    if (!fitted)
        return 1;
    fitted->model = host->text(host, "model");
    *self = fitted;
    formula read = {.host = host, .reads_table = true};
    int32_t failed = load(&read, fitted, shape);
    formula_release(&read);
    return failed;
}

static void write_report(void *self, const double *x, const mo_report *report)
{
    const fit *fitted = self;
    variables_report(&fitted->shape, x, report);
    fit_report(fitted, x, report);
}

MO_REPORTS(extension, write_report)

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE | MO_PLUGIN_LANEWISE, .name = "fit", .revision = 1,
          .summary = "least squares of a model formula over a CSV file's columns",
          .description = "The value is the residual sum of squares. --out also draws fit.svg.",
          .example = "-p data=examples/growth-curve/seedlings.csv "
                     "-p model='top / (1 + exp(-rate*(x - middle)))' "
                     "-p bounds='top=1:1000,rate=0.01:9:log,middle=0:20'",
          .parameters = parameters, .open = open_fit, .evaluate = program_run,
          .extension = extension);
