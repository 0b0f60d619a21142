#include "campaign/mpi/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/mpi/module.h"
#include "core/base/error.h"

#define SWITCH "METAOPT_MPI"
#define OR_SEPARATELY ", or set " SWITCH "=0 for separate copies"

struct mpi_world {
    const mpi_module *mpi;
    mpi_place place;
};

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* Slurm's count alone does not show that MPI is meant: its tasks may be separate runs. */
static bool is_one_of_several(bool forced)
{
    return number_in("OMPI_COMM_WORLD_SIZE") > 1 || number_in("PMI_SIZE") > 1 ||
           (forced && number_in("SLURM_STEP_NUM_TASKS") > 1);
}

static mo_status load(const mpi_module **mpi, mo_error *error)
{
    Dl_info library;
    const char *slash = dladdr(mo_version(), &library) ? strrchr(library.dli_fname, '/') : NULL;
    char path[PATH_MAX] = "";
    if (slash)
        snprintf(path, sizeof path, "%.*s/metaopt/" MPI_MODULE_FILE,
                 (int)(slash - library.dli_fname), library.dli_fname);
    if (access(path, F_OK) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "this metaopt was built without MPI, so its ranks cannot work together; "
                       "configure it --with-mpi" OR_SEPARATELY);
    /* MPI's own components look for its symbols among the global ones. */
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    *mpi = module ? dlsym(module, MPI_MODULE_ENTRY) : NULL;
    return *mpi ? MO_OK : MO_FAIL(error, MO_ERROR_SYSTEM, "cannot load MPI: %s", dlerror());
}

/* The threads that MPI starts must leave signals to ours. */
static bool start_mpi(mpi_world *world)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool takes_threads = world->mpi->join(&world->place);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return takes_threads;
}

mo_status world_join(mpi_world **world, mo_error *error)
{
    static mpi_world only;
    *world = NULL;
    const char *choice = getenv(SWITCH);
    bool forced = choice && strcmp(choice, "1") == 0;
    bool forbidden = choice && strcmp(choice, "0") == 0;
    if (choice && *choice && !forced && !forbidden)
        return MO_FAIL(error, MO_ERROR_INPUT, SWITCH " must be 0 or 1, not '%.100s'", choice);
    bool several = is_one_of_several(forced);
    if (forbidden || !(several || forced))
        return MO_OK;
    /* Under mpirun, standard output is a terminal even when it ends in a file. */
    if (setenv(SWITCH, "0", 1) != 0 || setenv("NO_COLOR", "1", 0) != 0)
        return MO_OUT_OF_MEMORY(error);
    mo_status status = load(&only.mpi, error);
    if (status != MO_OK)
        return status;
    bool takes_threads = start_mpi(&only);
    if (takes_threads && only.place.size > 1) {
        *world = &only;
        return MO_OK;
    }
    world_leave(&only);
    if (only.place.size > 1)
        return MO_FAIL(error, MO_ERROR_SYSTEM, "this MPI lacks MPI_THREAD_SERIALIZED");
    if (several)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "several ranks were started, but MPI finds only this one; use the launcher "
                       "of the MPI that metaopt was built with" OR_SEPARATELY);
    return MO_OK;
}

void world_leave(mpi_world *world)
{
    if (!world)
        return;
    /* Once one rank ends with a failure, mpirun kills the others. */
    fflush(NULL);
    world->mpi->leave();
}

int world_rank(const mpi_world *world)
{
    return world->place.rank;
}

int world_size(const mpi_world *world)
{
    return world->place.size;
}

int world_local_rank(const mpi_world *world)
{
    return world->place.local_rank;
}

void world_send(mpi_world *world, world_letter letter)
{
    world->mpi->send(letter);
}

bool world_receive(mpi_world *world, world_letter *letter)
{
    return world->mpi->receive(letter);
}
