/* Writes "ready", then the name of each signal that it gets, until there is a file "stop". Its pid
 * is in the file "pid". With an argument, it leaves stdout buffered. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static const char *const names[NSIG] = {[SIGHUP] = "HUP",
                                            [SIGINT] = "INT",
                                            [SIGTERM] = "TERM",
                                            [SIGUSR1] = "USR1",
                                            [SIGUSR2] = "USR2"};
    FILE *file = fopen("pid", "w");
    sigset_t awaited;

    (void)argv;
    if (argc < 2)
        setlinebuf(stdout);
    sigemptyset(&awaited);
    for (int number = 1; number < NSIG; number++)
        if (names[number])
            sigaddset(&awaited, number);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) != 0)
        return 1;
    puts("ready");
    for (int ticks = 0; ticks < 3000 && access("stop", F_OK) != 0; ticks++) {
        int number = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = 20000000});

        if (number > 0)
            puts(names[number]);
    }
    return 0;
}
