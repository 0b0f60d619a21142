/* Arrays that keep their room, because they are emptied and filled again or grow by many items at
 * once. MO_MAKE_ROOM serves the others. */
#ifndef MO_LANDSCAPE_ANALYSIS_ROOM_H
#define MO_LANDSCAPE_ANALYSIS_ROOM_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* `pointer` is the address of the array's. */
static inline bool land_widen(void *pointer, size_t *room, size_t wanted, size_t item_size)
{
    void *items = NULL;
    memcpy((void *)&items, pointer, sizeof items);
    size_t wider = wanted + wanted / 2 + 256;
    items = reallocarray(items, wider, item_size);
    if (!items)
        return false;
    memcpy(pointer, (void *)&items, sizeof items);
    *room = wider;
    return true;
}

/* Whether the array now holds that many items. If memory runs out, it is left as it was. */
#define LAND_ENSURE_ROOM(items, room, wanted)                                                      \
    ((wanted) <= (room) || land_widen((void *)&(items), &(room), wanted, sizeof *(items)))

#endif
