#include "record/gpus/gpu_logs.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/csv.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/secrets.h"
#include "process/process.h"
#include "record/gpus/gpu_query.h"
#include "record/gpus/gpu_relay.h"
#include "record/gpus/gpu_roster.h"
#include "record/owner.h"

/* The first fields of the two queries. That of processes may have their load before the name. */
enum { TIME, INDEX, UUID, UTIL, MEM_UTIL, MEM_USED, MEM_TOTAL, GPU_FIELDS };
enum { PROCESS_UUID = 1, PROCESS_PID, PROCESS_MEMORY, PROCESS_LOAD, PROCESS_FIELDS };

/* Between rows of gpu_long, at least. That picks every third sample of 166 ms. */
#define LONG_PERIOD MILLISECONDS(415)

/* The rows of one sample of processes come within this time. */
#define ONE_SAMPLE MILLISECONDS(100)

/* After so long with no row of a card, those of another rank that sees it are taken. */
#define LONGEST_SILENCE (2 * NANOS)

/* Milliseconds for which a rank with no card waits for those of others. */
constexpr int LONGEST_WAIT_FOR_RELAYS = 30000;

/* The arguments for "%.*s". */
#define ALL_OF(text) (int)(text).length, (text).at

struct recorder {
    const struct gpu_logs *settings;
    struct run_folder folder;
    struct gpu_query query;
    struct gpu_roster roster;
    int util, mem_util, long_log, classic, apps; /* descriptors, or 0 */
    int relay;                                   /* or -1 */
    int64_t last_long;
    long last_index; /* of our own query, or -1 */
    bool long_is_due, watches_processes, has_relayed;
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

static void start_process_logs(struct recorder *recorder, bool has_loads)
{
    if (recorder->apps)
        return;
    recorder->classic =
        start_log(recorder, "gpu_mem_long", "YYYY/MM/DD HH:MM:SS.mmm, P_name, MEM_used");
    recorder->apps = start_log(recorder, "gpu_apps", NULL);
    if (lseek(recorder->apps, 0, SEEK_END) == 0)
        add(recorder->apps, "timestamp, index, pid, owner, process_name, used_gpu_memory [MiB]%s\n",
            has_loads ? ", utilization.gpu [%]" : "");
}

/* People pass run folders on, so the names of other users' programs stay out of them. Returns a new
 * string. */
static char *name_process(const struct gpu_logs *settings, enum owner owner, struct text name)
{
    if (owner == OWNER_UNKNOWN && settings->name && text_names_program(name, settings->name))
        name = text_of(settings->name);
    else if (owner <= OWNER_OTHER)
        name = text_of("other");
    /* A program may have put its arguments into its name. */
    AUTO_FREE char *title = text_copy(name);

    return secrets_mask_line(NULL, title);
}

static void write_process(struct recorder *recorder, struct text line, bool has_load,
                          const struct roster_card *card)
{
    static const char *const owners[] = {"unknown", "other", "user", "job"};
    const struct gpu_logs *settings = recorder->settings;
    struct text fields[PROCESS_FIELDS];

    if (csv_split(line, ',', fields, PROCESS_FIELDS) < (size_t)PROCESS_FIELDS + has_load)
        return;
    enum owner owner = owner_of((pid_t)strtol(fields[PROCESS_PID].at, NULL, 10), settings->recorder,
                                settings->node);
    const char *last = text_end(fields[has_load ? PROCESS_LOAD : PROCESS_MEMORY]);
    AUTO_FREE char *name =
        name_process(settings, owner, text_trim(text_between(last + 1, text_end(line))));

    start_process_logs(recorder, has_load);
    add(recorder->classic, "%.*s, %s, %.*s\n", ALL_OF(fields[TIME]), name,
        ALL_OF(fields[PROCESS_MEMORY]));
    add(recorder->apps, "%.*s, %ld, %.*s, %s, %s, %.*s\n", ALL_OF(fields[TIME]), card->number,
        ALL_OF(fields[PROCESS_PID]), owners[owner], name,
        ALL_OF(text_between(fields[PROCESS_MEMORY].at, last)));
}

static bool names_loads(const char *header)
{
    return header && strstr(header, "utilization.gpu");
}

/* It runs in a process of its own. Empty logs would say that no process ran, so a query that fails
 * at once leaves none. */
static void record_processes(struct recorder *recorder)
{
    struct text line, fields[PROCESS_FIELDS];
    struct gpu_query query;

    recorder->roster.folder = NULL;
    gpu_query_start(&query, recorder->settings->process_command, "processes");
    while (gpu_query_next(&query, &line)) {
        if (query.header)
            start_process_logs(recorder, names_loads(query.header));
        if (csv_split(line, ',', fields, PROCESS_FIELDS) >= PROCESS_FIELDS)
            write_process(recorder, line, names_loads(query.header),
                          gpu_roster_add(&recorder->roster, fields[PROCESS_UUID], 0, text_of("")));
    }
}

static void start_gpu_logs(struct recorder *recorder)
{
    const char *header = recorder->query.header;

    recorder->util = start_log(recorder, "gpu", "GPU_id, gpuUtil, us, util_percent");
    recorder->mem_util = start_log(recorder, "gpu_mem", "GPU_id, memUtil, us, util_percent");
    if (header && lseek(STDOUT_FILENO, 0, SEEK_END) <= 0)
        add(STDOUT_FILENO, "%s\n", header);
}

static void start_long_log(struct recorder *recorder, int64_t time)
{
    /* Rows right after those of the collector before this one would be read as further GPUs. */
    if (run_folder_has(&recorder->folder, "gpu_long"))
        recorder->last_long = time;
    recorder->long_log = start_log(
        recorder, "gpu_long", "YYYY/MM/DD HH:MM:SS.mmm, GPU_util, MEM_util, MEM_used, MEM_total");
}

static void begin_sample(struct recorder *recorder, int64_t time)
{
    /* By the second sample the query is known to work, and every GPU has given its index. */
    if (recorder->last_index >= 0 && !recorder->watches_processes) {
        recorder->watches_processes = true;
        if (fork() == 0) {
            close(recorder->relay);
            record_processes(recorder);
            _exit(EXIT_FAILURE);
        }
    }
    recorder->long_is_due =
        llabs(time - recorder->last_long) * 1000 >= LONG_PERIOD * recorder->settings->interval;
    if (recorder->long_is_due)
        recorder->last_long = time;
}

/* Returns the card of a row, or NULL if its rows come from elsewhere. */
static struct roster_card *card_of_row(struct recorder *recorder, struct text line,
                                       const struct text *fields, pid_t source)
{
    const char *header = recorder->query.header, *comma = memrchr(line.at, ',', line.length);
    struct text model = text_trim(text_between(comma + 1, text_end(line)));
    struct roster_card *card =
        gpu_roster_add(&recorder->roster, fields[UUID], strtol(fields[INDEX].at, NULL, 10),
                       header && text_ends(text_of(header), ", name") ? model : text_of(""));
    int64_t now = clock_steady();

    if (source && card->source != source && card->heard &&
        now - card->heard < LONGEST_SILENCE * recorder->settings->interval)
        return NULL;
    card->source = source;
    card->heard = now;
    return card;
}

static void write_load(const struct recorder *recorder, const struct roster_card *card,
                       const struct text *fields, long long time)
{
    add(recorder->util, "%ld, gpuUtil , %lld, %.*s\n", card->number, time, ALL_OF(fields[UTIL]));
    add(recorder->mem_util, "%ld, memUtil , %lld, %.*s\n", card->number, time,
        ALL_OF(fields[MEM_UTIL]));
}

static void write_detail(const struct roster_card *card, struct text line,
                         const struct text *fields)
{
    add(STDOUT_FILENO, "%.*s, %ld, %.*s\n", ALL_OF(fields[TIME]), card->number,
        ALL_OF(text_between(fields[UUID].at, text_end(line))));
}

static void take_own_row(struct recorder *recorder, struct text line, const struct text *fields)
{
    long index = strtol(fields[INDEX].at, NULL, 10);
    long long time = moment_micros(&recorder->query.timeline.now);

    if (recorder->last_index < 0) {
        start_gpu_logs(recorder);
        start_long_log(recorder, time);
    }
    if (recorder->last_index < 0 || index <= recorder->last_index)
        begin_sample(recorder, time);
    recorder->last_index = index;
    const struct roster_card *card = card_of_row(recorder, line, fields, 0);

    write_load(recorder, card, fields, time);
    if (!recorder->long_is_due)
        return;
    add(recorder->long_log, "%.*s, %.*s\n", ALL_OF(fields[TIME]),
        ALL_OF(text_between(fields[UTIL].at, text_end(fields[MEM_TOTAL]))));
    write_detail(card, line, fields);
}

/* A relay keeps its pace when ours has been slowed to save space. */
static bool is_due(const struct recorder *recorder, int64_t *last, int64_t leeway)
{
    int64_t now = clock_steady();

    if (*last && now - *last < LONG_PERIOD * recorder->settings->interval)
        return now - *last < leeway;
    *last = now;
    return true;
}

static void take_relayed_row(struct recorder *recorder, struct text line, const struct text *fields,
                             pid_t source)
{
    struct roster_card *card = card_of_row(recorder, line, fields, source);

    if (!card || !is_due(recorder, &card->last_row, 0))
        return;
    if (!recorder->has_relayed && recorder->roster.folder)
        run_folder_note(recorder->roster.folder, "gpus_by_rank", "yes");
    recorder->has_relayed = true;
    write_load(recorder, card, fields, clock_real() / 1000);
    write_detail(card, line, fields);
}

/* The rows of processes come from a child of the relay. */
static void take_relayed(struct recorder *recorder)
{
    char buffer[RELAY_ROOM + TEXT_PADDING] = {0};
    struct text line, fields[GPU_FIELDS];
    enum relayed kind;

    for (pid_t source; (source = gpu_relay_receive(recorder->relay, buffer, &kind, &line));) {
        size_t count = csv_split(line, ',', fields, GPU_FIELDS);
        struct roster_card *card =
            kind == RELAYED_GPU || kind == RELAYED_HEADER || count < PROCESS_FIELDS
                ? NULL
                : gpu_roster_find(&recorder->roster, fields[PROCESS_UUID]);

        if (kind == RELAYED_HEADER && !recorder->util) {
            recorder->query.header = text_copy(line);
            start_gpu_logs(recorder);
        }
        if (kind == RELAYED_GPU && gpu_query_tells_of_loss(line))
            gpu_query_note_loss(&recorder->query);
        else if (kind == RELAYED_GPU && count >= GPU_FIELDS && recorder->util)
            take_relayed_row(recorder, line, fields, source);
        else if (card && card->source && card->source == process_parent(source) &&
                 is_due(recorder, &card->last_processes, ONE_SAMPLE))
            write_process(recorder, line, kind == RELAYED_PROCESS_WITH_LOAD, card);
    }
}

/* For a rank that has no card of its own. Returns if no other has one either. */
static void take_only_relayed(struct recorder *recorder)
{
    struct pollfd relay = {recorder->relay, POLLIN, 0};

    while (poll(&relay, 1, recorder->util ? -1 : LONGEST_WAIT_FOR_RELAYS) != 0)
        take_relayed(recorder);
}

void gpu_logs_record(const struct gpu_logs *settings)
{
    static struct recorder recorder = {.last_index = -1};
    struct text line, fields[GPU_FIELDS];

    recorder.settings = settings;
    if (!run_folder_attach(&recorder.folder, settings->folder))
        report_fatal("%s: %s", settings->folder, strerror(errno));
    /* The other signals that a batch system may send to all are blocked by child_start. */
    signal(SIGALRM, SIG_IGN);
    recorder.relay = settings->node ? gpu_relay_listen(settings->node) : -1;
    gpu_roster_open(&recorder.roster, &recorder.folder);
    gpu_query_start(&recorder.query, settings->gpu_command, "the GPUs");
    recorder.query.folder = recorder.roster.folder;
    for (;;) {
        /* Our own cards come first, so that they keep their numbers. */
        bool takes_relayed = recorder.watches_processes && recorder.relay >= 0;
        bool has_line = !takes_relayed || gpu_query_wait(&recorder.query, recorder.relay);

        if (takes_relayed)
            take_relayed(&recorder);
        if (has_line && !gpu_query_next(&recorder.query, &line))
            break;
        if (has_line && gpu_query_tells_of_loss(line))
            gpu_query_note_loss(&recorder.query);
        else if (has_line && csv_split(line, ',', fields, GPU_FIELDS) >= GPU_FIELDS)
            take_own_row(&recorder, line, fields);
    }
    if (recorder.last_index < 0 && recorder.relay >= 0)
        take_only_relayed(&recorder);
    gpu_roster_free(&recorder.roster);
}

void gpu_logs_relay(const struct gpu_logs *settings)
{
    struct gpu_query query;
    int64_t header_due = 0;

    if (!settings->node || !gpu_relay_is_needed(settings->node))
        return;
    bool of_processes = fork() == 0;

    gpu_query_start(&query, of_processes ? settings->process_command : settings->gpu_command,
                    of_processes ? "processes" : "the GPUs");
    for (struct text line; gpu_query_next(&query, &line);) {
        if (!line.length)
            continue;
        /* The rank that writes the logs can change, and may have no header of its own. */
        if (!of_processes && query.header && clock_steady() >= header_due) {
            gpu_relay_send(settings->node, RELAYED_HEADER, text_of(query.header));
            header_due = clock_steady() + NANOS;
        }
        gpu_relay_send(settings->node,
                       !of_processes               ? RELAYED_GPU
                       : names_loads(query.header) ? RELAYED_PROCESS_WITH_LOAD
                                                   : RELAYED_PROCESS,
                       line);
    }
}
