#include "campaign/logs/subjects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/logs/bbob.h"
#include "campaign/logs/read.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/text.h"

enum { LONGEST_NAME = 4096, MOST_VALUES = 1000 };

/* Takes over `value`; false if that is NULL. */
static bool replace(json_t **member, json_t *value)
{
    if (value) {
        json_decref(*member);
        *member = value;
    }
    return value != NULL;
}

/* Leaves *values as it is if the description has no such member. */
static mo_status take_values(const json_t *described, const char *member, json_t **values,
                             mo_error *error)
{
    json_t *given = json_object_get(described, member), *value = NULL;
    if (!given)
        return MO_OK;
    bool fits = json_is_object(given) && json_object_size(given) <= MOST_VALUES;
    const char *key = NULL;
    json_object_foreach (given, key, value)
        fits = fits && (json_is_string(value) || json_is_number(value));
    if (!fits)
        return MO_FAIL(error, MO_ERROR_INPUT, "the %s must be at most %d named texts and numbers",
                       member, MOST_VALUES);
    if (!replace(values, values_merge(given, NULL)))
        return MO_OUT_OF_MEMORY(error);
    json_object_foreach (*values, key, value)
        if (json_is_real(value))
            json_object_set_new(*values, key, value_of_number(json_real_value(value)));
    return MO_OK;
}

/* So that no name can move a terminal's cursor or break a line. */
static char *printable(const char *text)
{
    char *copy = mo_text_as_utf8(text);
    for (char *c = copy; c && *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    return copy;
}

static mo_status add_subject(const json_t *described, const char *name, const char *label,
                             campaign_subjects *list, mo_error *error)
{
    if (strlen(name) > LONGEST_NAME || strlen(label) > LONGEST_NAME)
        return MO_FAIL(error, MO_ERROR_INPUT, "a name or label is over the limit of %d bytes",
                       LONGEST_NAME);
    char *text = printable(name);
    campaign_subject *subject = text ? plan_add_subject(list, text) : NULL;
    free(text);
    if (subject && *label)
        subject->label = printable(label);
    if (!subject || (*label && !subject->label))
        return MO_OUT_OF_MEMORY(error);
    subject->imported = true;
    mo_status status = take_values(described, "settings", &subject->values, error);
    return status == MO_OK ? take_values(described, "options", &subject->options, error) : status;
}

/* The caller releases *rows, which has one if the subject has been imported before. */
static mo_status find_earlier(campaign_store *store, const char *sql,
                              const campaign_subject *subject, json_t **rows, mo_error *error)
{
    return store_query(store, sql,
                       json_pack("[sOO]", subject->name, subject->values, subject->options), rows,
                       error);
}

#define EARLIER "WHERE (name, settings, options, imported) = (?, ?, ?, 1)"

static mo_status algorithm_agrees(campaign_store *store, const campaign_subject *algorithm,
                                  mo_error *error)
{
    json_t *rows = NULL;
    mo_status status =
        find_earlier(store, "SELECT label FROM algorithms " EARLIER, algorithm, &rows, error);
    const char *earlier = mo_json_member_text(json_array_get(rows, 0), "label");
    const char *label = algorithm->label ? algorithm->label : "";
    if (json_array_size(rows) > 0 && strcmp(earlier, label) != 0)
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "%.200s has the label '%.200s' here, and '%.200s' in earlier runs; give "
                         "it one label, or two names",
                         algorithm->name, label, earlier);
    json_decref(rows);
    return status;
}

mo_status subject_add_algorithm(campaign_store *store, const json_t *described, const char *name,
                                campaign_plan *plan, mo_error *error)
{
    const char *label = name ? "" : mo_json_member_text(described, "label");
    name = name ? name : mo_json_member_text(described, "name");
    if (!*name)
        return MO_FAIL(error, MO_ERROR_INPUT, "the algorithm has no name; give it one with --name");
    mo_status status = add_subject(described, name, label, &plan->algorithms, error);
    if (status != MO_OK)
        return status;
    campaign_subject *algorithm = plan->algorithms.items[plan->algorithms.count - 1];
    double revision = mo_json_member_number(described, "revision");
    algorithm->revision = is_count(revision, 0) ? (uint32_t)fmin(revision, INT32_MAX) : 0;
    return algorithm_agrees(store, algorithm, error);
}

