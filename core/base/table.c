#include "core/base/table.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/marks.h"
#include "core/base/rows.h"

enum { MOST_LISTED_BYTES = 400 };

/* The line that came nearest to being the header, for the refusal. */
typedef struct near_miss {
    size_t score, line, found;
    const char *lacking;
    mo_error wanted, titles;
} near_miss;

typedef struct reader {
    mo_lines lines;
    const char *const *columns;
    size_t count, labels;
    bool takes_units, used_unit, lacks_header;
    near_miss nearest;

    char separator;
    size_t width;      /* fields in the header, up to the last that has a name */
    size_t *positions; /* of the wanted columns in it */
    /* Whether a space before a wanted column may lie inside a title: ahead of a unit, or in a
     * header that has tabs too. */
    bool splits_unit, splits_words;

    mo_table table;
    size_t capacity;             /* in rows */
    char *doubtful_marks;        /* for each cell, the mark that may group thousands, or 0 */
    mo_marks marks, other_marks; /* of the wanted numbers, and of all until one shows its mark */
    size_t label_bytes, label_capacity;
} reader;

bool mo_table_title_has_unit(mo_field title, const char *name, mo_field *unit)
{
    const char *last = title.length ? title.text + title.length - 1 : "";
    if (*last != ')' && *last != ']')
        return false;
    const char *open = memchr(title.text, *last == ')' ? '(' : '[', title.length);
    if (!open)
        return false;
    mo_field stem = {title.text, (size_t)(open - title.text)};
    while (stem.length > 0 && stem.text[stem.length - 1] == ' ')
        stem.length--;
    if (!mo_field_is_name(stem, name))
        return false;
    *unit = (mo_field){open + 1, (size_t)(last - open - 1)};
    return true;
}

static const char *titles_of(const reader *in)
{
    return in->lines.text + strspn(in->lines.text, "#");
}

/* Returns how many titles match the column, with a unit or else exactly. */
static size_t place_column(reader *in, size_t column, char separator, bool with_unit)
{
    size_t matches = 0;
    const char *cursor = titles_of(in), *name = in->columns[column];
    mo_field field, unit;
    for (size_t position = 0; mo_field_next(&cursor, separator, &field); position++)
        if (with_unit ? mo_table_title_has_unit(field, name, &unit)
                      : mo_field_is_name(field, name)) {
            in->positions[column] = position;
            matches++;
        }
    return matches;
}

/* The more names the nearer; then a real separator beats the spaces of a title. */
static void note_near_miss(reader *in, char separator, size_t found)
{
    size_t score = 3 * found + (in->width < 2 ? 0 : separator == ' ' ? 1 : 2);
    if (score <= in->nearest.score)
        return;
    near_miss miss = {.score = score, .line = in->lines.number, .found = found};
    const char *cursor = titles_of(in);
    for (mo_field field; mo_field_next(&cursor, separator, &field);) {
        if (found == 0 && mo_field_number(field, &(mo_spelt_number){0}))
            return;
        if (strlen(miss.titles.message) > MOST_LISTED_BYTES) {
            mo_error_append(&miss.titles, ", ...");
            break;
        }
        if (field.length > 0)
            mo_error_append(&miss.titles, "%s'%.*s'", *miss.titles.message ? ", " : "",
                            mo_field_shown(field), field.text);
    }
    for (size_t c = 0; c < in->count; c++)
        if (in->positions[c] == SIZE_MAX) {
            mo_error_append(&miss.wanted, "%s'%s'", miss.lacking ? " or " : "", in->columns[c]);
            miss.lacking = miss.lacking ? miss.lacking : in->columns[c];
        }
    in->nearest = miss;
}

static void note_split_titles(reader *in, char separator)
{
    size_t last = 0;
    for (size_t c = 0; c < in->count; c++)
        last = in->positions[c] > last ? in->positions[c] : last;
    in->splits_unit = in->splits_words = false;
    const char *cursor = titles_of(in), *gap = NULL;
    bool has_tabs = strchr(cursor, '\t') != NULL;
    mo_field field;
    for (size_t position = 0;
         separator == ' ' && position <= last && mo_field_next(&cursor, ' ', &field); position++) {
        if (gap && !memchr(gap, '\t', (size_t)(field.text - gap))) {
            in->splits_unit |= *field.text == '(' || *field.text == '[';
            in->splits_words |= has_tabs;
        }
        gap = field.text + field.length;
    }
}

