/* Telling the formats apart, and cities from a table. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/marks.h"
#include "core/base/rows.h"
#include "problems/common/reading.h"
#include "problems/tsp/input.h"

#define SEPARATORS ";\t,| "

typedef struct format {
    enum { BARE, HEADED, TSPLIB } kind;
    const char *label; /* the column of names, if any */
    bool may_be_title; /* a comment, or words between spaces */
    struct axis {
        char title[64], unit[64];
        bool is_repeated; /* with another unit */
    } x, y;
} format;

tsp_map *tsp_map_create(size_t count, tsp_metric metric)
{
    tsp_map *map = calloc(1, tsp_map_size(count, metric));
    if (map)
        *map = (tsp_map){(uint32_t)count, metric};
    return map;
}

static bool is_tsplib_key(const char *line)
{
    const char *word = line + strspn(line, " \t");
    mo_field key = {word, strcspn(word, " \t:")};
    const char *rest = word + key.length + strspn(word + key.length, " \t:");
    rest += strspn(rest, "0123456789");
    /* A city may be called "Dimension Data". */
    return (mo_field_is_name(key, "DIMENSION") && rest[strspn(rest, " \t")] == '\0') ||
           mo_field_is_name(key, "EDGE_WEIGHT_TYPE") || mo_field_is_name(key, "NODE_COORD_SECTION");
}

static bool find_axis(const char *line, char separator, const char *name, struct axis *axis)
{
    mo_field title = {name, strlen(name)}, unit = {"", 0};
    if (!reading_has_column(line, separator, name))
        title = reading_title_with_unit(line, separator, name, &unit);
    if (!title.text || (unit.length > 0 && *line == '#'))
        return false;
    axis->is_repeated =
        unit.length > 0 &&
        reading_title_with_unit(title.text + title.length, separator, name, &(mo_field){0}).text;
    snprintf(axis->title, sizeof axis->title, "%.*s", (int)title.length, title.text);
    snprintf(axis->unit, sizeof axis->unit, "%.*s", (int)unit.length, unit.text);
    return true;
}

static format format_of_line(const char *line)
{
    static const char *const labels[] = {"name", "city", "label", "id", NULL};
    if (is_tsplib_key(line))
        return (format){.kind = TSPLIB};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        struct axis x, y;
        if (!find_axis(line, *separator, "x", &x) || !find_axis(line, *separator, "y", &y))
            continue;
        const char *const *label = labels;
        while (*label && !reading_has_column(line, *separator, *label))
            label++;
        return (format){HEADED, *label, *separator == ' ' || *line == '#', x, y};
    }
    return (format){.kind = BARE};
}

/* A title or a TSPLIB comment may mention x and y too, so a later line overrules it; but a note
 * or a row under a sure header does not take its names away. */
static mo_status scan_lines(mo_lines *lines, format *found, mo_error *error)
{
    mo_status status = mo_lines_next(lines, error);
    while (status == MO_OK && lines->text && lines->number <= MO_TABLE_MOST_TITLE_LINES + 1 &&
           found->kind != TSPLIB) {
        format here = format_of_line(lines->text);
        bool is_under_header = here.kind == HEADED && found->kind == HEADED &&
                               !found->may_be_title && (found->label || here.may_be_title);
        bool is_more_exact = *found->x.unit && !*here.x.unit && *lines->text != '#';
        if (here.kind != BARE && (!is_under_header || here.label || is_more_exact))
            *found = here;
        status = mo_lines_next(lines, error);
    }
    mo_lines_release(lines);
    return status;
}

