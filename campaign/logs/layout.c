/* Which folder, function and instance each case becomes in a log. */
#include <stdlib.h>
#include <string.h>

#include "campaign/logs/bbob.h"
#include "campaign/logs/write.h"
#include "campaign/values.h"
#include "core/base/json.h"

/* Past the numbers of COCO's and IOH's own suites. */
enum { FIRST_OTHER_FUNCTION = 1001 };

typedef struct layout {
    const campaign_plan *plan;
    json_t *folders;
    json_t *functions;             /* the numbers of those that are not BBOB's */
    json_t *options;               /* by algorithm, function and dimension, the first case's */
    bool *is_split;                /* by algorithm: it has a folder for each set of options */
    const campaign_subject *first; /* of the current group's problems */
    json_t *instances;             /* their numbers, by their parameters */
} layout;

plain_name plain_name_of(const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    plain_name name = {""};
    size_t length = 0;
    for (; *text && length < 100; text++)
        if (strchr(plain, *text) && (length > 0 || *text != '-'))
            name.text[length++] = *text;
        else if (length > 0 && name.text[length - 1] != '_')
            name.text[length++] = '_';
    name.text[length - (length > 0 && name.text[length - 1] == '_')] = '\0';
    return length > 0 ? name : (plain_name){"unnamed"};
}

/* Counts on from `first` for each new key, which it releases. 0 if memory is out. */
static json_int_t number_for(json_t *numbers, json_t *key, json_int_t first)
{
    char *text = mo_json_dump(key);
    json_t *next = json_integer(first + (json_int_t)json_object_size(numbers));
    json_int_t number = json_integer_value(member_or(numbers, text, next));
    free(text);
    json_decref(key);
    return number;
}

/* The heading, and then the values if there are any. */
static json_t *titled(const char *heading, const json_t *values)
{
    char *text = values_text(values);
    json_t *title = text ? json_sprintf("%s%s%s", heading, *text ? " " : "", text) : NULL;
    free(text);
    return title;
}

static json_t *without_variants(const json_t *values, const campaign_subject *problem)
{
    json_t *rest = json_copy((json_t *)values);
    json_object_del(rest, "dim");
    for (size_t i = 0; i < json_array_size(problem->pooled); i++)
        json_object_del(rest, json_string_value(json_array_get(problem->pooled, i)));
    return rest;
}

static json_int_t function_of(layout *self, const campaign_case *of)
{
    const campaign_subject *first = self->first;
    int number = bbob_number_of(first->name);
    if (number && !case_maximises(of) && mo_json_member_integer(first->parameters, "instance") > 0)
        return number;
    json_t *key =
        json_pack("[ss?oOb]", first->name, first->label, without_variants(first->parameters, first),
                  first->pooled, case_maximises(of));
    return number_for(self->functions, key, FIRST_OTHER_FUNCTION);
}

static json_int_t instance_of(layout *self, const campaign_subject *problem)
{
    json_int_t instance = mo_json_member_integer(problem->parameters, "instance");
    const json_t *pooled = self->first->pooled;
    const char *name = json_string_value(json_array_get(pooled, 0));
    bool tells_apart = !name || (json_array_size(pooled) == 1 && strcmp(name, "instance") == 0);
    return instance > 0 && (tells_apart || bbob_number_of(problem->name))
               ? instance
               : number_for(self->instances, json_incref(problem->parameters), 1);
}

/* Runs with other stop rules must not be pooled, and a log can tell them apart only by folder. */
static bool note_options(layout *self, size_t index, json_int_t id)
{
    const campaign_case *of = &self->plan->cases[index];
    char key[80];
    snprintf(key, sizeof key, "%zu %lld %zu", of->algorithm->position, (long long)id,
             of->problem->dimension);
    const json_t *first = member_or(self->options, key, json_incref(of->problem->options));
    self->is_split[of->algorithm->position] |= !json_equal(first, of->problem->options);
    return first != NULL;
}

static json_t *new_function(const layout *self, const campaign_case *of, json_int_t id,
                            json_t *title)
{
    const campaign_subject *first = self->first;
    json_t *given = without_variants(first->values, first);
    json_t *name = id <= BBOB_FUNCTIONS ? json_string(bbob_name_in_ioh((double)id))
                                        : titled(first->label ? first->label : first->name, given);
    json_decref(given);
    return json_pack("{sO sI so sb s{}}", "algorithm", title, "id", id, "name", name, "maximises",
                     case_maximises(of), "scenarios");
}

static bool describe_instance(json_t *scenario, json_int_t instance, const campaign_case *of)
{
    const campaign_subject *problem = of->problem;
    return member_or(member_or(scenario, "problems", json_object()),
                     mo_number_exact((double)instance).text,
                     json_pack("{ss ss* sO sO sO sO so}", "name", problem->name, "label",
                               problem->label, "settings", problem->values, "options",
                               problem->options, "parameters", problem->parameters, "pooled",
                               problem->pooled, "optimum", mo_json_number(exported_optimum(of))));
}

static bool place(layout *self, size_t index, json_int_t id)
{
    const campaign_case *of = &self->plan->cases[index];
    json_t *title = titled(of->algorithm->title,
                           self->is_split[of->algorithm->position] ? of->problem->options : NULL);
    json_t *folder = member_or(self->folders, json_string_value(title), json_object());
    json_t *function =
        member_or(folder, mo_number_exact((double)id).text, new_function(self, of, id, title));
    json_decref(title);
    json_int_t dimension = (json_int_t)of->problem->dimension;
    json_t *scenario =
        member_or(json_object_get(function, "scenarios"), mo_number_exact((double)dimension).text,
                  json_pack("{sI s[]}", "dimension", dimension, "cases"));
    json_int_t instance = instance_of(self, of->problem);
    json_t *entry = json_pack("{sI sI}", "index", (json_int_t)index, "instance", instance);
    return json_array_append_new(json_object_get(scenario, "cases"), entry) == 0 && instance > 0 &&
           (id <= BBOB_FUNCTIONS || describe_instance(scenario, instance, of));
}

static bool each_case(layout *self, bool (*visit)(layout *self, size_t index, json_int_t id))
{
    for (size_t i = 0; i < self->plan->case_count; i++) {
        const campaign_case *of = &self->plan->cases[i];
        if (i == 0 || self->first->group != of->problem->group) {
            self->first = of->problem;
            json_object_clear(self->instances);
        }
        json_int_t id = function_of(self, of);
        if (id == 0 || !visit(self, i, id))
            return false;
    }
    return true;
}

json_t *layout_of_plan(const campaign_plan *plan)
{
    layout self = {.plan = plan,
                   .folders = json_object(),
                   .functions = json_object(),
                   .options = json_object(),
                   .is_split = calloc(plan->algorithms.count + 1, sizeof(bool)),
                   .instances = json_object()};
    bool made = self.is_split && each_case(&self, note_options) && each_case(&self, place);
    json_decref(self.functions);
    json_decref(self.options);
    json_decref(self.instances);
    free(self.is_split);
    if (made)
        return self.folders;
    json_decref(self.folders);
    return NULL;
}
