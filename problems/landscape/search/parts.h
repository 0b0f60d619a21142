/* The planner, as its own files see it. */
#ifndef MO_LANDSCAPE_SEARCH_PARTS_H
#define MO_LANDSCAPE_SEARCH_PARTS_H

#include <metaopt/discrete.h>

#include "problems/landscape/planner.h"
#include "problems/landscape/search/algebra.h"

#define NO_ITEM SIZE_MAX

struct land_planner {
    const land_offer *offer;
    double budget;
    land_model *model;
    size_t model_size;
    const land_algebra *algebra;
    /* Where each region's ground lies among those of a whole plan, in doubles; and then the end. */
    size_t *grounds;
    size_t most_members; /* of a region */

    double *merits;  /* each item's worth alone, for its cost */
    uint32_t *ranks; /* its place in the model's order */
    uint32_t *kinds;
    uint32_t *by_kind; /* the items, and within a kind by falling merit */
    size_t kind_starts[LAND_KINDS + 1];
    uint8_t *greedy; /* that plan's marks */
    double effort;   /* of evaluating it */
    double appetite; /* the share of the items that it takes */

    mo_starts_extension starts;
    mo_moves_extension moves;
};

static inline const land_planner *land_planner_in(void *self)
{
    return *(land_planner **)self;
}

/* Sets `model` but for its order and numerators, and `model_size`. These two return 0, or what
 * host->fail does. */
int32_t land_make_model(const mo_host *host, const land_graph *graph, double budget,
                        land_planner *planner);
/* Sets `merits` and `greedy`. */
int32_t land_be_greedy(const mo_host *host, land_planner *planner);
mo_moves_extension land_moves(const land_planner *planner);

#endif
