/* The dose problem's keys, each taken from the command line or else from the spec file. */
#include <math.h>
#include <string.h>

#include "core/base/names.h"
#include "problems/dose/spec-keys.h"

enum { LONGEST_LABEL = 100 };

#define TEXT_KEY(name, help) {name, MO_TYPE_TEXT, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL, help}
#define COUNT_KEY(name, most, help)                                                                \
    {name, MO_TYPE_INTEGER, MO_PARAMETER_OPTIONAL, NULL, 1, most, NULL, help}

/* None has a default, which would override the file. */
const mo_parameter dose_parameters[] = {
    {"spec", MO_TYPE_FILE, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL,
     "a JSON file with any of the keys below; the command line overrides it"},
    TEXT_KEY("id", "the design's name; chooses a case where the spec lists several"),
    TEXT_KEY("model", "cr, emax, sigmoid_emax, log_linear, exponential, quadratic or logistic"),
    TEXT_KEY("parameters", "the guesses, in order or by name: a_e=-3.5,b_e=1,a_t=-6,b_t=0.72"),
    TEXT_KEY("dose-range", "the lowest and the highest dose: 0,10"),
    TEXT_KEY("mtd-cap", "give no dose whose guessed toxicity rate is above this: 0.2"),
    {"max-dose", MO_TYPE_REAL, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL, "give no dose above this"},
    TEXT_KEY("dose-levels", "the only strengths available: 0,2.5,5,10"),
    TEXT_KEY("criterion", "D (if left out), A, c:obd, c:mtd:RATE, c:med:EFFECT, c:edp:SHARE, or a "
                          "sum such as 0.5*D+0.5*c:obd"),
    TEXT_KEY("prior", "a CSV file of guesses: a column for each parameter, and perhaps weight"),
    {"prior-mode", MO_TYPE_CHOICE, MO_PARAMETER_OPTIONAL, NULL, 0, 0, "bayes|maximin",
     "be best on average over the prior (if left out), or in its worst case"},
    TEXT_KEY("min-weights", "least shares of the patients, as dose:weight: 0:0.2,5:0.1"),
    COUNT_KEY("max-doses", DOSE_MOST_DOSES, "the most doses that the design may have"),
    COUNT_KEY("patients", DOSE_MOST_PATIENTS, "round the design to this many patients"),
    COUNT_KEY("cohort", DOSE_MOST_PATIENTS, "allocate the patients in groups of this size"),
    TEXT_KEY("unit", "the doses' unit, for the report: mg"),
    TEXT_KEY("compare", "a CSV file of your own design: dose, and weight or patients"),
    {0},
};

static int32_t read_label(spec_reader *in, const json_t *value, const char **label)
{
    const char *text = json_string_value(value);
    size_t length = json_string_length(value);
    bool is_plain = text && length <= LONGEST_LABEL;
    for (size_t i = 0; is_plain && i < length; i++)
        is_plain = (unsigned char)text[i] >= ' ';
    if (!is_plain)
        return SPEC_FAIL(in, "give text of at most %d bytes on one line, not '%s'", LONGEST_LABEL,
                         json_file_show(value).text);
    if (length == 0)
        return 0;
    char *copy = in->host->allocate(in->host, length + 1, 1);
    *label = copy ? memcpy(copy, text, length + 1) : NULL;
    return !copy;
}

static int32_t read_id(spec_reader *in, json_t *value)
{
    return read_label(in, value, &in->spec->id);
}

static int32_t read_unit(spec_reader *in, json_t *value)
{
    return read_label(in, value, &in->spec->unit);
}

static int32_t read_model(spec_reader *in, json_t *value)
{
    if (json_file_is_word(value, "simon"))
        return SPEC_FAIL(in, "two-stage designs have a problem of their own; run simon in place of "
                             "dose, and see 'metaopt describe simon'");
    mo_hint hint = {.unknown = json_is_string(value) ? json_string_value(value) : ""};
    for (size_t model = 0; model < DOSE_MODELS; model++) {
        in->spec->model = (dose_model)model;
        if (json_file_is_word(value, dose_models[model].name))
            return 0;
        mo_hint_offer(&hint, dose_models[model].name);
    }
    mo_error_format(&in->error, "there is no model '%s'", json_file_show(value).text);
    mo_hint_append(&hint, &in->error);
    return 1;
}

static int32_t read_mtd_cap(spec_reader *in, json_t *value)
{
    return spec_fraction(in, value, "the toxicity rate", &in->spec->mtd_cap);
}

static int32_t read_max_dose(spec_reader *in, json_t *value)
{
    return spec_number(in, value, "the dose", &in->spec->max_dose);
}

static int32_t read_max_doses(spec_reader *in, json_t *value)
{
    dose_spec *spec = in->spec;
    if (spec_count(in, value, DOSE_MOST_DOSES, &spec->max_doses))
        return 1;
    if (spec->max_doses < spec->pinned.count)
        return SPEC_FAIL(in, "allow at least the %zu doses that min-weights names, not %zu",
                         spec->pinned.count, spec->max_doses);
    return 0;
}

static int32_t read_patients(spec_reader *in, json_t *value)
{
    return spec_count(in, value, DOSE_MOST_PATIENTS, &in->spec->patients);
}

