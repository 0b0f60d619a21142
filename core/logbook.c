#include "core/logbook.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <metaopt/maths.h>
#include <metaopt/random.h>

#include "core/base/error.h"
#include "core/base/fields.h"
#include "core/base/lines.h"
#include "core/base/number.h"
#include "core/base/system.h"
#include "core/base/text.h"
#include "core/objective.h"

/* Rows reach the system at once, which is enough for a kill, and the disk this often. */
#define SYNC_SECONDS 1.0

static uint64_t bits_of(double value)
{
    return isnan(value) ? UINT64_MAX : mo_bits(value);
}

static mo_witness witness_of(const mo_shape *shape, uint64_t number, const double *x,
                             const double *values, size_t stride)
{
    mo_witness row = {number, 0};
    for (size_t k = 0; k < mo_numbers_a_point(shape); k++)
        row.digest = mo_key_mix(row.digest, bits_of(values[k * stride]));
    for (size_t j = 0; j < shape->dimension; j++)
        row.digest = mo_key_mix(row.digest, bits_of(x[j]));
    return row;
}

static size_t seed_columns(const mo_shape *shape)
{
    return shape->flags & MO_SHAPE_NOISY ? 1 : 0;
}

static void write_header(FILE *file, const mo_shape *shape)
{
    fputs("evaluation,value", file);
    for (size_t k = 1; k < mo_numbers_a_point(shape); k++)
        fprintf(file, ",constraint%zu", k);
    for (size_t j = 0; j < shape->dimension; j++) {
        fputc(',', file);
        if (shape->names && shape->names[j])
            mo_text_write_csv(file, shape->names[j]);
        else
            fprintf(file, "x%zu", j + 1);
    }
    fputs(seed_columns(shape) ? ",seed\n" : "\n", file);
}

static bool is_regular(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 && S_ISREG(found.st_mode);
}

static mo_status open_at_end(mo_logbook *log, const char *path, const mo_shape *shape,
                             mo_error *error)
{
    *log = (mo_logbook){
        .shape = shape, .path = path, .file = fopen(path, "ae"), .last_row = log->last_row};
    if (!log->file)
        return MO_FAIL(error, MO_ERROR_INPUT, "cannot write '%s': %s", path, strerror(errno));
    pthread_mutex_init(&log->lock, NULL);
    if (is_regular(path) && flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        return MO_FAIL(error, MO_ERROR_INPUT, "another run is writing '%s'; stop it first", path);
    return MO_OK;
}

mo_status mo_logbook_create(mo_logbook *log, const char *path, const mo_shape *shape,
                            mo_error *error)
{
    mo_output output;
    mo_status status = mo_output_open(&output, path, error);
    if (status != MO_OK)
        return status;
    /* First, so that a named pipe does not end after the header, and a file in use is not lost. */
    bool is_stream = !output.replaces;
    status = is_stream || is_regular(path) ? open_at_end(log, path, shape, error) : MO_OK;
    if (!is_stream)
        mo_logbook_close(log);
    write_header(output.file, shape);
    if (status == MO_OK)
        status = mo_output_commit(&output, error);
    mo_output_discard(&output);
    return status == MO_OK && !is_stream ? open_at_end(log, path, shape, error) : status;
}

static bool read_number(mo_field field, double *number)
{
    char text[64];
    snprintf(text, sizeof text, "%.*s", mo_field_shown(field), field.text);
    if (strlen(text) == field.length && mo_number_parse(text, number))
        return true;
    *number = strcmp(text, "nan") == 0 ? NAN : (*text == '-' ? -INFINITY : INFINITY);
    return isnan(*number) || strcmp(text + (*text == '-'), "inf") == 0;
}

/* Reads them into `row` unless it is NULL. Returns 0 if one is no number. */
static size_t count_fields(const char *line, double *row, size_t most)
{
    size_t count = 0;
    for (mo_field field; mo_field_next(&line, ',', &field); count++)
        if (row && count < most && !read_number(field, &row[count]))
            return 0;
    return count;
}

static mo_status read_rows(mo_lines *lines, uint64_t settled, mo_witness *last, mo_journal *journal,
                           double *row, size_t columns, mo_error *error)
{
    const mo_witness witness = *last;
    bool has_header = false, has_rows = false, is_ours = witness.number == 0;
    mo_status status = mo_lines_next(lines, error);
    for (; status == MO_OK && lines->text; status = mo_lines_next(lines, error)) {
        if (mo_row_is_empty(lines->text))
            continue;
        bool sound = count_fields(lines->text, has_header ? row : NULL, columns) == columns;
        if (!has_header && sound && strncmp(lines->text, "evaluation,value,", 17) == 0) {
            has_header = true;
            continue;
        }
        if (!has_header || !sound || !(row[0] >= 1 && row[0] <= MO_INTEGER_MOST))
            return mo_lines_fail(lines, error,
                                 "expected %s of this run's log, with %zu fields between commas; "
                                 "restore the file as metaopt wrote it, or name a new log",
                                 has_header ? "a row" : "the header", columns);
        if (witness.number == 0 && (uint64_t)row[0] <= settled)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s is not this checkpoint's log: its search logged no evaluation "
                           "%llu; name a new log",
                           lines->name, (unsigned long long)row[0]);
        has_rows = true;
        const double *x = row + 1 + mo_numbers_a_point(journal->shape);
        *last = witness_of(journal->shape, (uint64_t)row[0], x, row + 1, 1);
        is_ours |= last->number == witness.number && last->digest == witness.digest;
        if ((uint64_t)row[0] > settled && !mo_journal_add(journal, (uint64_t)row[0], x, row + 1, 1))
            return MO_OUT_OF_MEMORY(error);
    }
    if (!has_rows)
        *last = (mo_witness){0};
    if (status == MO_OK && has_rows && !is_ours)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s is not this checkpoint's log: evaluation %llu is missing or differs; "
                       "name a new log",
                       lines->name, (unsigned long long)witness.number);
    return status;
}

