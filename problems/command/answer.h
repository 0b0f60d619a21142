/* A program's output, gathered into lines in bounded memory, and the numbers on a line. */
#ifndef MO_COMMAND_ANSWER_H
#define MO_COMMAND_ANSWER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct transcript {
    char *line;      /* the last that was not blank, perhaps unfinished */
    size_t capacity; /* of `line`, with its NUL */
    size_t length;
    size_t lines; /* begun, and not blank */
    bool unfinished, too_long;
    enum { IN_TEXT, AFTER_ESCAPE, IN_CONTROL, IN_CHARSET } place;
    size_t numbers; /* in an answer */
    bool has_rival; /* an earlier line would have passed for one */
} transcript;

void transcript_clear(transcript *heard);
void transcript_add(transcript *heard, const char *bytes, size_t size);

typedef enum answer {
    ANSWER_NUMBERS,
    ANSWER_NOT_FINITE, /* the program's way to fail a point */
    ANSWER_GARBAGE
} answer;

/* Reads exactly `count` numbers into values[0], values[stride], ...; `values` may be NULL. */
answer answer_read(const char *line, size_t count, double *values, size_t stride);

#endif
