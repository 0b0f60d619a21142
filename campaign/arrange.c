/* The order, groups and titles in which a plan is shown. */
#include <stdlib.h>
#include <string.h>

#include "campaign/plan.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"

static int by_identity(const void *first, const void *second)
{
    const campaign_subject *a = *(campaign_subject *const *)first;
    const campaign_subject *b = *(campaign_subject *const *)second;
    int order = a->imported - b->imported;
    order = order ? order : strverscmp(a->name, b->name);
    order = order ? order : values_compare(a->parameters, b->parameters);
    order = order ? order : values_compare(a->values, b->values);
    return order ? order : values_compare(a->options, b->options);
}

static int compare_counts(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_place(const void *first, const void *second)
{
    const campaign_case *a = first, *b = second;
    int order = compare_counts(a->problem->group, b->problem->group);
    order = order ? order : compare_counts(a->algorithm->position, b->algorithm->position);
    order = order ? order : compare_counts(a->problem->position, b->problem->position);
    return order ? order : compare_counts(a->seed, b->seed);
}

static void sort(campaign_subjects *list)
{
    if (list->count > 0)
        qsort((void *)list->items, list->count, sizeof(campaign_subject *), by_identity);
    for (size_t i = 0; i < list->count; i++)
        list->items[i]->position = i;
}

static json_t *without(const json_t *values, const json_t *names)
{
    json_t *rest = json_copy((json_t *)values);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)))
            json_object_del(rest, json_string_value(json_array_get(names, i)));
    return rest;
}

/* A log made elsewhere gives no option but the direction. */
static bool is_from_a_log(const campaign_subject *problem)
{
    return problem->imported && json_object_size(problem->options) == problem_maximises(problem);
}

/* What the problems in a group have in common, their other options aside. */
static char *kind_of(const campaign_subject *problem, const json_t *pooled)
{
    json_t *rest = without(problem->parameters, pooled);
    char *values = rest ? values_text(rest) : NULL;
    char *kind = NULL;
    if (values &&
        asprintf(&kind, "%s\n%s\n%d", problem->name, values, problem_maximises(problem)) < 0)
        kind = NULL;
    free(values);
    json_decref(rest);
    return kind;
}

typedef struct grouping {
    campaign_plan *plan;
    json_t *kinds; /* for each, its groups' numbers by their label and options */
    json_t *pools; /* by a problem's name, the lists of pooled parameters that it has */
} grouping;

/* Joins the first group that is like it in all but options. */
static bool join_ours(const grouping *self, campaign_subject *problem)
{
    const char *text = NULL;
    json_t *pooled = NULL;
    json_object_foreach (json_object_get(self->pools, problem->name), text, pooled) {
        char *kind = kind_of(problem, pooled);
        void *first = kind ? json_object_iter(json_object_get(self->kinds, kind)) : NULL;
        free(kind);
        if (first) {
            problem->group = (size_t)json_integer_value(json_object_iter_value(first));
            return true;
        }
    }
    return false;
}

static bool assign_group(grouping *self, campaign_subject *problem)
{
    if (is_from_a_log(problem) && join_ours(self, problem))
        return true;
    json_t *rest = json_pack("[s?OO]", problem->label, problem->options, problem->pooled);
    char *kind = kind_of(problem, problem->pooled), *variety = mo_json_dump(rest);
    char *pool = mo_json_dump(problem->pooled);
    json_t *groups = member_or(self->kinds, kind, json_object());
    bool made = groups && variety && pool &&
                json_object_set(member_or(self->pools, problem->name, json_object()), pool,
                                problem->pooled) == 0;
    if (made && !json_object_get(groups, variety))
        made = json_object_set_new(groups, variety,
                                   json_integer((json_int_t)self->plan->group_count++)) == 0;
    if (made)
        problem->group = (size_t)json_integer_value(json_object_get(groups, variety));
    json_decref(rest);
    free(kind);
    free(variety);
    free(pool);
    return made;
}

static const char *heading_of(const campaign_subject *subject)
{
    return subject->label ? subject->label : subject->name;
}

/* All that might be needed to tell it from the others under its heading. */
static json_t *traits_of(const campaign_subject *subject)
{
    json_t *traits = without(subject->values, subject->pooled);
    if (json_object_update(traits, subject->options) == 0 &&
        json_object_set_new(traits, "name", json_string(subject->name)) == 0)
        return traits;
    json_decref(traits);
    return NULL;
}

