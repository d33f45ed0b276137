#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "process/budget.h"
#include "process/row.h"
#include "record/gpus/drm.h"

constexpr int MOST_ENGINES = 8;

/* Of one core, for the search through all descriptors of all processes. */
static const double search_share = 0.002;

/* What one reading of fdinfo says. Engines are numbered by their order there. */
struct usage {
    char address[16];
    double id, bytes;
    double busy[MOST_ENGINES], elapsed[MOST_ENGINES]; /* nanoseconds, or both in cycles */
    double capacity[MOST_ENGINES];
    size_t engines;
};

struct client {
    pid_t pid;
    int descriptor;
    struct usage last;
    double loads[MOST_ENGINES]; /* in percent, between its last two readings */
};

static struct client *clients;
static size_t client_count;

/* A size has a unit of KiB or MiB, or none. */
static double bytes_of(struct text rest)
{
    double number = proc_number(text_word(&rest));
    struct text unit = text_word(&rest);

    return number * (text_is(unit, "KiB") ? 1024 : text_is(unit, "MiB") ? MEBIBYTE : 1);
}

/* An engine's capacity and its total of cycles come after its own line. */
static bool take_line(struct text line, void *context)
{
    struct usage *usage = context;
    struct text key, rest = line;

    text_split(&rest, ':', &key);
    if (!rest.at || !text_skip(&key, "drm-"))
        return true;
    if (text_is(key, "pdev"))
        snprintf(usage->address, sizeof usage->address, "%.*s", TEXT_SHOWN(text_trim(rest)));
    else if (text_is(key, "client-id"))
        usage->id = bytes_of(rest);
    else if (text_starts(key, "resident-vram") || text_starts(key, "resident-local"))
        usage->bytes += bytes_of(rest);
    else if (text_is(key, "memory-vram")) /* the older name, which amdgpu may write as well */
        usage->bytes = larger(usage->bytes, bytes_of(rest));
    else if (text_starts(key, "engine-capacity-") && usage->engines)
        usage->capacity[usage->engines - 1] = bytes_of(rest);
    else if (text_starts(key, "total-cycles-") && usage->engines)
        usage->elapsed[usage->engines - 1] = bytes_of(rest);
    else if ((text_starts(key, "engine-") || text_starts(key, "cycles-")) &&
             usage->engines < MOST_ENGINES) {
        usage->busy[usage->engines] = bytes_of(rest);
        usage->elapsed[usage->engines++] = (double)clock_steady();
    }
    return true;
}

static bool read_usage(pid_t pid, int descriptor, struct usage *usage)
{
    char name[32];

    *usage = (struct usage){.id = NAN};
    snprintf(name, sizeof name, "fdinfo/%d", descriptor);
    proc_each((struct proc_file){name, .pid = pid}, '\n', take_line, usage);
    return *usage->address && !isnan(usage->id);
}

/* Descriptors that were duplicated or inherited show one client. */
static void try_descriptor(pid_t descriptor, void *process)
{
    pid_t pid = *(pid_t *)process;
    AUTO_FREE char *link = memory_format("%s/proc/%d/fd/%d", proc_root, pid, descriptor);
    char target[32] = "";
    struct usage usage;

    if (readlink(link, target, sizeof target - 1) < 0 ||
        !text_starts(text_of(target), "/dev/dri/") || !read_usage(pid, descriptor, &usage))
        return;
    FOR_EACH (client, clients, client_count)
        if (client->last.id == usage.id && strcmp(client->last.address, usage.address) == 0)
            return;
    *APPEND(clients, client_count) = (struct client){pid, descriptor, .last = usage};
}

static void try_process(pid_t pid, void *context)
{
    (void)context;
    proc_each_entry((struct proc_file){"fd", .pid = pid}, try_descriptor, &pid);
}

static void find_clients(void)
{
    static struct budget budget;
    int64_t before = clock_used();

    if (!budget_allows(&budget))
        return;
    budget.share = search_share;
    proc_each_entry((struct proc_file){".", .folder = "/proc"}, try_process, NULL);
    budget_charge(&budget, clock_used() - before);
}

/* Reads the clients of a card again, and forgets those that are gone. */
static void update(const struct drm_card *card)
{
    size_t kept = 0;

    FOR_EACH (client, clients, client_count) {
        struct usage now;

        if (strcmp(client->last.address, card->address) == 0) {
            if (!read_usage(client->pid, client->descriptor, &now) || now.id != client->last.id)
                continue;
            for (size_t i = 0; i < now.engines; i++)
                client->loads[i] = larger(100 * (now.busy[i] - client->last.busy[i]) /
                                              (now.elapsed[i] - client->last.elapsed[i]) /
                                              larger(now.capacity[i], 1),
                                          0);
            client->last = now;
        }
        clients[kept++] = *client;
    }
    client_count = kept;
    find_clients();
}

/* Of one process, or with a pid of 0 of all. */
static double add_up(const struct drm_card *card, pid_t pid, double *mib)
{
    double loads[MOST_ENGINES] = {0}, most = 0;

    *mib = 0;
    FOR_EACH (client, clients, client_count) {
        if (strcmp(client->last.address, card->address) != 0 || (pid && client->pid != pid))
            continue;
        *mib += client->last.bytes / MEBIBYTE;
        for (size_t i = 0; i < MOST_ENGINES; i++)
            most = larger(most, loads[i] += client->loads[i]);
    }
    return smaller(most, 100);
}

double drm_read_usage(const struct drm_card *card, double *mib)
{
    update(card);
    return add_up(card, 0, mib);
}

static bool is_listed(const struct gpu_processes *processes, const struct gpu_card *card, pid_t pid)
{
    FOR_EACH (process, processes->all, processes->count)
        if (process->card == card && process->pid == pid)
            return true;
    return false;
}

void drm_list_processes(const struct gpu_cards *cards, struct gpu_processes *processes)
{
    FOR_EACH (gpu, cards->all, cards->count) {
        update(gpu->own);
        FOR_EACH (client, clients, client_count) {
            struct gpu_process process = {gpu, .pid = client->pid};

            process.util = add_up(gpu->own, client->pid, &process.mib);
            if (process.mib >= 1 && !is_listed(processes, gpu, client->pid))
                *APPEND(processes->all, processes->count) = process;
        }
    }
}
