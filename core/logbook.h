/* A CSV file that gets a row for each evaluation as it finishes. */
#ifndef MO_LOGBOOK_H
#define MO_LOGBOOK_H

#include <pthread.h>

#include "core/journal.h"

/* A row by which a checkpoint knows its own log. */
typedef struct mo_witness {
    uint64_t number, digest; /* 0 for none */
} mo_witness;

typedef struct mo_logbook {
    const mo_shape *shape;
    const char *path;
    FILE *file; /* NULL unless open */
    pthread_mutex_t lock;
    double synced_at;
    mo_witness last_row;
    int failure; /* the number of the first error in writing */
} mo_logbook;

/* Replaces the file. `path` and `shape` must outlast the log. */
mo_status mo_logbook_create(mo_logbook *log, const char *path, const mo_shape *shape,
                            mo_error *error);
/* Goes on with the file if there is one, and puts its rows after number `settled` in `journal`.
 * `last_row` is set as it was saved. */
mo_status mo_logbook_continue(mo_logbook *log, const char *path, uint64_t settled,
                              mo_journal *journal, mo_error *error);
/* The reading half of that. It leaves the file's last row in *witness. */
mo_status mo_logbook_read(FILE *file, const char *name, uint64_t settled, mo_witness *witness,
                          mo_journal *journal, mo_error *error);

/* The point's numbers are values[k * stride]. Safe in several threads. */
void mo_logbook_append(mo_logbook *log, uint64_t number, uint32_t seed, const double *x,
                       const double *values, size_t stride);
mo_witness mo_logbook_witness(mo_logbook *log);
mo_status mo_logbook_check(const mo_logbook *log, mo_error *error);
void mo_logbook_close(mo_logbook *log);

#endif
