/* For every fixture: cut at any byte it gives no value that the whole does not, and however it is
 * split into reads it gives the same. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>

#include "base/csv.h"
#include "dialect_logs.h"
#include "series/columns.h"

constexpr int MOST_COLUMNS = 40;
constexpr int MOST_ROWS = 64;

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
        bool held = !column_is_key(name) && !text_among(name, "time|name") && text_is(value, "nan");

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
    for (size_t length = 0; length < log.length; length++) {
        char *series = filtered(settings, file_of((struct text){log.at, length}));

        parse(series, &cut);
        for (size_t cut_row = 1; cut_row < cut.rows; cut_row++) {
            /* The readings of a first row count only if no sample follows it. */
            bool held = cut.rows == 2 && strstr(path, "machine-") &&
                        strtod(cut.cells[1][0].at, NULL) < strtod(whole.cells[1][0].at, NULL);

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

static bool has_rows(const char *series)
{
    const char *header_end = strchr(series, '\n');

    return header_end && header_end[1];
}

/* A log may show a family of which it has no sample, as the banner of sar does. */
static void check_log(const char *path, struct text log, unsigned families)
{
    bool checked = false;

    for (unsigned rest = families; rest; rest &= rest - 1) {
        struct filter_settings settings = {.family = 1U << __builtin_ctz(rest)};
        char *expected = filtered(&settings, file_of(log));

        if (has_rows(expected)) {
            check_cuts(path, &settings, log, expected);
            check_splits(path, &settings, log, expected);
            checked = true;
        }
        free(expected);
    }
    CHECK(checked, "%s gives rows", path);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    CHECK(for_each_dialect_log(check_log) > 0, "DIALECT_LOGS names some");
    return EXIT_SUCCESS;
}