static bool names_columns(void *context, char separator, const char **repeated)
{
    reader *in = context;
    const char *cursor = titles_of(in);
    mo_field field;
    in->width = 0;
    for (size_t position = 0; mo_field_next(&cursor, separator, &field); position++)
        if (field.length > 0)
            in->width = position + 1;
    size_t found = 0;
    in->used_unit = false;
    for (size_t c = 0; c < in->count; c++) {
        in->positions[c] = SIZE_MAX;
        size_t matches = place_column(in, c, separator, false);
        if (matches == 0 && in->takes_units) {
            matches = place_column(in, c, separator, true);
            in->used_unit |= matches > 0;
        }
        found += matches > 0;
        if (matches > 1)
            *repeated = in->columns[c];
    }
    if (found < in->count)
        note_near_miss(in, separator, found);
    else
        note_split_titles(in, separator);
    return found == in->count;
}

static bool holds_numbers(const void *context)
{
    const reader *in = context;
    const char *line = in->lines.text;
    mo_field field;
    for (size_t skipped = 0; in->labels && skipped < in->positions[in->count - 1]; skipped++)
        if (!mo_field_next(&line, in->separator, &field) || !line)
            return false;
    line += strspn(line, " \t\"+-.");
    return *line >= '0' && *line <= '9';
}

mo_status mo_table_no_header(size_t last, mo_error *error)
{
    if (last > MO_TABLE_MOST_TITLE_LINES + 1)
        mo_error_append(error, "; at most %d lines may come before the header",
                        MO_TABLE_MOST_TITLE_LINES);
    return MO_ERROR_INPUT;
}

static mo_status missing_header(const reader *in, mo_error *error)
{
    const near_miss *miss = &in->nearest;
    if (miss->lacking) {
        mo_error_format(error, "%s has no %s among the columns on line %zu: %s", in->lines.name,
                        miss->wanted.message, miss->line, miss->titles.message);
        return miss->found ? MO_ERROR_INPUT : mo_table_no_header(in->lines.number, error);
    }
    mo_error_format(error, "%s has no header line that names the column%s", in->lines.name,
                    in->count > 1 ? "s" : "");
    for (size_t c = 0; c < in->count; c++)
        mo_error_append(error, "%s '%s'", c ? "," : "", in->columns[c]);
    return mo_table_no_header(in->lines.number, error);
}

static bool row_has_number(const reader *in)
{
    const char *cursor = in->lines.text;
    mo_field field;
    for (size_t position = 0; mo_field_next(&cursor, in->separator, &field); position++)
        if (position == in->positions[in->count - 1])
            return mo_field_number(field, &(mo_spelt_number){0});
    return false;
}

static bool start_again(reader *in, long start, bool takes_units)
{
    mo_lines fresh = {.file = in->lines.file, .name = in->lines.name, .quoted_breaks = true};
    if (start < 0 || fseek(fresh.file, start, SEEK_SET) != 0)
        return false;
    mo_lines_release(&in->lines);
    in->lines = fresh;
    in->takes_units = takes_units;
    return true;
}

static mo_status read_header(reader *in, mo_error *error)
{
    mo_header_rule rule = {names_columns, holds_numbers, in};
    long start = ftell(in->lines.file);
    mo_status status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
    /* A line with units and no numbers under it may be a title above the exact header. */
    if (status == MO_OK && in->separator && in->used_unit && !row_has_number(in) &&
        start_again(in, start, false)) {
        status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
        if (status == MO_OK && !in->separator && start_again(in, start, true))
            status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
    }
    in->lacks_header = status == MO_OK && !in->separator;
    return in->lacks_header ? missing_header(in, error) : status;
}

static mo_status add_row(reader *in, mo_error *error)
{
    if ((in->table.rows + 1) * in->count > MO_TABLE_MOST_CELLS)
        return mo_lines_fail(&in->lines, error, "the table passes the limit of %zu numbers",
                             MO_TABLE_MOST_CELLS);
    if (in->table.rows == in->capacity) {
        in->capacity = in->capacity ? 2 * in->capacity : 64;
        double *cells = realloc(in->table.cells, in->capacity * in->count * sizeof *cells);
        if (!cells)
            return MO_OUT_OF_MEMORY(error);
        in->table.cells = cells;
        char *marks = realloc(in->doubtful_marks, in->capacity * in->count);
        if (!marks)
            return MO_OUT_OF_MEMORY(error);
        in->doubtful_marks = marks;
    }
    if (in->labels) {
        if (!MO_MAKE_ROOM(in->table.lines, in->table.rows))
            return MO_OUT_OF_MEMORY(error);
        in->table.lines[in->table.rows] = in->lines.number;
    }
    in->table.rows++;
    return MO_OK;
}

static mo_status read_label(reader *in, size_t cell, mo_field field, mo_error *error)
{
    if (in->label_bytes + field.length >= in->label_capacity) {
        in->label_capacity = 2 * (in->label_bytes + field.length) + 1;
        char *labels = realloc(in->table.labels, in->label_capacity);
        if (!labels)
            return MO_OUT_OF_MEMORY(error);
        in->table.labels = labels;
    }
    in->table.cells[cell] = (double)in->label_bytes;
    in->doubtful_marks[cell] = '\0';
    in->label_bytes += mo_cell_text(field, in->table.labels + in->label_bytes) + 1;
    return MO_OK;
}

