#include "campaign/file/file.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "campaign/file/keys.h"
#include "campaign/folder.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/settings.h"

enum { MOST_SUBJECTS = 100000, MOST_CASES = 1000000, MOST_RUNS = 100000000 };
enum { USUAL_RUNS = 15, USUAL_SEED = 1 };

typedef struct expansion {
    campaign_plan *plan;
    mo_problem *blank; /* for the solvers that check values */
    mo_solver *checker;
    section_keys shared; /* from [campaign] */
    json_t *lines;       /* of the subjects so far, by kind and identity */
} expansion;

static mo_status at_line(const expansion *self, size_t line, mo_status status, mo_error *error)
{
    if (status != MO_OK)
        mo_error_prepend(error, "%s, line %zu: ", self->plan->path, line);
    return status;
}

static double combinations_of(json_t *lists)
{
    double count = 1;
    const char *key = NULL;
    json_t *list = NULL;
    json_object_foreach (lists, key, list)
        count *= (double)json_array_size(list);
    return count;
}

/* Takes a value from each list, as the digits of *choice say. */
static bool choose(json_t *lists, size_t *choice, json_t **values)
{
    const char *key = NULL;
    json_t *list = NULL;
    int failures = 0;
    json_object_foreach (lists, key, list) {
        failures +=
            json_object_set(*values, key, json_array_get(list, *choice % json_array_size(list)));
        *choice /= json_array_size(list);
    }
    json_t *ordered = failures == 0 ? values_merge(*values, NULL) : NULL;
    json_decref(*values);
    *values = ordered;
    return ordered != NULL;
}

static bool take_controls(campaign_subject *subject, const section_owner *owner, json_t *controls)
{
    subject->controls = json_incref(controls);
    const char *label = json_string_value(json_object_get(controls, "label"));
    subject->label = label ? strdup(label) : NULL;
    const json_t *pool = json_object_get(controls, "pool");
    int failures = label && !subject->label;
    for (size_t i = 0; i < json_array_size(pool); i++)
        if (strcmp(json_string_value(json_array_get(pool, i)), "none") != 0)
            failures += json_array_append(subject->pooled, json_array_get(pool, i)) != 0;
    if (!pool && owner->problem &&
        mo_settings_text(mo_problem_settings(owner->problem), "instance"))
        failures += json_array_append_new(subject->pooled, json_string("instance")) != 0;
    return failures == 0;
}

static mo_status refuse_repeat(expansion *self, const campaign_subject *subject, const char *kind,
                               mo_error *error)
{
    char *identity = subject_identity(subject), *values = values_text(subject->values);
    json_t *lines = json_object_get(self->lines, kind);
    json_int_t earlier = identity ? mo_json_member_integer(lines, identity) : 0;
    mo_status status = MO_OK;
    if (!identity || !values ||
        json_object_set_new(lines, identity, json_integer((json_int_t)subject->line)) != 0)
        status = MO_OUT_OF_MEMORY(error);
    else if (earlier)
        status =
            MO_FAIL(error, MO_ERROR_INPUT,
                    "the %s %s%s%.200s is there twice (see line %lld), and would have the same "
                    "runs; remove one, or raise runs",
                    kind, subject->name, *values ? " " : "", values, (long long)earlier);
    free(identity);
    free(values);
    return status;
}

static mo_status add_subjects(expansion *self, const json_t *section, const char *name,
                              const section_owner *owner, const section_keys *keys, mo_error *error)
{
    const char *kind = mo_json_member_text(section, "kind");
    campaign_subjects *list = owner->problem ? &self->plan->problems : &self->plan->algorithms;
    double count = combinations_of(keys->values) * combinations_of(keys->options);
    if ((double)list->count + count > MOST_SUBJECTS)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "this makes %.0f %ss, counting each combination of values; the most is %d",
                       (double)list->count + count, kind, MOST_SUBJECTS);
    mo_status status = MO_OK;
    for (size_t k = 0; k < (size_t)count && status == MO_OK; k++) {
        campaign_subject *subject = plan_add_subject(list, name);
        size_t choice = k;
        if (!subject || !choose(keys->values, &choice, &subject->values) ||
            !choose(keys->options, &choice, &subject->options) ||
            !take_controls(subject, owner, keys->controls))
            return MO_OUT_OF_MEMORY(error);
        subject->line = (size_t)mo_json_member_integer(section, "line");
        status = refuse_repeat(self, subject, kind, error);
    }
    return status;
}

