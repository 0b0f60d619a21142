#include "problems/landscape/analysis/queue.h"

#include <stdlib.h>
#include <string.h>

#include "problems/landscape/analysis/room.h"

/* Its bucket is set by the highest bit in which its key differs from the least. */
static inline void file(land_queue *queue, land_entry entry)
{
    unsigned place = 31 - (unsigned)__builtin_clz((entry.key ^ queue->least) << 1 | 1);
    struct land_bucket *bucket = &queue->buckets[place];
    if (!LAND_ENSURE_ROOM(bucket->entries, bucket->room, bucket->count + 1)) {
        queue->has_failed = true;
        return;
    }
    bucket->entries[bucket->count++] = entry;
    queue->filled |= 1U << place;
}

void land_queue_put(land_queue *queue, float key, uint32_t item)
{
    int32_t bits;
    memcpy(&bits, &key, sizeof bits);
    file(queue, (land_entry){bits > (int32_t)queue->least ? (uint32_t)bits : queue->least, item});
}

static void spill(land_queue *queue, unsigned place)
{
    struct land_bucket *bucket = &queue->buckets[place];
    uint32_t least = UINT32_MAX;
    for (size_t k = 0; k < bucket->count; k++)
        least = bucket->entries[k].key < least ? bucket->entries[k].key : least;
    queue->least = least;
    for (size_t k = 0; k < bucket->count; k++)
        file(queue, bucket->entries[k]);
    bucket->count = 0;
    queue->filled &= ~(1U << place);
}

bool land_queue_take(land_queue *queue, float *key, uint32_t *item)
{
    if (queue->filled && !(queue->filled & 1))
        spill(queue, (unsigned)__builtin_ctz(queue->filled));
    if (!queue->filled || queue->has_failed)
        return false;
    struct land_bucket *bucket = &queue->buckets[0];
    *item = bucket->entries[--bucket->count].item;
    memcpy(key, &queue->least, sizeof *key);
    queue->filled -= bucket->count == 0;
    return true;
}

void land_queue_clear(land_queue *queue)
{
    for (size_t k = 0; k < LAND_BUCKETS; k++)
        queue->buckets[k].count = 0;
    queue->least = queue->filled = 0;
}

void land_queue_release(land_queue *queue)
{
    for (size_t k = 0; k < LAND_BUCKETS; k++)
        free(queue->buckets[k].entries);
    *queue = (land_queue){0};
}
