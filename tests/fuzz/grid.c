/* An ASCII grid of two cells by two: it is checked, and mended if it needs that. */
#include "problems/landscape/input/ascii-grid.h"
#include "tests/fuzz/fuzz.h"

const char *const fuzz_seeds[] = {
    "ncols 2\nxllcorner 0\n2 nan\n-1.0 7\n",
    "\xef\xbb\xbfTitle\r\nNCOLS 2\r\nNODATA_value nan\r\nnan 1e3\r\n4,5 7",
    "north: 2\nsouth: 0\neast: 2\nwest: 0\nrows: 2\ncols: 2\nnull: NA\n* 1\nNA 2\n", NULL};

static FILE *from_start(FILE *file)
{
    REQUIRE(fseek(file, 0, SEEK_SET) == 0);
    return file;
}

static bool has_cells(FILE *file, size_t width, size_t height)
{
    bool has_nan = false;
    mo_error error;
    mo_status status =
        land_ascii_grid_check(from_start(file), "input", width, height, &has_nan, &error);
    require_explained(status, &error);
    return status == MO_OK;
}

/* Mending drops what comes before the header, may add a space, and spells out stars. */
static void try_mending(FILE *file, size_t size)
{
    land_grid_mending mending = land_ascii_grid_survey(from_start(file));
    REQUIRE(mending.header < (long)size && mending.cells < (long)size);
    if (!mending.is_needed)
        return;
    char *mended = NULL;
    size_t length = 0;
    FILE *copy = open_memstream(&mended, &length);
    REQUIRE(copy && land_ascii_grid_mend(file, mending, copy));
    fclose(copy);
    REQUIRE(length == size - (size_t)mending.header + (mending.cells >= 0) +
                          mending.stars * (sizeof LAND_STAR_TEXT - 2));
    free(mended);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    REQUIRE(!has_cells(file, 2, 2) || !has_cells(file, 3, 1));
    try_mending(file, size);
    mo_error error;
    require_explained(land_ascii_grid_explain(from_start(file), "input", &error), &error);
    fclose(file);
    return 0;
}
