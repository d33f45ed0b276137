#include "process/tmpfs_files.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int MOST_DESCRIPTORS = 256;
constexpr int BLOCK_SIZE = 512;

struct search {
    struct tmpfs_files *files;
    pid_t pid;
    double most;
    size_t descriptors;
    bool found;
};

struct mount {
    double id;
    bool is_tmpfs;
};

/* A line of mountinfo is "id ... - type source options". */
static bool take_mount(struct text line, void *context)
{
    struct mount *mount = context;

    if (proc_number(text_word(&line)) != mount->id)
        return true;
    mount->is_tmpfs = text_find(line, " - tmpfs ");
    return false;
}

/* This asks only /proc, as stat() may hang on NFS, and takes a lock from a writer on Lustre. */
static bool is_on_tmpfs(pid_t pid, int descriptor)
{
    struct mount mount = {0};
    char name[PROC_LINK_ROOM];

    snprintf(name, sizeof name, "fdinfo/%d", descriptor);
    proc_fields((struct proc_file){name, .pid = pid},
                (struct proc_field[]){{"mnt_id:", &mount.id}, {0}});
    proc_each((struct proc_file){"mountinfo", .pid = pid}, '\n', take_mount, &mount);
    return mount.is_tmpfs;
}

static bool is_same(const struct tmpfs_file *file, const struct stat *status)
{
    return file->device == status->st_dev && file->inode == status->st_ino;
}

/* A full list loses its smallest. */
static struct tmpfs_file *make_room(struct tmpfs_files *files)
{
    struct tmpfs_file *smallest = files->all;

    if (files->count < MOST_TMPFS_FILES)
        return &files->all[files->count++];
    for (struct tmpfs_file *file = files->all; file < files->all + files->count; file++)
        smallest = file->size < smallest->size ? file : smallest;
    return smallest;
}

static void take_descriptor(int descriptor, void *context)
{
    struct search *search = context;
    struct tmpfs_files *files = search->files;
    struct tmpfs_file file = {0};
    struct stat status;
    char link[PROC_LINK_ROOM];

    /* The mode of the link tells how the file is open. */
    if (++search->descriptors > MOST_DESCRIPTORS ||
        lstat(proc_descriptor(link, search->pid, descriptor), &status) != 0 ||
        !(status.st_mode & S_IWUSR) || readlink(link, file.path, sizeof file.path - 1) <= 0 ||
        *file.path != '/' || strcmp(file.path, "/dev/null") == 0 ||
        !(text_starts(text_of(file.path), "/memfd:") || is_on_tmpfs(search->pid, descriptor)) ||
        stat(link, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    for (size_t i = 0; i < files->count; i++)
        if (is_same(&files->all[i], &status))
            return;
    if (!status.st_nlink)
        memcpy(file.path, link, sizeof link);
    file.device = status.st_dev;
    file.inode = status.st_ino;
    file.foreign = larger((double)status.st_blocks * BLOCK_SIZE - search->most, 0);
    *make_room(files) = file;
    search->found = true;
}

bool tmpfs_files_find(struct tmpfs_files *files, pid_t pid, double most)
{
    struct search search = {files, pid, .most = most};

    proc_each_entry((struct proc_file){"fd", .pid = pid}, take_descriptor, &search);
    return search.found;
}

double tmpfs_files_measure(struct tmpfs_files *files, double *gain)
{
    double total = 0;

    *gain = 0;
    for (size_t i = files->count; i--;) {
        struct tmpfs_file *file = &files->all[i];
        struct stat status;

        if (stat(file->path, &status) != 0 || !is_same(file, &status)) {
            *file = files->all[--files->count];
            continue;
        }
        double size = (double)status.st_blocks * BLOCK_SIZE;

        file->foreign = smaller(file->foreign, size);
        *gain += larger(size - file->foreign - file->size, 0);
        total += file->size = size - file->foreign;
    }
    return total;
}
