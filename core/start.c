/* A solver's start: its settings checked together, and all that it allocates. */
#include <math.h>

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/base/system.h"
#include "core/checkpoint.h"

/* The table of jumps reaches this far into a stream, and a point may take a few draws more. */
#define MOST_COORDINATES 0x1p37

/* Room for the larger batches of later episodes, where that costs little. */
enum { AMPLE_POINTS = 1024, AMPLE_COORDINATES = 1 << 17 };

static void allocate_ledger(mo_solver *solver)
{
    mo_search *search = &solver->search;
    solver->scoring =
        (mo_scoring){.sign = mo_options_sign(solver->options),
                     .tolerance = mo_settings_number(solver->options, "tolerance"),
                     .inequalities = solver->objective->shape.inequalities,
                     .equalities = solver->objective->shape.equalities,
                     .repeats = (size_t)mo_settings_number(solver->options, "repeats")};
    solver->best_point = mo_search_vector(search, "best point");
    solver->first_slack = NAN;
    solver->ledger = mo_search_scratch(search, "ledger", 1, sizeof *solver->ledger);
    search->record = &solver->record;
    if (!solver->ledger)
        return;
    mo_record *record = &solver->ledger->record;
    search->frame.best_score = &record->leader.score;
    mo_search_register(search, (mo_state){"record", MO_STATE_ARRAY, record, sizeof *record, NULL});
}

static double horizon_in_points(const mo_solver *solver)
{
    return mo_options_horizon(solver->options, &solver->objective->shape) /
           mo_settings_number(solver->options, "repeats");
}

/* Returns the most points to evaluate at once. */
static size_t start_relay(mo_solver *solver)
{
    solver->relay = (mo_relay){.algorithm = solver->algorithm,
                               .polishers = solver->polishers,
                               .polishes = mo_settings_is(solver->options, "polish", "yes"),
                               .settings = solver->settings,
                               .base = &solver->search,
                               .ledger = solver->ledger,
                               .record = &solver->record,
                               .best_point = solver->best_point,
                               .noisy = mo_solver_is_noisy(solver)};
    mo_relay_start(&solver->relay,
                   (mo_standing){.horizon = mo_min(horizon_in_points(solver), MO_INTEGER_MOST)});
    const mo_shape *shape = &solver->objective->shape;
    size_t numbers = shape->dimension + shape->scratch + mo_numbers_a_point(shape);
    size_t ample = mo_smaller(AMPLE_COORDINATES / numbers / solver->scoring.repeats, AMPLE_POINTS);
    solver->scoring.stride = mo_larger(solver->relay.largest_batch, ample);
    mo_arena_write(&solver->backend.arena, &solver->ledger->scoring, &solver->scoring,
                   sizeof solver->scoring);
    return solver->scoring.stride;
}

/* All assume minimising. Moves know no noise, and would run outside an isolated plugin's process.
 */
static mo_guides usable_guides(const mo_solver *solver)
{
    const mo_settings *options = solver->options;
    if (mo_options_sign(options) < 0)
        return (mo_guides){0};
    mo_guides guides = solver->objective->guides;
    bool all = mo_settings_is(options, "guides", "all");
    if (!all && !mo_settings_is(options, "guides", "starts"))
        guides.starts = (mo_starts_extension){0};
    if ((!all && !mo_settings_is(options, "guides", "moves")) || mo_solver_is_noisy(solver) ||
        solver->objective->isolated)
        guides.moves = (mo_moves_extension){0};
    return guides;
}

/* The user's, and then as many of the plugin's as there is room for. */
static size_t count_starts(const mo_solver *solver)
{
    const size_t most_from_a_plugin = 1024;
    size_t count =
        solver->start_count + mo_smaller(solver->search.guides.starts.count, most_from_a_plugin);
    size_t population = (size_t)mo_settings_number(solver->settings, "population");
    return solver->algorithm->takes_every_start ? count : mo_smaller(count, population);
}

static mo_status take_starts(mo_solver *solver, mo_error *error)
{
    mo_arena *arena = &solver->backend.arena;
    const mo_search *search = &solver->search;
    size_t dimension = search->frame.dimension, count = search->start_count;
    double *coded = mo_arena_host_array(arena, "start points", count, dimension * sizeof *coded);
    double *offered = mo_arena_host_array(arena, "start points", dimension, sizeof *offered);
    for (size_t i = 0; coded && offered && i < count; i++) {
        bool is_the_users = i < solver->start_count;
        if (!is_the_users) {
            search->guides.starts.write(search->guides.self, i - solver->start_count, offered);
            if (mo_space_check_point(search->shape, offered, error) != MO_OK) {
                mo_error_prepend(error, "%s: start %zu: ", solver->objective->name,
                                 i - solver->start_count);
                return MO_ERROR_OBJECTIVE;
            }
        }
        mo_encode_point(search->shape, is_the_users ? solver->starts + i * dimension : offered,
                        coded + i * dimension);
    }
    mo_evaluator_start_from(&solver->evaluator, coded, count);
    return MO_OK;
}

static void allocate_for_results(mo_solver *solver)
{
    mo_arena *arena = &solver->backend.arena;
    const mo_shape *shape = &solver->objective->shape;
    solver->coded_result = mo_arena_host_array(arena, "result", shape->dimension, sizeof(double));
    solver->result_words =
        mo_arena_host_array(arena, "result", 2 * shape->permuted, sizeof(uint64_t));
}

