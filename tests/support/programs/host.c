/* host MODE LOG PICTURE: a program that is hard on libtelemetry. Anything on its stderr is a fault.
 */
#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <telemetry.h>
#include <unistd.h>

#define CHECK(claim)                                                                               \
    ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), _exit(9)))

static const char *log_path, *picture_path;
static _Thread_local struct telemetry_messages said;

/* The allocation that is to fail, counted from 1; and how many blocks are live. Between making and
 * deleting a Plotter none fails, as the library has made sure of that memory; "limits" tries it. */
static _Thread_local long doomed, allocations, live;
static _Thread_local bool in_libplot;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_realloc(void *block, size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_memalign(size_t unit, size_t size), __libc_free(void *block);
void *pl_newplparams(void);
int pl_deletepl_r(void *plotter);

static bool fails(void)
{
    return !in_libplot && ++allocations == doomed;
}

static void *counted(void *block)
{
    live += block != NULL;
    return block;
}

void *malloc(size_t size)
{
    return fails() ? NULL : counted(__libc_realloc(NULL, size));
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : counted(__libc_calloc(count, size));
}

void *aligned_alloc(size_t unit, size_t size)
{
    return fails() ? NULL : counted(__libc_memalign(unit, size));
}

void *realloc(void *block, size_t size)
{
    return !block ? malloc(size) : fails() ? NULL : __libc_realloc(block, size);
}

void free(void *block)
{
    live -= block != NULL;
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

void *pl_newplparams(void)
{
    void *(*next)(void);

    in_libplot = true;
    *(void **)&next = dlsym(RTLD_NEXT, "pl_newplparams");
    return next();
}

int pl_deletepl_r(void *plotter)
{
    int (*next)(void *);

    *(void **)&next = dlsym(RTLD_NEXT, "pl_deletepl_r");
    int result = next(plotter);

    in_libplot = false;
    return result;
}

static struct telemetry_table *read_log(void)
{
    const char *kind = getenv("KIND");
    struct telemetry_read_options options = {
        .kind = kind ? (enum telemetry_kind)strtol(kind, NULL, 10) : 0,
        .date = getenv("DATE"),
        .fields = getenv("FIELDS"),
        .strict = getenv("STRICT") != NULL};

    return telemetry_read(log_path, &options, &said);
}

static bool read_and_draw(const char *path, int width, int height)
{
    struct telemetry_table *table = read_log();
    struct telemetry_plot_options options = {.width = width, .height = height};
    bool ok = table && (!path || telemetry_plot(path, &table, 1, &options, &said) == 0);

    telemetry_free(table);
    return ok;
}

static int next_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);

    close(descriptor);
    return descriptor;
}

static int print_table(void)
{
    struct telemetry_table *table = read_log();

    for (size_t row = 0; table && row <= table->row_count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const struct telemetry_column *column = &table->columns[i];

            if (row && column->numbers)
                printf("%.17g", column->numbers[row - 1]);
            else
                fputs(row ? column->texts[row - 1] : column->name, stdout);
            putchar(i + 1 < table->column_count ? '\t' : '\n');
        }
    }
    fputs(table ? "" : said.text, stdout);
    telemetry_free(table);
    return !table;
}

/* As a Fortran program in Germany might. */
static int draw_abroad(void)
{
    char number[8];
    sigset_t blocked;
    int descriptor = next_descriptor();

    setlocale(LC_ALL, "");
    snprintf(number, sizeof number, "%.1f", 1.5);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();
    bool ok = read_and_draw(picture_path, 0, 0);

    CHECK(fegetexcept() == traps && uselocale(NULL) == LC_GLOBAL_LOCALE);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && sigisemptyset(&blocked));
    CHECK(next_descriptor() == descriptor);
    printf("%s\n%s", number, said.text);
    return !ok;
}

static int draw_own_table(void)
{
    double times[] = {1798865350, 1798865350, 1798865351.5, 1798865351.5, 1798865353, 1798865353};
    double powers[] = {1e-3, 20, NAN, 21.25, INFINITY, 1.0 / 3};
    const char *racks[] = {"a\tb", "=c", "a\tb", "=c", "a\tb", "=c"};
    struct telemetry_column columns[] = {{.name = "time", .numbers = times},
                                         {.name = "rack", .texts = racks, .is_key = 1},
                                         {.name = "power_w", .numbers = powers}};
    struct telemetry_table table = {6, 3, columns}, *tables = &table;
    const struct telemetry_plot_options wrong[] = {{.type = "term"},
                                                   {.width = 5},
                                                   {.where = "rack"},
                                                   {.panels = (const char *[]){"a=", NULL}},
                                                   {.panels = (const char *[]){"absent", NULL}}};

    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        CHECK(telemetry_plot(picture_path, &tables, 1, &wrong[i], &said) == -1 && *said.text);
    CHECK(telemetry_plot(picture_path, NULL, 0, NULL, NULL) == -1 &&
          access(picture_path, F_OK) != 0);
    return telemetry_plot(picture_path, &tables, 1, NULL, NULL) != 0;
}

static void *draw_often(void *name)
{
    char path[256];

    snprintf(path, sizeof path, "%s.%s", (char *)name, picture_path);
    for (int i = 0; i < 4; i++) {
        CHECK(read_and_draw(path, 0, 0) && !*said.text);
        CHECK(!telemetry_read(name, NULL, &said) && strncmp(said.text, name, 3) == 0);
    }
    return NULL;
}

static int draw_in_threads(void)
{
    pthread_t thread;

    CHECK(pthread_create(&thread, NULL, draw_often, "one") == 0);
    draw_often("two");
    return pthread_join(thread, NULL);
}

/* Prints how many attempts failed. In a picture there are too many allocations to fail each. */
static int fail_allocations(void)
{
    long failures = 0;
    int descriptor = next_descriptor();

    CHECK(read_and_draw(picture_path, 400, 400));
    long before = live;

    allocations = 0;
    CHECK(read_and_draw(picture_path, 400, 400));
    long total = allocations;

    CHECK(live == before);
    for (long next = 1; next <= total; next += 1 + total / 400) {
        unlink(picture_path ? picture_path : "");
        allocations = 0, doomed = next, before = live;
        bool ok = read_and_draw(picture_path, 400, 400);

        CHECK(ok || strstr(said.text, "out of memory") || strstr(said.text, "libplot cannot"));
        CHECK(!picture_path || ok == (access(picture_path, F_OK) == 0));
        CHECK(live <= before && next_descriptor() == descriptor);
        failures += !ok;
    }
    doomed = 0;
    printf("%ld\n", failures);
    return 0;
}

/* Memory really runs out, also for libplot. */
static int raise_limit(void)
{
    long failures = 0;
    struct rlimit limit;

    getrlimit(RLIMIT_AS, &limit);
    for (limit.rlim_cur = 1 << 20;; limit.rlim_cur += 1 << 20, failures++) {
        CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
        if (read_and_draw(picture_path, 0, 0))
            break;
        CHECK(strstr(said.text, "out of memory"));
    }
    printf("%ld\n", failures);
    return 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } modes[] = {{"print", print_table},        {"draw", draw_abroad},
                 {"own", draw_own_table},       {"threads", draw_in_threads},
                 {"failing", fail_allocations}, {"limits", raise_limit}};

    CHECK(argc > 2);
    log_path = argv[2];
    picture_path = argv[3];
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            return modes[i].run();
    return 2;
}
