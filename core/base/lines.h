/* Text files a line at a time, however they were saved: UTF-8 or UTF-16, with or without a
 * byte-order mark, and with LF, CRLF or CR. */
#ifndef MO_BASE_LINES_H
#define MO_BASE_LINES_H

#include <stdbool.h>
#include <stdio.h>

#include <metaopt/metaopt.h>

#define MO_LINE_MOST ((size_t)64 << 20) /* bytes */

/* Start as {.file = ..., .name = ...}; the file stays the caller's. */
typedef struct mo_lines {
    FILE *file;
    const char *name;   /* for messages */
    bool quoted_breaks; /* whether a quoted field may hold line breaks, which become spaces */
    char *text;         /* the current line, without its ending; NULL after the last */
    size_t number;      /* of that line, from 1 */

    char *buffer;
    size_t length, capacity;
    enum { MO_BYTES, MO_UTF16_LITTLE, MO_UTF16_BIG } encoding;
    bool after_return;
    size_t lines_joined;
} mo_lines;

mo_status mo_lines_next(mo_lines *lines, mo_error *error);
void mo_lines_release(mo_lines *lines);

/* An input error that starts with the file's name and the current line. */
mo_status mo_lines_fail(const mo_lines *lines, mo_error *error, const char *format, ...)
    MO_PRINTF(3, 4);

#endif
