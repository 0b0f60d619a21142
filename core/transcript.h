/* A file of named sections with a version and a checksum; docs/checkpoints.md gives the layout.
 *
 * The same calls write it or read it, so the two cannot drift apart. The first failure sticks and
 * turns later calls into no-ops. */
#ifndef MO_TRANSCRIPT_H
#define MO_TRANSCRIPT_H

#include <sha2.h>
#include <stdbool.h>

#include "core/base/output.h"

typedef struct mo_section {
    const char *name;
    const unsigned char *bytes; /* not aligned */
    size_t size;
    bool taken;
} mo_section;

typedef struct mo_transcript {
    char *path;
    mo_status status;
    mo_error error;
    /* For writing: */
    mo_output output;
    SHA2_CTX hash;
    /* For reading: */
    void *mapped;
    size_t mapped_size;
    mo_section *sections;
    size_t count;
} mo_transcript;

/* Each is followed by mo_transcript_close, even after a failure. */
void mo_transcript_create(mo_transcript *transcript, const char *path);
void mo_transcript_open(mo_transcript *transcript, const char *path);
/* Moves a file that was written whole into place. Returns the first failure. */
mo_status mo_transcript_close(mo_transcript *transcript, mo_error *error);
mo_status mo_transcript_check(const mo_transcript *transcript, mo_error *error);

static inline bool mo_transcript_is_read(const mo_transcript *transcript)
{
    return transcript->mapped != NULL;
}

/* Writes host memory as a section, or fills it from one of that size. */
void mo_transcribe(mo_transcript *transcript, const char *name, void *memory, size_t size);
#define MO_TRANSCRIBE(transcript, name, variable)                                                  \
    mo_transcribe(transcript, name, &(variable), sizeof(variable))

/* Writing alone: a section, whole or as `size` bytes that follow in parts. */
void mo_transcript_write(mo_transcript *transcript, const char *name, const void *bytes,
                         size_t size);
void mo_transcript_begin(mo_transcript *transcript, const char *name, size_t size);
void mo_transcript_put(mo_transcript *transcript, const void *bytes, size_t size);

/* Reading alone: forgets what has been taken, and any failure since the file was opened. */
void mo_transcript_rewind(mo_transcript *transcript);
/* The first section of that name that has not been taken. NULL is a failure for
 * `take`, which also demands a whole number of `unit` bytes, and not for `find`. */
mo_section *mo_transcript_find(const mo_transcript *transcript, const char *name);
const mo_section *mo_transcript_take(mo_transcript *transcript, const char *name, size_t unit);
/* The same, for a section of exactly `size` bytes. */
const unsigned char *mo_transcript_take_exactly(mo_transcript *transcript, const char *name,
                                                size_t size);
/* Notes a failure: the section `name` does not hold what it should. */
void mo_transcript_reject(mo_transcript *transcript, const char *name);
/* Notes that memory ran out if `memory` is NULL, and returns it. */
void *mo_transcript_need(mo_transcript *transcript, void *memory);

#endif
