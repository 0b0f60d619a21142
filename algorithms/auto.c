/* `auto`: a relay of methods that fail on different problems. After an opening that settles the
 * easy cases cheaply, each method gets a share of the budget, which grows while it is the one that
 * last bettered the best. Every start is uniform in the box or at the best point. */
#include "algorithms/list.h"
#include "core/base/settings.h"

#define FIRST_STEP 0.15
#define LEADERS_BONUS 3
#define BONUS_EPISODES 20 /* that it lasts, beyond as many as came before the gain */
#define MOST_SCANNED 2000 /* variables */

enum { GROWING, SMALL, EVOLVING, DESCENDING, SHARING_LANES, SCANNING = SHARING_LANES };

static const mo_parameter parameters[] = {
    MO_FITTED_POPULATION_PARAMETER(
        2, "the least that its methods have; raise it to keep many cores busy on a slow objective"),
    MO_SAME_PRESETS_PARAMETER,
    {0},
};

static size_t usual_population(const mo_settings *settings, size_t dimension, double horizon)
{
    (void)settings, (void)horizon;
    return mo_usual_sample_size(dimension);
}

typedef struct situation {
    mo_course *course;
    const mo_account *lanes;
    double dimension;
    uint64_t least;
    bool is_smooth;   /* as far as its shape tells: differences of values mean something */
    bool is_confined; /* by constraints, or mostly to whole numbers */
} situation;

static situation size_up(mo_course *course)
{
    const mo_shape *shape = course->shape;
    size_t integers = 0;
    for (size_t j = 0; j < shape->dimension; j++)
        integers += (mo_coding_of(shape, j).kind & MO_VARIABLE_INTEGER) != 0;
    bool constrained = mo_numbers_a_point(shape) > 1;
    return (situation){.course = course,
                       .lanes = course->accounts,
                       .dimension = (double)shape->dimension,
                       .least = (uint64_t)mo_settings_number(course->settings, "population"),
                       .is_smooth = !course->noisy && !constrained && integers < shape->dimension,
                       .is_confined = constrained || 2 * integers > shape->dimension};
}

static mo_episode descent(const situation *now, bool from_best, double points_a_variable)
{
    return (mo_episode){.lane = DESCENDING,
                        .impatience = MO_USUAL_IMPATIENCE,
                        .population = now->least,
                        .is_local = from_best,
                        .length = (uint64_t)(points_a_variable * now->dimension)};
}

/* On a line or a plane, a few dozen points tell the best basin, and cost little. */
static mo_episode first_descent(const situation *now)
{
    const double most_sampled = 30;
    double horizon = now->course->horizon;
    mo_episode first = descent(now, false, mo_clamp(0.03 * horizon / now->dimension, 100, 200));
    if (now->dimension <= 2)
        first.population = (uint64_t)mo_max((double)now->least, mo_min(horizon / 3, most_sampled));
    return first;
}

/* In rounds of three, each twice as long as the last and with a quarter more members. */
static mo_episode evolution(const situation *now)
{
    const double least_generations = 200, least_population = 20, most_coordinates = 2e6;
    double earlier = (double)(now->lanes[EVOLVING].episodes % 3);
    double length = mo_min(3000 * now->dimension * mo_pow(2, earlier), now->course->left);
    /* Under a limit on time alone, nothing yet tells how many points that allows. */
    if (now->course->episodes == 0 && now->course->horizon >= MO_INTEGER_MOST)
        length = mo_min(length, least_generations * least_population);
    /* Most of the time under slack goes to cmaes, which can follow an equality as it tightens. */
    if (now->course->episodes == 0 && now->course->shape->equalities > 0)
        length = mo_min(length, 0.3 * now->course->horizon);
    double population = (now->is_confined ? 12 : 9) * now->dimension * mo_pow(1.25, earlier);
    population =
        mo_min(population, mo_min(length / least_generations, most_coordinates / now->dimension));
    return (mo_episode){
        .lane = EVOLVING,
        .impatience = MO_USUAL_IMPATIENCE,
        .population = (uint64_t)mo_max(mo_max(population, least_population), (double)now->least),
        .length = (uint64_t)length + 1};
}

