#include "core/settle.h"

#include <string.h>

/* Scores the points first, first + step, ... */
MO_INLINE struct mo_tally tally(const double *values, mo_score *scores, size_t first, size_t step,
                                size_t count)
{
    struct mo_tally found = {mo_entry_none(), 0};
    for (size_t i = first; i < count; i += step) {
        mo_score score = mo_score_of(values[i]);
        scores[i] = score;
        found.failed += mo_score_is_failed(score);
        if (mo_score_beats(score, found.best.score))
            found.best = (mo_entry){score, i};
    }
    return found;
}

MO_INLINE void conclude(mo_ledger *ledger, size_t tallies, size_t count, uint64_t first_evaluation,
                        double target, uint64_t stall)
{
    mo_record *record = &ledger->record;
    mo_entry leader = mo_entry_none();
    for (size_t k = 0; k < tallies; k++) {
        record->failed += ledger->tallies[k].failed;
        if (mo_entry_beats(ledger->tallies[k].best, leader))
            leader = ledger->tallies[k].best;
    }
    ledger->winner = SIZE_MAX;
    if (mo_score_beats(leader.score, record->best.index ? record->best.score : mo_score_failed())) {
        ledger->winner = leader.index;
        record->best = (mo_entry){leader.score, first_evaluation + leader.index};
    }
    record->stop = mo_record_stop(record, first_evaluation + count - 1, target, stall);
}

#ifdef MO_OFFLOAD_TAG
/* One team does it all, since only a team has barriers, and a launch costs more than this work. */
static void settle_on_device(const mo_settlement *batch)
{
    mo_ledger *ledger = batch->ledger;
    double *best_point = batch->best_point;
    const double *points = batch->points.data;
    const double *values = batch->values;
    mo_score *scores = batch->scores;
    size_t dimension = batch->dimension, stride = batch->points.stride, count = batch->count;
    size_t tallies = count < MO_SETTLE_THREADS ? count : MO_SETTLE_THREADS;
    uint64_t first_evaluation = batch->first_evaluation, stall = batch->stall;
    double target = batch->target;
#pragma omp target parallel device(batch->device) defaultmap(none)                                 \
    is_device_ptr(ledger, best_point, points, values, scores)                                      \
    firstprivate(dimension, stride, count, tallies, first_evaluation, target, stall)
    {
#pragma omp for schedule(static, 1)
        for (size_t k = 0; k < tallies; k++)
            ledger->tallies[k] = tally(values, scores, k, tallies, count);
#pragma omp single
        conclude(ledger, tallies, count, first_evaluation, target, stall);
        size_t coordinates = ledger->winner == SIZE_MAX ? 0 : dimension;
#pragma omp for schedule(static, 1) nowait
        for (size_t j = 0; j < coordinates; j++)
            best_point[j] = points[j * stride + ledger->winner];
    }
}
#endif

void mo_settle(const mo_settlement *batch)
{
#ifdef MO_OFFLOAD_TAG
    if (batch->device != MO_NO_DEVICE) {
        settle_on_device(batch);
        return;
    }
#endif
    mo_ledger *ledger = batch->ledger;
    ledger->tallies[0] = tally(batch->values, batch->scores, 0, 1, batch->count);
    conclude(ledger, 1, batch->count, batch->first_evaluation, batch->target, batch->stall);
    if (ledger->winner != SIZE_MAX)
        memcpy(batch->best_point, batch->points.data + ledger->winner * batch->points.stride,
               batch->dimension * sizeof(double));
}
