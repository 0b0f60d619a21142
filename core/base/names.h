/* Matching the names that users type, and hints for those that match nothing. */
#ifndef MO_BASE_NAMES_H
#define MO_BASE_NAMES_H

#include <stdbool.h>

#include <metaopt/metaopt.h>

/* Letter case does not matter, and '-' and '_' are the same. */
bool mo_names_match(const char *a, const char *b);

/* The choice at `position`, from 0, in "first|second|..." with its length; NULL past the last. */
const char *mo_choice_at(const char *choices, size_t position, size_t *length);

/* Start as {.unknown = name}, offer each known name, then append the hint to a message. */
typedef struct mo_hint {
    const char *unknown;
    char nearest[64];
    size_t distance; /* in halves of an edit */
    char known[400];
} mo_hint;

void mo_hint_offer(mo_hint *hint, const char *known);
/* Whether some known name is close enough to be what was meant. */
bool mo_hint_is_near(const mo_hint *hint);
void mo_hint_append(const mo_hint *hint, mo_error *error);

#endif
