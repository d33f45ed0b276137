/* The job's stdout or stderr: where it leads, and what is opened to copy it. */
#pragma once

#include <sys/stat.h>
#include <termios.h>

#include "record/plan.h"

enum stream_kind {
    /* These are left alone, and not copied. */
    STREAM_CLOSED,
    STREAM_OTHER,
    STREAM_MERGED, /* a stderr that leads where stdout does, and is copied with that */
    /* The job keeps this, and a follower reads what it has written. */
    STREAM_FILE,
    /* The job gets a new one of the same kind, and a relay copies from that to the original. */
    STREAM_PIPE,
    STREAM_NULL, /* /dev/null, for which it gets a pipe */
    STREAM_SOCKET,
    STREAM_TERMINAL,
};

/* Descriptors that are not open are -1. */
struct stream {
    enum stream_kind kind;
    int number;         /* STREAM_OUT or STREAM_ERR */
    struct stat target; /* for a terminal, st_rdev is that of the device behind /dev/tty */
    int original;       /* a duplicate of the descriptor that we were given */
    int write_end;      /* what the job gets instead */
    int source;         /* the read end for write_end; or the file, reopened for reading */
    int copy[2];        /* a pipe for tee(2) */
    int keyboard;       /* the user's terminal, opened for reading keys */
    int notices;        /* a socket that is readable once another recorder follows the file */
    bool is_controlling;
    struct termios modes; /* that a terminal had at first */
    pid_t reader;         /* the relay or follower, or 0 */

    /* Of a file when the job began, for other_writers_finish. */
    struct {
        char *path; /* NULL if nothing was counted */
        int64_t offset;
        double messages, neighbours; /* bytes written by the supervisor, and around it */
    } before;
};

/* Finds out what a descriptor is, and whether the plan has it copied. It opens nothing. */
void stream_examine(struct stream *stream, int number, const struct plan *plan);

/* Whether a descriptor refers to the same file, pipe or device as the stream. */
bool stream_is_same_file(const struct stream *stream, int descriptor);

/* Opens what its reader needs. False, with errno set, if that fails; it must still be closed. */
bool stream_open(struct stream *stream);

void stream_close(struct stream *stream);

/* Returns "stdout" or "stderr". */
const char *stream_name(int number);

/* The word for RUNINFO. */
const char *stream_kind_name(enum stream_kind kind);

static inline bool stream_is_copied(const struct stream *stream)
{
    return stream->kind >= STREAM_FILE;
}
