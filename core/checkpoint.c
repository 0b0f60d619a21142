/* Saving a solver, and making one that goes on from a checkpoint. */
#include "core/checkpoint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/base/system.h"

#define NOTE_PREFIX "note: "

enum { NOTE_NAME_MOST = 100 };

/* A name that is too long stays so when it is cut, and matches no other. */
typedef struct note_name {
    char text[sizeof NOTE_PREFIX + NOTE_NAME_MOST + 1];
} note_name;

static note_name name_of_note(const char *name)
{
    note_name full;
    snprintf(full.text, sizeof full.text, NOTE_PREFIX "%s", name);
    return full;
}

/* Of all that the state's meaning rests on. */
static uint64_t digest_of_shape(const mo_shape *shape)
{
    uint64_t digest = mo_key_mix(shape->inequalities, shape->equalities);
    digest = mo_key_mix(digest, shape->flags & MO_SHAPE_NOISY);
    for (size_t j = 0; j < shape->dimension; j++) {
        mo_coding coding = mo_coding_of(shape, j);
        digest = mo_key_mix(mo_key_mix(digest, coding.kind), mo_bits(coding.lower));
        digest = mo_key_mix(digest, mo_bits(coding.upper));
    }
    if (mo_space_is_discrete(shape))
        digest = mo_key_mix(mo_key_mix(digest, shape->permuted),
                            shape->flags & (MO_SHAPE_ROUTE | MO_SHAPE_ASSIGNMENT));
    for (size_t k = 0; k < shape->precedence_count; k++)
        digest = mo_key_mix(mo_key_mix(digest, shape->precedences[k].before),
                            shape->precedences[k].after);
    return digest;
}

static void write_text(mo_transcript *transcript, const char *name, const char *text)
{
    mo_transcript_write(transcript, name, text, strlen(text) + 1);
}

static const char *take_text(mo_transcript *transcript, const char *name)
{
    const mo_section *section = mo_transcript_take(transcript, name, 1);
    if (section && section->size > 0 && section->bytes[section->size - 1] == 0)
        return (const char *)section->bytes;
    mo_transcript_reject(transcript, name);
    return NULL;
}

static bool is_saved(const char *kind, const char *name)
{
    return strcmp(kind, "option") != 0 || !mo_option_is_placement(name);
}

/* Defaults too, which a later release may change. */
static void write_settings(mo_transcript *transcript, const char *kind, const mo_settings *settings)
{
    for (size_t i = 0; i < mo_settings_count(settings); i++) {
        const char *name = mo_settings_parameter(settings, i)->name;
        if (mo_settings_text(settings, name) && is_saved(kind, name)) {
            write_text(transcript, kind, name);
            write_text(transcript, kind, mo_settings_text(settings, name));
        }
    }
}

static void read_settings(mo_transcript *transcript, const char *kind, mo_settings *settings)
{
    while (transcript->status == MO_OK && mo_transcript_find(transcript, kind)) {
        const char *name = take_text(transcript, kind);
        const char *value = take_text(transcript, kind);
        mo_status status = MO_OK;
        if (name && value)
            status = is_saved(kind, name) ? mo_settings_set(settings, name, value, NULL)
                                          : MO_ERROR_INPUT;
        if (status == MO_ERROR_MEMORY)
            mo_transcript_need(transcript, NULL);
        else if (status != MO_OK)
            mo_transcript_reject(transcript, kind);
    }
}

static void write_set_up(const mo_solver *solver, mo_transcript *transcript)
{
    const mo_shape *shape = &solver->objective->shape;
    uint64_t digest = digest_of_shape(shape);
    const mo_algorithm_info *algorithm = &solver->algorithm->info;
    write_text(transcript, "algorithm", algorithm->path ? algorithm->path : algorithm->name);
    mo_transcript_write(transcript, "revision", &algorithm->revision, sizeof(uint32_t));
    mo_transcript_write(transcript, "seed", &solver->seed, sizeof solver->seed);
    mo_transcript_write(transcript, "shape", &digest, sizeof digest);
    write_settings(transcript, "setting", solver->settings);
    write_settings(transcript, "option", solver->options);
    mo_transcript_write(transcript, "start points", solver->starts,
                        solver->start_count * shape->dimension * sizeof(double));
}

