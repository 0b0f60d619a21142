#include "algorithms/list.h"

#include <string.h>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/checkpoint.h"
#include "plugins/guest.h"
#include "plugins/module.h"
#include "plugins/problem.h"

#define ADDRESS(name) &(name),
static const mo_algorithm *const algorithms[] = {MO_EACH_ALGORITHM(ADDRESS) NULL};

/* The first is quick where the objective is smooth, and the second sure where it is not. */
static const mo_algorithm *const polishers[MO_POLISHING_LANES] = {&mo_newton, &mo_cmaes};
static const mo_algorithm *const discrete_polishers[MO_POLISHING_LANES] = {&mo_anneal, &mo_anneal};

const mo_algorithm_info *mo_algorithm_at(size_t index)
{
    for (size_t i = 0; algorithms[i]; i++)
        if (i == index)
            return &algorithms[i]->info;
    return NULL;
}

static mo_status find(const char *name, const mo_algorithm **algorithm, mo_error *error)
{
    if (strchr(name, '/'))
        return mo_guest_load(name, algorithm, error);
    mo_hint hint = {.unknown = name};
    for (size_t i = 0; algorithms[i]; i++) {
        *algorithm = algorithms[i];
        if (mo_names_match(name, algorithms[i]->info.name))
            return MO_OK;
        mo_hint_offer(&hint, algorithms[i]->info.name);
    }
    mo_error_format(error, "unknown algorithm '%.100s'", name);
    if (strstr(name, MO_MODULE_SUFFIX))
        mo_error_append(error, "; a plugin's path needs a '/', as in './%.100s'", name);
    else
        mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

mo_status mo_algorithm_find(const char *name, const mo_algorithm_info **algorithm, mo_error *error)
{
    const mo_algorithm *found = NULL;
    mo_status status = find(name, &found, error);
    *algorithm = status == MO_OK ? &found->info : NULL;
    return status;
}

mo_status mo_solver_create(mo_problem *problem, const char *algorithm, uint64_t seed,
                           mo_solver **solver, mo_error *error)
{
    *solver = NULL;
    const mo_algorithm *found = NULL;
    mo_status status = find(algorithm ? algorithm : "auto", &found, error);
    if (status != MO_OK)
        return status;
    bool is_discrete = mo_space_is_discrete(&problem->objective.shape);
    if (is_discrete && found->info.discrete_form)
        found = (const mo_algorithm *)found->info.discrete_form; /* whose first member it is */
    return mo_solver_assemble(found, is_discrete ? discrete_polishers : polishers,
                              &problem->objective, seed, solver, error);
}

mo_status mo_solver_resume(mo_problem *problem, mo_checkpoint *checkpoint, mo_solver **solver,
                           mo_error *error)
{
    mo_status status = mo_solver_create(problem, checkpoint->algorithm, 0, solver, error);
    if (status == MO_OK)
        status = mo_checkpoint_set_up(checkpoint, *solver, error);
    if (status != MO_OK) {
        mo_solver_destroy(*solver);
        *solver = NULL;
    }
    return status;
}
