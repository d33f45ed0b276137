#include "record/gpu_logs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/csv.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/names.h"
#include "base/secrets.h"
#include "base/timeline.h"
#include "record/child.h"
#include "record/owner.h"
#include "record/run_folder.h"

/* The first fields of the two queries. */
enum { TIME, INDEX, UUID, UTIL, MEM_UTIL, MEM_USED, MEM_TOTAL, GPU_FIELDS };
enum { PROCESS_UUID = 1, PROCESS_PID, PROCESS_MEMORY, PROCESS_NAME, PROCESS_FIELDS };

/* Microseconds between rows of gpu_long, at least. That picks every third sample of 166 ms. */
constexpr int LONG_PERIOD = 415000;

/* Milliseconds. With persistence mode off, the driver can take 4 s to load. */
constexpr int FIRST_ANSWER = 5000;

/* The arguments for "%.*s". */
#define ALL_OF(text) (int)(text).length, (text).at

struct query {
    struct input input;
    struct timeline timeline;
    const char *subject;
    struct run_folder *folder; /* in which to note a lost GPU, or NULL */
    char *error_line;          /* the first line that was no row */
};

struct recorder {
    const struct gpu_logs *settings;
    struct run_folder folder;
    struct names uuids;
    long *indexes; /* by the number of the UUID */
    int util, mem_util, long_log;
    int64_t last_long;
    bool long_is_due, watches_processes;
};

[[gnu::format(printf, 2, 3)]] static void add(int log, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (vdprintf(log, format, arguments) < 0)
        report_fatal("write error: %s", strerror(errno));
    va_end(arguments);
}

static int start_log(struct recorder *recorder, const char *kind, const char *columns)
{
    int log = run_folder_open(&recorder->folder, kind);

    if (log < 0)
        exit(EXIT_FAILURE);
    if (columns && lseek(log, 0, SEEK_END) == 0)
        add(log, "# output format:\n# %s\n", columns);
    return log;
}

/* A pseudo-terminal if possible: nvidia-smi may buffer its output to a pipe. */
static bool open_channel(int ends[2])
{
    struct termios raw;

    if (!child_open_terminal(ends))
        return pipe2(ends, O_CLOEXEC) == 0;
    tcgetattr(ends[1], &raw);
    cfmakeraw(&raw);
    tcsetattr(ends[1], TCSANOW, &raw);
    return true;
}

static void start_query(struct query *query, const char *command, const char *subject)
{
    int ends[2];

    if (!open_channel(ends) || child_start(command, -1, ends[1], ends[1], NULL) < 0)
        report_fatal("cannot start nvidia-smi: %s", strerror(errno));
    close(ends[1]);
    *query =
        (struct query){.subject = subject,
                       .timeline.settings = {.has_start = true, .start = clock_real() / NANOS}};
    input_attach(&query->input, ends[0], "nvidia-smi");
    timeline_restart(&query->timeline, &query->input);
    if (!source_ready(&query->input.chunks.source, FIRST_ANSWER))
        report("nvidia-smi gave no answer about %s in %d ms", subject, FIRST_ANSWER);
}

/* Takes the next line that starts with a stamp and has `count` fields or more. */
static bool next_row(struct query *query, struct text *line, struct text *fields, size_t count,
                     char **header)
{
    while (input_line(&query->input, line) && !query->input.cut) {
        if (csv_split(*line, ',', fields, count) >= count &&
            timeline_read(&query->timeline, fields[TIME]))
            return true;
        if (query->folder && (text_find(*line, "Unable to determine the device handle") ||
                              text_find(*line, "GPU is lost"))) {
            run_folder_add(query->folder, "RUNINFO", "gpu_lost_at\t%.3f\n",
                           (double)clock_real() / NANOS);
            query->folder = NULL;
        }
        char **keep = text_starts(*line, "timestamp") ? header : &query->error_line;

        if (keep && !*keep && text_trim(*line).length)
            *keep = text_copy(*line);
    }
    report("nvidia-smi's query of %s ended%s%s", query->subject, query->error_line ? ": " : "",
           query->error_line ? query->error_line : "");
    input_close(&query->input);
    free(query->error_line);
    return false;
}

static long index_of(struct recorder *recorder, struct text uuid, long index_if_new)
{
    size_t count = recorder->uuids.count, number = names_number(&recorder->uuids, uuid);

    if (number == count)
        *APPEND(recorder->indexes, count) = index_if_new;
    return recorder->indexes[number];
}

