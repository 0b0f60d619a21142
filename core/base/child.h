/* A worker process: started in its own group with a scratch folder, talked to under a deadline,
 * and stopped with all that it started. */
#ifndef MO_BASE_CHILD_H
#define MO_BASE_CHILD_H

#include <stdbool.h>

#include "core/base/keeper.h"

/* How long workers get to finish after the end of their input. */
#define MO_CHILD_GRACE_SECONDS 1.0

typedef enum mo_wiring {
    MO_WIRING_PIPES,    /* standard input and output */
    MO_WIRING_TERMINAL, /* likewise, but output is a terminal if possible, so lines are flushed */
    MO_WIRING_ASIDE     /* descriptors 3 and 4; whatever it prints goes to our standard error */
} mo_wiring;

enum { MO_CHILD_REQUESTS = 3, MO_CHILD_REPLIES = 4 };

/* Start as {0}. It can be started and stopped many times, and keeps its scratch folder. */
typedef struct mo_child {
    mo_keeper keeper;
    pid_t process; /* 0 unless it has been started and not stopped */
    int input, output, errors;
    int their_input; /* held, so that a write never raises SIGPIPE and what is unread shows */
    const char *message;
    size_t message_size, sent;
    bool hanging_up;
    char last_errors[400]; /* the end of its standard error since the last message */
} mo_child;

/* `words` end at NULL. */
mo_status mo_child_start(mo_child *child, const char *const *words, mo_wiring wiring,
                         mo_error *error);

/* The bytes go during mo_child_receive, and must last until they have or the child is stopped. */
void mo_child_send(mo_child *child, const void *bytes, size_t size);
/* Ends its input once the message has gone. */
void mo_child_hang_up(mo_child *child);
/* Whether it has yet to begin reading the last message, or to be given the whole of it. */
bool mo_child_is_behind(const mo_child *child);

typedef enum mo_heard {
    MO_HEARD_OUTPUT,
    MO_HEARD_END, /* it has ended, and all its output has been received */
    MO_HEARD_NOTHING,
    MO_HEARD_CANCEL
} mo_heard;

/* Waits for up to *size bytes of output, and leaves their count there. `deadline` is on mo_clock;
 * once it has passed, only output that is already there is taken. `cancel` may be NULL. */
mo_heard mo_child_receive(mo_child *child, void *bytes, size_t *size, double deadline,
                          const int32_t *cancel);

/* Kills its session and returns its wait status. Does nothing unless it has been started. */
int mo_child_stop(mo_child *child);
/* Stops it and removes its scratch folder. */
void mo_child_release(mo_child *child);

#endif
