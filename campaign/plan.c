#include "campaign/plan.h"

#include <math.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>

#include <metaopt/random.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/json.h"

static void release_subject(campaign_subject *subject)
{
    free(subject->name);
    free(subject->label);
    free(subject->title);
    json_decref(subject->values);
    json_decref(subject->options);
    json_decref(subject->inputs);
    json_decref(subject->parameters);
    json_decref(subject->pooled);
    json_decref(subject->controls);
    free(subject);
}

campaign_subject *plan_add_subject(campaign_subjects *list, const char *name)
{
    campaign_subject *added = MO_MAKE_ROOM(list->items, list->count) ? malloc(sizeof *added) : NULL;
    if (!added)
        return NULL;
    *added = (campaign_subject){.name = strdup(name),
                                .values = json_object(),
                                .options = json_object(),
                                .inputs = json_object(),
                                .parameters = json_object(),
                                .pooled = json_array(),
                                .optimum = NAN,
                                .off_centre = NAN};
    if (added->name && added->values && added->options && added->inputs && added->parameters &&
        added->pooled)
        return list->items[list->count++] = added;
    release_subject(added);
    return NULL;
}

bool plan_copy_algorithm(campaign_plan *plan, const campaign_subject *algorithm)
{
    campaign_subject *copy = plan_add_subject(&plan->algorithms, algorithm->name);
    if (!copy)
        return false;
    copy->controls = json_incref(algorithm->controls);
    copy->label = algorithm->label ? strdup(algorithm->label) : NULL;
    return (copy->label || !algorithm->label) &&
           json_object_update(copy->values, algorithm->values) == 0 &&
           json_object_update(copy->options, algorithm->options) == 0;
}

campaign_case *plan_add_case(campaign_plan *plan, campaign_subject *algorithm,
                             campaign_subject *problem)
{
    if (!MO_MAKE_ROOM(plan->cases, plan->case_count))
        return NULL;
    plan->cases[plan->case_count] = (campaign_case){.algorithm = algorithm, .problem = problem};
    return &plan->cases[plan->case_count++];
}

static void release_subjects(campaign_subjects *list)
{
    for (size_t i = 0; i < list->count; i++)
        release_subject(list->items[i]);
    free((void *)list->items);
}

void plan_release(campaign_plan *plan)
{
    release_subjects(&plan->algorithms);
    release_subjects(&plan->problems);
    free(plan->cases);
    free(plan->text);
    free(plan->folder);
    *plan = (campaign_plan){0};
}

static json_t *identity_of(const campaign_subject *subject)
{
    return json_pack("[sOO]", subject->name, subject->values, subject->options);
}

/* Releases the value. */
static char *dumped(json_t *value)
{
    char *text = mo_json_dump(value);
    json_decref(value);
    return text;
}

char *subject_identity(const campaign_subject *subject)
{
    return dumped(identity_of(subject));
}

mo_status case_key(const campaign_case *of, uint64_t *key, mo_error *error)
{
    char *text = dumped(json_pack("[Ioo]", (json_int_t)of->seed, identity_of(of->algorithm),
                                  identity_of(of->problem)));
    if (!text)
        return MO_OUT_OF_MEMORY(error);
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)text, strlen(text), digest);
    free(text);
    digest[16] = '\0';
    *key = strtoull(digest, NULL, 16);
    return MO_OK;
}

uint64_t case_run_seed(uint64_t key, uint32_t number)
{
    return mo_key_mix(key, number) >> 11;
}

static const json_t *member_of_either(const json_t *first, const json_t *second, const char *name)
{
    const json_t *value = json_object_get(first, name);
    return value ? value : json_object_get(second, name);
}

const json_t *case_option(const campaign_case *of, const char *name)
{
    return member_of_either(of->algorithm->options, of->problem->options, name);
}

const json_t *case_control(const campaign_case *of, const char *name)
{
    return member_of_either(of->algorithm->controls, of->problem->controls, name);
}

bool options_maximise(const json_t *options)
{
    return strcmp(mo_json_member_text(options, "maximise"), "yes") == 0;
}

bool problem_maximises(const campaign_subject *problem)
{
    return options_maximise(problem->options);
}

bool case_maximises(const campaign_case *of)
{
    return problem_maximises(of->problem);
}
