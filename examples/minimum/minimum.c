/* The smallest plugin: Himmelblau's function, which is 0 at four points. */
#include <metaopt/plugin.h>

static double himmelblau(const double *x, size_t dimension, const void *data)
{
    (void)dimension, (void)data;
    double a = x[0] * x[0] + x[1] - 11;
    double b = x[0] + x[1] * x[1] - 7;
    return a * a + b * b;
}

static const double lower[] = {-5, -5};
static const double upper[] = {5, 5};

MO_SIMPLE_PLUGIN("minimum", himmelblau, lower, upper);
