#include "analysis/staging.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/sources.h"
#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"

void staging_take_option(struct staging_options *options, int option, char *argument)
{
    static char *const names[] = {"--phase", "--step", "--until", "--last"};

    *APPEND(options->words, options->count) = names[option - STAGING_PHASE];
    *APPEND(options->words, options->count) = argument;
}

/* Returns the script's status, as wait gives it. */
static int run_script(const struct staging *staging, const char *run,
                      const struct staging_options *options)
{
    char *self = realpath("/proc/self/exe", NULL), **words = NULL;
    char *script = memory_format("%s/telemetry_series.sh", self ? dirname(self) : ".");
    char *const last[] = {"--", (char *)run, staging->folder, NULL};
    posix_spawnattr_t attributes;
    size_t count = 0;
    int status = -1;
    pid_t pid;

    *APPEND(words, count) = script;
    for (size_t i = 0; i < options->count + COUNT(last); i++)
        *APPEND(words, count) = i < options->count ? options->words[i] : last[i - options->count];
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &staging->mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn(&pid, script, NULL, &attributes, words, environ);

    if (error)
        report("%s: %s", script, strerror(error));
    else
        waitpid(pid, &status, 0);
    posix_spawnattr_destroy(&attributes);
    free(words);
    free(script);
    free(self);
    return status;
}

bool staging_begin(struct staging *staging, const char *path, const struct staging_options *options)
{
    const char *temporary = getenv("TMPDIR");
    sigset_t waiting;
    int status = 0;

    if (!sources_folder_has(path, ".dat") && !sources_folder_has(path, ".dat.gz")) {
        if (options->count)
            report("%s: %s is for the folder of a recorded run", path, options->words[0]);
        return !options->count;
    }
    sigemptyset(&waiting);
    sigaddset(&waiting, SIGINT);
    sigaddset(&waiting, SIGTERM);
    sigaddset(&waiting, SIGHUP);
    sigprocmask(SIG_BLOCK, &waiting, &staging->mask);
    staging->folder =
        memory_format("%s/telemetry.XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(staging->folder))
        report("%s: %s", staging->folder, strerror(errno));
    else
        staging->is_partial = (status = run_script(staging, path, options)) != 0;
    if (sources_folder_has(staging->folder, ".tsv"))
        return true;
    staging_end(staging);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_MISUSE)
        exit(EXIT_MISUSE);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void staging_end(struct staging *staging)
{
    if (!staging->folder)
        return;
    nftw(staging->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(staging->folder);
    staging->folder = NULL;
    sigprocmask(SIG_SETMASK, &staging->mask, NULL);
}
