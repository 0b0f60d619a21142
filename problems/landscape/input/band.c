#include "problems/landscape/input/band.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/scroll.h"
#include "problems/landscape/input/ascii-grid.h"
#include "problems/landscape/input/open.h"

enum { FEWEST_CACHED_ROWS = 64 };
/* Programs write the least float for no data, and do not always declare it. */
#define LARGEST_VALUE 1e38

/* Formats that hold their own cells. Others, such as VRT and WMS, may point anywhere. */
static const char *const drivers[] = {"GTiff",   "AAIGrid",        "HFA", "GPKG",
                                      "EHdr",    "ENVI",           "RST", "SAGA",
                                      "RRASTER", "GRASSASCIIGrid", NULL};
static const char *const sidecar_endings[] = {"aux.xml", "prj", "PRJ", "tfw",  "TFW", "tifw",
                                              "wld",     "hdr", "HDR", "sgrd", "rdc", "RDC",
                                              "ref",     "gri", "ige", "msk",  NULL};

static bool is_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* Records the files that go with the raster, and lists their names: GDAL is shown no others. */
static int32_t find_sidecars(const land_band *band, char ***names)
{
    const char *path = band->path, *dot = strrchr(CPLGetFilename(path), '.');
    const size_t stems[] = {strlen(path), dot ? (size_t)(dot - path) : 0};
    *names = CSLAddString(NULL, CPLGetFilename(path));
    for (size_t s = 0; s < 2 && stems[s] > 0; s++)
        for (const char *const *ending = sidecar_endings; *ending; ending++) {
            char sidecar[PATH_MAX + 16];
            snprintf(sidecar, sizeof sidecar, "%.*s.%s", (int)stems[s], path, *ending);
            if (!is_file(sidecar))
                continue;
            if (band->host->uses_file(band->host, sidecar))
                return 1;
            /* GDAL would open a mask in any format. */
            if (strcmp(*ending, "msk") != 0 ||
                GDALIdentifyDriverEx(sidecar, 0, (const char *const[]){"GTiff", NULL}, NULL))
                *names = CSLAddString(*names, CPLGetFilename(sidecar));
        }
    return 0;
}

static int32_t refuse_format(const land_band *band)
{
    const mo_host *host = band->host;
    const char *path = band->path;
    FILE *file = is_file(path) ? fopen(path, "re") : NULL;
    mo_error error;
    bool is_explained = file && land_ascii_grid_explain(file, path, &error) != MO_OK;
    if (file)
        fclose(file);
    bool has_failed = CPLGetLastErrorType() >= CE_Failure;
    if (is_explained && has_failed)
        return host->fail(host, "%s (%s)", error.message, CPLGetLastErrorMsg());
    if (is_explained)
        return host->fail(host, "%s", error.message);
    if (has_failed)
        return host->fail(host, "cannot read '%s': %s", path, CPLGetLastErrorMsg());
    return host->fail(host,
                      "%s is not a GeoTIFF, an ASCII grid or another raster that is read here; if "
                      "GDAL knows it, convert it: gdal_translate '%s' converted.tif",
                      path, path);
}

static bool show_mended(land_band *band, FILE *file, land_grid_mending mending, char **names)
{
    size_t size = 0;
    FILE *copy = mo_scroll_open(&band->mended, &size);
    bool is_whole = copy && land_ascii_grid_mend(file, mending, copy);
    if (!copy || fclose(copy) != 0 || !is_whole)
        return false;
    snprintf(band->folder, sizeof band->folder, "/vsimem/metaopt-%p", (void *)band);
    VSILFILE *shown = VSIFileFromMemBuffer(CPLFormFilename(band->folder, names[0], NULL),
                                           (GByte *)band->mended, size, FALSE);
    is_whole = shown && VSIFCloseL(shown) == 0;
    for (char **name = names + 1; *name && is_whole; name++) {
        char sidecar[PATH_MAX + 32];
        snprintf(sidecar, sizeof sidecar, "%s%.*s%s", *band->path == '/' ? "" : "./",
                 (int)(CPLGetFilename(band->path) - band->path), band->path, *name);
        is_whole = CPLCopyFile(CPLFormFilename(band->folder, *name, NULL), sidecar) == 0;
    }
    return is_whole;
}

