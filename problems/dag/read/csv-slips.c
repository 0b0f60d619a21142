#include "problems/dag/read/csv-slips.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/rows.h"

/* A first cell such as #1 makes a row a comment. */
static void warn_of_hidden_task(const dag_rows *rows, size_t row, const csv_header *header)
{
    mo_field cells[2];
    dag_rows_cells(rows, row, (size_t[]){0, header->columns[CSV_WORK]}, 2, cells);
    mo_field label = cells[0];
    if (label.length > 1 && label.text[1] != ' ' &&
        mo_field_number(cells[1], &(mo_spelt_number){0}))
        dag_source_warn(rows->source, rows->items[row].line,
                        "'%.*s' starts a comment; if it is a task, put it in double quotes",
                        mo_field_shown(label), label.text);
}

/* Outside the name columns, a long cell is a remark and no label. */
static void warn_of_total(const dag_rows *rows, size_t row, const csv_header *header)
{
    const char *cursor = rows->items[row].text;
    mo_field cell;
    for (size_t position = 0; mo_field_next(&cursor, rows->separator, &cell); position++) {
        char label[256];
        snprintf(label, sizeof label, "%.*s", (int)cell.length, cell.text);
        if ((csv_role_at(header, position) <= CSV_OTHER_NAME ||
             cell.length < sizeof "Grand total:") &&
            mo_rows_suggest_total(label)) {
            dag_source_warn(rows->source, rows->items[row].line,
                            "'%.40s' is read as a task; delete the row if it sums the others",
                            label);
            return;
        }
    }
}

/* A total may stand anywhere, but it has no parent and no child. */
static bool warn_of_totals(dag_draft *draft, const dag_rows *rows, size_t row,
                           const csv_header *header)
{
    bool *has_edge = calloc(draft->storage->task_names.count, sizeof *has_edge);
    if (!dag_allocated(&draft->source, has_edge))
        return false;
    for (size_t e = 0; e < draft->edge_count; e++)
        has_edge[draft->edges[e].parent] = has_edge[draft->edges[e].child] = true;
    for (size_t task = 0; (row = dag_rows_next(rows, row)) < rows->count; row++, task++)
        if (!has_edge[task])
            warn_of_total(rows, row, header);
    free(has_edge);
    return true;
}

static void warn_of_negative_times(dag_draft *draft)
{
    size_t count = 0, first_line = 0;
    for (uint32_t task = 0; task < draft->task_count; task++) {
        const dag_mention *mention = dag_mention_of(draft, task);
        if (mention->work < 0 && count++ == 0)
            first_line = mention->line;
    }
    if (count > 0)
        dag_source_warn(&draft->source, first_line,
                        "a negative time is taken as 0; the file has %zu", count);
}

bool csv_warn_of_slips(dag_draft *draft, const dag_rows *rows, size_t first,
                       const csv_header *header)
{
    for (size_t row = first; row < rows->count; row++)
        if (rows->items[row].is_comment)
            warn_of_hidden_task(rows, row, header);
    warn_of_negative_times(draft);
    return draft->task_count < 2 || warn_of_totals(draft, rows, first, header);
}
