#include "api/call.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"

struct call {
    struct telemetry_messages *messages;
    jmp_buf abort_point;
};

/* The state of the calling thread, which is restored after the call. */
struct thread_state {
    locale_t locale;
    fenv_t floating_point;
    sigset_t blocked, pending;
    int cancellation;
};

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

static thread_local struct call *current;

/* If the buffer is full, the oldest lines are dropped: the cause of a failure is among the last. */
void error_print(const char *message)
{
    if (!current->messages)
        return;
    char *text = current->messages->text;
    size_t room = sizeof current->messages->text;

    while (*text && strlen(text) + strlen(message) + sizeof "\n" > room) {
        const char *second = strchr(text, '\n') + 1;

        memmove(text, second, strlen(second) + 1);
    }
    size_t used = strlen(text);

    snprintf(text + used, room - used, "%.*s\n", (int)(room - used - sizeof "\n"), message);
}

void error_abort(void)
{
    longjmp(current->abort_point, 1);
}

static void enter(struct thread_state *before)
{
    sigset_t signals;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before->cancellation);
    before->locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    fegetenv(&before->floating_point);
    fesetenv(FE_DFL_ENV);
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT(write_signals); i++)
        sigaddset(&signals, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &signals, &before->blocked);
    sigpending(&before->pending);
    tzset();
}

static void discard_signal(int number)
{
    sigset_t signal = signal_set_of(number);

    sigtimedwait(&signal, NULL, &(struct timespec){0});
}

/* A signal that a failed write() left pending is discarded before the mask is restored. */
static void leave(const struct thread_state *before, bool ok)
{
    for (size_t i = 0; i < COUNT(write_signals) && !ok; i++)
        if (!sigismember(&before->pending, write_signals[i]))
            discard_signal(write_signals[i]);
    pthread_sigmask(SIG_SETMASK, &before->blocked, NULL);
    fesetenv(&before->floating_point);
    freelocale(uselocale(before->locale));
    pthread_setcancelstate(before->cancellation, NULL);
}

static bool attempt(call_work *work, void *context)
{
    if (setjmp(current->abort_point))
        return false;
    return work(context);
}

bool call_run(call_work *work, void *context, struct allocation_tracker *tracker,
              struct telemetry_messages *messages)
{
    struct call call = {.messages = messages};
    struct thread_state before;

    if (messages)
        *messages->text = 0;
    enter(&before);
    allocation_tracker_use(tracker);
    current = &call;
    bool ok = attempt(work, context);

    current = NULL;
    allocation_tracker_use(NULL);
    leave(&before, ok);
    return ok;
}
