/* Filling an mo_error. */
#ifndef MO_BASE_ERROR_H
#define MO_BASE_ERROR_H

#include <stdarg.h>

#include <metaopt/metaopt.h>

/* Control characters become spaces, so that a message is one line whatever it quotes. */
void mo_error_vformat(mo_error *error, const char *format, va_list arguments) MO_PRINTF(2, 0);
void mo_error_format(mo_error *error, const char *format, ...) MO_PRINTF(2, 3);
void mo_error_append(mo_error *error, const char *format, ...) MO_PRINTF(2, 3);
void mo_error_prepend(mo_error *error, const char *format, ...) MO_PRINTF(2, 3);

/* Writes the message and yields `status`: return MO_FAIL(error, MO_ERROR_INPUT, "...", ...); */
#define MO_FAIL(error, status, ...) (mo_error_format(error, __VA_ARGS__), status)
#define MO_OUT_OF_MEMORY(error) MO_FAIL(error, MO_ERROR_MEMORY, "out of memory")

#endif