static int32_t read_cohort(spec_reader *in, json_t *value)
{
    dose_spec *spec = in->spec;
    if (spec_count(in, value, DOSE_MOST_PATIENTS, &spec->cohort))
        return 1;
    if (spec->patients == 0)
        return SPEC_FAIL(in, "give the trial's size too, with -p patients=N");
    size_t spare = spec->patients % spec->cohort;
    if (spare == 0)
        return 0;
    return SPEC_FAIL(in,
                     "%zu patients do not make whole cohorts of %zu; set patients to a "
                     "multiple, such as %zu",
                     spec->patients, spec->cohort, spec->patients - spare + spec->cohort);
}

/* A reader may rely on the keys above its own. */
static const struct spec_key {
    const char *name;
    int32_t (*read)(spec_reader *in, json_t *value);
    const char *if_missing; /* NULL for an optional key */
} keys[] = {
    {"model", read_model, "the dose-response model, such as cr or emax"},
    {"parameters", spec_read_parameters, "your guess at the model's parameters"},
    {"dose-range", spec_read_range, "the lowest and the highest dose, as in 0,10"},
    {"id", read_id, NULL},
    {"unit", read_unit, NULL},
    {"mtd-cap", read_mtd_cap, NULL},
    {"max-dose", read_max_dose, NULL},
    {"dose-levels", spec_read_levels, NULL},
    {"criterion", spec_read_criterion, NULL},
    {"prior", spec_read_prior, NULL},
    {"prior-mode", spec_read_prior_mode, NULL},
    {"min-weights", spec_read_min_weights, NULL},
    {"max-doses", read_max_doses, NULL},
    {"patients", read_patients, NULL},
    {"cohort", read_cohort, NULL},
    {"compare", spec_read_compare, NULL},
};

enum { KEYS = sizeof keys / sizeof *keys };

static int32_t check_file_keys(spec_reader *in, json_t *file, const char *path)
{
    char known[KEYS * 16] = "";
    for (size_t k = 0, used = 0; k < KEYS; k++, used = strlen(known))
        snprintf(known + used, sizeof known - used, "%s%s", k ? "|" : "", keys[k].name);
    if (json_file_check_keys(file, known, JSON_FILE_ANSWER_KEYS, &in->error) == MO_OK)
        return 0;
    mo_error_prepend(&in->error, "%s: ", path);
    return 1;
}

/* A solved case holds its design under these keys; elsewhere they are meant as input. */
static void warn_of_design(const mo_host *host, json_t *file, const char *path)
{
    const char *key = json_file_member(file, "doses") ? "doses" : "weights";
    if (json_file_member(file, key) && !json_file_member(file, "criterion_value") &&
        !json_file_member(file, "loss"))
        host->message(host, MO_MESSAGE_WARNING,
                      "%s: '%s' is passed over; give the available doses as dose-levels, or a "
                      "design of your own as compare",
                      path, key);
}

/* A typed null takes away what the file gives. */
static int32_t parse_typed(spec_reader *in, const char *name, const char *text, json_t **value)
{
    bool is_label = strcmp(name, "id") == 0 || strcmp(name, "unit") == 0;
    char first = text[strspn(text, " \t\r\n")];
    json_t *made = NULL;
    if (first == '"' || (!is_label && (first == '[' || first == '{')) ||
        strcmp(text, "null") == 0) {
        if (json_file_parse(text, strlen(text), &made, &in->error))
            return 1;
    } else {
        made = json_string_nocheck(text);
    }
    made = spec_keep(in, made);
    *value = json_is_null(made) ? NULL : made;
    return !made;
}

static int32_t read_key(spec_reader *in, const struct spec_key *key, json_t *file, const char *path)
{
    const char *typed = in->host->text(in->host, key->name);
    json_t *value = typed ? NULL : json_file_member(file, key->name);
    in->source = typed ? NULL : path;
    if ((typed && parse_typed(in, key->name, typed, &value)) || (value && key->read(in, value))) {
        if (in->error.message[0])
            mo_error_prepend(&in->error, "%s%s%s: ", in->source ? path : "", in->source ? ": " : "",
                             key->name);
        return 1;
    }
    if (value || !key->if_missing)
        return 0;
    return SPEC_FAIL(in,
                     "%s is missing: %s; give it with -p %s=... or in %s, and see "
                     "'metaopt describe dose'",
                     key->name, key->if_missing, key->name, path ? path : "-p spec=FILE");
}

static int32_t read_keys(spec_reader *in)
{
    const mo_host *host = in->host;
    const char *path = host->text(host, "spec");
    json_t *file = NULL;
    if (path && (json_file_read_case(path, host->text(host, "id"), &file, &in->error) ||
                 !spec_keep(in, file) || check_file_keys(in, file, path)))
        return 1;
    if (path)
        warn_of_design(host, file, path);
    for (size_t k = 0; k < KEYS; k++)
        if (read_key(in, &keys[k], file, path))
            return 1;
    return 0;
}

int32_t dose_spec_read(const mo_host *host, dose_spec *spec)
{
    *spec = (dose_spec){.mtd_cap = NAN,
                        .max_dose = NAN,
                        .parts = {{.type = DOSE_D, .weight = 1}},
                        .part_count = 1,
                        .cohort = 1};
    spec_reader in = {.host = host, .spec = spec, .kept = json_array()};
    int32_t failed = read_keys(&in);
    json_decref(in.kept);
    return failed && in.error.message[0] ? host->fail(host, "%s", in.error.message) : failed;
}
