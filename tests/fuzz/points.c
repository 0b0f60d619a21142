#include <math.h>

#include "core/base/points.h"
#include "tests/fuzz/fuzz.h"

const char *const fuzz_seeds[] = {"1 2\n3,4\n", "a;b\n1,5;2\n[3, 4]\n", NULL};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mo_points points = {.lines = {.file = fmemopen((void *)data, size, "r"), .name = "input"},
                        .dimension = 2};
    if (!points.lines.file)
        return 0;
    for (;;) {
        double x[2] = {NAN, NAN};
        mo_error error;
        mo_status status = mo_points_next(&points, x, &error);
        require_explained(status, &error);
        if (status != MO_OK || !points.lines.text)
            break;
        REQUIRE(isfinite(x[0]) && isfinite(x[1]));
    }
    mo_lines_release(&points.lines);
    fclose(points.lines.file);
    return 0;
}
