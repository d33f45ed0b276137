/* A thread for each file fills the dataset, and the first thread draws copies of it. */
#include "plot/follow.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "plot/display.h"
#include "plot/operands.h"

constexpr int LEAST_PAUSE = 250; /* milliseconds */
constexpr int READER_ENDED = SIGURG;

struct follower {
    struct dataset *dataset;
    struct display display;
    pthread_t drawer;
    sigset_t signals;
    bool is_stale;
    size_t rows_drawn;

    struct live live; /* whose lock also guards what follows */
    size_t readers, ended;
    bool failed;
};

struct reader {
    struct follower *follower;
    const struct file_request *file;
    pthread_t thread;
};

static void *read_operand(void *context)
{
    const struct reader *reader = context;
    struct follower *follower = reader->follower;
    bool ok = operands_load(follower->dataset, reader->file, &follower->live);

    pthread_mutex_lock(&follower->live.lock);
    follower->failed |= !ok;
    follower->ended++;
    pthread_mutex_unlock(&follower->live.lock);
    pthread_kill(follower->drawer, READER_ENDED);
    return NULL;
}

/* Draws what there is, if anything is new. */
static bool refresh(struct follower *follower)
{
    struct live *live = &follower->live;
    struct dataset copy;

    pthread_mutex_lock(&live->lock);
    bool is_due = follower->is_stale || live->rows != follower->rows_drawn;
    bool ok = live->headers < follower->readers || catalogue_check(&follower->dataset->catalogue);

    if (ok && is_due)
        dataset_copy(&copy, follower->dataset);
    follower->rows_drawn = live->rows;
    follower->is_stale = false;
    pthread_mutex_unlock(&live->lock);
    if (!ok || !is_due)
        return ok;
    ok = !dataset_settle(&copy) || display_show(&follower->display, &copy);
    dataset_close(&copy);
    return ok;
}

static bool has_ended(struct follower *follower)
{
    pthread_mutex_lock(&follower->live.lock);
    bool failed = follower->failed, ended = follower->ended == follower->readers;

    pthread_mutex_unlock(&follower->live.lock);
    if (failed && !ended)
        exit(EXIT_FAILURE);
    return ended;
}

static void end_by_signal(struct follower *follower, int number)
{
    refresh(follower);
    pthread_sigmask(SIG_UNBLOCK, &follower->signals, NULL);
    raise(number);
}

/* Returns false, at once, when all input has ended. */
static bool wait_for(struct follower *follower, int64_t pause)
{
    for (int64_t end = clock_steady() + pause; !has_ended(follower); pause = end - clock_steady()) {
        if (pause <= 0)
            return true;
        int number = sigtimedwait(&follower->signals, NULL,
                                  &(struct timespec){pause / NANOS, pause % NANOS});

        follower->is_stale |= number == SIGWINCH || number == SIGCONT;
        if (number == SIGINT || number == SIGTERM)
            end_by_signal(follower, number);
    }
    return false;
}

/* A signal that the caller ignores stays ignored. */
static void hold_signals(sigset_t *signals)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGWINCH, SIGCONT, READER_ENDED};
    struct sigaction action;

    sigemptyset(signals);
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(signals, numbers[i]);
    pthread_sigmask(SIG_BLOCK, signals, NULL);
}

static struct reader *start_readers(struct follower *follower)
{
    const struct request *request = follower->dataset->request;
    struct reader *readers = memory_new(request->file_count, sizeof *readers);

    for (size_t i = 0; i < request->file_count; i++)
        if (!request->files[i].is_marks)
            readers[follower->readers++] = (struct reader){follower, &request->files[i], 0};
    for (size_t i = 0; i < follower->readers; i++) {
        int error = pthread_create(&readers[i].thread, NULL, read_operand, &readers[i]);

        if (error)
            report_fatal("%s: %s", readers[i].file->path, strerror(error));
    }
    return readers;
}

bool follow(struct dataset *dataset, const struct picture_format *format, const char *path)
{
    const struct request *request = dataset->request;
    struct follower follower = {.dataset = dataset,
                                .display = {.format = format, .path = path},
                                .drawer = pthread_self(),
                                .live.lock = PTHREAD_MUTEX_INITIALIZER};

    for (size_t i = 0; i < request->file_count; i++)
        if (request->files[i].is_marks && !operands_load(dataset, &request->files[i], NULL))
            return false;
    hold_signals(&follower.signals);
    AUTO_FREE struct reader *readers = start_readers(&follower);

    /* However large the picture, drawing takes no more than a fifth of the time. */
    for (int64_t took = 0; wait_for(&follower, MILLISECONDS(LEAST_PAUSE) + 4 * took);) {
        int64_t start = clock_steady();

        if (!refresh(&follower))
            exit(EXIT_FAILURE);
        took = clock_steady() - start;
    }
    for (size_t i = 0; i < follower.readers; i++)
        pthread_join(readers[i].thread, NULL);
    return !follower.failed && dataset_finish(dataset) && display_show(&follower.display, dataset);
}
