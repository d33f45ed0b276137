/* habits NAME: does one of the things that programs do, and that the library must bear. It exits
 * with 0 unless it notices harm. The tests link it with the library. */
#include <errno.h>
#include <fcntl.h>
#include <procmon.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

constexpr int MIB = 1 << 20;
constexpr int THREADS = 4;

static void pair(const char *name)
{
    procmon_start(name);
    procmon_stop(name);
}

static void *hold(const char *name, size_t mebibytes)
{
    procmon_start(name);
    char *memory =
        mmap(NULL, mebibytes * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memset(memory, 1, mebibytes * MIB);
    procmon_stop(name);
    return memory;
}

static void in_threads(void *(*run)(void *))
{
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, run, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void await(pid_t child)
{
    int status;

    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void nest(void)
{
    char long_name[400] = "";

    procmon_stop("never started");
    procmon_start(NULL);
    procmon_start("outer");
    void *memory = hold("grow", 40);

    hold("grow", 20);
    procmon_start("shrink");
    munmap(memory, (size_t)40 * MIB);
    usleep(50000);
    procmon_stop("shrink");
    procmon_stop("outer");
    procmon_stop("outer");
    pair("=odd\tname");
    pair(memset(long_name, 'x', sizeof long_name - 1));
    procmon_start("left open");
}

static void recurse(void)
{
    for (int i = 0; i < 2000; i++)
        procmon_start("deep");
    for (int i = 0; i < 2000; i++)
        procmon_stop("deep");
    pair("after");
}

static void *call_often(void *unused)
{
    procmon_start("thread");
    for (int i = 0; i < 250000; i++)
        pair("hot");
    return unused;
}

static void hot(void)
{
    in_threads(call_often);
}

static void many_names(void)
{
    for (int i = 0; i < 10000; i++) {
        char name[16];

        snprintf(name, sizeof name, "%d", i);
        pair(name);
    }
}

static void take_descriptors(void)
{
    pair("before");
    for (int descriptor = 0; descriptor < 200; descriptor++)
        close(descriptor);
    REQUIRE(open("mine", O_RDWR | O_CREAT, 0666) == 0);
    for (int descriptor = 1; descriptor < 100; descriptor++)
        dup2(0, descriptor);
    REQUIRE(chdir("/") == 0);
    usleep(100000);
    hold("after", 30);
    for (int descriptor = 0; descriptor < 100; descriptor++)
        REQUIRE(write(descriptor, "x", 1) == 1);
}

static void *outlive_main(void *unused)
{
    usleep(300000);
    pair("late");
    printf("buffered");
    return unused;
}

static void leave_main(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, outlive_main, NULL);
    pthread_exit(NULL);
}

static void leave_bare(void)
{
    procmon_start("open");
    syscall(SYS_exit, 3);
}

static void drop_root(void)
{
    REQUIRE(setgid(54321) == 0 && setuid(54321) == 0);
    hold("after", 40);
}

static void *fork_often(void *unused)
{
    for (int i = 0; i < 10; i++) {
        procmon_start("parent");
        pid_t child = fork();

        procmon_stop("parent");
        if (child == 0) {
            pair("child");
            if (i % 2)
                _exit(0);
            return unused;
        }
        await(child);
    }
    return unused;
}

static void fork_in_threads(void)
{
    in_threads(fork_often);
}

static void spawn(void)
{
    procmon_start("around");
    /* NOLINTNEXTLINE(*vfork,bugprone-unsafe-functions): it is what is tested. */
    pid_t child = vfork();

    if (child == 0)
        _exit(0);
    await(child);
    REQUIRE(system("true") == 0); /* NOLINT(bugprone-command-processor) */
    procmon_stop("around");
    pair("after");
}

static void replace(void)
{
    REQUIRE(execlp("no-such-command", "x", NULL) < 0 && errno == ENOENT);
    pair("before");
    procmon_start("open");
    REQUIRE(chdir("/") == 0);
    execle("/proc/self/exe", "habits", "recurse", NULL, environ);
    abort();
}

static void on_alarm(int number)
{
    static int count;

    pair("handler");
    if (++count == 200)
        _exit(number != SIGALRM);
}

static void exit_in_handler(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    for (;;)
        pair("interrupted");
}

/* If the library's thread took the signal, the process would die. */
static void wait_for_signal(void)
{
    sigset_t only;

    sigemptyset(&only);
    sigaddset(&only, SIGTERM);
    sigprocmask(SIG_BLOCK, &only, NULL);
    kill(getpid(), SIGTERM);
    REQUIRE(usleep(100000) == 0 && sigwaitinfo(&only, NULL) == SIGTERM);
}

static void keep_errno(void)
{
    for (int i = 0; i < 300; i++) {
        usleep(1000);
        errno = EDOM;
        pair("block");
        REQUIRE(procmon_available_mib() > 0 && errno == EDOM);
    }
}

static void show_available(void)
{
    printf("%.0f\n", procmon_available_mib());
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*act)(void);
    } habits[] = {
        {"nest", nest},
        {"recurse", recurse},
        {"hot", hot},
        {"names", many_names},
        {"descriptors", take_descriptors},
        {"pthread_exit", leave_main},
        {"SYS_exit", leave_bare},
        {"setuid", drop_root},
        {"fork", fork_in_threads},
        {"spawn", spawn},
        {"exec", replace},
        {"handler", exit_in_handler},
        {"signal", wait_for_signal},
        {"errno", keep_errno},
        {"available", show_available},
    };

    for (size_t i = 0; argc == 2 && i < sizeof habits / sizeof *habits; i++) {
        if (strcmp(argv[1], habits[i].name) == 0) {
            habits[i].act();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
