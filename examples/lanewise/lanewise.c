/* An objective that runs a SIMD lane, or a GPU thread, for each point: the energy of a chain of
 * springs that hangs between two nails. Variable j is the height of joint j. */
#include <metaopt/lanes.h>

#define GRAVITY 0.2
#define FLOOR (-4.0)

MO_LANEWISE(energy, {
    mo_real sum = {0};
    mo_real previous = {0};
    for (size_t j = 0; j < dimension; j++) {
        mo_real height = MO_X(j);
        mo_real dent = FLOOR - height;
        sum += 0.5 * (height - previous) * (height - previous) + GRAVITY * height;
        /* Lanes cannot branch, so both outcomes are computed and one is chosen. */
        sum += mo_select(dent > 0.0, 50.0 * dent * dent, 0.0);
        previous = height;
    }
    return sum + 0.5 * previous * previous;
})

static int32_t open_chain(const mo_host *host, mo_shape *shape, void **self)
{
    (void)self;
    size_t joints = (size_t)host->number(host, "dim");
    double *bounds = host->allocate(host, 2 * joints, sizeof *bounds);
    if (!bounds)
        return 1;
    for (size_t j = 0; j < joints; j++)
        bounds[j] = -10; /* the upper bounds stay 0 */
    shape->dimension = joints;
    shape->lower = bounds;
    shape->upper = bounds + joints;
    return 0;
}

static const mo_parameter parameters[] = {
    {"dim", MO_TYPE_INTEGER, 0, "9", 1, 1e5, NULL, "joints in the chain"},
    {0},
};

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE | MO_PLUGIN_LANEWISE, .name = "lanewise",
          .summary = "a hanging chain of springs", .parameters = parameters, .open = open_chain,
          .evaluate = energy);
