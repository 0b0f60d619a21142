/* Simulated annealing (Kirkpatrick, Gelatt and Vecchi 1983). A move that rises by d is kept with
 * the chance exp(-d / T), and T falls geometrically over the horizon. */
#include "algorithms/anneal/anneal.h"

#include "algorithms/list.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"

static const mo_parameter parameters[] = {
    MO_POPULATION_PARAMETER("1", 1, "chains, which share the budget and run side by side"),
    MO_SAME_PRESETS_PARAMETER,
    {"heat", MO_TYPE_REAL, MO_PARAMETER_TUNABLE, "1", 0, 1e6, NULL,
     "multiplies the temperature; 0 accepts no rise"},
    {"cooling", MO_TYPE_REAL, MO_PARAMETER_OPTIONAL, NULL, 1e-300, 1, NULL,
     "the last temperature over the first (default: the plugin's, or else by the kind of space)"},
    {0},
};

typedef struct anneal {
    const mo_search *search;
    const anneal_form *form;
    void *inside;
    mo_proposal start;
    bool is_quenching; /* as the polish, which ends once it stops gaining */
    struct {
        uint64_t has_begun, is_over, leader, gained_at;
    } saved;
} anneal;

static void *create(mo_search *search, const mo_settings *settings, size_t *largest_batch)
{
    bool is_quenching = search->episode.step > 0;
    size_t chains = is_quenching ? 1 : search->episode.population;
    size_t rows = search->episode.is_local ? chains : mo_larger(chains, search->start_count);
    mo_matrix points = mo_search_matrix(search, "points", rows);
    mo_score *scores = mo_search_array(search, "scores", rows, sizeof *scores);
    bool has_cooling = mo_settings_text(settings, "cooling");
    anneal_setup setup = {.search = search,
                          .batch = {.points = points, .count = chains, .scores = scores},
                          .heat = is_quenching ? 0 : mo_settings_number(settings, "heat"),
                          .cooling = has_cooling ? mo_settings_number(settings, "cooling") : 0};
    anneal self = {.search = search,
                   .form = mo_guides_have_moves(&search->guides) ? &anneal_walks : &anneal_chains,
                   .start = mo_scatter_create(search, points, rows, scores),
                   .is_quenching = is_quenching,
                   .saved.has_begun = search->episode.is_local && search->record->leader.index};
    self.inside = self.form->create(&setup);
    *largest_batch = rows;
    anneal *kept = mo_search_keep(search, &self, sizeof self);
    if (kept)
        MO_SEARCH_REMEMBER(search, "annealing", kept->saved);
    return kept;
}

static mo_proposal ask(void *context, mo_moment now)
{
    const anneal *self = context;
    now.progress = self->is_quenching ? 1 : now.progress;
    return self->saved.has_begun ? self->form->ask(self->inside, now) : self->start;
}

static bool has_stalled(anneal *self)
{
    const mo_search *search = self->search;
    if (self->saved.leader != search->record->leader.index) {
        self->saved.leader = search->record->leader.index;
        self->saved.gained_at = *search->evaluations;
    }
    return *search->evaluations - self->saved.gained_at > 20 * search->frame.dimension;
}

static void tell(void *context, mo_moment now)
{
    anneal *self = context;
    now.progress = self->is_quenching ? 1 : now.progress;
    if (self->saved.has_begun && self->form->tell)
        self->form->tell(self->inside, now);
    self->saved.has_begun = true;
    self->saved.is_over = self->is_quenching ? has_stalled(self) : now.progress >= 1;
}

static bool has_converged(const void *self)
{
    return ((const anneal *)self)->saved.is_over;
}

const mo_algorithm mo_anneal = {
    .info = {.name = "anneal",
             .summary = "simulated annealing, by the plugin's own moves if it has any",
             .description =
                 "Keeps every move that goes down, and ever fewer of those that go up. Without\n"
                 "moves from the plugin, it shifts, swaps and reverses parts of an order,\n"
                 "changes and swaps choices, and steps along one variable at a time.",
             .revision = 2,
             .parameters = parameters},
    .create = create,
    .ask = ask,
    .tell = tell,
    .has_converged = has_converged,
    .follows_a_schedule = true,
    .takes_every_start = true,
    .plan = mo_plan_from_best,
    .lanes = {&mo_anneal},
};
