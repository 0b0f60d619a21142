#include "core/logbook.h"
#include "tests/fuzz/fuzz.h"

const char *const fuzz_seeds[] = {"evaluation,value,x,y\n2,nan,1,2\n1,-inf,1e-3,4\r\n9,1.5,0,0\n",
                                  NULL};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    const mo_shape shape = {.dimension = 2};
    mo_journal journal = {.shape = &shape};
    mo_error error;
    require_explained(mo_logbook_read(file, "input", 1, &(mo_witness){0}, &journal, &error),
                      &error);
    REQUIRE(journal.count == 0 || journal.last_number > 1);
    mo_journal_release(&journal);
    fclose(file);
    return 0;
}
