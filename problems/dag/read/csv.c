/* A plain CSV file: a row for each task, with its seconds and its parents. */
#include <stdlib.h>
#include <string.h>

#include "problems/dag/read/csv-header.h"
#include "problems/dag/read/csv-slips.h"
#include "problems/dag/read/formats.h"

typedef struct reader {
    dag_draft *draft;
    dag_rows *rows;
    size_t first; /* row after the header */
    csv_header header;
    mo_field *parents; /* each task's cell */
    bool has_spaced_name;
} reader;

/* The marks between parents, from the one that binds least. */
#define LIST_MARKS "\t|;, "
enum { LIST_LEVELS = sizeof LIST_MARKS - 1 };

static mo_field stripped(mo_field field, const char *marks)
{
    while (field.length > 0 && strchr(marks, *field.text))
        field = (mo_field){field.text + 1, field.length - 1};
    while (field.length > 0 && strchr(marks, field.text[field.length - 1]))
        field.length--;
    return field;
}

/* Python writes a list as ['a', 'b']. */
#define WRAPPING " \"'[]{}"

static mo_field cell_of(const reader *in, size_t row, size_t role)
{
    mo_field cell;
    dag_rows_cells(in->rows, row, &in->header.columns[role], 1, &cell);
    return cell;
}

/* Whether the list's first parent is in this column. */
static bool holds_first_of(const reader *in, size_t role, mo_field list)
{
    for (size_t row = in->first; (row = dag_rows_next(in->rows, row)) < in->rows->count; row++) {
        mo_field name = cell_of(in, row, role);
        if (name.length > 0 && name.length <= list.length &&
            memcmp(name.text, list.text, name.length) == 0 &&
            (name.length == list.length || strchr(LIST_MARKS WRAPPING, list.text[name.length])))
            return true;
    }
    return false;
}

