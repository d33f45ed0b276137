#include "preload/output_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "preload/blocks.h"
#include "preload/resident.h"
#include "preload/settings.h"

static const char blocks_header[] =
    "time\tpid\tsource\tduration_s\tdepth_count\tcalls_count\ttotal_s\t"
    "longest_s\trss_change_mib\tlargest_rss_change_mib\tname\n";

void output_files_open(struct output_files *files, bool keeps_open)
{
    files->keeps_open = keeps_open;
    files->series.descriptor = files->blocks.descriptor = -1;
    process_open(&files->process, getpid());
    files->row = files->process.row;
    if (keeps_open)
        proc_keep_files();
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0777);
    }
}

/* After a failed write: leaves neither half a row nor an empty file. */
static bool roll_back(const struct output_file *file, off_t size)
{
    return (size ? ftruncate(file->descriptor, size) : unlink(file->path)) == 0;
}

static bool append(const struct output_files *files, struct output_file *file, const char *header,
                   struct text rows)
{
    /* O_NOFOLLOW and O_NONBLOCK: others may be able to put a link or a FIFO under this name. */
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

    if (file->descriptor < 0 && (file->descriptor = open(file->path, flags, 0666)) < 0) {
        make_folders(file->path);
        if ((file->descriptor = open(file->path, flags, 0666)) < 0)
            return false;
    }
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    bool ok = size >= 0 && (size || !output_write(file->descriptor, text_of(header))) &&
              !output_write(file->descriptor, rows);

    if (!ok && size >= 0)
        roll_back(file, size);
    if (!ok || !files->keeps_open) {
        close(file->descriptor);
        file->descriptor = -1;
    }
    return ok;
}

/* The time of a series' last row: 0 if there is none, and -1 if the row is incomplete. */
static int64_t time_of_last_row(const char *path)
{
    char tail[ROW_ROOM];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (descriptor < 0)
        return 0;
    off_t size = lseek(descriptor, 0, SEEK_END);
    ssize_t count = pread(descriptor, tail, ROW_ROOM, size > ROW_ROOM ? size - ROW_ROOM : 0);
    const char *start = count > 0 ? memrchr(tail, '\n', (size_t)count - 1) : NULL;

    close(descriptor);
    if (!start || tail[count - 1] != '\n')
        return count ? -1 : 0;
    struct text line = text_between(start + 1, tail + count), time = text_word(&line), seconds;

    text_split(&time, '.', &seconds);
    double milliseconds = 1000 * proc_number(seconds) + proc_number(time);

    return milliseconds < 9e12 ? MILLISECONDS((int64_t)milliseconds) : -1;
}

static bool name_file(struct output_file *file, const char *host, const char *key, const char *type)
{
    return snprintf(file->path, PATH_MAX, "%s/procmon_%s_%s.%s", settings.folder, host, key, type) <
           PATH_MAX;
}

/* A file that has rows from this process's lifetime is its own, from before an exec. An older one
 * is that of another process with the same pid. */
static bool choose_files(struct output_files *files)
{
    int64_t born = clock_real() - (clock_steady() - files->process.row.born) - MILLISECONDS(1);
    struct utsname machine;
    unsigned use = 0;

    uname(&machine);
    for (char *slash; (slash = strchr(machine.nodename, '/'));)
        *slash = '_';
    do {
        row_set_key(&files->row, files->process.pid, ++use);
        if (!name_file(&files->series, machine.nodename, files->row.key, "txt") ||
            !name_file(&files->blocks, machine.nodename, files->row.key, "blocks"))
            return false;
        files->time = time_of_last_row(files->series.path);
    } while (files->time && files->time < born);
    return true;
}

