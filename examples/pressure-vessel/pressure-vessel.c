/* The cheapest cylindrical vessel with hemispherical heads that holds 750 cubic feet, a classic of
 * constrained design. Plates come in sixteenths of an inch. The best known cost is 6059.714. */
#include <metaopt/plugin.h>

enum { SHELL, HEAD, RADIUS, LENGTH, VARIABLES };
enum { CONSTRAINTS = 3 };

/* Each constraint holds at or below 0. Their violations are added, so they are scaled alike. */
static double cost(const double *x, size_t dimension, const void *data, double *constraints)
{
    (void)dimension, (void)data;
    double shell = x[SHELL] / 16;
    double head = x[HEAD] / 16;
    double r = x[RADIUS];
    double volume = MO_PI * r * r * (x[LENGTH] + 4 * r / 3);
    constraints[0] = 0.0193 * r - shell;
    constraints[1] = 0.00954 * r - head;
    constraints[2] = 1 - volume / 1296000;
    return 0.6224 * shell * r * x[LENGTH] + 1.7781 * head * r * r +
           shell * shell * (3.1661 * x[LENGTH] + 19.84 * r);
}

MO_CONSTRAINED(evaluate, cost, CONSTRAINTS)

static int32_t open_vessel(const mo_host *host, mo_shape *shape, void **self)
{
    static const char *const names[] = {"shell", "head", "radius", "length"};
    static const uint32_t kinds[] = {MO_VARIABLE_INTEGER, MO_VARIABLE_INTEGER, MO_VARIABLE_REAL,
                                     MO_VARIABLE_REAL};
    static const double lower[] = {1, 1, 10, 10};
    static const double upper[] = {99, 99, 200, 200};
    (void)host, (void)self;
    shape->dimension = VARIABLES;
    shape->names = names;
    shape->kinds = kinds;
    shape->lower = lower;
    shape->upper = upper;
    shape->inequalities = CONSTRAINTS;
    return 0;
}

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "pressure-vessel",
          .summary = "the cost of a pressure vessel", .example = "--evals 2e5", .open = open_vessel,
          .evaluate = evaluate);
