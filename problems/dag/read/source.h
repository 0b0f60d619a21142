/* A file's whole text, and the first thing found wrong with it. The readers' functions return
 * false once they have recorded that. */
#ifndef MO_DAG_READ_SOURCE_H
#define MO_DAG_READ_SOURCE_H

#include <stdbool.h>

#include "core/base/error.h"
#include "problems/dag/input.h"

enum { DAG_MOST_BYTES = 1 << 30 };

/* Start with the first four members. */
typedef struct dag_source {
    const mo_host *host;
    const char *path;
    mo_error *error;
    dag_warnings *kept;
    mo_status status;

    char *text; /* without a byte-order mark, not UTF-16, and with '\n' for any line ending */
    size_t length;
    size_t counted, breaks; /* the line breaks in the first bytes */
    unsigned warnings;
} dag_source;

/* `what` is "workflow" or "platform". The caller frees the text, even after a failure. */
bool dag_source_load(dag_source *source, const char *what);
/* From 1. Quick as long as `place` moves forward. */
size_t dag_source_line(dag_source *source, const char *place);

/* These start with the file's name and, unless it is 0, the line. */
void dag_source_refuse(dag_source *source, size_t line, const char *format, ...) MO_PRINTF(3, 4);
void dag_source_warn(dag_source *source, size_t line, const char *format, ...) MO_PRINTF(3, 4);
#define DAG_FAIL(source, line, ...) (dag_source_refuse(source, line, __VA_ARGS__), false)
#define DAG_CUT_SHORT "the file ends too soon; was it cut short?"

/* Reads a finite number with a decimal point, which blanks may surround. */
bool dag_plain_number(const char *text, size_t length, double *number);

/* Passes `allocated` on, and records that memory ran out if it is false. */
static inline bool dag_allocated(dag_source *source, bool allocated)
{
    if (!allocated)
        source->status = MO_OUT_OF_MEMORY(source->error);
    return allocated;
}

#endif