static mo_status read_named(expansion *self, const json_t *section, char *name, mo_error *error)
{
    if (!strchr(name, '/'))
        ini_normalise(name);
    size_t line = (size_t)mo_json_member_integer(section, "line");
    section_owner owner = {.kind = SECTION_ALGORITHM};
    section_keys keys = {0};
    mo_status status = MO_OK;
    if (strcmp(mo_json_member_text(section, "kind"), "problem") == 0) {
        owner = (section_owner){.kind = SECTION_PROBLEM, .solver = self->checker};
        keys.options = json_copy(self->shared.options);
        keys.controls = json_copy(self->shared.controls);
        status = mo_problem_load(name, &owner.problem, error);
    } else {
        status = mo_solver_create(self->blank, name, 0, &owner.solver, error);
        const mo_algorithm_info *form =
            status == MO_OK ? mo_solver_algorithm(owner.solver)->discrete_form : NULL;
        if (form)
            status = mo_settings_create(form->name, form->parameters, form->implied,
                                        &owner.discrete, error);
    }
    if (status == MO_ERROR_INPUT && strchr(name, '/') && *name != '/')
        mo_error_append(error, " (paths are relative to the campaign file's folder)");
    status = at_line(self, line, status, error);
    if (status == MO_OK)
        status = keys_read(self->plan->path, section, &owner, &keys, error);
    if (status == MO_OK)
        status =
            at_line(self, line, add_subjects(self, section, name, &owner, &keys, error), error);
    keys_release(&keys);
    if (owner.solver != self->checker)
        mo_solver_destroy(owner.solver);
    mo_problem_destroy(owner.problem);
    mo_settings_destroy(owner.discrete);
    return status;
}

static mo_status read_section(expansion *self, const json_t *section, mo_error *error)
{
    json_t *names = NULL;
    mo_status status =
        list_split(mo_json_member_text(section, "names"), LIST_OF_NAMES, &names, error);
    status = at_line(self, (size_t)mo_json_member_integer(section, "line"), status, error);
    for (size_t i = 0; i < json_array_size(names) && status == MO_OK; i++) {
        char *name = strdup(json_string_value(json_array_get(names, i)));
        status = name ? read_named(self, section, name, error) : MO_OUT_OF_MEMORY(error);
        free(name);
    }
    json_decref(names);
    return status;
}

static mo_status read_sections(expansion *self, const json_t *sections, mo_error *error)
{
    const section_owner campaign = {.kind = SECTION_CAMPAIGN, .solver = self->checker};
    mo_status status = MO_OK;
    size_t campaigns = 0, i = 0;
    const json_t *section = NULL;
    for (i = 0; status == MO_OK && (section = json_array_get(sections, i)); i++) {
        if (strcmp(mo_json_member_text(section, "kind"), "campaign") != 0)
            continue;
        status =
            campaigns++ == 0
                ? keys_read(self->plan->path, section, &campaign, &self->shared, error)
                : at_line(self, (size_t)mo_json_member_integer(section, "line"),
                          MO_FAIL(error, MO_ERROR_INPUT, "there is one [campaign] already"), error);
    }
    bool wants_algorithms = self->plan->algorithms.count == 0;
    for (i = 0; status == MO_OK && (section = json_array_get(sections, i)); i++) {
        const char *kind = mo_json_member_text(section, "kind");
        if (strcmp(kind, "problem") == 0 || (wants_algorithms && strcmp(kind, "algorithm") == 0))
            status = read_section(self, section, error);
    }
    return status;
}

