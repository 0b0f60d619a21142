/* What the makers of candidates share. A cell's window is what must be habitat for it to be core.
 */
#ifndef MO_LANDSCAPE_CANDIDATES_WORKSHOP_H
#define MO_LANDSCAPE_CANDIDATES_WORKSHOP_H

#include "problems/landscape/analysis/queue.h"
#include "problems/landscape/analysis/task.h"
#include "problems/landscape/candidates/plot.h"
#include "problems/landscape/offer.h"

typedef enum land_standing {
    LAND_OPEN,
    LAND_PLANNED, /* it is part of one good plan, and so is offered before its like */
    LAND_DROPPED,
    LAND_CHOSEN
} land_standing;

/* Cells that may become a candidate. Its maker gives the first group of members. */
typedef struct land_draft {
    land_kind kind;
    land_standing standing;
    uint32_t patch; /* that it grows from; a stone has none */
    land_box scope; /* a stone's core; or what its ties must be sought in, beyond its cells */
    uint32_t goal;  /* the patch that a corridor leads to; LAND_NO_PATCH for a small core */
    float hope;     /* the chance that it expects to give that, or 0 if it has no goal */

    uint32_t cell_count, claim_count;
    uint32_t *claims; /* rising: its cells, and the map's cell count plus each small core's label */
    double cost, area;
    /* Rough, in PC's numerator: what its links gain now; and once the backbone is laid, how much
     * more than area would for the same cost, or 0. */
    float link_gain, surplus;
    uint64_t hash;  /* of its cells */
    land_tie *ties; /* room for LAND_MOST_TIES; NULL if it only adds area */
    uint32_t tie_count, number;
    double merit; /* by which it is ranked */
} land_draft;

