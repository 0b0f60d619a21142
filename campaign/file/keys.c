#include "campaign/file/keys.h"

#include <math.h>
#include <string.h>

#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/fields.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/settings.h"

enum { ANYWHERE = SECTION_CAMPAIGN | SECTION_ALGORITHM | SECTION_PROBLEM };
enum { NOT_ALGORITHM = SECTION_CAMPAIGN | SECTION_PROBLEM };
enum { NOT_CAMPAIGN = SECTION_ALGORITHM | SECTION_PROBLEM };

/* The keys that are no parameter of an algorithm or a problem. */
typedef struct own_key {
    const char *name;
    unsigned sections;
    enum { OPTION, AMOUNT_OPTION, WHOLE, SECONDS, AMOUNT, LABEL, POOL } role;
    list_kind list;
    double least, most; /* of a whole number */
} own_key;

static const own_key own_keys[] = {
    {"seed", SECTION_CAMPAIGN, WHOLE, LIST_OF_WHOLES, 0, MO_INTEGER_MOST},
    {"runs", ANYWHERE, WHOLE, LIST_OF_WHOLES, 1, 1e7},
    {"evals", ANYWHERE, AMOUNT_OPTION, LIST_OF_NUMBERS, 0, 0},
    {"time", ANYWHERE, AMOUNT_OPTION, LIST_OF_NUMBERS, 0, 0},
    {"target", ANYWHERE, AMOUNT_OPTION, LIST_OF_NUMBERS, 0, 0},
    {"stall", ANYWHERE, AMOUNT_OPTION, LIST_OF_NUMBERS, 0, 0},
    {"horizon", ANYWHERE, AMOUNT_OPTION, LIST_OF_NUMBERS, 0, 0},
    {"polish", ANYWHERE, OPTION, LIST_OF_WORDS, 0, 0},
    {"guides", ANYWHERE, OPTION, LIST_OF_WORDS, 0, 0},
    {"repeats", ANYWHERE, OPTION, LIST_OF_WHOLES, 0, 0},
    {"controller", SECTION_ALGORITHM, OPTION, LIST_OF_TEXTS, 0, 0},
    {"maximise", NOT_ALGORITHM, OPTION, LIST_OF_WORDS, 0, 0},
    {"tolerance", NOT_ALGORITHM, OPTION, LIST_OF_NUMBERS, 0, 0},
    {"cutoff", ANYWHERE, SECONDS, LIST_OF_NUMBERS, 0, 0},
    {"hang", ANYWHERE, SECONDS, LIST_OF_NUMBERS, 0, 0},
    {"cost", NOT_CAMPAIGN, AMOUNT, LIST_OF_NUMBERS, 0, 0},
    {"label", NOT_CAMPAIGN, LABEL, LIST_OF_ONE, 0, 0},
    {"family", SECTION_PROBLEM, LABEL, LIST_OF_ONE, 0, 0},
    {"pool", SECTION_PROBLEM, POOL, LIST_OF_WORDS, 0, 0},
    {0},
};

/* Marks one of those where the owner has a parameter of the same name. */
#define OWN_PREFIX "run."

static const mo_settings *settings_of(const section_owner *owner)
{
    if (owner->kind == SECTION_CAMPAIGN)
        return NULL;
    return owner->problem ? mo_problem_settings(owner->problem) : mo_solver_settings(owner->solver);
}

static const mo_parameter *parameter_in(const mo_settings *settings, const char *name)
{
    for (size_t i = 0; settings && i < mo_settings_count(settings); i++)
        if (mo_names_match(mo_settings_parameter(settings, i)->name, name))
            return mo_settings_parameter(settings, i);
    return NULL;
}

static list_kind list_for(const mo_parameter *parameter)
{
    switch (parameter->type) {
    case MO_TYPE_INTEGER:
        return LIST_OF_WHOLES;
    case MO_TYPE_REAL:
        return LIST_OF_NUMBERS;
    default:
        return parameter->type == MO_TYPE_CHOICE ? LIST_OF_WORDS : LIST_OF_TEXTS;
    }
}

