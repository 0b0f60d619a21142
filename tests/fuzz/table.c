#include <math.h>

#include "core/base/table.h"
#include "tests/fuzz/fuzz.h"

const char *const fuzz_seeds[] = {"x,y\n1.5,2\n3,4e-2\n", "Title\nY;z;X\n1.234,5;\"a;b\";-2\n;\n",
                                  NULL};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const columns[] = {"x", "y"};
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    mo_table table;
    mo_error error;
    mo_status status = mo_table_read(file, "input", columns, 2, &table, &error);
    require_explained(status, &error);
    REQUIRE((status == MO_OK) == (table.rows > 0));
    for (size_t cell = 0; cell < 2 * table.rows; cell++)
        REQUIRE(isfinite(table.cells[cell]));
    free(table.cells);
    fclose(file);
    return 0;
}
