/* A route through points on a circle, with a choice for each and one real variable. Its least value
 * is 0: round the circle, item i choosing i mod 4, and the real at 0.3. */
#include <stdbool.h>
#include <string.h>

#include <metaopt/discrete.h>

typedef struct errands {
    size_t items, choices;
    int is_route;
    mo_desirability_extension desirability;
} errands;

/* Where an item is on the circle, or should be in the order; 7 must not divide the count. */
static size_t home(const errands *self, size_t item)
{
    return 7 * item % self->items;
}

static double apart(const errands *self, size_t a, size_t b)
{
    double gap = mo_abs((double)home(self, a) - (double)home(self, b));
    return mo_min(gap, (double)self->items - gap);
}

static double value(const double *x, size_t dimension, const void *data)
{
    const errands *self = data;
    double sum = self->choices ? mo_abs(x[dimension - 1] - 0.3) : 0;
    for (size_t k = 0; k < self->items; k++)
        sum += self->is_route ? apart(self, (size_t)x[k], (size_t)x[(k + 1) % self->items]) - 1
                              : mo_abs((double)home(self, (size_t)x[k]) - (double)k);
    for (size_t k = 0; k < self->choices; k++)
        sum += x[self->items + k] != (double)(k % 4);
    return sum;
}
MO_POINTWISE(evaluate, value)

static double follows(void *self, size_t before, size_t after)
{
    return 1 / apart(self, before, after);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the extension's type
static int32_t nearest_that_fails(void *self, size_t before, uint32_t *items, size_t count)
{
    (void)self, (void)before, (void)items, (void)count;
    return 1;
}

static double leads(void *self, size_t item)
{
    return 1 / (double)(1 + home(self, item));
}

/* It rules out the value after the right one. */
static double takes(void *self, size_t variable, double choice)
{
    size_t right = (variable - ((const errands *)self)->items) % 4;
    return choice == (double)right ? 2 : choice != (double)((right + 1) % 4);
}

static int32_t open_errands(const mo_host *host, mo_shape *shape, void **out)
{
    static const mo_precedence precedences[] = {{0, 1}, {1, 2}, {0, 3}};
    size_t items = (size_t)host->number(host, "items");
    size_t choices = (size_t)host->number(host, "choices");
    size_t dimension = items + choices + (choices > 0);
    errands *self = *out = host->allocate(host, 1, sizeof *self);
    double *bounds = host->allocate(host, 2 * dimension, sizeof *bounds);
    uint32_t *kinds = host->allocate(host, dimension, sizeof *kinds);
    if (!self || !bounds || !kinds)
        return 1;
    *self = (errands){items, choices, strcmp(host->text(host, "order"), "route") == 0, {0}};
    if (host->number(host, "hints") > 0)
        self->desirability =
            (mo_desirability_extension){sizeof self->desirability, follows, NULL, leads, takes};
    if (host->number(host, "hints") == 2)
        self->desirability.nearest = nearest_that_fails;
    for (size_t j = items; j < dimension; j++) {
        bounds[dimension + j] = 3;
        kinds[j] = j + 1 < dimension ? MO_VARIABLE_INTEGER : MO_VARIABLE_REAL;
    }
    shape->dimension = dimension;
    shape->permuted = items;
    shape->lower = bounds;
    shape->upper = bounds + dimension;
    shape->kinds = kinds;
    shape->flags = MO_SHAPE_ASSIGNMENT | (self->is_route ? MO_SHAPE_ROUTE : 0);
    shape->precedences = precedences;
    shape->precedence_count = (size_t)host->number(host, "precedences");
    shape->data = self;
    shape->data_size = sizeof *self;
    return 0;
}

static const void *extension(void *context, const char *id)
{
    const errands *self = context;
    bool is_offered = self->desirability.size && strcmp(id, MO_EXTENSION_DESIRABILITY) == 0;
    return is_offered ? &self->desirability : NULL;
}

static const mo_parameter parameters[] = {
    {"items", MO_TYPE_INTEGER, 0, "30", 0, 1e6, NULL, "in the order"},
    {"choices", MO_TYPE_INTEGER, 0, "0", 0, 1e6, NULL, "which bring the real variable with them"},
    {"order", MO_TYPE_CHOICE, 0, "route", 0, 0, "route|places", "what matters in it"},
    {"precedences", MO_TYPE_INTEGER, 0, "0", 0, 3, NULL, "which the best point keeps"},
    {"hints", MO_TYPE_INTEGER, 0, "0", 0, 2, NULL, "1 offers desirability, and 2 fails at it"},
    {0},
};

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "errands", .summary = "for tests of ants",
          .parameters = parameters, .open = open_errands, .evaluate = evaluate,
          .extension = extension);
