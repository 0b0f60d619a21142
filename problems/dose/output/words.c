/* The report's sentences: the inputs, the verdict and the warnings. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "problems/dose/output/figure.h"
#include "problems/dose/output/study.h"

enum { MOST_LISTED = 12 };

static const double OPTIMAL = 0.999;
static const double WORRYING_SEPARATION = 0.05;

MO_PRINTF(2, 3) static void say(dose_line *line, const char *format, ...)
{
    size_t length = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + length, sizeof line->text - length, format, arguments);
    va_end(arguments);
}

static dose_line *new_line(dose_lines *lines, const char *label)
{
    lines->count += lines->count < DOSE_MOST_LINES;
    dose_line *line = &lines->lines[lines->count - 1];
    *line = (dose_line){.label = label};
    return line;
}

/* False if memory ran out. */
static bool copy_printable(char *copy, size_t size, const char *text)
{
    snprintf(copy, size, "%s", text ? text : "");
    char *valid = mo_text_as_utf8(copy);
    snprintf(copy, size, "%s", valid ? valid : "");
    if (!valid)
        return false;
    free(valid);
    for (unsigned char *c = (unsigned char *)copy; *c; c++) {
        if (c[0] == 0xc2 && c[1] < 0xa0) /* Unicode's second set of control characters */
            c[0] = c[1] = ' ';
        else if (*c < ' ' || *c == 0x7f)
            *c = ' ';
    }
    return true;
}

static void say_dose(dose_line *line, const dose_study *study, const char *before, double dose)
{
    say(line, "%s%s%s%s", before, dose_figure_dose(study->problem, dose).text,
        *study->unit ? " " : "", study->unit);
}

static bool is_maximin(const dose_spec *spec)
{
    return spec->prior && spec->is_maximin;
}

static void state_criterion(dose_study *study)
{
    const dose_spec *spec = study->spec;
    dose_line *line = new_line(&study->inputs, "criterion");
    for (size_t i = 0; i < spec->part_count; i++) {
        say(line, "%s%s%s", i ? ", " : "", spec->parts[i].type == DOSE_C ? "variance of the " : "",
            dose_part_name(spec->parts[i]).text);
        if (spec->part_count > 1 && !is_maximin(spec))
            say(line, " (weight %s)", mo_number_rounded(spec->parts[i].weight, 4).text);
    }
    if (spec->prior)
        say(line, "; %s over %zu sets of parameters",
            spec->is_maximin ? "standardised maximin" : "Bayesian", spec->prior_count);
    say(line, "; value %s",
        mo_number_rounded(dose_criterion_value(study->problem, study->solution->loss), 7).text);
}

static void state_doses(dose_study *study)
{
    const dose_spec *spec = study->spec;
    double top = dose_problem_top(study->problem);
    dose_line *line = new_line(&study->inputs, "doses");
    say(line, "%s", dose_figure_dose(study->problem, spec->low).text);
    say_dose(line, study, " to ", spec->high);
    if (top < spec->high) {
        say_dose(line, study, ", capped at ", top);
        if (top != spec->max_dose)
            say(line, ", the MTD for %s toxicity", dose_figure_percent(spec->mtd_cap).text);
    }
    if (spec->level_count > MOST_LISTED)
        say(line, "; %zu strengths", spec->level_count);
    else
        for (size_t i = 0; i < spec->level_count; i++)
            say(line, "%s %s", i ? "," : "; strengths",
                dose_figure_dose(study->problem, spec->levels[i]).text);
    for (size_t i = 0; i < spec->pinned.count; i++)
        say(line, "%s %s at %s", i ? "," : "; at least",
            dose_figure_percent(spec->pinned.weights[i]).text,
            dose_figure_dose(study->problem, spec->pinned.doses[i]).text);
    if (spec->max_doses)
        say(line, "; at most %zu of them", spec->max_doses);
}

static void state_inputs(dose_study *study)
{
    const dose_spec *spec = study->spec;
    const dose_model_info *model = &dose_models[spec->model];
    if (*study->id)
        say(new_line(&study->inputs, "trial"), "%s", study->id);
    say(new_line(&study->inputs, "model"), "%s: %s", model->title, model->formula);
    dose_line *line = new_line(&study->inputs, "guess");
    for (size_t j = 0; j < model->count; j++)
        say(line, "%s%s = %s", j ? ", " : "", model->parameters[j],
            mo_number_rounded(spec->theta[j], 10).text);
    state_doses(study);
    state_criterion(study);
    line = new_line(&study->inputs, "patients");
    if (spec->patients)
        say(line, "%zu", spec->patients);
    else
        say(line, "not given; -p patients=N adds whole numbers%s",
            model->is_binary ? ", standard errors and the chance of no finite estimate"
                             : " and standard errors");
    if (spec->patients && spec->cohort > 1)
        say(line, ", in cohorts of %zu", spec->cohort);
}

static void state_findings(dose_study *study)
{
    const dose_spec *spec = study->spec;
    study->verdict.label = "verdict";
    /* A numerical check cannot vouch for a full 100%. */
    say(&study->verdict, "%s: its efficiency is at least %s of the best possible%s.",
        study->bound >= OPTIMAL ? "The design is optimal" : "The design is not shown to be optimal",
        dose_figure_efficiency(fmin(study->bound, OPTIMAL)).text,
        study->solution->is_limited ? " with any number of doses" : "");
    if (spec->patients)
        say(new_line(&study->findings, "rounded"), "With %zu whole patients it keeps %s of that.",
            spec->patients, dose_figure_efficiency(study->trial_efficiency).text);
    if (!dose_models[spec->model].is_binary)
        say(new_line(&study->findings, "separation"),
            "The chance of no finite estimate does not apply to a measured response.");
    else if (spec->patients)
        say(new_line(&study->findings, "separation"),
            "The chance that %zu patients give no finite estimate is %s.", spec->patients,
            dose_figure_percent(study->separation).text);
    say(new_line(&study->findings, "search"),
        "The search's own best point has %s of the finished design's efficiency.",
        dose_figure_efficiency(study->search_efficiency).text);
}

