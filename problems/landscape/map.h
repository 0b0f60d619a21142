/* A land-use raster with its classes, and the rules by which it is analysed. */
#ifndef MO_LANDSCAPE_MAP_H
#define MO_LANDSCAPE_MAP_H

#include <stdbool.h>

#include <metaopt/abi.h>

#define LAND_MOST_CELLS 2e8
enum { LAND_NO_DATA = 255, LAND_MOST_CLASSES = 255, LAND_MOST_EDGE = 50 };

typedef struct land_class {
    int32_t code;     /* as in the raster */
    const char *name; /* or NULL */
    bool is_habitat;
    bool may_convert;   /* never so for habitat */
    uint8_t becomes;    /* the place of the habitat class that a converted cell takes */
    double resistance;  /* at least 1; infinite for a barrier */
    double cost;        /* of converting a hectare: in money, or 1 under a budget in hectares */
    double suitability; /* from 0 to 1 */
} land_class;

/* Cell c is in row c / width, as the file has them. */
typedef struct land_map {
    size_t width, height;
    double cell_width, cell_height; /* in metres */
    const uint8_t *cells;           /* each a place in `classes`, or LAND_NO_DATA */
    const uint8_t *locked;          /* a bit for each cell, the lowest first; or NULL */
    /* The last stands for no data, which is a barrier and is neither habitat nor convertible. */
    land_class classes[LAND_MOST_CLASSES + 1];
    size_t class_count;
} land_map;

typedef struct land_rules {
    /* A core cell has only habitat within this many rows and columns, and so is at least this far
     * inside the map. A patch is an 8-connected core of at least the least area. */
    size_t edge;
    double least_area; /* in hectares */
    bool is_straight;  /* distances ignore resistance and barriers */
    double distance, probability;
    double threshold; /* patches within it are linked, for IIC */
} land_rules;

static inline double land_cell_hectares(const land_map *map)
{
    return map->cell_width * map->cell_height / 1e4;
}

/* Of a patch; not whole. Ten cells of 0.09 ha make 0.9 ha, however the product is rounded. */
static inline double land_least_cells(const land_map *map, const land_rules *rules)
{
    return rules->least_area / land_cell_hectares(map) * (1 - 1e-12);
}

static inline const land_class *land_class_at(const land_map *map, size_t cell)
{
    return &map->classes[map->cells[cell]];
}

static inline bool land_may_convert(const land_map *map, size_t cell)
{
    return land_class_at(map, cell)->may_convert &&
           !(map->locked && map->locked[cell / 8] >> cell % 8 & 1);
}

#endif
