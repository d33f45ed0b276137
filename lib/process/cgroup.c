#include "process/cgroup.h"

#include <stdio.h>

#include "process/proc.h"

struct cgroup_files {
    const char *limit, *usage, *events;
    const char *active_cache, *inactive_cache; /* in memory.stat; shared memory is in neither */
};

static const struct cgroup_files version_1 = {"memory.limit_in_bytes", "memory.usage_in_bytes",
                                              "memory.oom_control", "total_active_file",
                                              "total_inactive_file"};
static const struct cgroup_files version_2 = {"memory.max", "memory.current", "memory.events",
                                              "active_file", "inactive_file"};

/* A process's cgroup in the hierarchy of one controller. */
struct location {
    const char *controller;
    int version;           /* 0 until it is known */
    char group[PATH_MAX];  /* within the hierarchy */
    char folder[PATH_MAX]; /* where that is mounted, or empty */
    size_t mount_length;   /* of the mount point with which `folder` starts */
};

static bool has_item(struct text list, const char *item)
{
    for (struct text each; text_split(&list, ',', &each);)
        if (text_is(each, item))
            return true;
    return false;
}

/* A line is "number:controllers:group". Version 2 has the controllers that no other line names. */
static bool take_group(struct text line, void *context)
{
    struct location *location = context;
    struct text number, controllers;

    if (!text_split(&line, ':', &number) || !text_split(&line, ':', &controllers) || !line.at ||
        (controllers.length && !has_item(controllers, location->controller)))
        return true;
    location->version = controllers.length ? 1 : 2;
    snprintf(location->group, sizeof location->group, "%.*s", (int)line.length, line.at);
    return location->version == 2;
}

/* mountinfo has blanks and backslashes in octal, as \040. Returns the length. */
static size_t unescape(char to[PATH_MAX], struct text path)
{
    size_t length = 0;

    for (const char *at = path.at; at < text_end(path) && length < PATH_MAX - 1; at++) {
        if (*at == '\\' && text_end(path) - at > 3) {
            to[length++] = (char)((at[1] & 3) << 6 | (at[2] & 7) << 3 | (at[3] & 7));
            at += 3;
        } else {
            to[length++] = *at;
        }
    }
    to[length] = 0;
    return length;
}

/* A line is "id parent device root mount-point ... - type source options". In a container, the root
 * of the mount is often the group itself. */
static bool take_mount(struct text line, void *context)
{
    struct location *location = context;
    const char *dash = text_find(line, " - cgroup");
    struct text before[5], after[4], group = text_of(location->group);
    char root[PATH_MAX];

    if (!dash || text_words(line, before, 5) < 5 ||
        text_words(text_between(dash, text_end(line)), after, 4) < 4 ||
        (location->version == 2 ? !text_is(after[1], "cgroup2")
                                : !has_item(after[3], location->controller)))
        return true;
    if (unescape(root, before[3]) > 1 &&
        (!text_skip(&group, root) || (*group.at && *group.at != '/')))
        return true;
    size_t length = location->mount_length = unescape(location->folder, before[4]);

    snprintf(location->folder + length, PATH_MAX - length, "%s",
             text_is(group, "/") ? "" : group.at);
    return false;
}

static bool locate(struct location *location, pid_t pid, const char *controller)
{
    *location = (struct location){.controller = controller};
    proc_each((struct proc_file){"cgroup", .pid = pid}, '\n', take_group, location);
    if (location->version)
        proc_each((struct proc_file){"mountinfo", .folder = "/proc/self"}, '\n', take_mount,
                  location);
    return *location->folder;
}

static bool go_to_parent(struct location *location)
{
    char *slash = strrchr(location->folder + location->mount_length, '/');

    if (slash)
        *slash = 0;
    return slash;
}

/* "max" and "-1", which stand for no limit, are NaN. */
static double read_number(const char *folder, const char *name, size_t word)
{
    char buffer[PROC_ROOM];
    struct text words[2] = {0};

    text_words(proc_read((struct proc_file){name, .folder = folder}, buffer), words, 2);
    return proc_number(words[word]);
}

static double read_field(const char *folder, const char *name, const char *key)
{
    double value;

    proc_fields((struct proc_file){name, .folder = folder},
                (struct proc_field[]){{key, &value}, {0}});
    return value;
}

static double read_use(const struct cgroup_files *files, const char *folder)
{
    double active, inactive, usage = read_number(folder, files->usage, 0);

    proc_fields((struct proc_file){"memory.stat", .folder = folder},
                (struct proc_field[]){
                    {files->active_cache, &active}, {files->inactive_cache, &inactive}, {0}});
    return usage < active + inactive ? 0 : usage - active - inactive;
}

