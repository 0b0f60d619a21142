#include "core/helm.h"

#include <math.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/settings.h"
#include "core/base/sizes.h"
#include "core/solver.h"

MO_IMPORT_KERNEL(mo_survey_members);

mo_status mo_solver_control(const mo_solver *solver, mo_control *control, mo_error *error)
{
    const mo_steering *steering = solver->algorithm->steering;
    if (!MO_HAS(control, version))
        return MO_FAIL(error, MO_ERROR_INPUT, "set the control's size to sizeof(mo_control)");
    if (!steering)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s takes no controller; 'metaopt describe NAME' lists the actions of those "
                       "that do",
                       solver->algorithm->info.name);
    mo_control whole = {.feature_count = steering->own_features,
                        .gain_feature = steering->gain_feature};
    if (!steering->own_features)
        whole = mo_pilot_features(mo_count_actions(steering));
    whole.size = (uint32_t)mo_smaller(control->size, sizeof whole);
    whole.version += steering->version;
    whole.algorithm = steering->title;
    whole.action_count = mo_count_actions(steering);
    whole.discount = steering->discount;
    memcpy(control, &whole, whole.size);
    return MO_OK;
}

mo_status mo_solver_steer(mo_solver *solver, mo_chooser *choose, void *context, mo_error *error)
{
    if (solver->started)
        return MO_FAIL(error, MO_ERROR_ORDER, "steer the search before it starts");
    solver->helm.chooser = choose;
    solver->helm.chooser_context = context;
    return MO_OK;
}

void mo_solver_follow_decisions(mo_solver *solver, mo_follower *follower, void *context)
{
    solver->helm.follower = follower;
    solver->helm.follower_context = context;
}

mo_status mo_helm_open(mo_solver *solver, mo_error *error)
{
    mo_helm *helm = &solver->helm;
    mo_search *search = &solver->search;
    mo_transcript *saved = solver->resumed_from;
    const char *name = helm->chooser ? NULL : mo_settings_text(solver->options, "controller");
    bool is_steered = !name || !mo_names_match(name, "none");
    search->helm = helm;
    if (saved && is_steered != (mo_transcript_find(saved, "helm") != NULL))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' was saved %s mo_solver_steer, and must be resumed likewise",
                       saved->path, is_steered ? "without" : "under");
    if (!is_steered)
        return MO_OK;
    helm->control.size = sizeof helm->control;
    mo_status status = mo_solver_control(solver, &helm->control, error);
    if (status == MO_OK)
        status = mo_pilot_create(solver, name, saved, &helm->pilot, error);
    if (status != MO_OK)
        return status;
    helm->steering = solver->algorithm->steering;
    helm->solver = solver;
    helm->survey = (mo_survey_state){
        .distances = mo_search_scratch(search, "survey", MO_SURVEYED_MEMBERS, sizeof(double)),
        .survey = mo_search_scratch(search, "survey", 1, sizeof(mo_survey))};
    helm->shared_survey = mo_search_scratch(search, "survey", 1, sizeof helm->survey);
    return MO_OK;
}

void mo_helm_close(mo_helm *helm)
{
    mo_pilot_destroy(helm->pilot);
    helm->pilot = NULL;
    helm->steering = NULL;
    memset(&helm->saved, 0, sizeof helm->saved);
}

void mo_helm_transcribe(mo_helm *helm, mo_transcript *transcript)
{
    if (!helm->steering)
        return;
    MO_TRANSCRIBE(transcript, "helm", helm->saved);
    if (helm->saved.action >= helm->control.action_count ||
        (double)helm->saved.population > MO_POPULATION_MOST)
        mo_transcript_reject(transcript, "helm");
    mo_pilot_transcribe(helm->pilot, transcript);
}

static uint32_t consult(mo_helm *helm, const double *features, double reward)
{
    const mo_solver *solver = helm->solver;
    float clipped[MO_FEATURES_MOST];
    bool is_sound = true;
    for (size_t k = 0; k < helm->control.feature_count; k++) {
        is_sound = is_sound && isfinite(features[k]);
        clipped[k] = (float)(features[k] < -1 ? -1 : features[k] > 1 ? 1 : features[k]);
    }
    mo_decision decision = {.size = sizeof decision,
                            .number = helm->saved.decisions++,
                            .evaluations = solver->evaluations,
                            .generations = solver->generations,
                            .value = solver->scoring.sign * solver->record.best.score.value,
                            .violation = solver->record.best.score.violation,
                            .features = clipped,
                            .reward = isfinite(reward) ? reward : 0};
    if (is_sound)
        decision.action = helm->chooser ? helm->chooser(helm->chooser_context, &decision)
                                        : mo_pilot_choose(helm->pilot, &decision);
    if (decision.action >= helm->control.action_count)
        decision.action = 0;
    if (helm->follower)
        helm->follower(helm->follower_context, &decision);
    helm->saved.action = decision.action;
    return decision.action;
}

uint32_t mo_search_consult(const mo_search *search, const double *features, double reward)
{
    mo_helm *helm = search->helm;
    bool is_steered = helm->steering && helm->steering->own_features;
    return is_steered ? consult(helm, features, reward) : 0;
}

mo_manoeuvre mo_search_manoeuvre(const mo_search *search)
{
    return (mo_manoeuvre)search->helm->saved.manoeuvre;
}

double mo_helm_growth(const mo_helm *helm)
{
    return helm->saved.population ? (double)helm->saved.population /
                                        mo_settings_number(helm->solver->settings, "population")
                                  : 1;
}

static mo_survey take_survey(mo_helm *helm, mo_members members, double slack)
{
    const mo_search *search = &helm->solver->search;
    mo_arena *arena = &search->backend->arena;
    mo_survey found = {0};
    helm->survey.frame = search->frame;
    helm->survey.points = members.points;
    helm->survey.scores = members.scores;
    helm->survey.count = members.count;
    mo_arena_write(arena, helm->shared_survey, &helm->survey, sizeof helm->survey);
    if (arena->status == MO_OK)
        mo_search_over_items(search, &mo_survey_members, helm->shared_survey, 1,
                             (mo_moment){.slack = slack});
    mo_arena_read(arena, &found, helm->survey.survey, sizeof found);
    if (members.diversity > 0)
        found.variance = members.diversity * members.diversity;
    return found;
}

void mo_helm_decide(mo_helm *helm, mo_members members, mo_sighting sighting)
{
    helm->saved.next_slice = (uint64_t)(sighting.time * MO_DECISIONS_A_HORIZON) + 1;
    sighting.time -= floor(sighting.time);
    sighting.is_finishing = helm->saved.is_finishing;
    sighting.finishing = helm->saved.finishing;
    sighting.best = helm->solver->record.best;
    sighting.leader = helm->solver->record.leader;
    sighting.survey = take_survey(helm, members, sighting.slack);
    sighting.last_action = (uint32_t)helm->saved.action;
    double features[MO_FEATURES_MOST];
    mo_pilot_observe(helm->pilot, &sighting, features);
    consult(helm, features, 0);
}
