#include "problems/landscape/candidates/plot.h"

#include <stdlib.h>
#include <string.h>

#include "problems/landscape/analysis/room.h"

void land_list_add(land_list *list, uint32_t item)
{
    if (LAND_ENSURE_ROOM(list->items, list->room, list->count + 1))
        list->items[list->count++] = item;
    else
        list->has_failed = true;
}

static int by_value(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void land_list_sort(land_list *list)
{
    if (list->count < 2)
        return;
    qsort(list->items, list->count, sizeof *list->items, by_value);
    size_t kept = 1;
    for (size_t k = 1; k < list->count; k++)
        if (list->items[k] != list->items[kept - 1])
            list->items[kept++] = list->items[k];
    list->count = kept;
}

bool land_plot_open(land_plot *plot, land_box box)
{
    size_t width = (size_t)(box.right - box.left), height = (size_t)(box.bottom - box.top);
    size_t room = (width + 1) * (height + 1);
    if (room > plot->room) {
        land_plot_release(plot);
        plot->marks = malloc(room);
        plot->parents = malloc(room * sizeof *plot->parents);
        plot->owners = malloc(room * sizeof *plot->owners);
        plot->numbers = malloc((1 + LAND_TABLES) * room * sizeof *plot->numbers);
        if (!plot->marks || !plot->parents || !plot->owners || !plot->numbers)
            return false;
        for (size_t table = 0; table < LAND_TABLES; table++)
            plot->tables[table] = plot->numbers + (1 + table) * room;
        plot->room = room;
    }
    plot->box = box;
    plot->width = (uint32_t)width;
    plot->size = width * height;
    memset(plot->marks, 0, plot->size);
    return true;
}

void land_plot_release(land_plot *plot)
{
    free(plot->marks);
    free(plot->parents);
    free(plot->owners);
    free(plot->numbers);
    *plot = (land_plot){0};
}

void land_plot_tabulate(land_plot *plot, size_t table)
{
    size_t width = plot->width;
    double *above = plot->tables[table];
    memset(above, 0, (width + 1) * sizeof *above);
    for (size_t first = 0; first < plot->size; first += width, above += width + 1) {
        double *row = above + width + 1, sum = 0;
        row[0] = 0;
        for (size_t x = 0; x < width; x++) {
            sum += plot->numbers[first + x];
            row[x + 1] = above[x + 1] + sum;
        }
    }
}
