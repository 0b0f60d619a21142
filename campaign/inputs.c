#include "campaign/inputs.h"

#include <sha2.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include "controller/kinds.h"
#include "core/base/json.h"

enum { REMEMBERED_FILES = 16 };

/* A campaign opens one plugin for thousands of problems, and a hash takes milliseconds. */
static _Thread_local struct {
    struct stat file;
    char digest[SHA256_DIGEST_STRING_LENGTH];
} remembered[REMEMBERED_FILES];

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static const char *hash_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    __typeof__(*remembered) *known = &remembered[file.st_ino % REMEMBERED_FILES];
    if (!is_same_version(&known->file, &file)) {
        if (!SHA256File(path, known->digest))
            return NULL;
        known->file = file;
    }
    return known->digest;
}

json_t *inputs_of_file(const char *path)
{
    return json_pack("{so so}", "path", mo_json_text(path), "sha256", mo_json_text(hash_of(path)));
}

static json_t *inputs_of_plugin(const char *path, uint32_t revision)
{
    json_t *plugin = inputs_of_file(path);
    if (revision != 0)
        json_object_set_new(plugin, "revision", json_integer(revision));
    return plugin;
}

json_t *inputs_with_algorithm(json_t *inputs, const mo_algorithm_info *algorithm)
{
    if (algorithm->path)
        json_object_set_new(inputs, "algorithm",
                            inputs_of_plugin(algorithm->path, algorithm->revision));
    return inputs;
}

const char *inputs_policy_path(const mo_solver *solver)
{
    const char *controller = mo_settings_text(mo_solver_options(solver), "controller");
    return control_kind_named(controller) == CONTROL_FROM_FILE ? controller : NULL;
}

json_t *inputs_with_solver(json_t *inputs, const mo_solver *solver)
{
    const char *policy = inputs_policy_path(solver);
    if (policy)
        json_object_set_new(inputs, "policy", inputs_of_file(policy));
    return inputs_with_algorithm(inputs, mo_solver_algorithm(solver));
}

json_t *inputs_of_problem(const mo_problem *problem, const char *start)
{
    json_t *files = json_object();
    const mo_input *input = NULL;
    for (size_t i = 0; (input = mo_problem_input(problem, i)); i++) {
        json_t *name = mo_json_text(input->name);
        json_object_set_new(files, json_string_value(name), inputs_of_file(input->path));
        json_decref(name);
    }
    json_t *plugin =
        inputs_of_plugin(mo_problem_path(problem), mo_problem_plugin(problem)->revision);
    return json_pack("{so so so*}", "plugin", plugin, "files", files, "start",
                     start ? inputs_of_file(start) : NULL);
}

/* A plugin that gives a revision promises the same values from any build of it. */
static bool is_unchanged(const json_t *before, const json_t *now)
{
    return json_equal(json_object_get(before, "sha256"), json_object_get(now, "sha256")) ||
           json_equal(json_object_get(before, "revision"), json_object_get(now, "revision"));
}

const char *inputs_find_change(const json_t *before, const json_t *now)
{
    static const char *const roles[] = {"algorithm", "policy", "plugin"};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        const json_t *file = json_object_get(before, roles[i]);
        if (file && !is_unchanged(file, json_object_get(now, roles[i])))
            return mo_json_member_text(json_object_get(now, roles[i]), "path");
    }
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(before, "files"), name, entry)
        if (!is_unchanged(entry, json_object_get(json_object_get(now, "files"), name)))
            return mo_json_member_text(entry, "path");
    return NULL;
}

static bool clashes(json_t *seen, json_t *file)
{
    const char *path = mo_json_member_text(file, "path");
    const json_t *earlier = json_object_get(seen, path);
    if (*path && !earlier)
        json_object_set(seen, path, file);
    return earlier && !is_unchanged(earlier, file);
}

const char *inputs_find_clash(json_t *seen, json_t *inputs)
{
    const char *name = NULL;
    json_t *file = NULL;
    json_object_foreach (inputs, name, file)
        if (clashes(seen, file))
            return mo_json_member_text(file, "path");
    json_object_foreach (json_object_get(inputs, "files"), name, file)
        if (clashes(seen, file))
            return mo_json_member_text(file, "path");
    return NULL;
}