static mo_status allocate(mo_solver *solver, mo_error *error)
{
    mo_backend *backend = &solver->backend;
    const mo_objective *objective = solver->objective;
    solver->search = mo_search_create(backend, &objective->shape, solver->seed);
    solver->fault.status = MO_OK;
    solver->search.fault = &solver->fault;
    solver->search.lock = &solver->lock;
    solver->search.guides = usable_guides(solver);
    solver->search.start_count = count_starts(solver);
    solver->search.users_start_count = solver->start_count;
    solver->search.evaluations = &solver->evaluations;
    solver->search.horizon = mo_options_horizon(solver->options, &objective->shape);
    allocate_ledger(solver);
    if (!solver->ledger)
        return mo_arena_check(&backend->arena, error);
    mo_status status = mo_helm_open(solver, error);
    if (status != MO_OK)
        return status;
    size_t capacity = start_relay(solver);
    if (solver->fault.status != MO_OK)
        return mo_solver_check_fault(solver, error);
    solver->noise = mo_solver_is_noisy(solver)
                        ? mo_noise_create(&solver->search, solver->scoring, capacity)
                        : NULL;
    mo_crew crew =
        mo_crew_create(backend, objective, solver->noise ? solver->noise->capacity : capacity,
                       &solver->cancel, &solver->lock);
    solver->evaluator = mo_evaluator_create(&solver->search, objective, capacity, crew);
    if (solver->evaluator.codings)
        allocate_for_results(solver);
    status = solver->search.start_count > 0 ? take_starts(solver, error) : MO_OK;
    if (status == MO_OK)
        status = mo_arena_check(&backend->arena, error);
    return status == MO_OK
               ? mo_evaluator_check_device_code(&solver->evaluator, &solver->search.order, error)
               : status;
}

static mo_status fit_population(mo_solver *solver, mo_error *error)
{
    if (mo_settings_text(solver->settings, "population"))
        return MO_OK;
    size_t usual = solver->algorithm->usual_population(
        solver->settings, solver->objective->shape.dimension, horizon_in_points(solver));
    double population = (double)mo_larger(usual, solver->start_count);
    return mo_settings_set(solver->settings, "population", mo_number_exact(population).text, error);
}

static mo_status check_settings(mo_solver *solver, size_t population, mo_error *error)
{
    size_t dimension = solver->objective->shape.dimension;
    double repeats = mo_settings_number(solver->options, "repeats");
    if ((double)population * (double)dimension > MOST_COORDINATES)
        return MO_FAIL(
            error, MO_ERROR_MEMORY,
            "a population of %zu in %zu dimensions does not fit in memory; use a smaller "
            "population or dimension",
            population, dimension);
    if (solver->start_count > population && !solver->algorithm->takes_every_start)
        return MO_FAIL(error, MO_ERROR_INPUT, MO_TOO_MANY_STARTS, population);
    if (mo_settings_number(solver->options, "evals") < repeats)
        return MO_FAIL(error, MO_ERROR_INPUT, "evals must be at least repeats, which is %.0f",
                       repeats);
    return solver->algorithm->check ? solver->algorithm->check(solver->settings, error) : MO_OK;
}

static mo_status open_log(mo_solver *solver, mo_error *error)
{
    const char *path = mo_settings_text(solver->options, "log");
    if (!path)
        return MO_OK;
    return solver->resumed_from
               ? mo_logbook_continue(&solver->log, path, solver->evaluations, &solver->journal,
                                     error)
               : mo_logbook_create(&solver->log, path, &solver->objective->shape, error);
}

mo_status mo_solver_start(mo_solver *solver, mo_error *error)
{
    if (solver->started)
        return MO_OK;
    mo_status status = fit_population(solver, error);
    if (status == MO_OK && solver->algorithm->fit)
        status =
            solver->algorithm->fit(solver->settings, solver->objective->shape.dimension, error);
    if (status != MO_OK)
        return status;
    size_t population = (size_t)mo_settings_number(solver->settings, "population");
    status = check_settings(solver, population, error);
    if (status == MO_OK)
        status = mo_backend_choose(&solver->backend, solver->options, solver->objective, population,
                                   error);
    solver->start_time = mo_clock();
    /* Another solver, or a start that failed, may have read it. */
    if (solver->resumed_from)
        mo_transcript_rewind(solver->resumed_from);
    if (status == MO_OK)
        status = allocate(solver, error);
    if (status == MO_OK && solver->resumed_from)
        status = mo_checkpoint_restore(solver, error);
    if (status == MO_OK)
        status = open_log(solver, error);
    if (status == MO_OK && !solver->resumed_from)
        status = mo_options_complete(solver->options, &solver->objective->shape, error);
    if (status != MO_OK) {
        mo_solver_release_search(solver);
        return status;
    }
    mo_crew_equip(&solver->evaluator.crew, mo_key_for(solver->seed, "noise"), &solver->journal,
                  solver->log.file ? &solver->log : NULL);
    solver->limits = mo_options_limits(solver->options);
    solver->threads = solver->backend.pace.chosen;
    solver->last_time = mo_clock();
    if (solver->resumed_from) {
        solver->start_time = solver->last_time;
        mo_solver_follow_limits(solver);
    }
    solver->started = true;
    return MO_OK;
}
