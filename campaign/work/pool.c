#include "campaign/work/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/system.h"

/* A letter's kind is one of these, or a reply's, plus KINDS for each worker before its own. */
typedef enum order { ORDER_START, ORDER_SEND, ORDER_KILL, ORDER_FINISH, KINDS = 16 } order;

typedef struct member {
    bool is_running;
    json_t *greeting;
} member;

struct worker_pool {
    const pool_setting *setting;
    stable *local;
    member *members;
    size_t size;
    void *letter;
    double last_news;
};

static stable *stable_for(const pool_setting *setting)
{
    size_t before = setting->world ? (size_t)world_local_rank(setting->world) : 0;
    return stable_create(setting->jobs, before * setting->jobs);
}

worker_pool *pool_create(const pool_setting *setting)
{
    size_t size = setting->jobs * (setting->world ? (size_t)world_size(setting->world) : 1);
    worker_pool made = {setting, stable_for(setting), calloc(size, sizeof(member)), size, NULL, 0};
    worker_pool *pool = made.local && made.members ? malloc(sizeof *pool) : NULL;
    if (pool) {
        *pool = made;
    } else {
        stable_destroy(made.local, false);
        free(made.members);
    }
    return pool;
}

void pool_destroy(worker_pool *pool, const pool_setting *setting)
{
    for (int rank = 1; setting->world && rank < world_size(setting->world); rank++)
        world_send(setting->world, (world_letter){rank, ORDER_FINISH, "", 1});
    if (!pool)
        return;
    stable_destroy(pool->local, !*setting->interrupted);
    for (size_t k = 0; k < pool->size; k++)
        json_decref(pool->members[k].greeting);
    free(pool->members);
    free(pool->letter);
    free(pool);
}

size_t pool_size(const worker_pool *pool)
{
    return pool->size;
}

bool pool_is_interrupted(const worker_pool *pool)
{
    return *pool->setting->interrupted != 0;
}

void pool_warn(const worker_pool *pool, const char *text)
{
    pool->setting->warn(text);
}

static void obey(stable *local, size_t worker, order given, const char *text)
{
    if (given == ORDER_START)
        stable_start(local, worker);
    else if (given == ORDER_SEND)
        stable_send(local, worker, text);
    else
        stable_kill(local, worker);
}

static void give_order(worker_pool *pool, size_t worker, order given, const char *text)
{
    size_t jobs = pool->setting->jobs;
    if (worker < jobs)
        obey(pool->local, worker, given, text);
    else
        world_send(pool->setting->world,
                   (world_letter){(int)(worker / jobs), (int)(given + KINDS * (worker % jobs)),
                                  (void *)text, strlen(text) + 1});
}

mo_status pool_send(worker_pool *pool, size_t worker, const char *folder, json_t *request,
                    mo_error *error)
{
    json_t *name = mo_json_text(folder);
    if (name && strcmp(json_string_value(name), folder) != 0) {
        mo_error_format(error, "the name of the campaign's folder, '%s', is not UTF-8; rename it",
                        json_string_value(name));
        json_decref(name);
        json_decref(request);
        return MO_ERROR_INPUT;
    }
    int failures = json_object_set_new(request, "folder", name) +
                   json_object_set(request, "device", pool->setting->devices) +
                   json_object_set_new(request, "threads", json_integer(pool->setting->threads));
    char *text = failures == 0 ? mo_json_dump(request) : NULL;
    json_decref(request);
    if (!text)
        return MO_OUT_OF_MEMORY(error);
    if (!pool->members[worker].is_running)
        give_order(pool, worker, ORDER_START, "");
    pool->members[worker].is_running = true;
    give_order(pool, worker, ORDER_SEND, text);
    free(text);
    return MO_OK;
}

void pool_kill(worker_pool *pool, size_t worker)
{
    give_order(pool, worker, ORDER_KILL, "");
}

/* MPI cannot be waited for without spinning, so it is looked at ever less often while it is quiet.
 */
static double nap_since(double last_news)
{
    return fmin(fmax((mo_clock() - last_news) / 20, 100e-6), 5e-3);
}

static bool next_from_anywhere(worker_pool *pool, double seconds, reply *next)
{
    mpi_world *world = pool->setting->world;
    if (!world)
        return stable_next(pool->local, seconds, next);
    world_letter letter;
    if (stable_next(pool->local, 0, next))
        return true;
    if (!world_receive(world, &letter))
        return stable_next(pool->local, fmin(seconds, nap_since(pool->last_news)), next);
    free(pool->letter);
    pool->letter = letter.bytes;
    *next = (reply){(size_t)letter.rank * pool->setting->jobs + (size_t)letter.kind / KINDS,
                    REPLY_HELLO + letter.kind % KINDS, letter.bytes, letter.size};
    return next->worker < pool->size;
}

bool pool_next(worker_pool *pool, double seconds, reply *next)
{
    if (!next_from_anywhere(pool, seconds, next))
        return false;
    pool->last_news = mo_clock();
    member *from = &pool->members[next->worker];
    if (next->kind == REPLY_HELLO && !from->greeting)
        from->greeting = json_loads(next->bytes, 0, NULL);
    else if (next->kind == REPLY_MESSAGE)
        pool_warn(pool, next->bytes);
    else if (next->kind == REPLY_ENDED)
        from->is_running = false;
    return true;
}

json_t *pool_greeting(const worker_pool *pool, size_t worker)
{
    return pool->members[worker].greeting;
}

bool reply_is_a_killing(const reply *ended)
{
    int status = *(const int *)ended->bytes, number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

void pool_serve(const pool_setting *setting)
{
    static const char no_memory[] = "out of memory";
    mpi_world *world = setting->world;
    stable *local = stable_for(setting);
    if (!local)
        world_send(world, (world_letter){0, REPLY_REFUSAL - REPLY_HELLO, (void *)no_memory,
                                         sizeof no_memory});
    double last_news = mo_clock();
    for (bool goes_on = local != NULL; goes_on;) {
        world_letter letter;
        reply next;
        if (world_receive(world, &letter)) {
            goes_on = letter.kind != ORDER_FINISH;
            if (goes_on && (size_t)letter.kind / KINDS < setting->jobs)
                obey(local, (size_t)letter.kind / KINDS, letter.kind % KINDS, letter.bytes);
            free(letter.bytes);
            last_news = mo_clock();
        } else if (stable_next(local, nap_since(last_news), &next)) {
            world_send(world,
                       (world_letter){0, (int)(next.kind - REPLY_HELLO + KINDS * next.worker),
                                      (void *)next.bytes, next.size});
            last_news = mo_clock();
        }
    }
    stable_destroy(local, !*setting->interrupted);
}