/* 1e3 is 1000. */
static bool is_same_value(const json_t *a, const json_t *b)
{
    mo_number_text rooms[2];
    double numbers[2];
    const char *first = value_text(a, &rooms[0]), *second = value_text(b, &rooms[1]);
    return strcmp(first, second) == 0 ||
           (mo_number_parse(first, &numbers[0]) && mo_number_parse(second, &numbers[1]) &&
            numbers[0] == numbers[1]);
}

static bool is_part_of(json_t *part, const json_t *whole)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (part, key, value)
        if (!json_object_get(whole, key) || !is_same_value(value, json_object_get(whole, key)))
            return false;
    return true;
}

/* It must give all that the campaign's file gave, and may leave out the defaults. */
static const campaign_subject *find_ours(const campaign_subjects *ours,
                                         const campaign_subject *problem)
{
    for (size_t i = 0; i < ours->count && !ours->items[i]->imported; i++) {
        const campaign_subject *own = ours->items[i];
        bool is_named = strchr(own->name, '/') ? strcmp(own->name, problem->name) == 0
                                               : mo_names_match(own->name, problem->name);
        if (is_named && is_part_of(own->values, problem->parameters) &&
            is_part_of(problem->parameters, own->parameters))
            return own;
    }
    return NULL;
}

/* A spreadsheet keeps fewer digits. */
static mo_status take_optimum(campaign_subject *problem, double known, mo_error *error)
{
    if (fabs(problem->optimum - known) > 1e-6 * fmax(1, fabs(known)))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the optimum of %.200s is %s here, but is known to be %s; if it is another "
                       "problem, give it another name",
                       problem->name, mo_number_exact(problem->optimum).text,
                       mo_number_exact(known).text);
    problem->optimum = isnan(known) ? problem->optimum : known;
    return MO_OK;
}

/* 0 is an unknown one. */
static mo_status take_dimension(campaign_subject *problem, size_t known, mo_error *error)
{
    if (known > 0 && problem->dimension > 0 && problem->dimension != known)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the dimension of %.200s is %zu here, but %zu in other runs with these "
                       "parameters; if it is another problem, write dim=%zu under 'parameters'",
                       problem->name, problem->dimension, known, problem->dimension);
    problem->dimension = known > 0 ? known : problem->dimension;
    return MO_OK;
}

static mo_status take_label(campaign_subject *problem, const char *known, mo_error *error)
{
    if (*known && problem->label && strcmp(problem->label, known) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%.200s has the label '%.200s' here, and '%.200s' in earlier runs; if it is "
                       "another problem, give it another name under 'problem'",
                       problem->name, problem->label, known);
    if (!*known || problem->label)
        return MO_OK;
    problem->label = strdup(known);
    return problem->label ? MO_OK : MO_OUT_OF_MEMORY(error);
}

static mo_status take_after(campaign_subject *problem, const campaign_subject *own,
                            const json_t *described, mo_error *error)
{
    char *name = strdup(own->name);
    if (!name)
        return MO_OUT_OF_MEMORY(error);
    free(problem->name);
    problem->name = name;
    replace(&problem->parameters, json_incref(own->parameters));
    if (!json_object_get(described, "pooled"))
        replace(&problem->pooled, json_incref(own->pooled));
    if (!json_object_get(described, "options") && problem_maximises(own))
        json_object_set_new(problem->options, "maximise", json_string("yes"));
    problem->off_centre = own->off_centre;
    problem->noisy = own->noisy;
    mo_status status = take_dimension(problem, own->dimension, error);
    return status != MO_OK || problem_maximises(problem)
               ? status
               : take_optimum(problem, own->optimum, error);
}

/* Without both, its runs would stand apart from ours, and have no optimum. */
static mo_status take_bbob_optimum(campaign_subject *problem, mo_error *error)
{
    int number = bbob_number_of(problem->name);
    if (!number || problem_maximises(problem))
        return MO_OK;
    double least = bbob_least_value(number, mo_json_member_number(problem->parameters, "instance"));
    if (isnan(least) || !is_count(mo_json_member_number(problem->parameters, "dim"), 1))
        return MO_FAIL(error, MO_ERROR_INPUT, "%s needs parameters such as dim=10 instance=1",
                       problem->name);
    return take_optimum(problem, least, error);
}