static int32_t mend_if_needed(land_band *band, char **names)
{
    FILE *file = land_open_file(band->host, band->path);
    if (!file)
        return 1;
    land_grid_mending mending = land_ascii_grid_survey(file);
    band->has_stars = mending.stars > 0;
    bool is_ready = !mending.is_needed || show_mended(band, file, mending, names);
    fclose(file);
    return is_ready ? 0
                    : band->host->fail(band->host, "out of memory for a copy of %s", band->path);
}

static int32_t open_dataset(land_band *band, const char *const *options)
{
    const mo_host *host = band->host;
    const char *path = band->path;
    if (access(path, R_OK) != 0)
        return host->fail(host, "cannot read '%s': %s%s", path, strerror(errno),
                          strstr(path, "://") ? "; download it first" : "");
    char **names = NULL;
    int32_t status = find_sidecars(band, &names);
    if (status == 0 && is_file(path) && !band->mended)
        status = mend_if_needed(band, names);
    CPLErrorReset();
    if (status == 0 && is_file(path)) {
        /* With a folder in front, GDAL takes no name for a connection string. */
        char plain[PATH_MAX + 16];
        snprintf(plain, sizeof plain, "%s%s", *path == '/' ? "" : "./", path);
        if (band->mended)
            snprintf(plain, sizeof plain, "%s/%s", band->folder, names[0]);
        band->dataset =
            GDALOpenEx(plain, GDAL_OF_RASTER, drivers, options, (const char *const *)names);
    }
    CSLDestroy(names);
    return status != 0 || (!band->dataset && refuse_format(band));
}

static int32_t check_ascii_grid(land_band *band)
{
    const mo_host *host = band->host;
    FILE *file = land_open_file(host, band->path);
    if (!file)
        return 1;
    bool has_nan = false;
    mo_error error;
    mo_status status =
        land_ascii_grid_check(file, band->path, band->width, band->height, &has_nan, &error);
    fclose(file);
    if (status != MO_OK)
        return host->fail(host, "%s", error.message);
    if (!has_nan)
        return 0;
    /* Among whole numbers, GDAL would read NaN as 0. */
    GDALClose(band->dataset);
    band->dataset = NULL;
    return open_dataset(band, (const char *const[]){"DATATYPE=Float64", NULL});
}

static void describe(land_band *band)
{
    land_place *place = &band->place;
    place->has_transform = GDALGetGeoTransform(band->dataset, place->transform) == CE_None;
    if (!place->has_transform)
        memcpy(place->transform, (double[]){0, 1, 0, 0, 0, 1}, sizeof place->transform);
    int has_no_data = 0;
    place->no_data = GDALGetRasterNoDataValue(band->values, &has_no_data);
    place->has_no_data = has_no_data;
    const char *type = GDALGetMetadataItem(band->values, "PIXELTYPE", "IMAGE_STRUCTURE");
    band->has_signed_bytes = type && strcmp(type, "SIGNEDBYTE") == 0;
    place->data_type =
        (int)(band->has_signed_bytes ? GDT_Int16 : GDALGetRasterDataType(band->values));

    /* Asking for the mask would open the overviews that this item names, wherever they are. */
    if (!GDALGetMetadataItem(band->dataset, "OVERVIEW_FILE", "OVERVIEWS") &&
        GDALGetMaskFlags(band->values) == GMF_PER_DATASET)
        band->validity = GDALGetMaskBand(band->values);
    int block_width = 0, block_height = 0;
    GDALGetBlockSize(band->values, &block_width, &block_height);
    size_t rows = block_height > 0 ? (size_t)block_height : 1;
    band->cached_rows = (FEWEST_CACHED_ROWS + rows - 1) / rows * rows;
}

