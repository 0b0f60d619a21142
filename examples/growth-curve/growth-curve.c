/* Fits the growth curve y = b1 / (1 + exp(b2 - b3 x))^(1/b4) by least squares.
 *
 *     cc -shared -fPIC growth-curve.c -o growth-curve.so
 *     metaopt run pso ./growth-curve.so -p data=seedlings.csv --evals 2e5
 */
#include <string.h>

#include <metaopt/plugin.h>

/* One block without pointers, so that metaopt can copy it to a GPU. */
typedef struct sample {
    size_t count;
    struct {
        double x, y;
    } rows[];
} sample;

/* mo_exp and mo_pow give the same bits on every machine, which libm's functions do not. */
static double squared_residuals(const double *b, size_t dimension, const void *data)
{
    (void)dimension;
    const sample *observed = data;
    double sum = 0;
    for (size_t i = 0; i < observed->count; i++) {
        double fitted = b[0] / mo_pow(1 + mo_exp(b[1] - b[2] * observed->rows[i].x), 1 / b[3]);
        double residual = observed->rows[i].y - fitted;
        sum += residual * residual;
    }
    return sum;
}

MO_POINTWISE(evaluate, squared_residuals)

static int32_t open_curve(const mo_host *host, mo_shape *shape, void **self)
{
    static const char *const columns[] = {"x", "y"};
    static const char *const names[] = {"b1", "b2", "b3", "b4"};
    static const double lower[] = {70, 0.5, 0.08, 0.1};
    static const double upper[] = {7000, 50, 8, 10};
    (void)self;

    /* When one of the host's services fails, it has already said why. */
    size_t count = 0;
    const double *cells = host->read_table(host, host->text(host, "data"), columns, 2, &count);
    if (!cells)
        return 1;
    if (count < 4)
        return host->fail(host, "four parameters need at least 4 rows of data, not %zu", count);
    size_t size = sizeof(sample) + 2 * count * sizeof *cells;
    sample *observed = host->allocate(host, 1, size);
    if (!observed)
        return 1;
    observed->count = count;
    memcpy(observed->rows, cells, 2 * count * sizeof *cells);

    shape->dimension = 4;
    shape->lower = lower;
    shape->upper = upper;
    shape->names = names;
    shape->data = observed;
    shape->data_size = size;
    return 0;
}

static const mo_parameter parameters[] = {
    {.name = "data", .type = MO_TYPE_FILE, .help = "a CSV file with the columns x and y"},
    {0},
};

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "growth-curve",
          .summary = "the residual sum of squares of a four-parameter growth curve",
          .example = "-p data=seedlings.csv --evals 2e5", .parameters = parameters,
          .open = open_curve, .evaluate = evaluate);
