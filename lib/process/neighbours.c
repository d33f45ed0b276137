#include "process/neighbours.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int DEEPEST_TREE = 1000;

/* Bystanders share pages and grow in ways of their own, so with more the cgroup is of no use. */
static const double most_bystanders_memory = 256 * MEBIBYTE;

struct census {
    struct neighbours *neighbours;
    const struct tree *tree;
    size_t members;
    double memory;
};

enum role { ROLE_JOB, ROLE_BYSTANDER, ROLE_NEIGHBOUR };

static enum role find_role(const struct tree *tree, pid_t pid)
{
    pid_t reaper = reaper_pid(tree->reaper), ancestor = reaper;

    for (int depth = 0; ancestor > 0 && depth < DEEPEST_TREE; depth++) {
        if (ancestor == pid)
            return ROLE_BYSTANDER;
        ancestor = process_parent(ancestor);
    }
    for (int depth = 0; pid > 0 && depth < DEEPEST_TREE; depth++) {
        pid_t parent = process_parent(pid);

        /* One that has just ended has nothing left to count. */
        if (parent < 0 || tree_has(tree, parent))
            return ROLE_JOB;
        if (parent == reaper)
            return reaper_owns(tree->reaper, pid) ? ROLE_JOB : ROLE_BYSTANDER;
        pid = parent;
    }
    return ROLE_NEIGHBOUR;
}

/* statm has the resident pages, and then those of them that are not anonymous. */
static double anonymous_memory(pid_t pid)
{
    char buffer[PROC_ROOM];
    struct text words[3] = {0};

    text_words(proc_read((struct proc_file){"statm", .pid = pid}, buffer), words, 3);
    return larger(proc_number(words[1]) - proc_number(words[2]), 0) * getpagesize();
}

static bool take_process(struct text line, void *context)
{
    struct census *census = context;
    struct neighbours *neighbours = census->neighbours;
    pid_t pid = (pid_t)larger(proc_number(line), 0);
    enum role role = ROLE_BYSTANDER;
    size_t known = 0;

    if (tree_has(census->tree, pid)) {
        census->members++;
        return true;
    }
    while (known < neighbours->count && neighbours->bystanders[known] != pid)
        known++;
    /* A process of another pid namespace is listed as 0. */
    if (known == neighbours->count)
        role = pid ? find_role(census->tree, pid) : ROLE_NEIGHBOUR;
    if (role == ROLE_BYSTANDER && known == neighbours->count && known < MOST_BYSTANDERS)
        neighbours->bystanders[neighbours->count++] = pid;
    if (role == ROLE_BYSTANDER)
        census->memory += anonymous_memory(pid);
    neighbours->found = role == ROLE_NEIGHBOUR;
    return !neighbours->found;
}

/* The processes of cgroups below it are charged to it, but not listed. */
static bool is_leaf(const char *folder)
{
    struct stat status;

    return stat(folder, &status) == 0 && status.st_nlink == 2;
}

/* Whether more than `listed` members have memory. Some may have ended since they were read. */
static bool has_more(const struct tree *tree, size_t listed)
{
    size_t count = 0;

    for (const struct member *member = tree->members; member && tree->living > listed;
         member = member->next)
        count += anonymous_memory(member->process.pid) > 0;
    return count > listed;
}

double neighbours_check(struct neighbours *neighbours, const struct cgroup *cgroup,
                        const struct tree *tree)
{
    struct census census = {neighbours, tree, 0, 0};

    if (strcmp(neighbours->folder, cgroup->own_folder) != 0) {
        memcpy(neighbours->folder, cgroup->own_folder, PATH_MAX);
        neighbours->found = false;
    }
    if (neighbours->found || !tree->reaper || !is_leaf(neighbours->folder) ||
        !proc_each((struct proc_file){"cgroup.procs", .folder = neighbours->folder}, '\n',
                   take_process, &census))
        return NAN;
    return neighbours->found || census.memory > most_bystanders_memory ||
                   has_more(tree, census.members)
               ? NAN
               : census.memory;
}