int32_t land_band_open(const mo_host *host, const char *path, land_band *band)
{
    *band = (land_band){.host = host, .path = path};
    const char *fault = land_gdal_load();
    if (fault)
        return host->fail(host,
                          "cannot read '%s': rasters need GDAL, which cannot be loaded (%s); raise "
                          "any limit that "
                          "ulimit -v has set, or else install it, or build metaopt again with the "
                          "one that is installed",
                          path, fault);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    band->is_quiet = true;
    if (open_dataset(band, NULL))
        return 1;
    int bands = GDALGetRasterCount(band->dataset);
    if (bands == 0)
        return host->fail(host,
                          "%s holds several rasters; gdalinfo lists them as subdatasets, and "
                          "gdal_translate takes one out",
                          path);
    if (bands != 1)
        return host->fail(host,
                          "%s has %d bands, and must have one, of codes and not of colours; take "
                          "it out: gdal_translate -b 1 '%s' band.tif",
                          path, bands, path);
    band->width = (size_t)GDALGetRasterXSize(band->dataset);
    band->height = (size_t)GDALGetRasterYSize(band->dataset);
    if ((double)band->width * (double)band->height > LAND_MOST_CELLS)
        return host->fail(host,
                          "%s has %zu x %zu cells, above the limit of %.0f million; cut it with "
                          "gdal_translate -projwin, or coarsen it with gdalwarp -r mode -tr X Y",
                          path, band->width, band->height, LAND_MOST_CELLS / 1e6);
    const char *format = GDALGetDriverShortName(GDALGetDatasetDriver(band->dataset));
    if ((strcmp(format, "AAIGrid") == 0 || strcmp(format, "GRASSASCIIGrid") == 0) &&
        check_ascii_grid(band))
        return 1;
    band->values = GDALGetRasterBand(band->dataset, 1);
    describe(band);
    band->row = calloc(band->width, sizeof *band->row);
    band->valid = calloc(band->width, 1);
    return band->row && band->valid ? 0 : host->fail(host, "out of memory");
}

static bool read_row(const land_band *band, GDALRasterBandH from, size_t row, void *into,
                     GDALDataType type)
{
    int width = (int)band->width;
    /* GDAL's cache then holds one row of blocks, whatever the program has set as its limit. */
    if (row % band->cached_rows == 0)
        GDALFlushRasterCache(from);
    return GDALRasterIO(from, GF_Read, 0, (int)row, width, 1, into, width, 1, type, 0, 0) ==
           CE_None;
}

int32_t land_band_read(land_band *band, size_t row)
{
    if (!read_row(band, band->values, row, band->row, GDT_Float64) ||
        (band->validity && !read_row(band, band->validity, row, band->valid, GDT_Byte)))
        return band->host->fail(
            band->host, "%s is damaged or cut short at row %zu; copy or export it again (%s)",
            band->path, row + 1, CPLGetLastErrorMsg());
    double no_data = band->place.has_no_data ? band->place.no_data : NAN;
    if (band->place.data_type == GDT_Float32 && fabs(no_data) < LARGEST_VALUE)
        no_data = (float)no_data;
    for (size_t column = 0; column < band->width; column++) {
        double value = band->row[column];
        if (band->has_signed_bytes && value > INT8_MAX)
            value -= 256;
        bool is_missing = value == no_data || fabs(value) > LARGEST_VALUE ||
                          (band->has_stars && value == LAND_STAR_VALUE) ||
                          (band->validity && !band->valid[column]);
        band->row[column] = is_missing ? NAN : value;
    }
    return 0;
}

void land_band_close(land_band *band)
{
    if (band->dataset)
        GDALClose(band->dataset);
    if (*band->folder)
        VSIRmdirRecursive(band->folder);
    free(band->mended);
    free(band->row);
    free(band->valid);
    if (band->is_quiet)
        CPLPopErrorHandler();
}