static mo_status start_again(FILE *file, const char *name, mo_error *error)
{
    if (fseek(file, 0, SEEK_SET) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s cannot be read twice; save it as a file", name);
    return MO_OK;
}

/* Only in a table may a quoted field hold a line break; TSPLIB's quotes need not even close. */
static mo_status find_format(FILE *file, const char *name, format *found, mo_error *error)
{
    mo_status status = scan_lines(&(mo_lines){.file = file, .name = name}, found, error);
    if (status == MO_OK)
        status = start_again(file, name, error);
    if (status != MO_OK || found->kind == TSPLIB)
        return status;
    format as_table = {.kind = BARE};
    mo_error ignored; /* the table's reader meets the same fault */
    scan_lines(&(mo_lines){.file = file, .name = name, .quoted_breaks = true}, &as_table, &ignored);
    *found = as_table.kind == HEADED ? as_table : *found;
    return start_again(file, name, error);
}

/* Notes their marks only if both are numbers. */
static bool read_pair(const mo_lines *lines, char separator, mo_marks *marks, mo_spelt_number *pair)
{
    mo_marks seen = *marks;
    const char *cursor = lines->text;
    size_t count = 0;
    for (mo_field field; mo_field_next(&cursor, separator, &field);) {
        if (field.length == 0 && count == 2)
            continue;
        if (count == 2 || !mo_marks_read(&seen, lines->number, field, &pair[count]))
            return false;
        count++;
    }
    if (count == 2)
        *marks = seen;
    return count == 2;
}

/* Two numbers a line, separated as on the first. The caller frees *numbers. */
static mo_status read_pairs(mo_lines *lines, mo_marks *marks, mo_spelt_number **numbers,
                            mo_table *table, mo_error *error)
{
    size_t *rows = &table->rows;
    const char *separator = SEPARATORS;
    mo_status status = MO_OK;
    while (*rows <= TSP_MOST_CITIES && (status = mo_rows_next(lines, error)) == MO_OK &&
           lines->text) {
        if (!mo_make_room((void *)numbers, *rows, 2 * sizeof **numbers))
            return MO_OUT_OF_MEMORY(error);
        while (!read_pair(lines, *separator, marks, *numbers + 2 * *rows))
            if (*rows > 0 || !*++separator)
                return mo_lines_fail(lines, error,
                                     "expected just two numbers; any other table needs a header "
                                     "that names the columns x and y, and TSPLIB a DIMENSION");
        ++*rows;
    }
    if (status == MO_OK)
        status = mo_marks_settle(marks, lines->name, *separator, error);
    if (status == MO_OK && *separator == ';' && mo_marks_doubt(marks))
        mo_error_format(&table->doubt, "%s, line %zu: " MO_MARKS_DOUBT, lines->name,
                        mo_marks_doubt(marks));
    return status;
}

static mo_status read_bare(mo_lines *lines, mo_table *table, mo_error *error)
{
    mo_marks marks = {0};
    mo_spelt_number *numbers = NULL;
    mo_status status = read_pairs(lines, &marks, &numbers, table, error);
    table->cells = calloc(2 * table->rows + 1, sizeof *table->cells);
    if (status == MO_OK && !table->cells)
        status = MO_OUT_OF_MEMORY(error);
    for (size_t k = 0; status == MO_OK && table->cells && k < 2 * table->rows; k++)
        table->cells[k] = mo_marks_value(&marks, numbers[k]);
    free(numbers);
    return status;
}

static mo_status take_table(const char *name, tsp_input *input, mo_error *error)
{
    const mo_table *table = &input->named;
    if (table->rows < TSP_FEWEST_CITIES || table->rows > TSP_MOST_CITIES)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s has too %s cities; a tour takes from %d to %d",
                       name, table->rows < TSP_FEWEST_CITIES ? "few" : "many", TSP_FEWEST_CITIES,
                       TSP_MOST_CITIES);
    if (table->labels && reading_refuse_totals(table, name, error) != MO_OK)
        return MO_ERROR_INPUT;
    input->map = tsp_map_create(table->rows, TSP_PLAIN);
    input->places = calloc(table->rows, 2 * sizeof(double));
    if (!input->map || !input->places)
        return MO_OUT_OF_MEMORY(error);
    size_t width = table->labels ? 3 : 2;
    for (size_t k = 0; k < 2 * table->rows; k++) {
        double number = table->cells[k / 2 * width + width - 2 + k % 2];
        if (fabs(number) > TSP_LARGEST_NUMBER)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s: city %zu has a coordinate beyond 1e12; use a larger unit", name,
                           k / 2 + 1);
        input->map->numbers[k] = input->places[k] = number;
    }
    return MO_OK;
}

mo_status tsp_read(FILE *file, const char *name, tsp_input *input, mo_error *error)
{
    *input = (tsp_input){0};
    format found = {.kind = BARE};
    mo_status status = find_format(file, name, &found, error);
    if (status != MO_OK)
        return status;
    if (found.x.is_repeated || found.y.is_repeated)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s: two columns are named '%s'; rename one", name,
                       found.x.is_repeated ? "x" : "y");
    if (strcmp(found.x.unit, found.y.unit) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s: the columns '%s' and '%s' must have the same unit; convert one, or "
                       "spell both alike",
                       name, found.x.title, found.y.title);

    mo_lines lines = {.file = file, .name = name};
    const char *const columns[] = {found.label, found.x.title, found.y.title};
    size_t labels = found.label != NULL;
    if (found.kind == TSPLIB)
        status = tsp_read_tsplib(&lines, input, error);
    else if (found.kind == BARE)
        status = read_bare(&lines, &input->named, error);
    else
        status = mo_table_read_labelled(file, name, columns + 1 - labels, 2 + labels, labels,
                                        &input->named, error);
    mo_lines_release(&lines);
    return status == MO_OK && found.kind != TSPLIB ? take_table(name, input, error) : status;
}

void tsp_input_release(tsp_input *input)
{
    free(input->map);
    free(input->places);
    mo_table_release(&input->named);
    *input = (tsp_input){0};
}