static void read_starts(mo_solver *solver, mo_transcript *transcript)
{
    size_t row_bytes = solver->objective->shape.dimension * sizeof(double);
    const mo_section *starts = mo_transcript_take(transcript, "start points", row_bytes);
    solver->starts = starts ? mo_transcript_need(transcript, malloc(starts->size + 1)) : NULL;
    if (starts && solver->starts && row_bytes > 0) {
        memcpy(solver->starts, starts->bytes, starts->size);
        solver->start_count = starts->size / row_bytes;
    }
}

const char *mo_checkpoint_algorithm(const mo_checkpoint *checkpoint)
{
    return checkpoint->algorithm;
}

mo_status mo_checkpoint_set_up(mo_checkpoint *checkpoint, mo_solver *solver, mo_error *error)
{
    mo_transcript *transcript = &checkpoint->transcript;
    const mo_algorithm_info *algorithm = &solver->algorithm->info;
    uint32_t revision = 0;
    uint64_t digest = 0;
    mo_transcript_rewind(transcript);
    MO_TRANSCRIBE(transcript, "revision", revision);
    MO_TRANSCRIBE(transcript, "seed", solver->seed);
    MO_TRANSCRIBE(transcript, "shape", digest);
    if (transcript->status == MO_OK && revision != algorithm->revision)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' holds revision %u of %s, and %s has revision %u; resume it "
                       "with the %s that wrote it",
                       transcript->path, revision, algorithm->name,
                       algorithm->path ? algorithm->path : "this metaopt", algorithm->revision,
                       algorithm->path ? "plugin" : "metaopt");
    if (transcript->status == MO_OK && digest != digest_of_shape(&solver->objective->shape))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s has other variables, bounds or constraints than when '%s' was saved; "
                       "start a new run",
                       solver->objective->name, transcript->path);
    read_settings(transcript, "setting", solver->settings);
    read_settings(transcript, "option", solver->options);
    read_starts(solver, transcript);
    solver->resumed_from = transcript;
    return mo_transcript_check(transcript, error);
}

/* Where the solver stands in its batch. */
typedef struct place {
    uint64_t is_in_batch, points_done;
    double progress, slack;
} place;

static void transcribe_search(mo_solver *solver, place *in_batch, double *seconds,
                              mo_transcript *transcript)
{
    MO_TRANSCRIBE(transcript, "evaluations", solver->evaluations);
    MO_TRANSCRIBE(transcript, "generations", solver->generations);
    MO_TRANSCRIBE(transcript, "batches", solver->batches);
    MO_TRANSCRIBE(transcript, "first slack", solver->first_slack);
    MO_TRANSCRIBE(transcript, "place in batch", *in_batch);
    MO_TRANSCRIBE(transcript, "seconds", *seconds);
    if (mo_guides_have_moves(&solver->search.guides))
        MO_TRANSCRIBE(transcript, "toll paid", solver->portion.paid);
    mo_search_transcribe(&solver->search, transcript);
    mo_helm_transcribe(&solver->helm, transcript);
    mo_relay_transcribe(&solver->relay, transcript);
}

static void reopen_batch(mo_solver *solver, place in_batch, mo_transcript *transcript)
{
    mo_moment now = {solver->batches, in_batch.progress, in_batch.slack, 0};
    solver->proposal = solver->relay.method->ask(solver->relay.state, now);
    if (in_batch.points_done >= solver->proposal.count ||
        solver->portion.paid > solver->proposal.toll) {
        mo_transcript_reject(transcript, "place in batch");
        return;
    }
    solver->portion = (mo_portion){.proposal = &solver->proposal,
                                   .now = now,
                                   .written = true,
                                   .paid = solver->portion.paid,
                                   .first = (size_t)in_batch.points_done};
}

mo_status mo_checkpoint_restore(mo_solver *solver, mo_error *error)
{
    mo_transcript *transcript = solver->resumed_from;
    mo_arena *arena = &solver->backend.arena;
    place in_batch = {0};
    bool had_moves = mo_transcript_find(transcript, "toll paid") != NULL;
    if (had_moves != mo_guides_have_moves(&solver->search.guides))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' was saved %s %s's own moves, which isolation leaves out; resume it %s",
                       transcript->path, had_moves ? "with" : "without", solver->objective->name,
                       had_moves ? "without --isolate"
                                 : "isolated, or with the plugin that it had");
    transcribe_search(solver, &in_batch, &solver->earlier_seconds, transcript);
    mo_arena_read(arena, &solver->record, &solver->ledger->record, sizeof solver->record);
    MO_TRANSCRIBE(transcript, "last row of log", solver->log.last_row);
    mo_journal_read(&solver->journal, transcript);
    if (transcript->status == MO_OK && arena->status == MO_OK && in_batch.is_in_batch)
        reopen_batch(solver, in_batch, transcript);
    mo_status status = mo_transcript_check(transcript, error);
    if (status == MO_OK)
        status = mo_solver_check_fault(solver, error);
    return status == MO_OK ? mo_arena_check(arena, error) : status;
}

