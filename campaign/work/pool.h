/* All of a campaign's workers: this machine's and, under mpirun, those of the other ranks, which
 * only pass orders and replies along. */
#ifndef MO_CAMPAIGN_POOL_H
#define MO_CAMPAIGN_POOL_H

#include <signal.h>

#include "campaign/mpi/world.h"
#include "campaign/work/stable.h"

enum { POOL_MOST_JOBS = 1024 };

/* Where no `hang` is given. */
#define POOL_USUAL_HANG_SECONDS 600.0

typedef struct pool_setting {
    size_t jobs; /* on each rank */
    mpi_world *world;
    json_t *devices; /* a list of texts */
    unsigned threads;
    const volatile sig_atomic_t *interrupted;
    void (*warn)(const char *text);
} pool_setting;

typedef struct worker_pool worker_pool;

/* On rank 0. The setting must outlive it. NULL if memory is out. */
worker_pool *pool_create(const pool_setting *setting);
/* Ends the workers, and lets the other ranks go. It may be given NULL. */
void pool_destroy(worker_pool *pool, const pool_setting *setting);
/* On the other ranks, until then. */
void pool_serve(const pool_setting *setting);

size_t pool_size(const worker_pool *pool);
bool pool_is_interrupted(const worker_pool *pool);
void pool_warn(const worker_pool *pool, const char *text);

/* Starts the worker if need be, and releases the request. Refuses a folder that is not UTF-8. */
mo_status pool_send(worker_pool *pool, size_t worker, const char *folder, json_t *request,
                    mo_error *error);
void pool_kill(worker_pool *pool, size_t worker);
/* Waits for up to about `seconds`. A warning or a greeting is dealt with before it is given. */
bool pool_next(worker_pool *pool, double seconds, reply *next);
/* What it said in its hello, or NULL. */
json_t *pool_greeting(const worker_pool *pool, size_t worker);

/* Whether a signal from outside, not a fault of its own, ended a worker. */
bool reply_is_a_killing(const reply *ended);

#endif