/* For each heading, the traits that all of our own subjects under it share. */
static json_t *shared_traits(const campaign_subjects *list)
{
    json_t *shared = json_object();
    for (size_t i = 0; i < list->count && !list->items[i]->imported; i++) {
        json_t *traits = traits_of(list->items[i]);
        json_t *common = json_object_get(shared, heading_of(list->items[i]));
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe (common, next, key, value)
            if (!json_equal(value, json_object_get(traits, key)))
                json_object_del(common, key);
        if (!common)
            json_object_set(shared, heading_of(list->items[i]), traits);
        json_decref(traits);
    }
    return shared;
}

static char *title_of(const campaign_subject *subject, const json_t *shared, bool is_algorithm)
{
    const json_t *common = json_object_get(shared, heading_of(subject));
    json_t *shown = traits_of(subject);
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe (shown, next, key, value) {
        bool is_name = strcmp(key, "name") == 0;
        bool is_telling =
            !subject->label && (is_algorithm || json_object_get(subject->values, key));
        if (is_name ? !subject->label || subject->imported || json_object_get(common, key)
                    : !is_telling && json_equal(value, json_object_get(common, key)))
            json_object_del(shown, key);
    }
    char *values = shown ? values_text(shown) : NULL;
    char *title = NULL;
    if (values && asprintf(&title, "%s%s%s%s", heading_of(subject), *values ? " " : "", values,
                           is_algorithm && subject->imported ? " (imported)" : "") < 0)
        title = NULL;
    free(values);
    json_decref(shown);
    return title;
}

/* A title is a key in a report, so one that is `taken` gets a number. Takes over `title`. */
static char *made_unique(char *title, json_t *taken)
{
    json_int_t count = title ? mo_json_member_integer(taken, title) : 0;
    char *unique = title && count == 0 ? strdup(title) : NULL;
    while (count > 0 && (!unique || json_object_get(taken, unique))) {
        free(unique);
        if (asprintf(&unique, "%s (%lld)", title, (long long)++count) < 0) {
            unique = NULL;
            break;
        }
    }
    if (unique && (json_object_set_new_nocheck(taken, title, json_integer(count)) != 0 ||
                   json_object_set_new_nocheck(taken, unique, json_integer(1)) != 0)) {
        free(unique);
        unique = NULL;
    }
    free(title);
    return unique;
}

static bool entitle(campaign_subjects *list, size_t group_count)
{
    json_t *shared = shared_traits(list), *taken = json_object();
    const char **titles = (const char **)calloc(group_count + 1, sizeof *titles);
    bool made = shared && titles;
    for (size_t i = 0; made && i < list->count; i++) {
        campaign_subject *subject = list->items[i];
        const char *known = group_count > 0 ? titles[subject->group] : NULL;
        free(subject->title);
        subject->title =
            known ? strdup(known) : made_unique(title_of(subject, shared, group_count == 0), taken);
        titles[subject->group] = subject->title;
        made = subject->title != NULL;
    }
    free((void *)titles);
    json_decref(taken);
    json_decref(shared);
    return made;
}

mo_status plan_entitle(campaign_plan *plan, mo_error *error)
{
    plan->group_count = 0;
    grouping groups = {plan, json_object(), json_object()};
    bool made = true;
    for (int logs = 0; logs <= 1; logs++)
        for (size_t i = 0; made && i < plan->problems.count; i++)
            if (is_from_a_log(plan->problems.items[i]) == logs)
                made = assign_group(&groups, plan->problems.items[i]);
    json_decref(groups.kinds);
    json_decref(groups.pools);
    if (!made || !entitle(&plan->algorithms, 0) || !entitle(&plan->problems, plan->group_count))
        return MO_OUT_OF_MEMORY(error);
    return MO_OK;
}

mo_status plan_arrange(campaign_plan *plan, mo_error *error)
{
    sort(&plan->algorithms);
    sort(&plan->problems);
    mo_status status = plan_entitle(plan, error);
    if (status == MO_OK && plan->case_count > 0)
        qsort(plan->cases, plan->case_count, sizeof *plan->cases, by_place);
    return status;
}
