#include <signal.h>

#include "rules/rules.h"

/* A shell gives a command that a signal has ended this status plus the signal's number. */
constexpr int BY_SIGNAL = 128;

static const struct {
    int status;
    const char *signal, *meaning;
} statuses[] = {
    {124, NULL, "that of timeout(1) when the time is up"},
    {126, NULL, "that of a command that cannot be executed"},
    {127, NULL, "that of a command or library that is not found"},
    {BY_SIGNAL + SIGHUP, "SIGHUP", "its terminal was closed"},
    {BY_SIGNAL + SIGINT, "SIGINT", "it was interrupted, as by Ctrl-C"},
    {BY_SIGNAL + SIGILL, "SIGILL", "an illegal instruction, as in a program built for another CPU"},
    {BY_SIGNAL + SIGABRT, "SIGABRT",
     "it aborted, as at a failed assertion or an uncaught exception"},
    {BY_SIGNAL + SIGBUS, "SIGBUS", "a mapped file was cut short, or /dev/shm or a disk is full"},
    {BY_SIGNAL + SIGFPE, "SIGFPE", "an arithmetic error, such as a division by zero"},
    {BY_SIGNAL + SIGKILL, "SIGKILL", "it was killed, as for lack of memory or at a time limit"},
    {BY_SIGNAL + SIGSEGV, "SIGSEGV", "a segmentation fault, from a bad pointer or a full stack"},
    {BY_SIGNAL + SIGPIPE, "SIGPIPE", "it wrote to a pipe whose reader had gone"},
    {BY_SIGNAL + SIGTERM, "SIGTERM", "it was told to end, as by kill, scancel or a time limit"},
    {BY_SIGNAL + SIGXCPU, "SIGXCPU", "it reached its limit of CPU time, ulimit -t"},
    {BY_SIGNAL + SIGXFSZ, "SIGXFSZ", "a file reached its limit of size, ulimit -f"},
};

/* Returns what follows the number of a status or a signal, as a new string. */
static char *explain(double status, bool is_signal)
{
    for (size_t i = 0; i < COUNT(statuses); i++)
        if (statuses[i].status == status)
            return status < BY_SIGNAL ? memory_format(", %s", statuses[i].meaning)
                                      : memory_format(is_signal ? " (%s): %s" : ", that of %s: %s",
                                                      statuses[i].signal, statuses[i].meaning);
    return memory_format("%s", "");
}

static void check(struct findings *findings, const struct run *run)
{
    double signal = facts_number(run->facts, "signal"), status = facts_number(run->facts, "status");
    const char *rank = facts_text(run->facts, "failed_rank");
    const struct tree *limited = run_ulimited_tree(run);
    AUTO_FREE char *limit =
        limited ? memory_format(
                      "; it ran under a ulimit of %s of address space, of which a process had %s",
                      humanize_mib(limited->ulimit_mib).text,
                      humanize_mib(limited->ulimit_used_mib).text)
                : NULL;

    AUTO_FREE char *meaning = explain(status, signal > 0);

    if (status > 0)
        findings_add(findings, run, NULL, run_seconds(run), "%s%s ended %s %.0f%s%s",
                     rank ? "Rank " : "The job", rank ? rank : "",
                     signal > 0 ? "by signal" : "with status", signal > 0 ? signal : status,
                     meaning, limit ? limit : "");
    else if (facts_tell_of_failure(run->facts))
        findings_add(findings, run, NULL, run_seconds(run),
                     "The job or its recorder was killed: the run has no end");
    if (status > 0)
        finding_add_key(findings_last(findings), "rank", rank);
}

const struct rule failed_rule = {"failed", OF_JOB, check, .folds_under = "out-of-memory,blocked",
                                 .advice =
                                     "See the end of its output, and of the batch system's log."};