/* False once the opening is over. */
static bool open_with(const situation *now, mo_episode *next)
{
    const mo_course *course = now->course;
    const mo_account *lanes = now->lanes;
    bool may_scan = !course->noisy && mo_numbers_a_point(course->shape) == 1 &&
                    now->dimension > 1 && now->dimension <= MOST_SCANNED &&
                    course->left > MO_SCAN_SAMPLES * now->dimension;
    if (course->episodes == 0 && now->is_confined && !course->noisy)
        *next = evolution(now);
    else if (course->episodes == 0 && now->is_smooth && course->horizon > 10 * now->dimension)
        *next = first_descent(now);
    else if (lanes[GROWING].episodes == 0)
        *next = (mo_episode){.lane = GROWING,
                             .population = now->least,
                             .is_local = course->episodes > 0 && now->is_confined,
                             .step = FIRST_STEP};
    else if (lanes[SCANNING].episodes == 0 && may_scan)
        *next = (mo_episode){.lane = SCANNING, .population = now->least, .is_local = true};
    else
        return false;
    return true;
}

/* The one that would have had least for its share, after its next episode. */
static size_t lane_due(const situation *now)
{
    if (now->course->noisy)
        return GROWING; /* a larger population averages the noise, and a gain may be luck */
    const mo_account *lanes = now->lanes;
    double shares[] = {[GROWING] = 1,
                       [SMALL] = 0.4,
                       [EVOLVING] = now->is_confined ? 2 : 1.3,
                       [DESCENDING] = now->is_smooth ? 0.1 : 0};
    double costs[SHARING_LANES] = {
        [GROWING] = (double)lanes[GROWING].last_points,
        [EVOLVING] = mo_max((double)lanes[EVOLVING].last_points, 3000 * now->dimension)};
    size_t leader = 0;
    for (size_t lane = 1; lane < SHARING_LANES; lane++)
        leader = lanes[lane].last_gain > lanes[leader].last_gain ? lane : leader;
    if (now->course->episodes < 2 * lanes[leader].last_gain + BONUS_EPISODES)
        shares[leader] *= LEADERS_BONUS;

    size_t due = 0;
    for (size_t lane = 0; lane < SHARING_LANES; lane++) {
        costs[lane] += (double)lanes[lane].points;
        due =
            shares[lane] > 0 && costs[lane] / shares[lane] < costs[due] / shares[due] ? lane : due;
    }
    return due;
}

static mo_episode plan(mo_course *course)
{
    situation now = size_up(course);
    mo_episode next;
    if (open_with(&now, &next))
        return next;
    /* These two end on a schedule, not at a minimum. */
    if (now.is_smooth && (now.lanes[SCANNING].last_gain == course->episodes ||
                          now.lanes[EVOLVING].last_gain == course->episodes))
        return descent(&now, true, 300);
    switch (lane_due(&now)) {
    case GROWING:
        return mo_plan_growing_run(course, GROWING, now.least, FIRST_STEP);
    case SMALL:
        return mo_plan_small_run(course, SMALL, GROWING, now.least, FIRST_STEP);
    case EVOLVING:
        return evolution(&now);
    default:
        return descent(&now, false, 300);
    }
}

const mo_algorithm mo_auto = {
    .info = {.name = "auto",
             .summary = "shares the budget among several methods; take it if in doubt",
             .description =
                 "Tries a quasi-Newton descent, cmaes and a search along each axis, and then\n"
                 "shares the budget among restarts of cmaes, lshade and the descent, favouring\n"
                 "whichever last bettered the best. The result names the one that found it.",
             .revision = MO_AUTO_REVISION,
             .parameters = parameters,
             .discrete_form = &mo_discrete_auto.info},
    .usual_population = usual_population,
    .plan = plan,
    .lanes = {[GROWING] = &mo_cmaes,
              [SMALL] = &mo_cmaes,
              [EVOLVING] = &mo_lshade,
              [DESCENDING] = &mo_newton,
              [SCANNING] = &mo_axis_scan},
};
