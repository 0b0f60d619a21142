/* The candidates for restoration. Each is a node that a plan may add to the patches' graph. */
#ifndef MO_LANDSCAPE_OFFER_H
#define MO_LANDSCAPE_OFFER_H

#include "problems/landscape/network.h"

enum { LAND_MOST_CANDIDATES = 200000, LAND_MOST_TIES = 8 };

typedef enum land_kind {
    LAND_RIM,      /* enlarges a source */
    LAND_CORRIDOR, /* restores or widens the way between two */
    LAND_GAP,      /* closes a hole or an inlet */
    LAND_STONE,    /* stands alone */
    LAND_KINDS
} land_kind;

/* A link from a candidate. It has the chance 1 to each patch that it joins. */
typedef struct land_tie {
    uint32_t to; /* a patch; or, between two stones, the patches' count plus a candidate's place */
    double chance;
    bool is_close; /* for IIC; only a connection file's ties need it */
} land_tie;

typedef struct land_span {
    size_t first, count;
} land_span;

typedef struct land_candidate {
    land_kind kind;
    double cost;     /* above 0, in the budget's units */
    double hectares; /* converted */
    double area;     /* that it adds to the patches */
    double quality;  /* the sum of hectares times suitability */
    land_span cells, ties;
    /* Those that share a cell with it, or take in the same core that was too small to be a patch.
     * A plan has at most one of two rivals. */
    land_span rivals;
} land_candidate;

/* A tie between stones, and a rivalry, stand under both candidates. Without a raster there are only
 * stones, with no cells and no rivals. */
typedef struct land_offer {
    land_candidate *candidates;
    size_t count;
    uint32_t *cells, *rivals;
    land_tie *ties;
} land_offer;

/* At most `most`, none of which costs more than the budget or has more than LAND_MOST_TIES. Areas
 * and chances are exact or low, in any plan where restoring lowers resistance. The network must
 * have kept its ways. Returns 0, or what host->fail does; either way the caller releases the offer.
 */
int32_t land_make_offer(const mo_host *host, const land_map *map, const land_rules *rules,
                        const land_network *network, double budget, size_t most, land_offer *offer);
void land_offer_release(land_offer *offer);

#endif