static mo_status read_parameter(const section_owner *owner, const mo_parameter *parameter,
                                const char *text, json_t **value, mo_error *error)
{
    /* Which form runs depends on the problem, so either may accept a value. */
    const mo_parameter *discrete = parameter_in(owner->discrete, parameter->name);
    if (discrete) {
        mo_status status = mo_settings_set(owner->discrete, discrete->name, text, error);
        if (status == MO_OK)
            *value = value_of_setting(discrete, mo_settings_text(owner->discrete, discrete->name));
        if (status == MO_OK || discrete == parameter)
            return status;
    }
    mo_status status = owner->problem ? mo_problem_set(owner->problem, parameter->name, text, error)
                                      : mo_solver_set(owner->solver, parameter->name, text, error);
    if (status == MO_OK)
        *value = value_of_setting(parameter, mo_settings_text(settings_of(owner), parameter->name));
    return status;
}

static mo_status read_option(const section_owner *owner, const char *name, const char *text,
                             json_t **value, mo_error *error)
{
    const mo_settings *options = mo_solver_options(owner->solver);
    if (mo_names_match(text, "true") || mo_names_match(text, "false"))
        text = mo_names_match(text, "true") ? "yes" : "no";
    mo_status status = mo_solver_set_option(owner->solver, name, text, error);
    if (status == MO_OK)
        *value = value_of_setting(parameter_in(options, name), mo_settings_text(options, name));
    return status;
}

static mo_status read_amount(const section_owner *owner, const own_key *key, const char *text,
                             json_t **value, mo_error *error)
{
    amount read;
    mo_status status = amount_read(text, NULL, NULL, &read, error);
    if (status != MO_OK) {
        mo_error_prepend(error, "%s: ", key->name);
        return status;
    }
    if (key->role == AMOUNT_OPTION && !read.has_names)
        return read_option(owner, key->name, mo_number_exact(read.value).text, value, error);
    if (!read.has_names && read.value <= 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s must be above 0", key->name);
    *value = read.has_names ? json_string(read.text) : value_of_number(read.value);
    return MO_OK;
}

static mo_status read_own(const section_owner *owner, const own_key *key, const char *text,
                          json_t **value, mo_error *error)
{
    double number = NAN;
    bool is_number = mo_number_parse(text, &number);
    const mo_parameter *pooled = parameter_in(settings_of(owner), text);
    switch (key->role) {
    case OPTION:
        return read_option(owner, key->name, text, value, error);
    case AMOUNT_OPTION:
    case AMOUNT:
        return read_amount(owner, key, text, value, error);
    case WHOLE:
        if (!is_number || number != floor(number) || number < key->least || number > key->most)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s must be a whole number from %.0f to %.0f, not '%.100s'", key->name,
                           key->least, key->most, text);
        break;
    case SECONDS:
        if (!is_number || number <= 0)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s must be a number of seconds above 0, not '%.100s'", key->name, text);
        break;
    case POOL:
        if (!pooled && !mo_names_match(text, "none"))
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "pool must list parameters of the problem, or be none; not '%.100s'",
                           text);
        *value = json_string(pooled ? pooled->name : "none");
        return MO_OK;
    case LABEL:
        if (*text == '\0' || strlen(text) > 200)
            return MO_FAIL(error, MO_ERROR_INPUT, "a %s has from 1 to 200 bytes", key->name);
        *value = json_string(text);
        return MO_OK;
    }
    *value = value_of_number(number);
    return MO_OK;
}

