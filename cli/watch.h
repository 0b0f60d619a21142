/* A thread beside the search that draws its progress and answers SIGINT and SIGTERM. */
#ifndef MO_CLI_WATCH_H
#define MO_CLI_WATCH_H

#include <stdbool.h>

#include <metaopt/metaopt.h>

/* A signal interrupts the solver. If evaluations under way keep it from returning soon, or a
 * second signal comes, `abandon` is called on the watching thread: it ends the process. */
mo_status watch_start(mo_solver *solver, bool show_progress, void (*abandon)(void *context),
                      void *context, mo_error *error);
/* Ends the thread. From here on, signals are only noted, so that the results are written whole. */
void watch_stop(void);
/* The first signal that came, or 0. */
int watch_signal(void);

#endif
