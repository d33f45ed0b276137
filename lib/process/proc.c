#include "process/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each file that stays open holds a page of the kernel's memory. */
constexpr int MOST_KEPT = 4096;
constexpr int SPARE_DESCRIPTORS = 16;

const char *proc_root = "";

/* Descriptors from this number on are closed after each read, so that some are always free. */
static int first_unkept;

void proc_keep_files(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        first_unkept =
            (limit.rlim_cur < MOST_KEPT ? (int)limit.rlim_cur : MOST_KEPT) - SPARE_DESCRIPTORS;
}

void proc_close(int *kept)
{
    if (*kept)
        close(*kept);
    *kept = 0;
}

const char *proc_descriptor(char path[PROC_LINK_ROOM], pid_t pid, int descriptor)
{
    if (pid)
        snprintf(path, PROC_LINK_ROOM, "/proc/%d/fd/%d", pid, descriptor);
    else
        snprintf(path, PROC_LINK_ROOM, "/proc/self/fd/%d", descriptor);
    return path;
}

struct proc_file proc_own_file(const char *name, int *kept)
{
    return (struct proc_file){name, NULL, getpid(), (pid_t)syscall(SYS_gettid), kept};
}

bool proc_is_usable(void)
{
    char link[PROC_LINK_ROOM];
    ssize_t length = readlink("/proc/self", link, sizeof link);

    return length > 0 && proc_number((struct text){link, (size_t)length}) == getpid();
}

static int acquire(struct proc_file file)
{
    char path[PATH_MAX];

    if (file.kept && *file.kept)
        return *file.kept;
    if (file.folder)
        snprintf(path, sizeof path, "%s%s/%s", proc_root, file.folder, file.name);
    else if (file.thread)
        snprintf(path, sizeof path, "%s/proc/%d/task/%d/%s", proc_root, file.pid, file.thread,
                 file.name);
    else
        snprintf(path, sizeof path, "%s/proc/%d/%s", proc_root, file.pid, file.name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (file.kept && descriptor > 0 && descriptor < first_unkept)
        *file.kept = descriptor;
    return descriptor;
}

static void release(struct proc_file file, int descriptor)
{
    int error = errno;

    if (descriptor >= 0 && !(file.kept && *file.kept))
        close(descriptor);
    errno = error;
}

struct text proc_read(struct proc_file file, char buffer[PROC_ROOM])
{
    int descriptor = acquire(file);
    ssize_t count = descriptor < 0 ? -1 : pread(descriptor, buffer, PROC_ROOM, 0);

    release(file, descriptor);
    return (struct text){buffer, count > 0 ? (size_t)count : 0};
}

static bool visit_pieces(int descriptor, char separator, bool (*visit)(struct text, void *),
                         void *context)
{
    char buffer[PROC_ROOM];
    size_t held = 0;
    bool overlong = false;
    ssize_t count;

    for (off_t offset = 0; (count = pread(descriptor, buffer + held, PROC_ROOM - held, offset)) > 0;
         offset += count) {
        struct text rest = {buffer, held + (size_t)count}, piece = rest;

        for (; text_split(&rest, separator, &piece) && rest.at; overlong = false)
            if (!overlong && !visit(piece, context))
                return true;
        overlong |= piece.length == PROC_ROOM;
        held = overlong ? 0 : piece.length;
        memmove(buffer, piece.at, held);
    }
    if (count == 0 && held)
        visit((struct text){buffer, held}, context);
    return count == 0;
}

bool proc_each(struct proc_file file, char separator, bool (*visit)(struct text, void *),
               void *context)
{
    int descriptor = acquire(file);
    bool ok = descriptor >= 0 && visit_pieces(descriptor, separator, visit, context);

    release(file, descriptor);
    return ok;
}

double proc_number(struct text word)
{
    double value = 0;

    for (size_t i = 0; i < word.length; i++)
        value = 10 * value + (word.at[i] - '0');
    return text_is_digits(word) ? value : NAN;
}

static double amount_in(struct text line)
{
    text_word(&line);
    struct text word = text_word(&line);
    double value = word.length == 1 && is_letter(*word.at) ? *word.at : proc_number(word);

    return text_is(text_word(&line), "kB") ? 1024 * value : value;
}

struct search {
    const struct proc_field *fields;
    size_t missing;
};

static bool take_field(struct text line, void *context)
{
    struct search *search = context;
    struct text rest = line, key = text_word(&rest);

    for (const struct proc_field *field = search->fields; key.length && field->key; field++) {
        if (*key.at == *field->key && text_is(key, field->key)) {
            *field->value = amount_in(line);
            return --search->missing > 0;
        }
    }
    return true;
}

bool proc_fields(struct proc_file file, const struct proc_field *fields)
{
    struct search search = {fields, 0};

    while (fields[search.missing].key)
        *fields[search.missing++].value = NAN;
    return proc_each(file, '\n', take_field, &search);
}

struct listing {
    proc_visitor *visit;
    void *context;
};

static bool take_id(struct text word, void *context)
{
    const struct listing *listing = context;
    double id = proc_number(word);

    if (id > 0 && id <= INT_MAX)
        listing->visit((pid_t)id, listing->context);
    return true;
}

bool proc_each_listed(struct proc_file file, proc_visitor *visit, void *context)
{
    return proc_each(file, ' ', take_id, &(struct listing){visit, context});
}

/* opendir would allocate. */
void proc_each_entry(struct proc_file folder, proc_visitor *visit, void *context)
{
    struct dirent64 entries[16];
    int descriptor = acquire(folder);

    for (long size; (size = syscall(SYS_getdents64, descriptor, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);

            take_id(text_of(entry->d_name), &(struct listing){visit, context});
            at += entry->d_reclen;
        }
    }
    release(folder, descriptor);
}