static bool means_none(mo_field word)
{
    static const char *const words[] = {"",     "-",  "\xe2\x80\x93", "\xe2\x80\x94", "none",
                                        "null", "na", "n/a",          "nan"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (mo_field_is_name(word, words[i]))
            return true;
    return false;
}

/* Of an id and a name, the one that the parents refer to names the task. */
static void choose_name_column(reader *in)
{
    size_t *columns = in->header.columns;
    if (columns[CSV_OTHER_NAME] == DAG_NO_COLUMN)
        return;
    for (size_t row = in->first; (row = dag_rows_next(in->rows, row)) < in->rows->count; row++) {
        mo_field list = stripped(cell_of(in, row, CSV_PARENTS), WRAPPING);
        if (means_none(list))
            continue;
        if (!holds_first_of(in, CSV_NAME, list) && holds_first_of(in, CSV_OTHER_NAME, list))
            columns[CSV_NAME] = columns[CSV_OTHER_NAME];
        return;
    }
}

/* Turns "" into ", in the reader's own row. */
static mo_field unescaped(mo_field cell)
{
    if (!memchr(cell.text, '"', cell.length))
        return cell;
    char *text = (char *)cell.text;
    size_t length = 0;
    for (size_t i = 0; i < cell.length; i++) {
        i += text[i] == '"' && i + 1 < cell.length && text[i + 1] == '"';
        text[length++] = text[i];
    }
    return (mo_field){text, length};
}

/* Fields past the header's are more parents, if the last column holds those. */
static bool take_spare_fields(reader *in, size_t row, mo_field *parents)
{
    const char *cursor = in->rows->items[row].text, *last_column = NULL;
    mo_field field;
    for (size_t position = 0; cursor; position++) {
        last_column = position + 1 == in->header.width ? cursor : last_column;
        if (!mo_field_next(&cursor, in->rows->separator, &field))
            break;
        if (!last_column || position < in->header.width || field.length == 0)
            continue;
        *parents = (mo_field){last_column, strlen(last_column)};
        return in->header.columns[CSV_PARENTS] + 1 == in->header.width ||
               DAG_FAIL(&in->draft->source, in->rows->items[row].line,
                        "more fields than the header's %zu; quote a cell that holds the separator",
                        in->header.width);
    }
    return true;
}

static bool read_task(reader *in, size_t row)
{
    static const char *const what[CSV_ROLES] = {[CSV_WORK] = "the task's time",
                                                [CSV_MEMORY] = "its memory",
                                                [CSV_OUTPUT] = "its output's size"};
    dag_draft *draft = in->draft;
    size_t line = in->rows->items[row].line;
    mo_field cells[CSV_ROLES];
    if (dag_rows_cells(in->rows, row, in->header.columns, CSV_ROLES, cells) > in->header.width &&
        !take_spare_fields(in, row, &cells[CSV_PARENTS]))
        return false;
    mo_field text = unescaped(cells[CSV_NAME]);
    in->has_spaced_name |= memchr(text.text, ' ', text.length) != NULL;
    uint32_t name = 0;
    if (!dag_draft_name(draft, line, text.text, text.length, &name) ||
        !dag_draft_declare(draft, line, name))
        return false;
    if (cells[CSV_WORK].length == 0)
        return DAG_FAIL(&draft->source, line,
                        "the task '%.200s' has no time; give its seconds, or 0",
                        dag_text_of(draft, name));
    in->parents[name] = unescaped(cells[CSV_PARENTS]);
    dag_mention *mention = dag_mention_of(draft, name);
    double *amounts[CSV_ROLES] = {[CSV_WORK] = &mention->work,
                                  [CSV_MEMORY] = &mention->memory,
                                  [CSV_OUTPUT] = &mention->output};
    for (size_t role = CSV_WORK; role < CSV_ROLES; role++) {
        if (role != CSV_WORK && means_none(cells[role]))
            continue;
        if (!dag_rows_number(in->rows, row, what[role], cells[role], amounts[role]))
            return false;
        *amounts[role] *= in->header.units[role];
    }
    return true;
}

static bool is_task(const reader *in, mo_field text)
{
    return dag_find_task(in->draft->input, text.text, text.length) != DAG_NONE;
}

/* Without whatever wraps it, unless that is part of a task's name. */
static mo_field unwrapped(const reader *in, mo_field piece)
{
    piece = stripped(piece, " ");
    if (!is_task(in, piece))
        piece = stripped(piece, WRAPPING);
    return piece;
}

static const char *end_at(const char *start, const char *end, char mark)
{
    const char *found = memchr(start, mark, (size_t)(end - start));
    return found ? found : end;
}

/* Whether the piece is one parent. If it is no task, "load dta" is better reported whole. */
static bool is_whole(const reader *in, mo_field piece, size_t level)
{
    if (level == LIST_LEVELS || means_none(piece) || is_task(in, piece))
        return true;
    const char *space = end_at(piece.text, piece.text + piece.length, ' ');
    return LIST_MARKS[level] == ' ' && in->has_spaced_name &&
           !is_task(in, unwrapped(in, (mo_field){piece.text, (size_t)(space - piece.text)}));
}

static bool add_parent(reader *in, uint32_t child, mo_field text)
{
    size_t line = dag_mention_of(in->draft, child)->line;
    uint32_t parent = 0;
    return (means_none(text) && !is_task(in, text)) ||
           (dag_draft_name(in->draft, line, text.text, text.length, &parent) &&
            dag_draft_edge_add(in->draft, line, parent, child, 0));
}

/* A name may hold any of the marks, so a piece is split at the next only if it names no task. */
static bool read_parents(reader *in, uint32_t child)
{
    const char *start = in->parents[child].text;
    const char *ends[LIST_LEVELS + 1] = {start + in->parents[child].length};
    for (size_t level = 0;;) {
        mo_field piece = unwrapped(in, (mo_field){start, (size_t)(ends[level] - start)});
        if (is_whole(in, piece, level)) {
            if (!add_parent(in, child, piece))
                return false;
            if (ends[level] == ends[0])
                return true;
            start = ends[level] + 1;
            while (level > 1 && ends[level] == ends[level - 1])
                level--;
        } else {
            level++;
        }
        ends[level] = end_at(start, ends[level - 1], LIST_MARKS[level - 1]);
    }
}

/* Only ignored columns count: among names or parents, 1,2 is no number. */
static size_t line_of_other_comma(const reader *in)
{
    const dag_rows *rows = in->rows;
    mo_marks marks = {0};
    for (size_t row = in->first; (row = dag_rows_next(rows, row)) < rows->count; row++) {
        const char *cursor = rows->items[row].text;
        mo_field cell;
        for (size_t position = 0;
             position < in->header.width && mo_field_next(&cursor, rows->separator, &cell);
             position++)
            if (!marks.point && csv_role_at(&in->header, position) == CSV_ROLES)
                mo_marks_read(&marks, rows->items[row].line, cell, &(mo_spelt_number){0});
    }
    return marks.comma;
}

static bool settle_marks(reader *in)
{
    dag_rows *rows = in->rows;
    dag_source *source = rows->source;
    mo_marks *marks = &rows->marks;
    dag_rows_survey_marks(rows, in->first, &in->header.columns[CSV_WORK], CSV_ROLES - CSV_WORK);
    /* Between tabs or spaces, a comma here is more likely a list's. */
    size_t grouped =
        rows->separator == ';' ? mo_marks_take_comma(marks, line_of_other_comma(in)) : 0;
    if (grouped)
        dag_source_warn(source, grouped, MO_MARKS_GROUPED);
    source->status = mo_marks_settle(marks, source->path, rows->separator, source->error);
    if (source->status == MO_OK && rows->separator == ';' && mo_marks_doubt(marks))
        dag_source_warn(source, mo_marks_doubt(marks), MO_MARKS_DOUBT);
    return source->status == MO_OK;
}

bool dag_read_csv(dag_draft *draft, dag_rows *rows, size_t row)
{
    draft->input->format = "CSV";
    reader in = {.draft = draft, .rows = rows, .first = row + 1};
    if (!csv_header_read(rows, row, &in.header) || !settle_marks(&in))
        return false;
    choose_name_column(&in);
    /* Every task is declared before any parent is met, so names and tasks have the same numbers. */
    in.parents = calloc(rows->count, sizeof *in.parents);
    bool read = dag_allocated(&draft->source, in.parents);
    for (row = in.first; read && (row = dag_rows_next(rows, row)) < rows->count; row++)
        read = read_task(&in, row);
    for (uint32_t task = 0; read && task < draft->task_count; task++)
        read = in.parents[task].length == 0 || read_parents(&in, task);
    free(in.parents);
    return read && csv_warn_of_slips(draft, rows, in.first, &in.header);
}