static double read_limit(const struct cgroup_files *files, const struct location *location)
{
    double limit = read_number(location->folder, files->limit, 0);

    /* hierarchical_memory_limit includes the levels above the mount, which a container hides. */
    if (files == &version_1 && !location->folder[location->mount_length])
        return smaller(limit,
                       read_field(location->folder, "memory.stat", "hierarchical_memory_limit"));
    return limit;
}

static void find_memory_limit(struct cgroup *cgroup, struct location *location, double total_memory)
{
    const struct cgroup_files *files = location->version == 1 ? &version_1 : &version_2;

    memcpy(cgroup->own_folder, location->folder, PATH_MAX);
    cgroup->version = location->version;
    cgroup->files = NULL;
    cgroup->room = NAN;
    do {
        double limit = read_limit(files, location);

        if (!(limit < total_memory))
            continue;
        cgroup->room = smaller(cgroup->room, limit - read_use(files, location->folder));
        /* Of two equal limits, the outer one is reached first. */
        if (!cgroup->files || limit <= cgroup->limit) {
            cgroup->files = files;
            cgroup->limit = limit;
            memcpy(cgroup->limit_folder, location->folder, PATH_MAX);
        }
    } while (go_to_parent(location));

    /* Version 1 counts a kill only in the victim's own group. */
    const char *oom_folder = files == &version_1 ? cgroup->own_folder : cgroup->limit_folder;

    if (cgroup->files && strcmp(oom_folder, cgroup->oom_folder) != 0) {
        memcpy(cgroup->oom_folder, oom_folder, PATH_MAX);
        cgroup->last_kills = read_field(oom_folder, files->events, "oom_kill");
    }
}

static void find_quota(struct cgroup *cgroup, struct location *location)
{
    const char *folder = location->folder;

    cgroup->quota = NAN;
    do {
        double quota = location->version == 2
                           ? read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1)
                           : read_number(folder, "cpu.cfs_quota_us", 0) /
                                 read_number(folder, "cpu.cfs_period_us", 0);

        if (smaller(cgroup->quota, quota) == quota) {
            cgroup->quota = quota;
            memcpy(cgroup->quota_folder, folder, PATH_MAX);
        }
    } while (go_to_parent(location));
}

void cgroup_find(struct cgroup *cgroup, pid_t pid, double total_memory)
{
    struct location location;

    if (locate(&location, pid, "memory"))
        find_memory_limit(cgroup, &location, total_memory);
    if (locate(&location, pid, "cpu"))
        find_quota(cgroup, &location);
}

void cgroup_read(struct cgroup *cgroup, double values[VALUE_COUNT])
{
    values[VALUE_CGROUP_QUOTA] = cgroup->quota > 0 ? cgroup->quota : NAN;
    values[VALUE_CGROUP_LIMIT] = values[VALUE_CGROUP_USED] = values[VALUE_CGROUP_KILLS] = NAN;
    if (!cgroup->files)
        return;
    double kills = read_field(cgroup->oom_folder, cgroup->files->events, "oom_kill");

    values[VALUE_CGROUP_LIMIT] = cgroup->limit;
    values[VALUE_CGROUP_USED] = read_use(cgroup->files, cgroup->limit_folder);
    if (isnan(kills))
        return;
    values[VALUE_CGROUP_KILLS] = cgroup->kills += larger(kills - cgroup->last_kills, 0);
    cgroup->last_kills = kills;
}

struct cgroup_charge cgroup_read_charge(const struct cgroup *cgroup, bool in_full)
{
    const char *folder = cgroup->own_folder;
    bool is_first = cgroup->version == 1;
    struct cgroup_charge charge = {NAN, NAN, NAN, NAN};
    double swap;

    if (!*folder)
        return charge;
    proc_fields((struct proc_file){"memory.stat", .folder = folder},
                (struct proc_field[]){{is_first ? "rss" : "anon", &charge.anonymous},
                                      {"shmem", &charge.shmem},
                                      {"swap", &swap},
                                      {0}});
    if (!in_full)
        return charge;
    charge.anonymous += larger(is_first ? swap : read_number(folder, "memory.swap.current", 0), 0);
    charge.all = read_number(folder, (is_first ? &version_1 : &version_2)->usage, 0);
    charge.peak = read_number(folder, is_first ? "memory.max_usage_in_bytes" : "memory.peak", 0);
    return charge;
}

struct cgroup_throttling cgroup_read_throttling(const struct cgroup *cgroup)
{
    struct cgroup_throttling throttling = {NAN, NAN};

    if (cgroup->quota > 0)
        proc_fields((struct proc_file){"cpu.stat", .folder = cgroup->quota_folder},
                    (struct proc_field[]){{"nr_periods", &throttling.periods},
                                          {"nr_throttled", &throttling.throttled},
                                          {0}});
    return throttling;
}
