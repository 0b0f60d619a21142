#include "core/base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/spawn.h"
#include "core/base/system.h"

/* Neither a cancellation nor an end wakes poll: a grandchild may hold the pipes open. */
#define LONGEST_NAP 20e-3
#define SHORTEST_NAP 50e-6

enum { PIPE_BYTES = 65536 };

static bool open_pipe(int *reading, int *writing)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reading = mo_descriptor_raised(ends[0]);
    *writing = mo_descriptor_raised(ends[1]);
    return *reading >= 0 && *writing >= 0;
}

static bool open_terminal(int *reading, int *writing)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    char name[64];
    struct termios modes;
    *reading = mo_descriptor_raised(posix_openpt(flags));
    if (*reading >= 0 && grantpt(*reading) == 0 && unlockpt(*reading) == 0 &&
        ptsname_r(*reading, name, sizeof name) == 0)
        *writing = mo_descriptor_raised(open(name, flags));
    if (*writing >= 0 && tcgetattr(*writing, &modes) == 0) {
        cfmakeraw(&modes);
        if (tcsetattr(*writing, TCSANOW, &modes) == 0)
            return true;
    }
    mo_descriptor_close(reading);
    mo_descriptor_close(writing);
    return false;
}

static int spawn_wired(mo_child *child, const char *const *words, mo_wiring wiring, int output,
                       int errors)
{
    char scratch[PATH_MAX + 32];
    char temporary[PATH_MAX + 32];
    snprintf(scratch, sizeof scratch, "METAOPT_SCRATCH=%s", child->keeper.scratch);
    snprintf(temporary, sizeof temporary, "TMPDIR=%s", child->keeper.scratch);
    const char *variables[] = {scratch,     temporary,    "PYTHONUNBUFFERED=1",
                               "TERM=dumb", "NO_COLOR=1", NULL};
    if (wiring != MO_WIRING_TERMINAL)
        variables[2] = NULL;
    const int standard[] = {child->their_input, output, errors, MO_SPAWN_INHERITED,
                            MO_SPAWN_INHERITED};
    const int aside[] = {MO_SPAWN_NOTHING, STDERR_FILENO, MO_SPAWN_INHERITED, child->their_input,
                         output};
    return mo_spawn(words, variables, wiring == MO_WIRING_ASIDE ? aside : standard,
                    &child->process);
}

static void close_descriptors(mo_child *child)
{
    mo_descriptor_close(&child->input);
    mo_descriptor_close(&child->their_input);
    mo_descriptor_close(&child->output);
    mo_descriptor_close(&child->errors);
}

mo_status mo_child_start(mo_child *child, const char *const *words, mo_wiring wiring,
                         mo_error *error)
{
    mo_status status = mo_keeper_start(&child->keeper, error);
    if (status != MO_OK)
        return status;
    *child = (mo_child){
        .keeper = child->keeper, .input = -1, .output = -1, .errors = -1, .their_input = -1};
    int output = -1;
    int errors = -1;
    bool wired = open_pipe(&child->their_input, &child->input) &&
                 ((wiring == MO_WIRING_TERMINAL && open_terminal(&child->output, &output)) ||
                  open_pipe(&child->output, &output)) &&
                 (wiring == MO_WIRING_ASIDE || open_pipe(&child->errors, &errors));
    int fault = wired ? spawn_wired(child, words, wiring, output, errors) : EMFILE;
    if (!fault)
        mo_keeper_watch(&child->keeper, child->process);
    mo_descriptor_close(&output);
    mo_descriptor_close(&errors);
    if (fault) {
        close_descriptors(child);
        return MO_FAIL(error, MO_ERROR_SYSTEM, "cannot start '%.200s': %s%s", words[0],
                       strerror(fault),
                       fault == ENOEXEC || fault == ENOENT
                           ? "; a script's first line must name its interpreter, as #!/bin/sh does"
                           : "");
    }
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    if (child->errors >= 0)
        fcntl(child->errors, F_SETFL, O_NONBLOCK);
    return MO_OK;
}

static void feed(mo_child *child)
{
    if (child->input >= 0 && child->sent < child->message_size) {
        ssize_t count =
            write(child->input, child->message + child->sent, child->message_size - child->sent);
        child->sent += count > 0 ? (size_t)count : 0;
    }
    if (child->hanging_up && child->sent == child->message_size)
        mo_descriptor_close(&child->input);
}

