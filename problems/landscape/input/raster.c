/* The land-use raster: the size of its cells, and their classes. */
#include "problems/landscape/input/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/number.h"
#include "problems/landscape/input/band.h"
#include "problems/landscape/input/open.h"

/* In metres. */
#define SMALLEST_CELL 1e-3
#define LARGEST_CELL 1e6

enum { ROWS_A_REPORT = 256, GUESSES = 1024 };

/* The middle of the raster along x (0) or y (1). */
static double middle(const land_band *band, size_t axis)
{
    const double *t = band->place.transform + 3 * axis;
    return t[0] + (t[1] * (double)band->width + t[2] * (double)band->height) / 2;
}

static bool looks_like_degrees(const land_band *band)
{
    const double *t = band->place.transform;
    return fabs(t[1]) < 1 && fabs(t[5]) < 1 && fabs(t[0]) <= 360 && fabs(t[3]) <= 91;
}

/* A warp fills the corners, which must not pass for land. */
static const char *no_data_advice(const land_band *band)
{
    return band->place.has_no_data ? "" : " -dstnodata CODE, with a code that no class has";
}

static int32_t refuse_degrees(const land_band *band, bool is_declared)
{
    return band->host->fail(
        band->host,
        "%s %s in degrees, so its cells differ in area; project it: gdalwarp %s-t_srs "
        "'+proj=laea +lon_0=%s +lat_0=%s +datum=WGS84' -r near '%s' projected.tif%s",
        band->path, is_declared ? "is" : "has no coordinate system and seems to be",
        is_declared ? "" : "-s_srs EPSG:4326 ", mo_number_rounded(middle(band, 0), 4).text,
        mo_number_rounded(middle(band, 1), 4).text, band->path, no_data_advice(band));
}

static int32_t measure_cells(const land_band *band, land_map *map)
{
    const mo_host *host = band->host;
    const double *t = band->place.transform;
    OGRSpatialReferenceH system = GDALGetSpatialRef(band->dataset);
    if (system ? OSRIsGeographic(system) : looks_like_degrees(band))
        return refuse_degrees(band, system != NULL);
    if (fabs(t[2]) > 1e-9 * fabs(t[1]) || fabs(t[4]) > 1e-9 * fabs(t[5]))
        return host->fail(host,
                          "%s is rotated; turn it north up: gdalwarp -r near '%s' upright.tif%s",
                          band->path, band->path, no_data_advice(band));
    double metres = system ? OSRGetLinearUnits(system, NULL) : 1;
    map->cell_width = fabs(t[1]) * metres;
    map->cell_height = fabs(t[5]) * metres;
    if (!(map->cell_width >= SMALLEST_CELL && map->cell_width <= LARGEST_CELL &&
          map->cell_height >= SMALLEST_CELL && map->cell_height <= LARGEST_CELL))
        return host->fail(host,
                          "%s has cells of %s by %s m, and they must be from 1 mm to 1000 km; set "
                          "its true place with gdal_translate -a_srs and -a_ullr",
                          band->path, mo_number_rounded(map->cell_width, 6).text,
                          mo_number_rounded(map->cell_height, 6).text);
    if (!band->place.has_transform)
        host->message(host, MO_MESSAGE_WARNING,
                      "%s does not say how large its cells are, so each is taken as 1 m; set its "
                      "corners with gdal_translate -a_ullr",
                      band->path);
    const char *method = system ? OSRGetAttrValue(system, "PROJECTION", 0) : NULL;
    if (method && (strncmp(method, "Mercator", strlen("Mercator")) == 0 ||
                   strcmp(method, "Equirectangular") == 0))
        host->message(host, MO_MESSAGE_WARNING,
                      "%s is in the projection %s, which inflates areas and distances away from "
                      "the equator; use gdalwarp -t_srs to put it in an equal-area one",
                      band->path, method);
    return 0;
}

/* The codes in the order met, with a guess at each one's place. */
typedef struct palette {
    double codes[LAND_MOST_CLASSES + 1];
    size_t count;
    uint8_t guesses[GUESSES];
} palette;

/* LAND_NO_DATA if there is no room for it. */
static uint8_t place_in(palette *met, int32_t code)
{
    uint8_t *guess = &met->guesses[(uint32_t)code % GUESSES];
    if (*guess < met->count && met->codes[*guess] == code)
        return *guess;
    size_t place = 0;
    while (place < met->count && met->codes[place] != code)
        place++;
    if (place == met->count && place < LAND_MOST_CLASSES)
        met->codes[met->count++] = code;
    return *guess = (uint8_t)place;
}

