/* The guessed parameters: the nominal ones, and the points of a prior. */
#include <math.h>
#include <string.h>

#include "core/base/names.h"
#include "problems/dose/spec-keys.h"

static const char *const other_names[DOSE_MODELS][DOSE_MOST_PARAMETERS] = {
    [DOSE_EMAX] = {NULL, "Em", "D"},
    [DOSE_SIGMOID_EMAX] = {NULL, "Em", "D"},
    [DOSE_LOG_LINEAR] = {NULL, NULL, "s"},
    [DOSE_QUADRATIC] = {NULL, "beta1", "beta2"},
};

static void append_names(spec_reader *in)
{
    const dose_model_info *model = &dose_models[in->spec->model];
    for (size_t j = 0; j < model->count; j++)
        mo_error_append(&in->error, "%s%s", j ? ", " : "", model->parameters[j]);
}

/* Those not yet given are NaN in `theta`. */
static int32_t set_by_name(spec_reader *in, const char *name, const json_t *value, double *theta)
{
    const dose_model_info *model = &dose_models[in->spec->model];
    mo_hint hint = {.unknown = name};
    for (size_t j = 0; j < model->count; j++) {
        const char *own = model->parameters[j];
        const char *other = other_names[in->spec->model][j];
        mo_hint_offer(&hint, own);
        if (mo_names_match(name, own) || (other && mo_names_match(name, other)))
            return isnan(theta[j]) ? spec_number(in, value, own, &theta[j])
                                   : SPEC_FAIL(in, "%s is given twice; keep one", own);
    }
    mo_error_format(&in->error, "the model %s (%s) has no parameter '%.60s'", model->name,
                    hint.known, name);
    if (mo_hint_is_near(&hint))
        mo_hint_append(&hint, &in->error);
    return 1;
}

static int32_t read_assignments(spec_reader *in, json_t *value, double *theta)
{
    json_t *list = spec_list(in, value, ",");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        json_t *sides = spec_split(in, item, "=");
        if (!sides)
            return 1;
        if (json_array_size(sides) != 2)
            return SPEC_FAIL(in, "'%.60s' is not NAME=VALUE; name every parameter or none%s", item,
                             spec_comma_advice(value));
        if (set_by_name(in, json_string_value(json_array_get(sides, 0)), json_array_get(sides, 1),
                        theta))
            return 1;
    }
    return !list;
}

static int32_t read_by_name(spec_reader *in, json_t *value, double *theta)
{
    const dose_model_info *model = &dose_models[in->spec->model];
    for (size_t j = 0; j < model->count; j++)
        theta[j] = NAN;
    if (json_is_string(value) && read_assignments(in, value, theta))
        return 1;
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach (value, name, number)
        if (set_by_name(in, name, number, theta))
            return 1;
    for (size_t j = 0; j < model->count; j++)
        if (isnan(theta[j])) {
            mo_error_format(&in->error, "%s is missing; the model %s needs ", model->parameters[j],
                            model->name);
            append_names(in);
            return 1;
        }
    return 0;
}

static int32_t read_theta(spec_reader *in, json_t *value, double *theta)
{
    if (json_is_object(value) || (json_is_string(value) && strchr(json_string_value(value), '=')))
        return read_by_name(in, value, theta);
    const dose_model_info *model = &dose_models[in->spec->model];
    json_t *list = spec_list(in, value, ", ");
    if (!list)
        return 1;
    size_t count = json_array_size(list);
    if (count != model->count) {
        mo_error_format(&in->error, "the model %s takes %zu numbers (", model->name, model->count);
        append_names(in);
        mo_error_append(&in->error, "), not %zu%s", count,
                        count > model->count ? spec_comma_advice(value) : "");
        return 1;
    }
    for (size_t j = 0; j < count; j++)
        if (spec_number(in, json_array_get(list, j), model->parameters[j], &theta[j]))
            return 1;
    return 0;
}

int32_t spec_read_parameters(spec_reader *in, json_t *value)
{
    return read_theta(in, value, in->spec->theta);
}

static dose_guess *new_prior(spec_reader *in, size_t count)
{
    if (count == 0 || count > DOSE_MOST_PRIOR_POINTS) {
        mo_error_format(&in->error, "give from 1 to %d points, not %zu", DOSE_MOST_PRIOR_POINTS,
                        count);
        return NULL;
    }
    dose_guess *prior = in->host->allocate(in->host, count, sizeof *prior);
    in->spec->prior = prior;
    in->spec->prior_count = count;
    return prior;
}

