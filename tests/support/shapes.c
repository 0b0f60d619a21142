/* Problems with constraints and with variables that are not plainly real, lane-wise so that one
 * source serves the CPU and a device. */
#include <metaopt/lanes.h>

MO_LANEWISE(spring, {
    mo_real wire = MO_X(0);
    mo_real coil = MO_X(1);
    mo_real turns = MO_X(2);
    mo_real cube = wire * wire * wire;
    MO_SET_CONSTRAINT(0, 1.0 - coil * coil * coil * turns / (71785.0 * cube * wire));
    MO_SET_CONSTRAINT(1, (4.0 * coil - wire) * coil / (12566.0 * cube * (coil - wire)) +
                             1.0 / (5108.0 * wire * wire) - 1.0);
    MO_SET_CONSTRAINT(2, 1.0 - 140.45 * wire / (coil * coil * turns));
    MO_SET_CONSTRAINT(3, (coil + wire) / 1.5 - 1.0);
    return (turns + 2.0) * coil * wire * wire;
})

MO_LANEWISE(g06, {
    mo_real a = MO_X(0) - 10.0;
    mo_real b = MO_X(1) - 20.0;
    mo_real rise = (b + 15.0) * (b + 15.0);
    MO_SET_CONSTRAINT(0, 100.0 - (a + 5.0) * (a + 5.0) - rise);
    MO_SET_CONSTRAINT(1, (a + 4.0) * (a + 4.0) + rise - 82.81);
    return a * a * a + b * b * b;
})

MO_LANEWISE(g11, {
    MO_SET_CONSTRAINT(0, MO_X(1) - MO_X(0) * MO_X(0));
    return MO_X(0) * MO_X(0) + (MO_X(1) - 1.0) * (MO_X(1) - 1.0);
})

MO_LANEWISE(impossible, {
    MO_SET_CONSTRAINT(0, 3.0 - MO_X(0));
    return MO_X(0);
})

/* Least at a count of 1, a rate of 1e-7 and the third material. */
MO_LANEWISE(mixed, {
    mo_real miss = 3.0 * MO_X(0) - 2.0;
    return miss * miss + mo_abs(mo_log(1e7 * MO_X(1))) + mo_abs(MO_X(2) - 2.0);
})

static const mo_variant variants[] = {{.name = "spring"},     {.name = "g06"},   {.name = "g11"},
                                      {.name = "impossible"}, {.name = "mixed"}, {0}};

typedef struct problem {
    int32_t (*evaluate)(void *self, const mo_batch *batch);
    size_t dimension;
    double lower[3], upper[3];
    uint32_t inequalities, equalities;
} problem;

static const problem problems[] = {{spring, 3, {0.05, 0.25, 2}, {2, 1.3, 15}, 4, 0},
                                   {g06, 2, {13, 0}, {100, 100}, 2, 0},
                                   {g11, 2, {-1, -1}, {1, 1}, 0, 1},
                                   {impossible, 1, {0}, {1}, 1, 0},
                                   {mixed, 3, {-100, 1e-9, 0}, {100, 1, 3}, 0, 0}};

static int32_t open_shapes(const mo_host *host, mo_shape *shape, void **self)
{
    static const char *const names[] = {"count", "rate", "material"};
    static const char *const categories[] = {NULL, NULL, "oak|ash|elm|yew"};
    static const uint32_t kinds[] = {MO_VARIABLE_INTEGER, MO_VARIABLE_LOG, 0};
    const problem *chosen = &problems[host->variant];
    *self = (void *)host;
    shape->dimension = chosen->dimension;
    shape->lower = chosen->lower;
    shape->upper = chosen->upper;
    shape->inequalities = chosen->inequalities;
    shape->equalities = chosen->equalities;
    if (chosen->evaluate == mixed) {
        shape->names = names;
        shape->categories = categories;
        shape->kinds = kinds;
    }
    return 0;
}

static int32_t evaluate(void *host, const mo_batch *batch)
{
    return problems[((const mo_host *)host)->variant].evaluate(NULL, batch);
}

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE | MO_PLUGIN_LANEWISE, .name = "shapes",
          .variants = variants, .open = open_shapes, .evaluate = evaluate);