static int32_t classify_row(const land_band *band, size_t row, palette *met, uint8_t *cells)
{
    const mo_host *host = band->host;
    for (size_t column = 0; column < band->width; column++) {
        double value = band->row[column];
        cells[column] = LAND_NO_DATA;
        if (isnan(value))
            continue;
        if (value < INT32_MIN || value > INT32_MAX || value != (int32_t)value)
            return host->fail(host,
                              "%s has %s in row %zu, column %zu, and class codes are whole numbers "
                              "of 32 bits; classify it, or if it was resampled, do that again with "
                              "gdalwarp -r near",
                              band->path, mo_number_rounded(value, 7).text, row + 1, column + 1);
        cells[column] = place_in(met, (int32_t)value);
        if (cells[column] == LAND_NO_DATA)
            return host->fail(host,
                              "%s has more than %d classes; it must be of land use, so group its "
                              "values into classes, as gdal_calc.py can",
                              band->path, LAND_MOST_CLASSES);
    }
    return 0;
}

static void sort_classes(const palette *met, land_map *map, uint8_t *cells)
{
    uint8_t ranks[LAND_MOST_CLASSES + 1] = {[LAND_NO_DATA] = LAND_NO_DATA};
    for (size_t c = 0; c < met->count; c++) {
        for (size_t other = 0; other < met->count; other++)
            ranks[c] += met->codes[other] < met->codes[c];
        map->classes[ranks[c]].code = (int32_t)met->codes[c];
    }
    map->class_count = met->count;
    for (size_t cell = 0; cell < map->width * map->height; cell++)
        cells[cell] = ranks[cells[cell]];
}

static int32_t read_cells(land_band *band, land_map *map)
{
    const mo_host *host = band->host;
    uint8_t *cells = host->allocate(host, band->width, band->height);
    if (!cells)
        return 1;
    palette met = {0};
    for (size_t row = 0; row < band->height; row++) {
        if (row % ROWS_A_REPORT == 0)
            host->progress(host, "reading the raster", (double)row / (double)band->height);
        if (land_band_read(band, row) || classify_row(band, row, &met, cells + row * band->width))
            return 1;
    }
    host->progress(host, "reading the raster", 1);
    if (met.count == 0)
        return host->fail(host,
                          "every cell of %s is NoData; check its extent and its NoData value with "
                          "gdalinfo -stats",
                          band->path);
    map->width = band->width;
    map->height = band->height;
    map->cells = cells;
    sort_classes(&met, map, cells);
    return 0;
}

static bool is_class(const land_map *map, int32_t code)
{
    for (size_t c = 0; c < map->class_count; c++)
        if (map->classes[c].code == code)
            return true;
    return false;
}

/* A mask or a NaN may hide cells of a raster that names no value for them, or none that its cells
 * can hold. They need one to be written again. */
static void choose_no_data(const land_map *map, land_place *place)
{
    GDALDataType type = (GDALDataType)place->data_type;
    bool is_real = type == GDT_Float32 || type == GDT_Float64;
    bool is_held = fabs(place->no_data) <= MO_INTEGER_MOST &&
                   GDALAdjustValueToDataType(type, place->no_data, NULL, NULL) == place->no_data;
    if (place->has_no_data && (is_real || is_held))
        return;
    place->has_no_data = memchr(map->cells, LAND_NO_DATA, map->width * map->height) != NULL;
    int32_t spare = (int32_t)GDALAdjustValueToDataType(type, LAND_MOST_CLASSES, NULL, NULL);
    while (is_class(map, spare))
        spare--;
    place->no_data = is_real ? NAN : (double)spare;
}

int32_t land_raster_read(const mo_host *host, const char *path, land_map *map, land_place *place)
{
    land_band band;
    bool failed =
        land_band_open(host, path, &band) || measure_cells(&band, map) || read_cells(&band, map);
    if (!failed) {
        const char *projection = GDALGetProjectionRef(band.dataset);
        *place = band.place;
        choose_no_data(map, place);
        place->projection = land_keep_text(host, projection ? projection : "");
        failed = !place->projection;
    }
    land_band_close(&band);
    return failed;
}

bool land_raster_holds(const land_place *place, int32_t code)
{
    return GDALAdjustValueToDataType((GDALDataType)place->data_type, code, NULL, NULL) == code &&
           !(place->has_no_data && place->no_data == code);
}
