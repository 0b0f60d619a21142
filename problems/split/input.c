/* Reads the timings and the limits. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/fields.h"
#include "core/base/names.h"
#include "core/base/number.h"
#include "core/base/table.h"
#include "problems/common/reading.h"
#include "problems/split/split.h"

enum { DEVICE, SIZE, SECONDS, COLUMNS };

/* Within these, nothing in a fit or a plan overflows. */
#define LEAST_SIZE 1e-6
#define GREATEST 1e18

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* As strcasecmp, in any locale. */
static int compare_names(const char *a, const char *b)
{
    for (; *a && folded(*a) == folded(*b); a++)
        b++;
    return folded(*a) - folded(*b);
}

static int by_device_and_size(const void *first, const void *second)
{
    const split_timing *a = first;
    const split_timing *b = second;
    int order = compare_names(a->device, b->device);
    if (order != 0)
        return order;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static int by_first_line(const void *first, const void *second)
{
    const split_device *a = first;
    const split_device *b = second;
    return (a->first_line > b->first_line) - (a->first_line < b->first_line);
}

static mo_status take_rows(const mo_table *table, const char *path, split_timing *rows,
                           mo_error *error)
{
    for (size_t r = 0; r < table->rows; r++) {
        split_timing row = {table->cells[r * COLUMNS + SIZE], table->cells[r * COLUMNS + SECONDS],
                            mo_table_label(table, r * COLUMNS + DEVICE), table->lines[r]};
        if (row.size != 0 && (row.size < LEAST_SIZE || row.size > GREATEST))
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: 'size' must be 0, or from 1e-6 to 1e18, not %s", path,
                           row.line, mo_number_exact(row.size).text);
        if (row.seconds < 0 || row.seconds > GREATEST)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: 'seconds' must be from 0 to 1e18, not %s", path, row.line,
                           mo_number_exact(row.seconds).text);
        rows[r] = row;
    }
    return MO_OK;
}

static mo_status group_rows(split_timings *timings, size_t count, const char *path, mo_error *error)
{
    const split_timing *rows = timings->rows;
    qsort(timings->rows, count, sizeof *rows, by_device_and_size);
    for (size_t r = 0; r < count;) {
        split_device device = {.name = rows[r].device,
                               .timings = rows + r,
                               .first_line = rows[r].line,
                               .most = INFINITY};
        for (; r < count && compare_names(rows[r].device, device.name) == 0; r++, device.count++)
            if (rows[r].line < device.first_line) {
                device.first_line = rows[r].line;
                device.name = rows[r].device;
            }
        if (rows[r - 1].size == 0)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: '%.60s' is timed only at size 0; add a larger size", path,
                           device.first_line, device.name);
        if (timings->count == SPLIT_MOST_DEVICES)
            return MO_FAIL(error, MO_ERROR_INPUT, "%s passes the limit of %d devices", path,
                           SPLIT_MOST_DEVICES);
        if (!MO_MAKE_ROOM(timings->devices, timings->count))
            return MO_OUT_OF_MEMORY(error);
        timings->devices[timings->count++] = device;
    }
    if (timings->devices)
        qsort(timings->devices, timings->count, sizeof *timings->devices, by_first_line);
    return MO_OK;
}

mo_status split_timings_read(FILE *file, const char *path, split_timings *timings, mo_error *error)
{
    static const char *const columns[] = {"device", "size", "seconds"};
    *timings = (split_timings){0};
    mo_table table;
    mo_status status = mo_table_read_labelled(file, path, columns, COLUMNS, SIZE, &table, error);
    if (status != MO_OK)
        return status;
    timings->rows = calloc(table.rows, sizeof *timings->rows);
    status =
        timings->rows ? take_rows(&table, path, timings->rows, error) : MO_OUT_OF_MEMORY(error);
    if (status == MO_OK)
        status = reading_refuse_totals(&table, path, error);
    if (status == MO_OK)
        status = group_rows(timings, table.rows, path, error);
    timings->doubt = table.doubt;
    timings->names = table.labels;
    table.labels = NULL;
    mo_table_release(&table);
    return status;
}

void split_timings_release(split_timings *timings)
{
    free(timings->devices);
    free(timings->rows);
    free(timings->names);
    *timings = (split_timings){0};
}

static mo_status limit_device(const char *name, double most, split_timings *timings,
                              mo_error *error)
{
    for (split_device *one = timings->devices; one < timings->devices + timings->count; one++) {
        if (compare_names(one->name, name) != 0)
            continue;
        if (isfinite(one->most))
            return MO_FAIL(error, MO_ERROR_INPUT, "'most' names '%.60s' twice", name);
        one->most = most;
        return MO_OK;
    }
    mo_hint hint = {.unknown = name};
    for (size_t d = 0; d < timings->count; d++)
        mo_hint_offer(&hint, timings->devices[d].name);
    mo_error_format(error, "'most' names '%.60s', which has no timings", name);
    mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

/* `usual` takes a number that has no name, or is NULL where none may stand. */
static mo_status read_limit(char *item, double *usual, split_timings *timings, mo_error *error)
{
    char *sign = strrchr(item, '=') ? strrchr(item, '=') : strrchr(item, ':');
    const char *amount = sign ? sign + 1 + strspn(sign + 1, " ") : item;
    double most = 0;
    if (!mo_number_parse(amount, &most) || most < 0 || most != floor(most))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'most' takes whole numbers, as 5000 or big=8000,small=2000, not '%.60s'",
                       item);
    if (sign) {
        while (sign > item && sign[-1] == ' ')
            sign--;
        *sign = '\0';
        return limit_device(item, most, timings, error);
    }
    if (!usual)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'most' has a stray number, '%.60s'; only the first may lack a name, as in "
                       "5000,small=2000, and thousands are not grouped",
                       item);
    *usual = most;
    return MO_OK;
}

mo_status split_limits_read(const char *text, split_timings *timings, mo_error *error)
{
    double usual = INFINITY;
    mo_status status = MO_OK;
    bool is_first = true;
    for (mo_field field; status == MO_OK && mo_field_next(&text, ',', &field); is_first = false) {
        char *item = strndup(field.text, field.length);
        /* A later bare number may be the rest of another, as in big=1,500. */
        status = item ? read_limit(item, is_first ? &usual : NULL, timings, error)
                      : MO_OUT_OF_MEMORY(error);
        free(item);
    }
    for (size_t d = 0; d < timings->count; d++)
        if (isinf(timings->devices[d].most))
            timings->devices[d].most = usual;
    return status;
}
