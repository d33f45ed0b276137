/* For every fixture: cut at any byte it gives no value that the whole does not, and however it is
 * split into reads it gives the same. */
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>

#include "base/csv.h"
#include "series/columns.h"
#include "unit.h"

enum { MOST_COLUMNS = 32, MOST_ROWS = 64 };

struct table {
    size_t columns, rows;
    struct text cells[MOST_ROWS][MOST_COLUMNS]; /* the first row is the header */
};

static void parse(const char *series, struct table *table)
{
    table->rows = 0;
    for (struct text rest = text_of(series), line; text_split(&rest, '\n', &line) && line.length;) {
        CHECK(table->rows < MOST_ROWS, "rows");
        table->columns = csv_split(line, '\t', table->cells[table->rows++], MOST_COLUMNS);
    }
}

static bool row_holds(const struct table *whole, size_t row, const struct table *cut,
                      size_t cut_row)
{
    for (size_t i = 0; i < cut->columns; i++) {
        struct text name = cut->cells[0][i], value = cut->cells[cut_row][i];
        bool held = column_unit(name) && text_is(value, "nan");

        for (size_t j = 0; j < whole->columns; j++)
            held |= text_equal(whole->cells[0][j], name) && text_equal(whole->cells[row][j], value);
        if (!held)
            return false;
    }
    return true;
}

static void check_cuts(const char *path, const struct filter_settings *settings, struct text log,
                       const char *expected)
{
    static struct table whole, cut;

    parse(expected, &whole);
    CHECK(whole.rows > 1, "%s gives rows", path);
    for (size_t length = 0; length < log.length; length++) {
        char *series = filtered(settings, file_of((struct text){log.at, length}));

        parse(series, &cut);
        for (size_t cut_row = 1; cut_row < cut.rows; cut_row++) {
            bool held = false;

            for (size_t row = 1; row < whole.rows; row++)
                held |= row_holds(&whole, row, &cut, cut_row);
            CHECK(held, "%s cut at %zu gives\n%s", path, length, series);
        }
        free(series);
    }
}

struct dripper {
    struct text log;
    int pipe;
    long largest;
};

/* Writes each piece only once the one before has been read. */
static void *drip(void *state)
{
    struct dripper *dripper = state;

    for (struct text rest = dripper->log; rest.length;) {
        size_t size = (size_t)random_below(dripper->largest) + 1;
        int unread = 1;

        size = size < rest.length ? size : rest.length;
        output_write(dripper->pipe, (struct text){rest.at, size});
        rest = text_after(rest, size);
        while (ioctl(dripper->pipe, FIONREAD, &unread) == 0 && unread)
            sched_yield();
    }
    close(dripper->pipe);
    return NULL;
}

static void check_splits(const char *path, const struct filter_settings *settings, struct text log,
                         const char *expected)
{
    for (long largest = 3; largest < 1000; largest *= 16) {
        int ends[2];
        pthread_t thread;

        CHECK(pipe(ends) == 0, "pipe");
        struct dripper dripper = {log, ends[1], largest};

        pthread_create(&thread, NULL, drip, &dripper);
        char *series = filtered(settings, ends[0]);

        CHECK(strcmp(series, expected) == 0, "%s in pieces gives\n%s", path, series);
        pthread_join(thread, NULL);
        free(series);
    }
}

int main(void)
{
    static const char *const families[] = {"cpus", "memory",     "gpus",  "processes",
                                           "io",   "interrupts", "events"};

    signal(SIGPIPE, SIG_IGN);
    for (unsigned family = 0; family < COUNT(families); family++) {
        char *pattern = memory_format("%s/*/%s*", getenv("FIXTURES"), families[family]);
        struct filter_settings settings = {.family = 1U << family};
        glob_t found;

        CHECK(glob(pattern, GLOB_MARK, NULL, &found) == 0, "%s", pattern);
        for (char **path = found.gl_pathv; *path; path++) {
            if (strstr(*path, ".tsv") || text_ends(text_of(*path), "/"))
                continue;
            char *log = content_of(open(*path, O_RDONLY));
            char *expected = filtered(&settings, file_of(text_of(log)));

            check_cuts(*path, &settings, text_of(log), expected);
            check_splits(*path, &settings, text_of(log), expected);
            free(expected);
            free(log);
        }
        globfree(&found);
        free(pattern);
    }
    return EXIT_SUCCESS;
}
