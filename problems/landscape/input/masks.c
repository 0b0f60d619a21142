/* Rasters of locked land. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "core/base/number.h"
#include "problems/landscape/input/band.h"
#include "problems/landscape/input/mask-list.h"
#include "problems/landscape/input/raster.h"

/* In cells: headers round their corners. */
#define LARGEST_SHIFT 0.01

enum { CORNERS = 4 };

static bool is_on_grid(const land_band *mask, const land_map *map, const land_place *place)
{
    if (mask->width != map->width || mask->height != map->height)
        return false;
    for (size_t axis = 0; axis < 2; axis++) {
        const double *ours = place->transform + 3 * axis, *its = mask->place.transform + 3 * axis;
        double shift = fabs(ours[0] - its[0]) + fabs(ours[1] - its[1]) * (double)map->width +
                       fabs(ours[2] - its[2]) * (double)map->height;
        if (!(shift <= LARGEST_SHIFT * fabs(ours[1 + axis])))
            return false;
    }
    return true;
}

typedef struct grid_text {
    char size[200], extent[CORNERS * sizeof(mo_number_text)];
} grid_text;

static grid_text describe_grid(const double *t, size_t width, size_t height)
{
    double x = t[0] + t[1] * (double)width, y = t[3] + t[5] * (double)height;
    grid_text text;
    snprintf(text.size, sizeof text.size, "%zu x %zu cells of %s from (%s, %s)", width, height,
             mo_number_rounded(fabs(t[1]), 8).text, mo_number_rounded(t[0], 10).text,
             mo_number_rounded(t[3], 10).text);
    snprintf(text.extent, sizeof text.extent, "%s %s %s %s", mo_number_exact(fmin(t[0], x)).text,
             mo_number_exact(fmin(t[3], y)).text, mo_number_exact(fmax(t[0], x)).text,
             mo_number_exact(fmax(t[3], y)).text);
    return text;
}

static int32_t refuse_grid(const land_band *mask, const land_map *map, const land_place *place)
{
    const mo_host *host = mask->host;
    grid_text ours = describe_grid(place->transform, map->width, map->height);
    if (place->transform[1] < 0 || place->transform[5] > 0)
        return host->fail(host,
                          "the mask %s is on another grid, and the raster is flipped; first turn "
                          "that north up: gdalwarp -r near '%s' upright.tif",
                          mask->path, host->text(host, "raster"));
    char system[320] = "";
    if (*place->projection && GDALGetSpatialRef(mask->dataset))
        snprintf(system, sizeof system, "-t_srs \"$(gdalsrsinfo -o wkt --single-line '%.250s')\" ",
                 host->text(host, "raster"));
    return host->fail(host,
                      "the mask %s is on another grid: it has %s, and the raster %s; align it: "
                      "gdalwarp %s-te %s -ts %zu %zu -r max '%s' aligned.tif",
                      mask->path,
                      describe_grid(mask->place.transform, mask->width, mask->height).size,
                      ours.size, system, ours.extent, map->width, map->height, mask->path);
}

static int32_t lock_cells(land_band *mask, uint8_t *locked)
{
    bool locks_any = false;
    for (size_t row = 0, cell = 0; row < mask->height; row++) {
        if (land_band_read(mask, row))
            return 1;
        for (size_t column = 0; column < mask->width; column++, cell++)
            if (fabs(mask->row[column]) > 0) {
                locked[cell / 8] |= (uint8_t)(1U << cell % 8);
                locks_any = true;
            }
    }
    if (!locks_any)
        mask->host->message(mask->host, MO_MESSAGE_WARNING,
                            "the mask %s locks nothing: each of its cells is 0 or NoData",
                            mask->path);
    return 0;
}

static int32_t read_mask(const mo_host *host, const char *path, const land_map *map,
                         const land_place *place, uint8_t *locked)
{
    if (host->uses_file(host, path))
        return 1;
    land_band mask;
    int32_t status = land_band_open(host, path, &mask);
    if (status == 0)
        status = is_on_grid(&mask, map, place) ? lock_cells(&mask, locked)
                                               : refuse_grid(&mask, map, place);
    land_band_close(&mask);
    return status;
}

int32_t land_masks_read(const mo_host *host, const char *paths, land_map *map,
                        const land_place *place)
{
    uint8_t *locked = host->allocate(host, map->width * map->height / 8 + 1, 1);
    if (!locked)
        return 1;
    map->locked = locked;
    if (access(paths, F_OK) == 0) /* its name may hold a comma */
        return read_mask(host, paths, map, place, locked);
    const char *path = land_mask_list_read(host, paths);
    int32_t status = !path;
    for (; status == 0 && *path; path += strlen(path) + 1)
        status = read_mask(host, path, map, place, locked);
    return status;
}
