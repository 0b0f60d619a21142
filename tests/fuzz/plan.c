/* A campaign file, read into its plan. Files that name anything but the subjects here are passed
 * over, so that no input can have a library of its choice loaded. No problem is opened. */
#include "campaign/file/file.h"
#include "campaign/file/syntax.h"
#include "core/base/json.h"
#include "tests/fuzz/host.h"

const char *const fuzz_seeds[] = {
    "[campaign]\nseed = 7\nruns = 3\nevals = 100 * dim, 50\ncutoff = 2\nmaximize = true\n"
    "[algorithm pso]\npopulation = 8..9\ntopology = ring\nlabel = a\ncontroller = none\n"
    "[problem bbob:1..2]\ndim = 2\npool = instance, none\nfamily = b\ncost = 3\n",
    "[algorithm aco, random]\nrun.runs = 2\ntarget = 1e-8\npolish = yes\n"
    "[problem expr]\nformula = \"x\"\nbounds = \"x=0:1\"\ntolerance = 0.1\n[problem "
    "bench:sphere]\n",
    NULL};

static bool is_known(const char *name)
{
    static const char *const known[] = {"pso",    "aco",    "random",       "expr",
                                        "bbob:1", "bbob:2", "bench:sphere", NULL};
    for (const char *const *other = known; *other; other++)
        if (strcmp(name, *other) == 0)
            return true;
    return false;
}

static bool names_only_known(const char *path)
{
    FILE *file = fopen(path, "re");
    REQUIRE(file);
    json_t *sections = NULL;
    char *text = NULL;
    bool only_known = ini_read(file, path, NULL, &sections, &text, &(mo_error){0}) == MO_OK;
    for (size_t i = 0; only_known && i < json_array_size(sections); i++) {
        json_t *names = NULL;
        const json_t *section = json_array_get(sections, i);
        if (strcmp(mo_json_member_text(section, "kind"), "campaign") != 0 &&
            list_split(mo_json_member_text(section, "names"), LIST_OF_NAMES, &names,
                       &(mo_error){0}) == MO_OK)
            for (size_t k = 0; k < json_array_size(names); k++)
                only_known = only_known && is_known(json_string_value(json_array_get(names, k)));
        json_decref(names);
    }
    json_decref(sections);
    free(text);
    fclose(file);
    return only_known;
}

static void require_sound(const campaign_plan *plan)
{
    REQUIRE(plan->case_count > 0 &&
            plan->case_count == plan->algorithms.count * plan->problems.count);
    for (const campaign_case *of = plan->cases; of < plan->cases + plan->case_count; of++)
        REQUIRE(of->runs > 0 && of->seed <= (uint64_t)MO_INTEGER_MOST &&
                is_known(of->algorithm->name) && is_known(of->problem->name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    memory_file file = memory_file_of(data, size);
    if (names_only_known(file.path)) {
        campaign_plan plan;
        mo_error error;
        mo_status status = plan_read_file(file.path, &plan, &error);
        require_explained(status, &error);
        if (status == MO_OK)
            require_sound(&plan);
        require_seed_accepted(status, data, size);
        plan_release(&plan);
    }
    close(file.descriptor);
    return 0;
}