/* People pass run folders on, so the names of other users' programs stay out of them. */
static void record_processes(struct recorder *recorder)
{
    static const char *const owners[] = {"unknown", "other", "user", "job"};
    const struct gpu_logs *settings = recorder->settings;
    struct text line, fields[PROCESS_FIELDS];
    struct query query;

    /* Empty logs would say that no process ran, so a query that fails at once leaves none. */
    start_query(&query, settings->process_command, "processes");
    bool has_header = input_peek(&query.input, &(size_t){0}, &line, INPUT_FOREVER) &&
                      text_starts(line, "timestamp");
    bool has_row = !has_header && next_row(&query, &line, fields, PROCESS_FIELDS, NULL);

    if (!has_header && !has_row)
        return;
    int classic = start_log(recorder, "gpu_mem_long", "YYYY/MM/DD HH:MM:SS.mmm, P_name, MEM_used");
    int apps = start_log(recorder, "gpu_apps", NULL);

    if (lseek(apps, 0, SEEK_END) == 0)
        add(apps, "timestamp, index, pid, owner, process_name, used_gpu_memory [MiB]\n");
    for (; has_row || next_row(&query, &line, fields, PROCESS_FIELDS, NULL); has_row = false) {
        enum owner owner = owner_of((pid_t)strtol(fields[PROCESS_PID].at, NULL, 10),
                                    settings->recorder, settings->node);
        struct text name =
            text_trim(text_between(text_end(fields[PROCESS_MEMORY]) + 1, text_end(line)));

        if (owner == OWNER_UNKNOWN && settings->name && text_names_program(name, settings->name))
            name = text_of(settings->name);
        else if (owner <= OWNER_OTHER)
            name = text_of("other");
        /* A program may have put its arguments into its name. */
        AUTO_FREE char *title = text_copy(name), *masked = secrets_mask_line(NULL, title);

        name = text_of(masked);
        add(classic, "%.*s, %.*s, %.*s\n", ALL_OF(fields[TIME]), ALL_OF(name),
            ALL_OF(fields[PROCESS_MEMORY]));
        add(apps, "%.*s, %ld, %.*s, %s, %.*s, %.*s\n", ALL_OF(fields[TIME]),
            index_of(recorder, fields[PROCESS_UUID], (long)recorder->uuids.count),
            ALL_OF(fields[PROCESS_PID]), owners[owner], ALL_OF(name),
            ALL_OF(fields[PROCESS_MEMORY]));
    }
}

static void start_gpu_logs(struct recorder *recorder, const char *header, int64_t time)
{
    /* Rows right after those of the collector before this one would be read as further GPUs. */
    if (run_folder_has(&recorder->folder, "gpu_long"))
        recorder->last_long = time;
    recorder->util = start_log(recorder, "gpu", "GPU_id, gpuUtil, us, util_percent");
    recorder->mem_util = start_log(recorder, "gpu_mem", "GPU_id, memUtil, us, util_percent");
    recorder->long_log = start_log(
        recorder, "gpu_long", "YYYY/MM/DD HH:MM:SS.mmm, GPU_util, MEM_util, MEM_used, MEM_total");
    if (header && lseek(STDOUT_FILENO, 0, SEEK_END) <= 0)
        add(STDOUT_FILENO, "%s\n", header);
}

static void begin_sample(struct recorder *recorder, int64_t time)
{
    /* By the second sample nvidia-smi is known to work, and every GPU has given its index. */
    if (recorder->uuids.count && !recorder->watches_processes) {
        recorder->watches_processes = true;
        if (fork() == 0) {
            record_processes(recorder);
            _exit(EXIT_FAILURE);
        }
    }
    recorder->long_is_due =
        llabs(time - recorder->last_long) >= LONG_PERIOD * recorder->settings->interval;
    if (recorder->long_is_due)
        recorder->last_long = time;
}

void gpu_logs_record(const struct gpu_logs *settings)
{
    static struct recorder recorder;
    struct text line, fields[GPU_FIELDS];
    struct query query;
    AUTO_FREE char *header = NULL;

    recorder.settings = settings;
    if (!run_folder_attach(&recorder.folder, settings->folder))
        report_fatal("%s: %s", settings->folder, strerror(errno));
    /* The other signals that a batch system may send to all are blocked by child_start. */
    signal(SIGALRM, SIG_IGN);
    start_query(&query, settings->gpu_command, "the GPUs");
    query.folder = run_folder_has(&recorder.folder, "RUNINFO") ? &recorder.folder : NULL;
    for (long previous = -1; next_row(&query, &line, fields, GPU_FIELDS, &header);) {
        long index = strtol(fields[INDEX].at, NULL, 10);
        long long time = moment_micros(&query.timeline.now);

        if (previous < 0)
            start_gpu_logs(&recorder, header, time);
        if (previous < 0 || index <= previous)
            begin_sample(&recorder, time);
        previous = index;
        index_of(&recorder, fields[UUID], index);
        add(recorder.util, "%ld, gpuUtil , %lld, %.*s\n", index, time, ALL_OF(fields[UTIL]));
        add(recorder.mem_util, "%ld, memUtil , %lld, %.*s\n", index, time,
            ALL_OF(fields[MEM_UTIL]));
        if (recorder.long_is_due) {
            add(recorder.long_log, "%.*s, %.*s\n", ALL_OF(fields[TIME]),
                ALL_OF(text_between(fields[UTIL].at, text_end(fields[MEM_TOTAL]))));
            add(STDOUT_FILENO, "%.*s\n", ALL_OF(line));
        }
    }
    free(recorder.indexes);
    names_free(&recorder.uuids);
}
