#include "problems/dose/tidy.h"

#include <math.h>

#define HARMLESS 1e-6 /* in the loss */
/* It must outweigh what merging two close doses misses of a singular design's target. */
#define TIDYING_RIDGE 1e-6
#define LAST_RIDGE 1e-10
#define LEVEL 1e-8

enum { NEWTON_STEPS = 12, TIDYING_SWEEPS = 2, MOST_SWEEPS = 80, BACKTRACKS = 6 };

static bool is_anchored(const dose_problem *problem, double dose)
{
    return dose == problem->spec.low || dose == problem->top ||
           dose_least_weight(problem, dose) > 0;
}

/* Way 2i gives dose i's weight to the others, and way 2i + 1 joins it with the next. */
static bool shorten(const dose_problem *problem, dose_design *design, size_t way)
{
    size_t i = way / 2, gone = i;
    double *doses = design->doses, *weights = design->weights;
    if (way % 2 == 0) {
        double rest = problem->criterion->free_share - weights[i];
        if (dose_least_weight(problem, doses[i]) > 0 || !(rest > 1e-9))
            return false;
        for (size_t k = 0; k < design->count; k++)
            if (k != i)
                weights[k] +=
                    (weights[k] - dose_least_weight(problem, doses[k])) * weights[i] / rest;
    } else {
        if (i + 1 == design->count)
            return false;
        bool first_stays = dose_least_weight(problem, doses[i]) > 0 ||
                           (dose_least_weight(problem, doses[i + 1]) == 0 &&
                            (is_anchored(problem, doses[i]) != is_anchored(problem, doses[i + 1])
                                 ? is_anchored(problem, doses[i])
                                 : weights[i] >= weights[i + 1]));
        size_t kept = i + !first_stays;
        gone = i + first_stays;
        if (dose_least_weight(problem, doses[gone]) > 0)
            return false;
        weights[kept] += weights[gone];
        if (!problem->criterion->levels && !is_anchored(problem, doses[kept]))
            doses[kept] += (doses[gone] - doses[kept]) * weights[gone] / weights[kept];
    }
    dose_design_remove(design, gone);
    return true;
}

/* The design with one dose less that costs least. Its loss is infinite if there is none. */
static double best_shortening(dose_smooth *smooth, const dose_design *design, int newton_steps,
                              dose_design *best)
{
    double least = INFINITY;
    for (size_t way = 0; design->count > 1 && way < 2 * design->count; way++) {
        dose_design tried = *design;
        double loss = shorten(smooth->problem, &tried, way)
                          ? dose_weigh(smooth, &tried, LEVEL, newton_steps)
                          : INFINITY;
        if (loss < least) {
            least = loss;
            *best = tried;
        }
    }
    return least;
}

static double loss_at(dose_smooth *smooth, dose_design *design, size_t i, double dose)
{
    double kept = design->doses[i];
    design->doses[i] = dose;
    double loss = dose_smooth_measure(smooth, design);
    design->doses[i] = kept;
    return loss;
}

/* One of Newton's steps, by differences, that stays between the dose's neighbours. */
static double slide(dose_smooth *smooth, dose_design *design, size_t i, double loss)
{
    const dose_problem *problem = smooth->problem;
    double x = design->doses[i];
    double low = i > 0 ? 0.5 * (x + design->doses[i - 1]) : problem->spec.low;
    double high = i + 1 < design->count ? 0.5 * (x + design->doses[i + 1]) : problem->top;
    double room = mo_min(x - low, high - x), h = 1e-4 * (room > 0 ? room : high - low);
    double centre = mo_clamp(x, low + h, high - h);
    double below = loss_at(smooth, design, i, centre - h);
    double above = loss_at(smooth, design, i, centre + h);
    double bend = below + above - 2 * (centre == x ? loss : loss_at(smooth, design, i, centre));
    double aim =
        bend > 0 ? centre + 0.5 * h * (below - above) / bend : (below < above ? low : high);
    aim = mo_clamp(aim, low, high);
    for (int tries = 0; tries < BACKTRACKS && aim != x; tries++, aim = x + 0.25 * (aim - x)) {
        double reached = loss_at(smooth, design, i, aim);
        if (reached < loss) {
            design->doses[i] = aim;
            return reached;
        }
    }
    return loss;
}

/* Tries the strengths on either side of dose i. */
static double swap(dose_smooth *smooth, dose_design *design, size_t i, double loss)
{
    const dose_criterion *criterion = smooth->problem->criterion;
    size_t level = 0;
    while (criterion->numbers[level] < design->doses[i])
        level++;
    for (size_t other = level - (level > 0); other <= level + 1 && other < criterion->levels;
         other++) {
        dose_design tried = *design;
        dose_design_remove(&tried, i);
        dose_design_add(&tried, criterion->numbers[other], design->weights[i]);
        double reached = other == level ? loss : dose_weigh(smooth, &tried, LEVEL, NEWTON_STEPS);
        if (reached < loss - 1e-12) {
            *design = tried;
            return reached;
        }
    }
    return loss;
}