static mo_status save(mo_solver *solver, const char *path, const mo_note *notes, size_t note_count,
                      mo_error *error)
{
    if (solver->fault.status != MO_OK)
        return MO_FAIL(error, MO_ERROR_OBJECTIVE,
                       "the algorithm has failed, so '%s' is left as it was", path);
    for (size_t i = 0; i < note_count; i++)
        if (strlen(notes[i].name) > NOTE_NAME_MOST)
            return MO_FAIL(error, MO_ERROR_INPUT, "a note's name may have %d bytes, not '%.200s'",
                           NOTE_NAME_MOST, notes[i].name);
    const mo_portion *portion = &solver->portion;
    place in_batch = {0};
    if (portion->proposal)
        in_batch = (place){1, portion->first, portion->now.progress, portion->now.slack};
    double seconds = mo_solver_seconds(solver);

    mo_transcript transcript;
    mo_transcript_create(&transcript, path);
    for (size_t i = 0; i < note_count; i++)
        mo_transcript_write(&transcript, name_of_note(notes[i].name).text, notes[i].bytes,
                            notes[i].size);
    write_set_up(solver, &transcript);
    transcribe_search(solver, &in_batch, &seconds, &transcript);
    mo_witness witness = mo_logbook_witness(&solver->log);
    MO_TRANSCRIBE(&transcript, "last row of log", witness);
    mo_crew_write_unsettled(&solver->evaluator.crew, &solver->journal, &transcript);
    mo_journal_write(&solver->journal, solver->evaluations, &transcript);
    if (transcript.status == MO_OK)
        transcript.status = mo_arena_check(&solver->backend.arena, &transcript.error);
    return mo_transcript_close(&transcript, error);
}

mo_status mo_solver_save(mo_solver *solver, const char *path, const mo_note *notes,
                         size_t note_count, mo_error *error)
{
    mo_status status = mo_solver_start(solver, error);
    if (status != MO_OK)
        return status;
    pthread_mutex_lock(&solver->lock);
    status = save(solver, path, notes, note_count, error);
    pthread_mutex_unlock(&solver->lock);
    return status;
}

mo_status mo_solver_save_meanwhile(mo_solver *solver, const char *path, const mo_note *notes,
                                   size_t note_count, mo_error *error)
{
    pthread_mutex_lock(&solver->lock);
    mo_status status =
        solver->started && solver->evaluator.crew.only_evaluating
            ? save(solver, path, notes, note_count, error)
            : MO_FAIL(error, MO_ERROR_ORDER, "the search is not waiting for slow evaluations");
    pthread_mutex_unlock(&solver->lock);
    return status;
}

mo_status mo_checkpoint_open(const char *path, mo_checkpoint **checkpoint, mo_error *error)
{
    mo_checkpoint *made = calloc(1, sizeof *made);
    *checkpoint = NULL;
    if (!made)
        return MO_OUT_OF_MEMORY(error);
    mo_transcript_open(&made->transcript, path);
    made->algorithm = take_text(&made->transcript, "algorithm");
    mo_status status = mo_transcript_check(&made->transcript, error);
    if (status == MO_OK)
        *checkpoint = made;
    else
        mo_checkpoint_close(made);
    return status;
}

void mo_checkpoint_close(mo_checkpoint *checkpoint)
{
    if (checkpoint)
        mo_transcript_close(&checkpoint->transcript, NULL);
    free(checkpoint);
}

mo_note mo_checkpoint_note(const mo_checkpoint *checkpoint, const char *name)
{
    const mo_section *found = mo_transcript_find(&checkpoint->transcript, name_of_note(name).text);
    return (mo_note){name, found ? found->bytes : NULL, found ? found->size : 0};
}