static void subtract_own_usage(struct output_files *files, int own_threads)
{
    double *values = files->row.values, before[VALUE_COUNT], own[VALUE_COUNT];
    struct rusage all, monitor;

    memcpy(before, values, sizeof before);
    memcpy(values, files->process.row.values, sizeof before);
    process_read_io(proc_own_file("io", &files->own_io), own);
    own[VALUE_RCHAR] += resident_bytes_read();
    for (int i = VALUE_READ; i <= VALUE_WCHAR; i++)
        values[i] = larger(before[i], values[i] < own[i] ? 0 : values[i] - larger(own[i], 0));
    /* getrusage has the context switches of all threads, which /proc shows only one by one. */
    getrusage(RUSAGE_THREAD, &monitor);
    getrusage(RUSAGE_SELF, &all);
    values[VALUE_VOLUNTARY] =
        larger(before[VALUE_VOLUNTARY], (double)(all.ru_nvcsw - monitor.ru_nvcsw));
    values[VALUE_FORCED] =
        larger(before[VALUE_FORCED], (double)(all.ru_nivcsw - monitor.ru_nivcsw));
    values[VALUE_THREADS] -= own_threads;
}

bool output_files_write_sample(struct output_files *files, int own_threads)
{
    char header[ROW_ROOM], text[ROW_ROOM];
    struct row *row = &files->row;

    if (!process_read(&files->process) || (!*files->series.path && !choose_files(files)))
        return false;
    files->time = row_time_after(files->time);
    row->born = files->process.row.born;
    memcpy(row->name, files->process.row.name, sizeof row->name);
    subtract_own_usage(files, own_threads);
    row_rate(row, clock_steady());
    machine_read(&files->machine, files->process.pid, row->values);
    row_put_header(header, false);
    return append(files, &files->series, header,
                  text_between(text, row_put(text, files->time, row, false)));
}

static char *put_block(char *to, const struct block_row *row, const char *key, int64_t epoch)
{
    to = row_put_text(row_put_time(to, epoch + row->start, 6), text_of(key));
    to = row_put_text(to, text_of("block"));
    to = row_put_number(to, (double)(row->end - row->start) / NANOS, 9);
    to = row_put_number(to, row->depth, 0);
    to = row_put_number(to, (double)row->calls, 0);
    to = row_put_number(to, (double)row->total / NANOS, 9);
    to = row_put_number(to, (double)row->longest / NANOS, 9);
    to = row_put_number(to, row->change / MEBIBYTE, 3);
    to = row_put_number(to, row->largest_change / MEBIBYTE, 3);
    return stpcpy(row_put_text(to, (struct text){row->name.bytes, row->name.length}), "\n");
}

static bool write_block_rows(const struct block_row *rows, size_t count, void *context)
{
    static char buffer[16 * ROW_ROOM];
    struct output_files *files = context;
    int64_t epoch = clock_real() - clock_steady();

    for (const struct block_row *row = rows; row < rows + count;) {
        char *to = buffer;

        while (row < rows + count && to + ROW_ROOM <= buffer + sizeof buffer)
            to = put_block(to, row++, files->row.key, epoch);
        if (!append(files, &files->blocks, blocks_header, text_between(buffer, to)))
            return false;
    }
    return true;
}

bool output_files_write_blocks(struct output_files *files, bool with_open)
{
    return blocks_take(with_open, write_block_rows, files);
}

bool output_files_main_thread_is_gone(const struct output_files *files, int count)
{
    return files->process.state == 'Z' && files->process.row.values[VALUE_THREADS] <= count;
}

int output_files_main_thread_status(void)
{
    constexpr int NAME_FIELD = 2;
    constexpr int STATUS_FIELD = 52;
    char buffer[PROC_ROOM];
    struct text rest = proc_read((struct proc_file){"stat", .folder = "/proc/self"}, buffer);
    const char *name_end = rest.length ? memrchr(rest.at, ')', rest.length) : NULL;

    if (!name_end)
        return EXIT_FAILURE;
    rest = text_between(name_end, text_end(rest));
    for (int field = NAME_FIELD; field < STATUS_FIELD; field++)
        text_word(&rest);
    int status = (int)larger(proc_number(text_word(&rest)), 0);

    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