static int32_t check_prior(spec_reader *in)
{
    double sum = 0;
    for (size_t i = 0; i < in->spec->prior_count; i++)
        if (spec_check_weight(in, in->spec->prior[i].weight, &sum)) {
            mo_error_prepend(&in->error, "point %zu: ", i + 1);
            return 1;
        }
    return spec_check_sum(in, sum);
}

/* The first that a file has is taken. */
static const char *const weight_titles[][2] = {
    {"weight", "weights"},
    {"probability", "prob"},
    {"probabilities", "probs"},
    {"prior weight", "prior-weight"},
    {"prior probability", "prior-probability"},
    {"w", "weighting"},
};

enum { WEIGHT_TITLES = sizeof weight_titles / sizeof *weight_titles };

static int32_t read_prior_file(spec_reader *in, const char *path)
{
    const dose_model_info *model = &dose_models[in->spec->model];
    size_t count = model->count;
    spec_column columns[DOSE_MOST_PARAMETERS + WEIGHT_TITLES];
    for (size_t j = 0; j < count; j++)
        columns[j] =
            (spec_column){model->parameters[j], .other_name = other_names[in->spec->model][j]};
    for (size_t k = 0; k < WEIGHT_TITLES; k++)
        columns[count + k] =
            (spec_column){weight_titles[k][0], weight_titles[k][1], .takes_unit = true};
    size_t titles = 0;
    if (spec_find_columns(in, path, columns, count + WEIGHT_TITLES, &titles))
        return 1;
    for (size_t k = 1; k < WEIGHT_TITLES && !columns[count].found; k++)
        columns[count] = columns[count + k];
    const char *names[DOSE_MOST_PARAMETERS + 1];
    for (size_t j = 0; j <= count; j++) {
        names[j] = columns[j].found;
        if (j < count && !names[j]) {
            mo_error_format(&in->error, "%s has no column '%s'; its header must name ", path,
                            columns[j].name);
            append_names(in);
            return 1;
        }
    }
    size_t width = count + (names[count] != NULL);
    size_t rows = 0;
    const double *cells = in->host->read_table(in->host, path, names, width, &rows);
    if (!cells)
        return 1;
    if (width == count && titles > count)
        in->host->message(in->host, MO_MESSAGE_WARNING,
                          "%s has no column 'weight', so the guesses count equally; if an unused "
                          "column holds their weights, rename it",
                          path);
    dose_guess *prior = new_prior(in, rows);
    for (size_t i = 0; prior && i < rows; i++) {
        memcpy(prior[i].theta, cells + i * width, count * sizeof *cells);
        prior[i].weight = width > count ? cells[i * width + count] : 1;
    }
    if (prior && !check_prior(in))
        return 0;
    if (in->error.message[0])
        mo_error_prepend(&in->error, "%s: ", path);
    return 1;
}

static int32_t read_points(spec_reader *in, json_t *points, json_t *weights)
{
    if (!json_is_array(points))
        return SPEC_FAIL(in, "give a CSV file, or 'points' as a list of parameter sets");
    size_t count = json_array_size(points);
    if (weights && json_array_size(weights) != count)
        return SPEC_FAIL(in, "'weights' must be a list of %zu numbers, one for each point", count);
    dose_guess *prior = new_prior(in, count);
    for (size_t i = 0; prior && i < count; i++) {
        prior[i].weight = 1;
        if (read_theta(in, json_array_get(points, i), prior[i].theta) ||
            (weights &&
             spec_number(in, json_array_get(weights, i), "a weight", &prior[i].weight))) {
            mo_error_prepend(&in->error, "point %zu: ", i + 1);
            return 1;
        }
    }
    return !prior || check_prior(in);
}

int32_t spec_read_prior(spec_reader *in, json_t *value)
{
    if (json_is_string(value)) {
        const char *path = spec_path(in, json_string_value(value));
        return !path || read_prior_file(in, path);
    }
    if (!json_is_object(value))
        return read_points(in, value, NULL);
    json_t *mode = json_file_member(value, "mode");
    return json_file_check_keys(value, "mode|points|weights", "", &in->error) ||
           read_points(in, json_file_member(value, "points"), json_file_member(value, "weights")) ||
           (mode && spec_read_prior_mode(in, mode));
}

int32_t spec_read_prior_mode(spec_reader *in, json_t *value)
{
    size_t mode = 0;
    if (json_file_choice(value, "mode", "bayes|maximin", &mode, &in->error))
        return 1;
    in->spec->is_maximin = mode == 1;
    return in->spec->prior ? 0 : SPEC_FAIL(in, "there is no prior; give one with -p prior=FILE");
}
