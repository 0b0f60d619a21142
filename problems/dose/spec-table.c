/* The CSV files that keys name. */
#include <string.h>

#include "core/base/lines.h"
#include "problems/common/reading.h"
#include "problems/dose/spec-keys.h"

const char *spec_path(spec_reader *in, const char *name)
{
    const char *slash = in->source && name[0] != '/' ? strrchr(in->source, '/') : NULL;
    int folder = slash ? (int)(slash + 1 - in->source) : 0;
    size_t size = (size_t)folder + strlen(name) + 1;
    char *path = in->host->allocate(in->host, size, 1);
    if (!path)
        return NULL;
    snprintf(path, size, "%.*s%s", folder, slash ? in->source : "", name);
    return in->host->uses_file(in->host, path) ? NULL : path;
}

static const char *spelling_in(const char *line, char separator, const spec_column *column,
                               mo_field *unit)
{
    const char *names[] = {column->name, column->other_name, NULL};
    *unit = (mo_field){"", 0};
    for (size_t k = 0; names[k]; k++)
        if (reading_has_column(line, separator, names[k]))
            return names[k];
    for (size_t k = 0; column->takes_unit && names[k]; k++)
        if (reading_title_with_unit(line, separator, names[k], unit).text)
            return names[k];
    return NULL;
}

/* Of lines that name as many columns, the last is the header and the others are titles. */
static void try_header(const char *line, spec_column *columns, size_t count, size_t *most,
                       size_t *titles)
{
    for (const char *separator = " |\t;,"; *separator; separator++) {
        size_t named = 0;
        mo_field unit;
        for (size_t c = 0; c < count; c++)
            named += spelling_in(line, *separator, &columns[c], &unit) != NULL;
        if (named < *most)
            continue;
        *most = named;
        *titles = 0;
        const char *cursor = line + strspn(line, "#");
        for (mo_field title; mo_field_next(&cursor, *separator, &title);)
            *titles += title.length > 0;
        for (size_t c = 0; c < count; c++) {
            columns[c].found = spelling_in(line, *separator, &columns[c], &unit);
            snprintf(columns[c].unit, sizeof columns[c].unit, "%.*s", (int)unit.length, unit.text);
        }
    }
}

/* A failure of read_table would not tell a column that is absent from one with a bad cell. */
int32_t spec_find_columns(spec_reader *in, const char *path, spec_column *columns, size_t count,
                          size_t *titles)
{
    mo_lines lines = {.file = reading_open(path, &in->error), .name = path, .quoted_breaks = true};
    if (!lines.file)
        return 1;
    size_t most = 0;
    mo_status status = mo_lines_next(&lines, &in->error);
    while (status == MO_OK && lines.text && lines.number <= MO_TABLE_MOST_TITLE_LINES + 1) {
        try_header(lines.text, columns, count, &most, titles);
        status = mo_lines_next(&lines, &in->error);
    }
    mo_lines_release(&lines);
    fclose(lines.file);
    return status != MO_OK;
}