static mo_status take_facts(campaign_subject *problem, const json_t *described, mo_error *error)
{
    mo_status status = take_values(described, "parameters", &problem->parameters, error);
    if (!json_object_get(described, "parameters"))
        replace(&problem->parameters, json_incref(problem->values));
    /* The settings identify it, so they must follow parameters that were edited. */
    if (!json_object_get(described, "settings") ||
        !is_part_of(problem->values, problem->parameters))
        replace(&problem->values, json_incref(problem->parameters));
    const json_t *pooled = json_object_get(described, "pooled");
    for (size_t i = 0; i < json_array_size(pooled); i++)
        if (json_is_string(json_array_get(pooled, i)))
            json_array_append(problem->pooled, json_array_get(pooled, i));
    if (!pooled && json_object_get(problem->parameters, "instance"))
        json_array_append_new(problem->pooled, json_string("instance"));
    double dimension = mo_json_member_number(described, "dimension");
    if (isnan(dimension))
        dimension = mo_json_member_number(problem->parameters, "dim");
    problem->dimension = is_count(dimension, 1) ? (size_t)dimension : 0;
    problem->optimum = mo_json_member_number(described, "optimum");
    return status;
}

/* Saving it again must not change what earlier runs were made on. */
static mo_status problem_agrees(campaign_store *store, campaign_subject *problem, mo_error *error)
{
    json_t *rows = NULL;
    mo_status status =
        find_earlier(store, "SELECT * FROM problems " EARLIER, problem, &rows, error);
    const json_t *row = json_array_get(rows, 0);
    json_t *earlier = json_loads(mo_json_member_text(row, "parameters"), 0, NULL);
    if (json_is_object(earlier) && is_part_of(problem->parameters, earlier))
        replace(&problem->parameters, json_incref(earlier));
    if (!is_part_of(earlier, problem->parameters))
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "%.200s has the problem_settings of earlier runs, but other parameters; "
                         "delete that column",
                         problem->name);
    if (status == MO_OK)
        status = take_optimum(problem, mo_json_member_number(row, "optimum"), error);
    if (status == MO_OK)
        status = take_dimension(problem, (size_t)mo_json_member_integer(row, "dimension"), error);
    if (status == MO_OK)
        status = take_label(problem, mo_json_member_text(row, "label"), error);
    if (isnan(problem->off_centre))
        problem->off_centre = mo_json_member_number(row, "off_centre");
    problem->noisy |= mo_json_member_integer(row, "noisy") != 0;
    json_decref(earlier);
    json_decref(rows);
    return status;
}

mo_status subject_add_problem(campaign_store *store, const json_t *described,
                              const campaign_subjects *ours, campaign_plan *plan, mo_error *error)
{
    const char *name = mo_json_member_text(described, "name");
    if (!*name)
        return MO_FAIL(error, MO_ERROR_INPUT, "the problem has no name");
    mo_status status = add_subject(described, name, mo_json_member_text(described, "label"),
                                   &plan->problems, error);
    if (status != MO_OK)
        return status;
    campaign_subject *problem = plan->problems.items[plan->problems.count - 1];
    status = take_facts(problem, described, error);
    const campaign_subject *own = status == MO_OK ? find_ours(ours, problem) : NULL;
    if (own)
        status = take_after(problem, own, described, error);
    if (status == MO_OK)
        status = take_bbob_optimum(problem, error);
    return status == MO_OK ? problem_agrees(store, problem, error) : status;
}

mo_status subjects_agree_with_earlier(campaign_store *store, campaign_plan *plan, mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t i = 0; i < plan->algorithms.count && status == MO_OK; i++)
        if (plan->algorithms.items[i]->imported)
            status = algorithm_agrees(store, plan->algorithms.items[i], error);
    for (size_t i = 0; i < plan->problems.count && status == MO_OK; i++)
        if (plan->problems.items[i]->imported)
            status = problem_agrees(store, plan->problems.items[i], error);
    return status;
}
