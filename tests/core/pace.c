/* The choice of threads, on simulated machines: no clock is read. */
#include "core/pace.h"
#include "tests/support/tap.h"

enum { POINTS = 64, CORES = 8 };

typedef struct machine {
    double work, barrier; /* seconds a generation */
} machine;

/* The time for the generations, over the time with the better of one thread and all. */
static double regret(mo_pace *pace, machine on, int generations)
{
    double total = 0;
    for (int g = 0; g < generations; g++) {
        double seconds = on.work / pace->threads + (pace->threads > 1 ? on.barrier : 0);
        mo_pace_record(pace, POINTS, seconds);
        total += seconds;
    }
    double parallel = on.work / CORES + on.barrier;
    return total / generations / (parallel < on.work ? parallel : on.work);
}

static mo_pace probed(machine on)
{
    mo_pace pace = mo_pace_start(CORES, false);
    mo_pace_probe(&pace, 1, on.work / POINTS, POINTS - 1);
    return pace;
}

static void the_better_count_wins_at_little_cost(void)
{
    const machine machines[] = {{2e-6, 2e-6}, {20e-6, 50e-6}, {300e-6, 2e-6}, {5e-3, 20e-3}};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        mo_pace pace = probed(machines[i]);
        double lost = regret(&pace, machines[i], 100000);
        CHECK_THAT(lost < 1.03, "machine %zu took %g times the best", i, lost);
    }
}

static void a_slow_objective_gets_every_core_at_once(void)
{
    machine slow = {10, 1e-5};
    mo_pace pace = probed(slow);
    CHECK(pace.threads == CORES);
    CHECK(regret(&pace, slow, 1000) < 1.001);
}

static void threads_are_given_up_when_the_cores_are_taken(void)
{
    machine idle = {300e-6, 2e-6};
    mo_pace pace = probed(idle);
    regret(&pace, idle, 1000);
    CHECK(pace.chosen == CORES);
    CHECK(regret(&pace, (machine){300e-6, 4e-3}, 10000) < 1.05);
    CHECK(pace.chosen == 1);
}

static void a_count_that_was_asked_for_stays(void)
{
    mo_pace pace = mo_pace_start(3, true);
    regret(&pace, (machine){1e-6, 1e-3}, 1000);
    CHECK(pace.threads == 3);
}

int main(void)
{
    TEST(the_better_count_wins_at_little_cost);
    TEST(a_slow_objective_gets_every_core_at_once);
    TEST(threads_are_given_up_when_the_cores_are_taken);
    TEST(a_count_that_was_asked_for_stays);
    return tap_finish();
}
