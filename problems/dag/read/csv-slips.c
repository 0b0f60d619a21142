#include "problems/dag/read/csv-slips.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/rows.h"

/* A name such as #1 makes a row a comment. */
static void warn_of_hidden_task(const dag_rows *rows, size_t row, const csv_header *header)
{
    mo_field cells[CSV_ROLES];
    dag_rows_cells(rows, row, header->columns, CSV_ROLES, cells);
    mo_field name = cells[CSV_NAME];
    if (name.length > 1 && name.text[0] == '#' && name.text[1] != ' ' &&
        mo_field_number(cells[CSV_WORK], &(mo_spelt_number){0}))
        dag_source_warn(rows->source, rows->items[row].line,
                        "'%.*s' starts a comment; if it is a task, put it in double quotes",
                        mo_field_shown(name), name.text);
}

static void warn_of_total(dag_draft *draft)
{
    uint32_t last = (uint32_t)draft->task_count - 1;
    const char *name = dag_text_of(draft, last);
    bool waits = draft->edge_count > 0 && draft->edges[draft->edge_count - 1].child == last;
    if (mo_rows_suggest_total(name) && !waits)
        dag_source_warn(&draft->source, dag_mention_of(draft, last)->line,
                        "'%.40s' is read as a task; delete the row if it sums the others", name);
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
    if (draft->task_count > 1)
        warn_of_total(draft);
    return true;
}