/* With toxicity's log odds higher by 1, as in the table of wrong guesses. */
static void state_caution(dose_study *study)
{
    const dose_spec *spec = study->spec;
    const dose_model_info *model = &dose_models[spec->model];
    if (!model->is_binary)
        return;
    dose_line *line = &study->caution;
    line->label = "caution";
    size_t intercept = model->count - 2;
    double worse[DOSE_MOST_PARAMETERS];
    memcpy(worse, spec->theta, sizeof worse);
    worse[intercept] += 1;
    double highest = study->trial.doses[study->trial.count - 1];
    bool is_capped = !isnan(spec->mtd_cap) || !isnan(spec->max_dose);
    say(line, "%s If %s is really %s, ",
        is_capped ? "The cap protects patients only if the guess is right."
                  : "No cap limits toxicity; -p mtd-cap=RATE sets one.",
        model->parameters[intercept], mo_number_rounded(worse[intercept], 6).text);
    say_dose(line, study, "toxicity at ", highest);
    say(line, " is %s, not %s.", dose_figure_percent(dose_mean(spec->model, worse, highest)).text,
        dose_figure_percent(dose_mean(spec->model, spec->theta, highest)).text);
    dose_estimand safer;
    dose_part mtd = {DOSE_C, DOSE_MTD, spec->mtd_cap, 1};
    if (!isnan(spec->mtd_cap) && dose_find_target(spec, worse, mtd, &safer, NULL) == MO_OK &&
        safer.dose > spec->low && safer.dose < highest)
        say(line, " A lower cap, -p max-dose=%s, would then hold it to about %s.",
            dose_figure_dose(study->problem, safer.dose).text,
            dose_figure_percent(spec->mtd_cap).text);
}

/* The OBD always is; the MTD of the cap, only if the criterion names it too. */
static bool is_wanted(const dose_spec *spec, dose_part aim)
{
    bool found = aim.target == DOSE_OBD;
    for (const dose_part *part = spec->parts; part < spec->parts + spec->part_count; part++)
        found |= part->type == DOSE_C && part->target == aim.target && part->level == aim.level;
    return found;
}

/* The cap lies a rounding error below its own MTD. */
static bool is_out_of_reach(const dose_study *study, double dose)
{
    double top = dose_problem_top(study->problem), low = study->spec->low;
    return dose < low || dose > top + 1e-12 * (fabs(top) + top - low);
}

static void warn_of_doses(dose_study *study)
{
    const dose_spec *spec = study->spec;
    double top = dose_problem_top(study->problem);
    const char *limit = top < spec->high ? "cap" : "range";
    for (const dose_aim *aim = study->aims; aim < study->aims + study->aim_count; aim++) {
        if (!is_wanted(spec, aim->part) || !is_out_of_reach(study, aim->dose))
            continue;
        dose_line *line = new_line(&study->warnings, "warning");
        say(line, "The %s", dose_part_name(aim->part).text);
        say_dose(line, study, ", ", aim->dose);
        say(line, ", lies %s the %s: no patient gets it, and its estimate is an extrapolation.",
            aim->dose > top ? "above" : "below", aim->dose > top ? limit : "range");
    }
    const dose_design *own = &spec->compare;
    bool is_above = own->count && own->doses[own->count - 1] > top;
    if (is_above || (own->count && own->doses[0] < spec->low))
        say(new_line(&study->warnings, "warning"),
            "Your own design has a dose %s the %s, so it may be more efficient than any "
            "admissible one.",
            is_above ? "above" : "below", is_above ? limit : "range");
    if (study->spare_doses <= 0)
        say(new_line(&study->warnings, "warning"),
            "With %zu dose%s the design has too few to %stest the model's fit.", study->trial.count,
            study->trial.count == 1 ? "" : "s",
            study->spare_doses < 0 ? "estimate every parameter, or to " : "");
}

static void warn_of_estimates(dose_study *study)
{
    if (study->trial_efficiency == 0)
        say(new_line(&study->warnings, "warning"),
            "There are too few patients or cohorts to estimate what the criterion asks.");
    if (study->separation > WORRYING_SEPARATION)
        say(new_line(&study->warnings, "warning"),
            "The data may well give no finite estimate (%s): plan a penalised or Bayesian "
            "analysis, or more %s.",
            dose_figure_percent(study->separation).text,
            study->spare_doses < 0 ? "doses" : "patients");
    if (is_maximin(study->spec) && study->spec->part_count > 1)
        say(new_line(&study->warnings, "warning"),
            "Maximin guards the worst of the criterion's parts, so their weights have no effect.");
    if (study->solution->is_limited)
        say(new_line(&study->warnings, "warning"),
            "The limit on the number of doses costs efficiency. The bound ignores that limit, so "
            "no design within it may reach 100%%.");
}

void dose_study_words(dose_study *study)
{
    if (!copy_printable(study->id, sizeof study->id, study->spec->id) ||
        !copy_printable(study->unit, sizeof study->unit, study->spec->unit))
        study->report->fail(study->report, "out of memory");
    state_inputs(study);
    state_findings(study);
    state_caution(study);
    warn_of_doses(study);
    warn_of_estimates(study);
}