/* Takes what is there, and closes the descriptor at its end. */
static size_t take(int *descriptor, void *bytes, size_t size)
{
    ssize_t count = *descriptor >= 0 ? read(*descriptor, bytes, size) : 0;
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        mo_descriptor_close(descriptor);
    return count > 0 ? (size_t)count : 0;
}

static void take_errors(mo_child *child)
{
    char bytes[PIPE_BYTES];
    size_t count = take(&child->errors, bytes, sizeof bytes);
    size_t added = mo_smaller(count, sizeof child->last_errors - 1);
    size_t held = strlen(child->last_errors);
    size_t kept = mo_smaller(held, sizeof child->last_errors - 1 - added);
    memmove(child->last_errors, child->last_errors + held - kept, kept);
    memcpy(child->last_errors + kept, bytes + count - added, added);
    child->last_errors[kept + added] = '\0';
}

void mo_child_send(mo_child *child, const void *bytes, size_t size)
{
    child->message = bytes;
    child->message_size = size;
    child->sent = 0;
    child->last_errors[0] = '\0';
    feed(child);
}

void mo_child_hang_up(mo_child *child)
{
    child->hanging_up = true;
    if (child->process)
        feed(child);
}

bool mo_child_is_behind(const mo_child *child)
{
    int unread = 0;
    return child->sent < child->message_size ||
           (ioctl(child->their_input, FIONREAD, &unread) == 0 && (size_t)unread >= child->sent);
}

/* It is left uncollected, so that the number of its group cannot pass to another. */
static bool has_ended(const mo_child *child, siginfo_t *end)
{
    *end = (siginfo_t){0};
    if (waitid(P_PID, (id_t)child->process, end, WEXITED | WNOHANG | WNOWAIT) != 0)
        return errno == ECHILD;
    return end->si_pid != 0;
}

/* A scheduler signals all of a job's processes, in any order. The point is then not to blame. */
static bool was_stopped_with_us(const siginfo_t *end, const int32_t *cancel)
{
    int number = end->si_code == CLD_EXITED ? end->si_status - 128 : end->si_status;
    for (int naps = number == SIGTERM || number == SIGINT ? 10 : 0; cancel; naps--) {
        if (__atomic_load_n(cancel, __ATOMIC_RELAXED) || naps == 0)
            return __atomic_load_n(cancel, __ATOMIC_RELAXED);
        usleep((useconds_t)(1e6 * LONGEST_NAP));
    }
    return false;
}

/* Returns whether there may be output. */
static bool nap(mo_child *child, double seconds)
{
    struct pollfd watched[] = {{child->output, POLLIN, 0},
                               {child->errors, POLLIN, 0},
                               {child->sent < child->message_size ? child->input : -1, POLLOUT, 0}};
    ppoll(watched, 3, &(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
    if (watched[1].revents)
        take_errors(child);
    if (watched[2].revents)
        feed(child);
    return watched[0].revents != 0;
}

mo_heard mo_child_receive(mo_child *child, void *bytes, size_t *size, double deadline,
                          const int32_t *cancel)
{
    size_t room = *size;
    *size = 0;
    /* The end of the output comes just before that of the process. */
    double closing_nap = SHORTEST_NAP;
    while (!cancel || !__atomic_load_n(cancel, __ATOMIC_RELAXED)) {
        double left = deadline - mo_clock();
        double seconds = LONGEST_NAP;
        if (child->output < 0 && closing_nap < LONGEST_NAP) {
            seconds = closing_nap;
            closing_nap *= 1.5;
        }
        if (left < seconds)
            seconds = left > 0 ? left : 0;
        if (nap(child, seconds))
            *size = take(&child->output, bytes, room);
        if (*size > 0)
            return MO_HEARD_OUTPUT;
        siginfo_t end;
        if (has_ended(child, &end)) {
            if (was_stopped_with_us(&end, cancel))
                break;
            kill(-child->process, SIGKILL);
            take_errors(child);
            *size = take(&child->output, bytes, room);
            return *size > 0 ? MO_HEARD_OUTPUT : MO_HEARD_END;
        }
        if (left <= 0)
            return MO_HEARD_NOTHING;
    }
    return MO_HEARD_CANCEL;
}

int mo_child_stop(mo_child *child)
{
    if (!child->process)
        return 0;
    kill(-child->process, SIGKILL);
    mo_spawn_kill_session(child->process);
    mo_keeper_watch(&child->keeper, 0);
    int status = mo_spawn_collect(child->process);
    take_errors(child);
    close_descriptors(child);
    child->process = 0;
    return status;
}

void mo_child_release(mo_child *child)
{
    mo_child_stop(child);
    mo_keeper_release(&child->keeper);
}
