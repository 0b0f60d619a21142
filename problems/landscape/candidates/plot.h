/* A window on the raster, with room to work in. Its own cells are called spots. */
#ifndef MO_LANDSCAPE_CANDIDATES_PLOT_H
#define MO_LANDSCAPE_CANDIDATES_PLOT_H

#include "problems/landscape/map.h"

typedef struct land_point {
    int32_t x, y;
} land_point;

/* Up to, but without, `right` and `bottom`. */
typedef struct land_box {
    int32_t left, top, right, bottom;
} land_box;

#define LAND_EACH_POINT(point, box)                                                                \
    for (land_point point = {(box).left, (box).top}; (point).y < (box).bottom;                     \
         (point).x = (box).left, (point).y++)                                                      \
        for (; (point).x < (box).right; (point).x++)

static inline int32_t land_lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t land_greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline land_box land_grown(land_box box, int32_t by)
{
    return (land_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static inline land_box land_around(land_point at, int32_t radius)
{
    return land_grown((land_box){at.x, at.y, at.x + 1, at.y + 1}, radius);
}

static inline land_box land_overlap(land_box a, land_box b)
{
    return (land_box){land_greater(a.left, b.left), land_greater(a.top, b.top),
                      land_lesser(a.right, b.right), land_lesser(a.bottom, b.bottom)};
}

/* A point and its eight neighbours, as far as they are in the box. */
static inline land_box land_ring(land_point at, land_box within)
{
    return land_overlap(land_around(at, 1), within);
}

static inline land_box land_hull(land_box a, land_box b)
{
    return (land_box){land_lesser(a.left, b.left), land_lesser(a.top, b.top),
                      land_greater(a.right, b.right), land_greater(a.bottom, b.bottom)};
}

static inline bool land_holds(land_box box, land_point at)
{
    return at.x >= box.left && at.x < box.right && at.y >= box.top && at.y < box.bottom;
}

/* What is in the square around `to`, but not in that around its neighbour `from`. */
static inline void land_strips(land_point from, land_point to, int32_t radius, land_box strips[2])
{
    land_box window = land_around(to, radius);
    land_box both = land_overlap(window, land_around(from, radius));
    strips[0] = strips[1] = window;
    if (to.y > from.y)
        strips[0].top = strips[1].bottom = both.bottom;
    else
        strips[0].bottom = strips[1].top = both.top;
    if (to.x > from.x)
        strips[1].left = both.right;
    else
        strips[1].right = both.left;
}

static inline land_point land_middle(land_box box)
{
    return (land_point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline uint32_t land_cell(const land_map *map, land_point at)
{
    return (uint32_t)at.y * (uint32_t)map->width + (uint32_t)at.x;
}

static inline land_point land_point_of(const land_map *map, uint32_t cell)
{
    uint32_t width = (uint32_t)map->width;
    return (land_point){(int32_t)(cell % width), (int32_t)(cell / width)};
}

static inline bool land_bit(const uint8_t *bits, uint32_t cell)
{
    return bits[cell / 8] >> cell % 8 & 1;
}

static inline void land_set_bit(uint8_t *bits, uint32_t cell)
{
    bits[cell / 8] |= (uint8_t)(1U << cell % 8);
}

/* A growing list. One that could not grow says so, and drops what it is given. */
typedef struct land_list {
    uint32_t *items;
    size_t count, room;
    bool has_failed;
} land_list;

void land_list_add(land_list *list, uint32_t item);
void land_list_sort(land_list *list); /* and drops repeats */

static inline bool land_list_has(const land_list *list, uint32_t item)
{
    for (size_t k = list->count; k-- > 0;)
        if (list->items[k] == item)
            return true;
    return false;
}

enum { LAND_TABLES = 2 };

typedef struct land_plot {
    land_box box;
    uint32_t width;
    size_t size, room;
    uint8_t *marks;
    uint32_t *parents, *owners;
    double *numbers;
    double *tables[LAND_TABLES]; /* of sums over rectangles */
} land_plot;

/* Clears the marks alone. False if memory runs out. */
bool land_plot_open(land_plot *plot, land_box box);
void land_plot_release(land_plot *plot);
/* Makes a table from `numbers`. */
void land_plot_tabulate(land_plot *plot, size_t table);

static inline uint32_t land_spot(const land_plot *plot, land_point at)
{
    return (uint32_t)(at.y - plot->box.top) * plot->width + (uint32_t)(at.x - plot->box.left);
}

static inline land_point land_point_in(const land_plot *plot, uint32_t spot)
{
    return (land_point){plot->box.left + (int32_t)(spot % plot->width),
                        plot->box.top + (int32_t)(spot / plot->width)};
}

static inline double land_plot_sum(const land_plot *plot, size_t table, land_box box)
{
    const size_t stride = plot->width + 1;
    const double *above = plot->tables[table] + (size_t)(box.top - plot->box.top) * stride;
    const double *below = plot->tables[table] + (size_t)(box.bottom - plot->box.top) * stride;
    int32_t left = box.left - plot->box.left, right = box.right - plot->box.left;
    return (below[right] - below[left]) - (above[right] - above[left]);
}

#endif
