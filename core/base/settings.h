/* Checked values for a parameter table. metaopt.h declares the calls that read them. */
#ifndef MO_BASE_SETTINGS_H
#define MO_BASE_SETTINGS_H

#include <stdbool.h>

#include <metaopt/metaopt.h>

/* `owner` names the table in messages. It, `table` and `implied` must outlive the settings. */
mo_status mo_settings_create(const char *owner, const mo_parameter *table,
                             const mo_implied_default *implied, mo_settings **settings,
                             mo_error *error);
void mo_settings_destroy(mo_settings *settings);

/* A refused value leaves the old one in force. */
mo_status mo_settings_set(mo_settings *settings, const char *name, const char *text,
                          mo_error *error);
/* Fails if a parameter that must be given has no value. */
mo_status mo_settings_require(const mo_settings *settings, mo_error *error);

/* Whether the value was set, rather than left to a default. */
bool mo_settings_given(const mo_settings *settings, const char *name);
/* Whether a number was set to other than the table's default. A result's settings, typed in
 * again, name every parameter, so being given alone does not show an intent. */
bool mo_settings_changed(const mo_settings *settings, const char *name);
bool mo_settings_is(const mo_settings *settings, const char *name, const char *text);

/* What a parameter accepts, to follow "must be": "a whole number from 1 to 9". */
void mo_parameter_domain(const mo_parameter *parameter, char *text, size_t size);

/* Refuses a number like 10.000 that starts in the first `length` bytes of a count's text. */
mo_status mo_count_check_spelling(const char *name, const char *text, size_t length,
                                  mo_error *error);

#endif
