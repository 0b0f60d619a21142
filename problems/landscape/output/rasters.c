/* The report's GeoTIFFs and its PNG, which GDAL writes in memory. */
#include "problems/landscape/output/outcome.h"

#ifdef HAVE_GDAL
#include <stdio.h>
#include <stdlib.h>

#include "problems/landscape/input/gdal-calls.h"

enum { STRIP_ROWS = 32 };

/* A file in GDAL's memory, with a path that no other report has meanwhile. */
typedef struct draft {
    const land_outcome *found;
    const mo_report *report;
    const char *name;
    char path[80];
} draft;

static void start(draft *file, const char *name)
{
    file->name = name;
    snprintf(file->path, sizeof file->path, "/vsimem/metaopt-%p-%s", (void *)file, name);
    CPLErrorReset();
}

static void finish(const draft *file, bool is_written)
{
    vsi_l_offset size = 0;
    const GByte *bytes = VSIGetMemFileBuffer(file->path, &size, FALSE);
    if (is_written && bytes && CPLGetLastErrorType() < CE_Failure)
        file->report->file(file->report, file->name, bytes, (size_t)size);
    else
        file->report->fail(file->report, "%s could not be made: %s", file->name,
                           *CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : "out of memory");
    char sidecar[sizeof file->path + 8];
    snprintf(sidecar, sizeof sidecar, "%s.aux.xml", file->path);
    /* GDAL puts there a coordinate system that a GeoTIFF cannot hold, such as Equal Earth. */
    bytes = is_written ? VSIGetMemFileBuffer(sidecar, &size, FALSE) : NULL;
    char name[64];
    snprintf(name, sizeof name, "%s.aux.xml", file->name);
    if (bytes)
        file->report->file(file->report, name, bytes, (size_t)size);
    VSIUnlink(sidecar);
    VSIUnlink(file->path);
}

typedef struct layer {
    const char *name;
    GDALDataType type;
    double (*value)(const land_outcome *found, size_t cell);
    bool has_no_data;
    double no_data;
} layer;

static double land_use(const land_outcome *found, size_t cell)
{
    const land_map *map = &found->problem->map;
    const land_class *now = land_class_at(map, cell);
    return found->restored[cell] ? map->classes[now->becomes].code : now->code;
}

static double is_restored(const land_outcome *found, size_t cell)
{
    return found->restored[cell] > 0;
}

static double restored_kind(const land_outcome *found, size_t cell)
{
    return found->restored[cell];
}

static double patch_id(uint32_t label)
{
    return label == LAND_NO_PATCH ? 0 : label + 1.0;
}

static double patch_before(const land_outcome *found, size_t cell)
{
    return patch_id(found->problem->network.labels[cell]);
}

static double patch_after(const land_outcome *found, size_t cell)
{
    return patch_id(found->after->labels[cell]);
}

static bool georeference(GDALDatasetH raster, land_place place, const layer *content)
{
    return (!place.has_transform || GDALSetGeoTransform(raster, place.transform) == CE_None) &&
           (!*place.projection || GDALSetProjection(raster, place.projection) == CE_None) &&
           (!content->has_no_data ||
            GDALSetRasterNoDataValue(GDALGetRasterBand(raster, 1), content->no_data) == CE_None);
}

/* Each strip is flushed at once, so that GDAL's cache never holds the whole raster. */
static bool fill(GDALRasterBandH band, const land_outcome *found, const layer *content)
{
    size_t width = found->problem->map.width, height = found->problem->map.height;
    double *values = calloc(width, (height < STRIP_ROWS ? height : STRIP_ROWS) * sizeof *values);
    bool is_written = values != NULL;
    for (size_t row = 0; is_written && row < height; row += STRIP_ROWS) {
        size_t rows = height - row < STRIP_ROWS ? height - row : STRIP_ROWS;
        for (size_t k = 0, cell = row * width; k < rows * width; k++, cell++)
            values[k] = content->has_no_data && found->problem->map.cells[cell] == LAND_NO_DATA
                            ? content->no_data
                            : content->value(found, cell);
        is_written = GDALRasterIO(band, GF_Write, 0, (int)row, (int)width, (int)rows, values,
                                  (int)width, (int)rows, GDT_Float64, 0, 0) == CE_None &&
                     GDALFlushRasterCache(band) == CE_None;
    }
    free(values);
    return is_written;
}

static void write_layer(draft *file, layer content)
{
    const land_problem *problem = file->found->problem;
    char strips[32];
    snprintf(strips, sizeof strips, "BLOCKYSIZE=%d", STRIP_ROWS);
    const char *options[] = {"COMPRESS=DEFLATE", "NUM_THREADS=1", strips, NULL};
    start(file, content.name);
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("GTiff"), file->path, (int)problem->map.width,
                   (int)problem->map.height, 1, content.type, (char **)options);
    bool is_written = raster && georeference(raster, problem->place, &content) &&
                      fill(GDALGetRasterBand(raster, 1), file->found, &content);
    if (raster)
        GDALClose(raster);
    finish(file, is_written);
}

static void write_map(draft *file)
{
    start(file, "plan.png");
    land_canvas map = land_draw_map(file->found);
    GDALDatasetH bands = NULL, picture = NULL;
    if (map.pixels)
        bands =
            GDALCreate(GDALGetDriverByName("MEM"), "", map.width, map.height, 3, GDT_Byte, NULL);
    if (bands &&
        GDALDatasetRasterIO(bands, GF_Write, 0, 0, map.width, map.height, map.pixels, map.width,
                            map.height, GDT_Byte, 3, NULL, sizeof *map.pixels, 0, 1) == CE_None)
        picture =
            GDALCreateCopy(GDALGetDriverByName("PNG"), file->path, bands, TRUE, NULL, NULL, NULL);
    bool is_written = picture != NULL;
    if (picture)
        GDALClose(picture);
    if (bands)
        GDALClose(bands);
    free(map.pixels);
    finish(file, is_written);
}

void land_write_rasters(const land_outcome *found, const mo_report *report)
{
    const land_problem *problem = found->problem;
    draft file = {.found = found, .report = report};
    CPLPushErrorHandler(CPLQuietErrorHandler);
    _Static_assert(LAND_MOST_PATCHES < UINT16_MAX, "a patch's id is written in 16 bits");
    write_layer(&file, (layer){"patches.tif", GDT_UInt16, patch_before, false, 0});
    if (problem->budget > 0) {
        const land_place *place = &problem->place;
        write_layer(&file, (layer){"plan.tif", GDT_Byte, is_restored, false, 0});
        write_layer(&file, (layer){"sites.tif", GDT_Byte, restored_kind, false, 0});
        write_layer(&file, (layer){"land-use-after.tif", (GDALDataType)place->data_type, land_use,
                                   place->has_no_data, place->no_data});
        write_layer(&file, (layer){"patches-after.tif", GDT_UInt16, patch_after, false, 0});
    }
    write_map(&file);
    CPLPopErrorHandler();
}
#endif