/* For sorting, with no ties. */
static inline int land_by_falling(double first, double second, const land_draft *a,
                                  const land_draft *b)
{
    if (first != second)
        return first > second ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

typedef struct land_drafts {
    land_draft *all;
    size_t count;
} land_drafts;

typedef struct land_neighbour {
    uint32_t patch;
    float chance;
} land_neighbour;

/* The patches' graph in brief, with some patches perhaps joined. */
typedef struct land_outlook {
    uint32_t *roots;            /* the patch that stands for each */
    double *areas;              /* under each root */
    land_neighbour *neighbours; /* each root's nearest, by number */
    uint32_t *counts;
    size_t most;
    double *worths, mean_worth; /* roughly what a hectare adds to PC's numerator, at each patch */
} land_outlook;

typedef struct land_workshop {
    const mo_host *host;
    const land_map *map;
    const land_rules *rules;
    const land_network *network;
    const land_network *cores; /* as if there were no least area */
    double budget;
    size_t most, most_dear;
    int32_t edge;
    land_box whole, inner; /* the map, and where on it a core may be */

    land_outlook now, later; /* the latter with the backbone */
    uint8_t *reserved;       /* a bit for each claim of the backbone */
    double backbone_cost;
    double yield; /* the hectares of core for a unit of cost, where the budget runs out */

    land_drafts drafts[LAND_SHARES];
} land_workshop;

/* One thread's tools. */
typedef struct land_bench {
    const land_workshop *shop;
    land_drafts *drafts;
    land_list cells; /* of the draft in hand */
    land_list list;
    land_queue queue;
    land_plot tile, plot;           /* the former is the makers', the latter the survey's */
    land_list fresh, stack;         /* the survey's */
    land_list cores, small, joined; /* what it finds in the draft's patch: the last are patches */
    const uint8_t *ceded;           /* claims whose area it leaves to others; or NULL */
    bool has_failed;
} land_bench;

/* Calls `job` for each item on the host's threads. This and all below that return a truth are false
 * if memory runs out. */
typedef void land_job(land_bench *bench, size_t item, void *context);
bool land_work(land_workshop *shop, const char *name, size_t items, land_job *job, void *context);
bool land_bench_open(land_bench *bench, land_plot *plot, land_box box);

size_t land_tile_count(const land_workshop *shop, int32_t side);
land_box land_tile(const land_workshop *shop, int32_t side, size_t number);

/* Of a cell that may be converted; never quite 0. */
static inline double land_price(const land_workshop *shop, size_t cell)
{
    double cost = land_class_at(shop->map, cell)->cost * land_cell_hectares(shop->map);
    return cost > 0 ? cost : shop->budget * 1e-12;
}

static inline bool land_is_habitat(const land_workshop *shop, size_t cell)
{
    return land_class_at(shop->map, cell)->is_habitat;
}

/* Or LAND_NO_PATCH. */
static inline uint32_t land_patch_at(const land_workshop *shop, land_point at)
{
    return shop->network->labels[land_cell(shop->map, at)];
}

/* What a unit of cost adds to PC's numerator, where the budget runs out. */
static inline double land_going_rate(const land_workshop *shop)
{
    return shop->yield * shop->later.mean_worth;
}

/* Of making the box habitat; infinite if it cannot be. */
double land_box_price(const land_workshop *shop, land_box box);
/* Adds what is not habitat in it to the cells in hand. */
void land_cover(land_bench *bench, land_box box);

/* Opens a tile with these two tables, and marks the cells that are or could be core. */
enum { LAND_PRICES, LAND_OBSTACLES };
enum { LAND_VIABLE = 1, LAND_NEEDED = 2, LAND_SEEN = 4 };
bool land_open_tile(land_bench *bench, land_box box);

/* worth.c */
/* `roots` is NULL to join none. Either way the caller releases the outlook. */
bool land_look_ahead(land_workshop *shop, const uint32_t *roots, land_outlook *outlook);
void land_outlook_release(land_outlook *outlook);
/* Of the likeliest path, or 0 if they are far apart. */
double land_known_chance(const land_outlook *outlook, uint32_t from, uint32_t to);
/* Roughly what a link adds to PC's numerator. */
double land_link_gain(const land_outlook *outlook, uint32_t from, uint32_t to, double chance);

/* claims.c. Each has a claim in its upper half, and its draft's place in the lower. */
typedef struct land_claims {
    uint64_t *all;
    size_t count;
} land_claims;

bool land_index_claims(land_claims *index, land_draft *const *drafts, size_t count);
/* Lists the places of those that share a claim with the draft. */
void land_find_claimants(const land_claims *index, const land_draft *draft, land_list *found);

static inline size_t land_claim_bytes(const land_workshop *shop)
{
    return (shop->map->width * shop->map->height + shop->cores->graph.count) / 8 + 1;
}

static inline void land_reserve(uint8_t *bits, const land_draft *draft)
{
    for (size_t k = 0; k < draft->claim_count; k++)
        land_set_bit(bits, draft->claims[k]);
}

/* survey.c. The first finds exactly what the draft alone makes of its patch, in the bench's plot,
 * which takes in the box too. It returns the cells that the patch gains. */
enum { LAND_CONVERTED = 1, LAND_FRESH = 2, LAND_OWN = 4, LAND_SETTLED = 8 };
size_t land_survey_draft(land_bench *bench, const land_draft *draft, land_box box);
land_box land_draft_bounds(const land_workshop *shop, const land_draft *draft);
/* Keeps the cells in hand as that draft, and returns it until the next call. NULL if they are of no
 * use or cost too much. */
land_draft *land_submit(land_bench *bench, land_draft draft);

/* density.c. A cell's level rises with the core that it frees for its price, or is 0. */
enum { LAND_LEVELS = 1 << 15 };

typedef struct land_levels {
    uint16_t *of_cell;
    double *prices; /* of all the cells at each level */
    double mean_price;
} land_levels;

/* Core counts for its patch's worth; or with NULL, the same anywhere. Reserved cells are free. */
bool land_find_levels(land_workshop *shop, const double *worths, land_levels *levels);
/* The highest level down to which the cells cost that much; or else 0. */
uint16_t land_floor(const land_levels *levels, double price);
/* The hectares of core for a unit of cost, at a level that was found without worths. */
double land_yield(const land_workshop *shop, uint16_t level);

bool land_lay_backbone(land_workshop *shop, const land_drafts *drafts, const land_levels *levels);

/* The makers. */
bool land_draft_areas(land_workshop *shop, const land_levels *levels);
bool land_draft_joins(land_workshop *shop);
bool land_draft_corridors(land_workshop *shop);
bool land_draft_stones(land_workshop *shop);

/* ties.c */
bool land_find_ties(land_workshop *shop, land_draft **drafts, size_t count);
/* Of a step between neighbours with those resistances. */
double land_step_length(const land_workshop *shop, land_point from, land_point to, double first,
                        double second);

/* choice.c: lists the drafts that are offered, with their ties. `chosen` has room for all. */
bool land_choose_drafts(land_workshop *shop, land_drafts *drafts, land_draft **chosen,
                        size_t *count);

#endif
