/* Warnings of rows in a plain CSV file that can be read, but perhaps not as they were meant. */
#ifndef MO_DAG_READ_CSV_SLIPS_H
#define MO_DAG_READ_CSV_SLIPS_H

#include "problems/dag/read/csv-header.h"
#include "problems/dag/read/draft.h"

/* Once the draft has the tasks and edges of the rows from `first` on. False if memory runs out. */
bool csv_warn_of_slips(dag_draft *draft, const dag_rows *rows, size_t first,
                       const csv_header *header);

#endif