static mo_status add_cases(const expansion *self, mo_error *error)
{
    campaign_plan *plan = self->plan;
    size_t algorithms = plan->algorithms.count, problems = plan->problems.count;
    if (algorithms == 0 || problems == 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s needs a section such as %s", plan->path,
                       algorithms == 0 ? "[algorithm pso]" : "[problem bench:ackley]");
    if (algorithms * problems > MOST_CASES)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s pairs %zu algorithms with %zu problems; the most is %d pairs",
                       plan->path, algorithms, problems, MOST_CASES);
    const json_t *seed = json_object_get(self->shared.controls, "seed");
    uint64_t total = 0;
    for (size_t i = 0; i < algorithms * problems; i++) {
        campaign_case *added = plan_add_case(plan, plan->algorithms.items[i % algorithms],
                                             plan->problems.items[i / algorithms]);
        if (!added)
            return MO_OUT_OF_MEMORY(error);
        const json_t *runs = case_control(added, "runs");
        added->seed = seed ? (uint64_t)json_integer_value(seed) : USUAL_SEED;
        total += added->runs = runs ? (uint32_t)json_integer_value(runs) : USUAL_RUNS;
    }
    if (total > MOST_RUNS)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s has %llu runs; the most is %d", plan->path,
                       (unsigned long long)total, MOST_RUNS);
    return MO_OK;
}

static mo_status expand(campaign_plan *plan, const json_t *sections, mo_error *error)
{
    static const double bounds[] = {0, 1};
    const mo_function blank = {
        .size = sizeof blank, .dimension = 1, .lower = bounds, .upper = bounds + 1};
    expansion self = {.plan = plan, .lines = json_pack("{s{} s{}}", "algorithm", "problem")};
    mo_status status = mo_problem_from_function(&blank, &self.blank, error);
    if (status == MO_OK)
        status = mo_solver_create(self.blank, "random", 0, &self.checker, error);
    if (status == MO_OK)
        status = read_sections(&self, sections, error);
    if (status == MO_OK)
        status = add_cases(&self, error);
    keys_release(&self.shared);
    json_decref(self.lines);
    mo_solver_destroy(self.checker);
    mo_problem_destroy(self.blank);
    return status;
}

/* That of a pipe is the current one. */
static char *folder_of(const char *path)
{
    struct stat file;
    bool is_ordinary =
        stat(path, &file) == 0 && S_ISREG(file.st_mode) && strncmp(path, "/dev/std", 8) != 0;
    char *copy = strdup(is_ordinary ? path : ".");
    char *folder = copy ? realpath(dirname(copy), NULL) : NULL;
    free(copy);
    return folder;
}

mo_status plan_read_problems(const char *path, const campaign_subjects *algorithms,
                             campaign_plan *plan, mo_error *error)
{
    *plan = (campaign_plan){.path = path};
    FILE *file = fopen(path, "re");
    plan->folder = file ? folder_of(path) : NULL;
    json_t *sections = NULL;
    mo_status status =
        plan->folder ? ini_read(file, path, keys_start_with_colon, &sections, &plan->text, error)
                     : MO_FAIL(error, MO_ERROR_INPUT, "cannot read the campaign file '%s': %s",
                               path, strerror(errno));
    if (file)
        fclose(file);
    for (size_t i = 0; algorithms && i < algorithms->count && status == MO_OK; i++)
        if (!plan_copy_algorithm(plan, algorithms->items[i]))
            status = MO_OUT_OF_MEMORY(error);
    if (status == MO_OK)
        status = folder_enter(plan, error);
    if (status == MO_OK)
        status = folder_leave(expand(plan, sections, error), error);
    json_decref(sections);
    return status;
}

mo_status plan_read_file(const char *path, campaign_plan *plan, mo_error *error)
{
    return plan_read_problems(path, NULL, plan, error);
}
