/* The table that the model is fitted to. */
#include "problems/common/reading.h"
#include "problems/fit/fit.h"

double *fit_read_data(const formula *read, size_t *rows)
{
    const mo_host *host = read->host;
    const char *path = host->text(host, "data");
    mo_error error;
    mo_table table = {0};
    FILE *file = reading_open(path, &error);
    if (file) {
        mo_status status =
            mo_table_read(file, path, read->columns, read->column_count, &table, &error);
        fclose(file);
        *rows = table.rows;
        reading_warn(host, &table.doubt);
        if (status == MO_OK)
            return table.cells;
    }
    if (table.lacking == read->columns[read->column_count - 1])
        mo_error_append(&error, "; name the one to predict with -p response=NAME");
    else if (table.lacking)
        mo_error_prepend(&error, "'%s' is neither in bounds nor a column: ", table.lacking);
    host->fail(host, "%s", error.message);
    return NULL;
}
