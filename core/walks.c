#include "core/walks.h"

#include <math.h>

#include "core/base/sizes.h"
#include "core/ferry.h"

enum { WALK_ALIGNMENT = 64 };

size_t mo_walk_stride(const mo_guides *guides)
{
    return (guides->moves.walk_size / WALK_ALIGNMENT + 1) * WALK_ALIGNMENT;
}

void mo_walks_each(const mo_search *search, size_t count, void (*body)(void *context, size_t i),
                   void *context)
{
    int threads = search->guides.is_thread_safe && count > 1 ? search->backend->pace.threads : 1;
    if (threads == 1) {
        for (size_t i = 0; i < count; i++)
            body(context, i);
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t i = 0; i < count; i++)
        body(context, i);
}

double mo_walks_allowance(const mo_search *search, size_t count)
{
    double left = search->horizon - (double)*search->evaluations;
    return left > 0 ? mo_max(left / (double)count - 1, 0) : INFINITY;
}

mo_move mo_walk_begin(const mo_guides *guides, void *walk, const double *x, uint32_t stage,
                      mo_random *random)
{
    mo_move here = {.size = sizeof here, .stage = stage, .random = random, .ceiling = INFINITY};
    guides->moves.begin(guides->self, walk, x, &here);
    here.work = here.work > 0 ? here.work : 1;
    return here;
}

mo_move mo_walk_descend(const mo_guides *guides, void *walk, mo_move here, double allowance,
                        size_t patience)
{
    here.work = 0;
    here.allowance = allowance;
    if (allowance > 0 && guides->moves.descend) {
        guides->moves.descend(guides->self, walk, &here);
        here.work = here.work > 0 ? here.work : 1;
        return here;
    }
    double work = 0;
    for (size_t idle = 0; idle < patience && work < allowance; idle++) {
        mo_move move = mo_walk_propose(guides, walk, here.stage, here.height, here.random);
        work += move.work;
        if (!mo_move_is_allowed(&move, here.height))
            continue;
        idle = move.height < here.height ? 0 : idle;
        guides->moves.keep(guides->self, walk);
        here = move;
    }
    here.work = work;
    return here;
}

uint32_t mo_walks_last_stage(const mo_guides *guides)
{
    size_t stage = guides->moves.stage_count - 1;
    while (guides->moves.stages[stage].share == 0)
        stage--;
    return (uint32_t)stage;
}

uint64_t mo_toll_of(double work)
{
    return (uint64_t)ceil(mo_min(work, MO_INTEGER_MOST));
}

struct mo_improver {
    mo_ferry ferry;
    unsigned char *walks;
    double *works;
    double most_work, allowance;
    uint64_t key;
    struct {
        uint64_t generation, toll;
    } latest;
};

mo_improver *mo_improver_create(mo_search *search, size_t capacity, double most_work)
{
    if (!mo_guides_have_moves(&search->guides) || most_work <= 0)
        return NULL;
    mo_arena *arena = &search->backend->arena;
    mo_improver made = {
        .ferry = mo_ferry_create(search, capacity),
        .walks = mo_arena_host_array(arena, "walks", capacity, mo_walk_stride(&search->guides)),
        .works = mo_arena_host_array(arena, "work", capacity, sizeof(double)),
        .most_work = most_work,
        .key = mo_key_for(search->seed, "descents")};
    mo_improver *kept = mo_search_keep(search, &made, sizeof made);
    if (kept)
        MO_SEARCH_REMEMBER(search, "latest descents", kept->latest);
    return kept;
}

static void improve(void *context, size_t i)
{
    const mo_improver *improver = context;
    const mo_search *search = improver->ferry.search;
    const mo_guides *guides = &search->guides;
    void *walk = improver->walks + i * mo_walk_stride(guides);
    double *x = mo_ferry_row(&improver->ferry, i);
    mo_random random = mo_random_stream(mo_key_mix(improver->key, i), improver->latest.generation);
    mo_move here = mo_walk_begin(guides, walk, x, mo_walks_last_stage(guides), &random);
    size_t patience = mo_larger(2 * search->frame.dimension, 32);
    improver->works[i] =
        here.work +
        mo_walk_descend(guides, walk, here, improver->allowance - here.work, patience).work;
    guides->moves.read(guides->self, walk, x);
}

static void improve_all(mo_improver *improver, const mo_proposal *proposal, mo_moment now)
{
    const mo_search *search = improver->ferry.search;
    improver->latest.generation = now.generation;
    improver->latest.toll = 0;
    now.turn = proposal->turn;
    if (proposal->kernel)
        mo_search_over_rows(search, proposal->kernel, proposal->state, proposal->count, now);
    improver->allowance = mo_min(improver->most_work, mo_walks_allowance(search, proposal->count));
    if (improver->allowance < MO_LEAST_ALLOWANCE)
        return;
    mo_ferry_fetch(&improver->ferry, proposal->points, proposal->count);
    if (search->backend->arena.status != MO_OK)
        return;
    mo_walks_each(search, proposal->count, improve, improver);
    mo_ferry_send(&improver->ferry, proposal->points, proposal->count);
    double work = 0;
    for (size_t i = 0; i < proposal->count; i++)
        work += improver->works[i];
    /* Descents overshoot their allowance, and would be in vain if that left their points unpaid. */
    double allowed = mo_walks_allowance(search, proposal->count) * (double)proposal->count;
    improver->latest.toll = mo_smaller(mo_toll_of(work), mo_toll_of(floor(allowed + 0.5)));
}

mo_proposal mo_improver_apply(mo_improver *improver, mo_proposal proposal, mo_moment now)
{
    if (!improver || now.generation == 0)
        return proposal;
    if (improver->latest.generation != now.generation)
        improve_all(improver, &proposal, now);
    proposal.kernel = NULL;
    proposal.toll = improver->latest.toll;
    return proposal;
}