mo_status mo_logbook_read(FILE *file, const char *name, uint64_t settled, mo_witness *witness,
                          mo_journal *journal, mo_error *error)
{
    const mo_shape *shape = journal->shape;
    size_t columns = 1 + mo_numbers_a_point(shape) + shape->dimension + seed_columns(shape);
    mo_lines lines = {.file = file, .name = name};
    double *row = calloc(columns, sizeof *row);
    mo_status status = row ? read_rows(&lines, settled, witness, journal, row, columns, error)
                           : MO_OUT_OF_MEMORY(error);
    mo_journal_sort(journal);
    mo_lines_release(&lines);
    free(row);
    return status;
}

/* Leaves in *size the length up to the last line break: a kill may have cut the rest short. */
static mo_status read_whole_lines(mo_logbook *log, size_t *size, uint64_t settled,
                                  mo_journal *journal, mo_error *error)
{
    int descriptor = open(log->path, O_RDONLY | O_CLOEXEC);
    size_t mapped = *size;
    char *text =
        descriptor < 0 ? MAP_FAILED : mmap(NULL, mapped, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const char *last_break = text == MAP_FAILED ? NULL : memrchr(text, '\n', mapped);
    *size = last_break ? (size_t)(last_break + 1 - text) : mapped;
    FILE *file = text == MAP_FAILED ? NULL : fmemopen(text, *size, "r");
    mo_status status =
        file ? mo_logbook_read(file, log->path, settled, &log->last_row, journal, error)
             : MO_FAIL(error, MO_ERROR_INPUT, "cannot read '%s': %s", log->path, strerror(errno));
    if (file)
        fclose(file);
    if (text != MAP_FAILED)
        munmap(text, mapped);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

mo_status mo_logbook_continue(mo_logbook *log, const char *path, uint64_t settled,
                              mo_journal *journal, mo_error *error)
{
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size == 0) {
        log->last_row = (mo_witness){0};
        return mo_logbook_create(log, path, journal->shape, error);
    }
    size_t size = (size_t)found.st_size;
    mo_status status = open_at_end(log, path, journal->shape, error);
    if (status == MO_OK)
        status = read_whole_lines(log, &size, settled, journal, error);
    if (status == MO_OK && ftruncate(fileno(log->file), (off_t)size) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "cannot write '%s': %s", path, strerror(errno));
    return status;
}

void mo_logbook_append(mo_logbook *log, uint64_t number, uint32_t seed, const double *x,
                       const double *values, size_t stride)
{
    pthread_mutex_lock(&log->lock);
    if (log->failure == 0) {
        fprintf(log->file, "%llu", (unsigned long long)number);
        for (size_t k = 0; k < mo_numbers_a_point(log->shape); k++)
            fprintf(log->file, ",%s", mo_number_exact(values[k * stride]).text);
        for (size_t j = 0; j < log->shape->dimension; j++)
            fprintf(log->file, ",%s", mo_number_exact(x[j]).text);
        if (seed_columns(log->shape))
            fprintf(log->file, ",%u", seed);
        fputc('\n', log->file);
        if (fflush(log->file) != 0 || ferror(log->file))
            log->failure = errno ? errno : EIO;
        else
            log->last_row = witness_of(log->shape, number, x, values, stride);
    }
    if (mo_coarse_clock() - log->synced_at > SYNC_SECONDS) {
        fdatasync(fileno(log->file));
        log->synced_at = mo_coarse_clock();
    }
    pthread_mutex_unlock(&log->lock);
}

mo_witness mo_logbook_witness(mo_logbook *log)
{
    if (!log->file)
        return log->last_row;
    pthread_mutex_lock(&log->lock);
    fdatasync(fileno(log->file));
    mo_witness witness = log->last_row;
    pthread_mutex_unlock(&log->lock);
    return witness;
}

mo_status mo_logbook_check(const mo_logbook *log, mo_error *error)
{
    return log->failure == 0 ? MO_OK
                             : MO_FAIL(error, MO_ERROR_SYSTEM, "cannot write '%s': %s", log->path,
                                       strerror(log->failure));
}

void mo_logbook_close(mo_logbook *log)
{
    if (log->file) {
        fclose(log->file);
        pthread_mutex_destroy(&log->lock);
    }
    *log = (mo_logbook){0};
}