static mo_status find_own_key(const section_owner *owner, const char *typed, const own_key **found,
                              mo_error *error)
{
    const char *name = typed;
    if (strncmp(name, OWN_PREFIX, strlen(OWN_PREFIX)) == 0)
        name += strlen(OWN_PREFIX);
    name = strcmp(name, "maximize") == 0 ? "maximise" : name;
    mo_hint hint = {.unknown = name};
    const mo_settings *settings = settings_of(owner);
    for (size_t i = 0; settings && i < mo_settings_count(settings); i++)
        mo_hint_offer(&hint, mo_settings_parameter(settings, i)->name);
    for (size_t i = 0; owner->discrete && i < mo_settings_count(owner->discrete); i++)
        if (!parameter_in(settings, mo_settings_parameter(owner->discrete, i)->name))
            mo_hint_offer(&hint, mo_settings_parameter(owner->discrete, i)->name);
    for (*found = own_keys; (*found)->name; ++*found) {
        unsigned sections = (*found)->sections;
        if (strcmp((*found)->name, name) == 0)
            return sections & owner->kind
                       ? MO_OK
                       : MO_FAIL(error, MO_ERROR_INPUT, "%s belongs under %s", name,
                                 sections & SECTION_PROBLEM     ? "[problem NAME]"
                                 : sections & SECTION_ALGORITHM ? "[algorithm NAME]"
                                                                : "[campaign]");
        if (sections & owner->kind)
            mo_hint_offer(&hint, (*found)->name);
    }
    mo_error_format(error, "this section has no key '%.100s'", typed);
    mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

/* Takes over `list`. */
static mo_status keep(section_keys *keys, const mo_parameter *parameter, const own_key *key,
                      json_t *list, mo_error *error)
{
    bool is_swept = parameter || key->role == OPTION || key->role == AMOUNT_OPTION;
    bool is_list = is_swept || key->role == POOL;
    json_t **object = parameter ? &keys->values : is_swept ? &keys->options : &keys->controls;
    mo_status status = MO_OK;
    if (!*object)
        *object = json_object();
    if (!is_list && json_array_size(list) > 1)
        status = MO_FAIL(error, MO_ERROR_INPUT, "%s takes one value", key->name);
    else if (json_object_set(*object, parameter ? parameter->name : key->name,
                             is_list ? list : json_array_get(list, 0)) != 0)
        status = MO_OUT_OF_MEMORY(error);
    json_decref(list);
    return status;
}

static bool is_count(const section_owner *owner, const mo_parameter *parameter, const own_key *key)
{
    parameter = parameter ? parameter : parameter_in(mo_solver_options(owner->solver), key->name);
    return parameter ? parameter->type == MO_TYPE_INTEGER : key->role == WHOLE;
}

static mo_status read_key(const section_owner *owner, const char *name, const char *text,
                          section_keys *keys, mo_error *error)
{
    const mo_parameter *parameter = parameter_in(settings_of(owner), name);
    parameter = parameter ? parameter : parameter_in(owner->discrete, name);
    const own_key *key = NULL;
    mo_status status = parameter ? MO_OK : find_own_key(owner, name, &key, error);
    /* Before ranges and formulas are worked out, which loses the spelling. */
    if (status == MO_OK && is_count(owner, parameter, key))
        status = mo_count_check_spelling(name, text, strcspn(text, "#;"), error);
    if (status != MO_OK)
        return status;
    json_t *list = NULL;
    status = list_split(text, parameter ? list_for(parameter) : key->list, &list, error);
    if (status != MO_OK)
        mo_error_prepend(error, "%s: ", name);
    for (size_t i = 0; i < json_array_size(list) && status == MO_OK; i++) {
        const char *item = json_string_value(json_array_get(list, i));
        json_t *value = NULL;
        status = parameter ? read_parameter(owner, parameter, item, &value, error)
                           : read_own(owner, key, item, &value, error);
        if (status == MO_OK && json_array_set_new(list, i, value) != 0)
            status = MO_OUT_OF_MEMORY(error);
    }
    if (status == MO_OK)
        return keep(keys, parameter, key, list, error);
    json_decref(list);
    return status;
}

mo_status keys_read(const char *path, const json_t *section, const section_owner *owner,
                    section_keys *keys, mo_error *error)
{
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(section, "keys"), name, entry) {
        mo_status status = read_key(owner, name, mo_json_member_text(entry, "text"), keys, error);
        if (status != MO_OK) {
            mo_error_prepend(error, "%s, line %lld: ", path,
                             (long long)mo_json_member_integer(entry, "line"));
            return status;
        }
    }
    return MO_OK;
}

bool keys_start_with_colon(const char *line)
{
    mo_field word = {line, strcspn(line, " \t:")};
    if (line[word.length + strspn(line + word.length, " \t")] != ':')
        return false;
    const own_key *key = own_keys;
    while (key->name && !mo_field_is_name(word, key->name))
        key++;
    return key->name || mo_field_is_name(word, "maximize");
}

void keys_release(section_keys *keys)
{
    json_decref(keys->values);
    json_decref(keys->options);
    json_decref(keys->controls);
    *keys = (section_keys){0};
}