static void polish(dose_smooth *smooth, dose_design *design, int most_sweeps)
{
    const dose_problem *problem = smooth->problem;
    double loss = dose_weigh(smooth, design, LEVEL, NEWTON_STEPS), before = INFINITY;
    for (int sweep = 0; sweep < most_sweeps && loss < before - 1e-10; sweep++) {
        before = loss;
        for (size_t i = 0; i < design->count; i++)
            if (dose_least_weight(problem, design->doses[i]) == 0)
                loss = (problem->criterion->levels ? swap : slide)(smooth, design, i, loss);
        loss = dose_weigh(smooth, design, LEVEL, NEWTON_STEPS);
    }
}

/* Takes the ridge away. */
static double settle(dose_smooth *smooth, dose_design *design)
{
    const dose_problem *problem = smooth->problem;
    if (problem->may_be_singular) {
        dose_make_estimable(problem, design);
        dose_design weighed = *design;
        smooth->ridge = LAST_RIDGE;
        dose_weigh(smooth, &weighed, LEVEL, NEWTON_STEPS);
        if (dose_loss(problem, &weighed) <= dose_loss(problem, design))
            *design = weighed;
    }
    return dose_loss(problem, design);
}

/* A curve that starts flat lets the placebo drift to a small active dose, for no gain. */
static double restore_placebo(dose_smooth *smooth, dose_design *design, double loss)
{
    const dose_problem *problem = smooth->problem;
    if (!isfinite(loss) || problem->criterion->levels || is_anchored(problem, design->doses[0]))
        return loss;
    dose_design lowered = *design;
    lowered.doses[0] = problem->spec.low;
    double lowered_loss = settle(smooth, &lowered);
    if (!(lowered_loss <= loss + HARMLESS))
        return loss;
    *design = lowered;
    return lowered_loss;
}

double dose_tidy(dose_smooth *smooth, dose_design *design)
{
    const dose_problem *problem = smooth->problem;
    smooth->ridge = problem->may_be_singular ? TIDYING_RIDGE : 0;
    smooth->softness = HARMLESS;
    dose_design tidied = *design, shorter;
    double allowed = dose_smooth_measure(smooth, &tidied) + HARMLESS;
    while (isfinite(best_shortening(smooth, &tidied, 0, &shorter)) &&
           dose_weigh(smooth, &shorter, LEVEL, NEWTON_STEPS) <= allowed)
        tidied = shorter;
    polish(smooth, &tidied, problem->criterion->levels ? 0 : TIDYING_SWEEPS);
    double loss = settle(smooth, &tidied), untidy_loss = dose_loss(problem, design);
    if (!(loss <= untidy_loss + 10 * HARMLESS))
        return untidy_loss;
    *design = tidied;
    return restore_placebo(smooth, design, loss);
}

static double cut_and_polish(dose_smooth *smooth, dose_design *design)
{
    static const double coarseness[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6};
    const dose_problem *problem = smooth->problem;
    for (size_t stage = 0; stage < sizeof coarseness / sizeof *coarseness; stage++) {
        smooth->softness = coarseness[stage];
        smooth->ridge = problem->may_be_singular ? coarseness[stage] : 0;
        while (design->count > problem->spec.max_doses) {
            dose_design longer = *design;
            if (!isfinite(best_shortening(smooth, &longer, NEWTON_STEPS, design)))
                return INFINITY;
        }
        polish(smooth, design, MOST_SWEEPS);
    }
    return settle(smooth, design);
}

/* Takes the rival if it is better, and returns the loss of whichever stays. */
static double challenge(dose_smooth *smooth, const dose_design *rival, dose_design *design,
                        double loss)
{
    /* As it is too, since polishing under a coarse softness can lose a little. */
    for (int polished = 1; polished >= 0; polished--) {
        dose_design tried = *rival;
        double reached =
            polished ? cut_and_polish(smooth, &tried) : dose_loss(smooth->problem, &tried);
        if (reached < loss - 1e-9 && tried.count <= smooth->problem->spec.max_doses) {
            *design = tried;
            loss = reached;
        }
    }
    return loss;
}

/* Patients at a target itself estimate it, with some at the lowest dose if it is an effect over
 * that. So few doses suffice only there, and a cut design need not come near. */
static bool aim_at_target(const dose_problem *problem, dose_design *design)
{
    const dose_spec *spec = &problem->spec;
    dose_estimand target;
    if (!problem->may_be_singular || problem->criterion->levels ||
        dose_find_target(spec, spec->theta, spec->parts[0], &target, NULL) != MO_OK ||
        target.dose < spec->low || target.dose > problem->top)
        return false;
    double share = problem->criterion->free_share;
    *design = spec->pinned;
    if (spec->parts[0].target == DOSE_MED) {
        share /= 2;
        dose_design_add(design, spec->low, share);
    }
    dose_design_add(design, target.dose, share);
    return true;
}

double dose_limit(dose_smooth *smooth, const dose_design *start, dose_design *design)
{
    double loss = cut_and_polish(smooth, design);
    dose_design aimed;
    if (aim_at_target(smooth->problem, &aimed))
        loss = challenge(smooth, &aimed, design, loss);
    if (start)
        loss = challenge(smooth, start, design, loss);
    return restore_placebo(smooth, design, loss);
}
