/* The program behind telemetry_plots.sh. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"
#include "plot/gallery.h"
#include "runs/pile_operand.h"
#include "runs/run_files.h"

static const char help[] =
    "Usage: telemetry_plots.sh [OPTION]... RUN...\n"
    "   or: telemetry_plots.sh [OPTION]... LOG...\n"
    "   or: telemetry_plots.sh [OPTION]... --files FILE...\n"
    "Write plots/PLOT_*.png of run folders, with their PARSED files, or of any logs and folders.\n"
    "\n"
    "  -o, --out DIR        write there, not in the folder or, for files, here\n"
    "  -T, --type TYPE      png, svg, pdf or ps (default: png)\n"
    "  -n, --pname NAME     draw the GPU memory of processes of this name\n"
    "  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that\n" RUN_HELP PILE_HELP
    "      --files          the operands are the logs of one run, known by their prefixes\n"
    "  -q, --quiet          do not say where the plots are\n" COMMAND_HELP "\n"
    "Example: telemetry_plots.sh ~/telemetry_stats/2020-02-05_20-29-31\n";

static struct operand_options opening;
static struct gallery_options drawing;
static const char *out;

static bool plot_opened(struct operand *run, const char *path)
{
    static struct names done;
    const struct facts *facts = &run->facts;
    const char *name = facts_text(facts, "name"), *folder = out ? out : facts_text(facts, "folder");
    size_t done_before = done.count;
    AUTO_FREE char *plots = memory_format("%s/plots", folder);
    bool ok = false;

    remove_if_irregular(plots);
    if (out && names_number_of_string(&done, name) < done_before) {
        report("%s: another run of this name went to %s; give each its own --out", path, out);
    } else if (!folder_make(plots) || access(plots, W_OK) != 0) {
        report("cannot write in %s; name another folder with --out", plots);
    } else {
        if (facts_text(facts, "age_s") && facts_number(facts, "format") > 0)
            report("%s: %s; its last sample is %.0f s old", name, facts_text(facts, "state"),
                   facts_number(facts, "age_s"));
        ok = gallery_draw(run, folder, &drawing);
        ok &= opening.quiet || (puts(plots) >= 0 && fflush(stdout) == 0);
    }
    return ok;
}

/* Signals that would end the program wait until the run is finished. */
static bool plot(char *const *paths, bool is_pile)
{
    struct operand run;
    sigset_t waiting = signal_set_of(SIGINT), before;

    sigaddset(&waiting, SIGTERM);
    sigaddset(&waiting, SIGHUP);
    sigprocmask(SIG_BLOCK, &waiting, &before);
    bool ok = (is_pile ? operand_open_pile : operand_open_run)(&run, paths, &opening) &&
              plot_opened(&run, paths[0]);

    operand_close(&run);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

/* A folder of runs stands for them all. A link in it could lead to any of the user's own. */
static bool plot_runs(const char *folder, char *const *runs)
{
    size_t count = command_count(runs);
    bool ok = true;

    for (size_t i = 0; runs[i]; i++) {
        if (count > 1 && isatty(STDERR_FILENO))
            fprintf(stderr, "[%zu/%zu] %s\n", i + 1, count, runs[i]);
        if (!out && strcmp(runs[i], folder) != 0 && is_link(runs[i]))
            report("%s: is a link, and is passed over; name it to draw it", runs[i]);
        else
            ok &= plot((char *[]){runs[i], NULL}, false);
    }
    return ok;
}

int main(int argc, char **argv)
{
    program_invocation_short_name = "telemetry_plots.sh";
    char **operands = command_parse(argc, argv, help);
    bool of_files = option_value("--files"), ok = true;
    AUTO_FREE char **logs = memory_new(command_count(operands) + 1, sizeof *logs);
    size_t log_count = 0;

    opening = operand_options_of_command();
    out = option_value("--out");
    drawing = (struct gallery_options){option_value("--type") ? option_value("--type") : "png",
                                       option_value("--pname")};
    if (out && !*out)
        command_misuse("--out names no folder");
    if (!text_among(text_of(drawing.type), "png|svg|pdf|ps"))
        command_misuse("--type takes png, svg, pdf or ps, not '%s'", drawing.type);
    if (!*operands)
        command_misuse("name a run folder, or logs");
    opening.lists_logs = true;
    for (char **path = operands; *path; path++) {
        AUTO_FREE char **runs = runs_in(*path);

        if (strcmp(*path, "-") != 0 && access(*path, F_OK) != 0) {
            report("%s: no such file or folder", *path);
            ok = false;
        } else if (*runs && !of_files) {
            ok &= plot_runs(*path, runs);
        } else {
            logs[log_count++] = *path;
        }
    }
    ok &= !log_count || plot(logs, !of_files);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
