/* The one band of a local raster file, a row at a time. */
#ifndef MO_LANDSCAPE_BAND_H
#define MO_LANDSCAPE_BAND_H

#include "problems/landscape/input/gdal-calls.h"
#include "problems/landscape/problem.h"

typedef struct land_band {
    const mo_host *host;
    const char *path;
    size_t width, height;
    land_place place; /* without its projection */
    double *row;      /* the last that was read, with NaN for no data */

    bool is_quiet;
    char *mended; /* an ASCII grid as GDAL needs it, which it sees in `folder`; or NULL */
    char folder[48];
    GDALDatasetH dataset;
    GDALRasterBandH values, validity; /* the second is NULL unless the file has a mask band */
    uint8_t *valid;
    bool has_signed_bytes, has_stars;
    size_t cached_rows;
} land_band;

/* These return 0, or what host->fail does. Close the band either way; until then GDAL prints
 * nothing from this thread. */
int32_t land_band_open(const mo_host *host, const char *path, land_band *band);
int32_t land_band_read(land_band *band, size_t row);
void land_band_close(land_band *band);

#endif
