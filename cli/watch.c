#include "cli/watch.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/system.h"
#include "core/base/waiting.h"

#define TICK_SECONDS 0.1
#define GRACE_SECONDS 3.0
#define HURRIED_GRACE_SECONDS 0.3
/* `timeout` and terminals may deliver one request twice, to the process and to its group. */
#define ECHO_SECONDS 0.3

/* A signal handler can reach nothing else. */
static struct {
    _Atomic(mo_solver *) solver;
    watch_plan plan;
    pthread_t thread;
    sem_t stopping;
    atomic_int first_signal, signals;
} watch;

static void on_signal(int number)
{
    int none = 0;
    atomic_compare_exchange_strong(&watch.first_signal, &none, number);
    watch.signals++;
    mo_solver *solver = watch.solver;
    if (solver)
        mo_solver_interrupt(solver);
}

static void draw_progress(mo_solver *solver)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(solver, &result, NULL);
    const mo_settings *options = mo_solver_options(solver);
    /* fmax passes over the NaN of a limit that is not set. */
    double fraction = fmax((double)result.evaluations / mo_settings_number(options, "evals"),
                           result.seconds / mo_settings_number(options, "time"));
    char left[48] = "";
    if (fraction > 0 && fraction < 1)
        snprintf(left, sizeof left, "  %s left",
                 terminal_duration(ceil(result.seconds * (1 - fraction) / fraction)).text);
    char text[160];
    snprintf(text, sizeof text, "best %s  %s evals%s",
             result.best_evaluation ? mo_number_rounded(result.value, 6).text : "none yet",
             terminal_count(result.evaluations).text, left);
    terminal_show_status(isnan(fraction) ? -1 : fraction, text);
}

static void *keep_watch(void *solver)
{
    double signalled_at = INFINITY;
    int signals_heard = 0;
    while (!mo_wait_for(&watch.stopping, TICK_SECONDS)) {
        if (watch.signals == 0) {
            if (watch.plan.show_progress)
                draw_progress(solver);
            if (watch.plan.tick)
                watch.plan.tick(watch.plan.context);
            continue;
        }
        signalled_at = fmin(signalled_at, mo_clock());
        double waited = mo_clock() - signalled_at;
        if (waited < ECHO_SECONDS)
            signals_heard = watch.signals;
        if (watch.plan.show_progress)
            terminal_show_status(-1,
                                 "waiting for the evaluations under way; Ctrl-C again to stop now");
        double grace = watch.plan.is_hurried ? HURRIED_GRACE_SECONDS : GRACE_SECONDS;
        if (waited > grace || watch.signals > signals_heard)
            watch.plan.abandon(watch.plan.context);
    }
    return NULL;
}

mo_status watch_start(mo_solver *solver, watch_plan plan, mo_error *error)
{
    watch.solver = solver;
    watch.plan = plan;
    sem_init(&watch.stopping, 0, 0);
    int failure = pthread_create(&watch.thread, NULL, keep_watch, solver);
    if (failure != 0)
        return MO_FAIL(error, MO_ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));

    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return MO_OK;
}

void watch_stop(void)
{
    watch.solver = NULL;
    sem_post(&watch.stopping);
    pthread_join(watch.thread, NULL);
    sem_destroy(&watch.stopping);
}

int watch_signal(void)
{
    return watch.first_signal;
}