static mo_status read_cell(reader *in, size_t column, mo_field field, mo_error *error)
{
    mo_spelt_number number;
    size_t cell = (in->table.rows - 1) * in->count + column;
    if (field.length == 0)
        return mo_lines_fail(&in->lines, error, "'%s' is empty; give a %s or delete the row",
                             in->columns[column], column < in->labels ? "name" : "number");
    if (column < in->labels)
        return read_label(in, cell, field, error);
    if (!mo_marks_read(&in->marks, in->lines.number, field, &number))
        return mo_lines_fail(&in->lines, error, "'%s' must be a finite number, not '%.*s'",
                             in->columns[column], mo_field_shown(field), field.text);
    in->table.cells[cell] = number.value;
    in->doubtful_marks[cell] = (char)(number.ambiguous ? number.decimal_mark : '\0');
    return MO_OK;
}

static mo_status read_row(reader *in, mo_error *error)
{
    mo_status status = add_row(in, error);
    const char *cursor = in->lines.text;
    size_t position = 0;
    for (mo_field field; status == MO_OK && mo_field_next(&cursor, in->separator, &field);
         position++) {
        if (position >= in->width && field.length > 0)
            return mo_lines_fail(&in->lines, error, "more fields than the header's %zu%s",
                                 in->width,
                                 in->separator == ',' ? "; quote numbers that hold a comma" : "");
        for (size_t c = 0; c < in->count && status == MO_OK; c++)
            if (in->positions[c] == position)
                status = read_cell(in, c, field, error);
        mo_spelt_number number;
        if (in->separator != ',' && !in->other_marks.point && !in->other_marks.comma)
            mo_marks_read(&in->other_marks, in->lines.number, field, &number);
    }
    if (status == MO_OK && position < in->width &&
        (in->splits_unit || (in->splits_words && !strchr(in->lines.text, ' '))))
        return mo_lines_fail(&in->lines, error,
                             "fewer fields than the header's %zu; quote each title that holds a "
                             "space, or rename it",
                             in->width);
    for (size_t c = 0; c < in->count && status == MO_OK; c++)
        if (in->positions[c] >= position)
            return mo_lines_fail(&in->lines, error, "the row ends before the column '%s'",
                                 in->columns[c]);
    return status;
}

static mo_status settle_marks(reader *in, mo_error *error)
{
    if (!in->marks.point && !in->marks.comma)
        in->marks.comma = in->other_marks.comma;
    mo_status status = mo_marks_settle(&in->marks, in->lines.name, in->separator, error);
    for (size_t cell = 0; status == MO_OK && cell < in->table.rows * in->count; cell++) {
        mo_spelt_number number = {in->table.cells[cell], in->doubtful_marks[cell], true};
        if (number.decimal_mark)
            in->table.cells[cell] = mo_marks_value(&in->marks, number);
    }
    return status;
}

void mo_table_release(mo_table *table)
{
    free(table->cells);
    free(table->labels);
    free(table->lines);
    *table = (mo_table){0};
}

static mo_status read_table(FILE *file, const char *name, const char *const *columns, size_t count,
                            size_t labels, bool takes_units, mo_table *table, mo_error *error)
{
    *table = (mo_table){0};
    if (count == 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "no column of %s was asked for", name);
    reader in = {.lines = {.file = file, .name = name, .quoted_breaks = true},
                 .columns = columns,
                 .count = count,
                 .labels = labels,
                 .takes_units = takes_units};
    in.positions = calloc(count, sizeof *in.positions);
    mo_status status = in.positions ? read_header(&in, error) : MO_OUT_OF_MEMORY(error);
    while (status == MO_OK && in.lines.text) {
        status = read_row(&in, error);
        if (status == MO_OK)
            status = mo_rows_next(&in.lines, error);
    }
    if (status == MO_OK && in.table.rows == 0)
        status = MO_FAIL(error, MO_ERROR_INPUT, "%s has a header but no rows", name);
    if (status == MO_OK)
        status = settle_marks(&in, error);

    if (status == MO_OK)
        *table = in.table;
    else
        mo_table_release(&in.table);
    if (status == MO_ERROR_INPUT && in.lacks_header)
        table->lacking = in.nearest.lacking;
    free(in.doubtful_marks);
    free(in.positions);
    mo_lines_release(&in.lines);
    return status;
}

mo_status mo_table_read(FILE *file, const char *name, const char *const *columns, size_t count,
                        mo_table *table, mo_error *error)
{
    return read_table(file, name, columns, count, 0, true, table, error);
}

mo_status mo_table_read_labelled(FILE *file, const char *name, const char *const *columns,
                                 size_t count, size_t labels, mo_table *table, mo_error *error)
{
    return read_table(file, name, columns, count, labels, false, table, error);
}
