#include "activity/program_name.h"

#include <stdio.h>

#include "process/proc.h"
#include "series/states.h"

#define SHELLS "sh|bash|dash|zsh|ksh|csh|tcsh|ash"

static const char interpreters[] =
    SHELLS "|python|pypy|perl|ruby|node|julia|lua|luajit|php|tclsh|java|Rscript|octave-cli";

/* Options of interpreters that take the next argument for a value, and for the program's text. */
static const char value_options[] =
    "-W|-X|-I|-r|-cp|-classpath|--class-path|--threads|--procs|--project";
static const char text_options[] = "-e|--eval|-p|--print";

/* Their first argument says what they do. */
static const char tools[] =
    "samtools|bcftools|bedtools|bwa|bwa-mem2|bamtools|sambamba|seqkit|seqtk|salmon|kallisto|diamond|"
    "mmseqs|foldseek|gatk|picard|vg|kraken2|dorado|cellranger|gmx|gmx_mpi|gmx_d|gmx_mpi_d|git|hg|svn|"
    "cargo|go|npm|yarn|pip|uv|conda|mamba|micromamba|spack|apt|apt-get|dnf|bazel|docker|podman|"
    "apptainer|singularity|kubectl|openssl|perf|gdal|magick|rclone|aws|gsutil|dvc|ollama";

/* Without the version at its end: "python" for "python3.12". */
static bool is_interpreter(struct text name)
{
    while (name.length && (is_digit(name.at[name.length - 1]) || name.at[name.length - 1] == '.'))
        name.length--;
    return text_among(name, interpreters);
}

bool program_name_needs_arguments(const char *kernels_name)
{
    return is_interpreter(text_of(kernels_name)) || text_among(text_of(kernels_name), tools);
}

static struct text after_last(struct text text, char separator)
{
    const char *last = memrchr(text.at, separator, text.length);

    return last ? text_between(last + 1, text_end(text)) : text;
}

/* Whether it has only letters, digits and those other characters, and starts with no dash. */
static bool is_made_of(struct text word, const char *others)
{
    for (size_t i = 0; i < word.length; i++)
        if (!is_letter(word.at[i]) && !is_digit(word.at[i]) && !strchr(others, word.at[i]))
            return false;
    return word.length && *word.at != '-';
}

/* Returns the name of the script or module that an interpreter is given, or nothing. A shell's
 * options may be joined, as in "-euo pipefail" and "-ec". */
static struct text find_script(struct text arguments, bool of_shell)
{
    for (struct text word; text_split(&arguments, 0, &word);) {
        struct text name = after_last(word, '/');

        if (!text_starts(word, "-") && !(of_shell && text_starts(word, "+")))
            return is_made_of(name, "._-+") && !text_is_digits(name) ? name : text_of("");
        if (of_shell ? text_is(word, "-s") ||
                           (word.length > 1 && word.at[1] != '-' && text_find(word, "c"))
                     : text_among(word, text_options) || text_is(word, "-") ||
                           (word.length <= 5 && (text_ends(word, "c") || text_ends(word, "e"))))
            break;
        if (of_shell ? text_ends(word, "o") || text_is(word, "-O")
                     : text_among(word, value_options))
            text_split(&arguments, 0, &word);
    }
    return text_of("");
}

bool program_name_read(char name[PROGRAM_NAME_ROOM], pid_t pid, const char *kernels_name)
{
    char buffer[PROC_ROOM];
    struct text arguments = proc_read((struct proc_file){"cmdline", .pid = pid}, buffer);
    struct text program = text_of(kernels_name), first = text_of(""), detail = text_of("");
    bool is_read = arguments.length, is_spawned = text_find(arguments, "--multiprocessing-fork");

    text_split(&arguments, 0, &first);
    if (is_interpreter(after_last(first, '/'))) {
        detail = find_script(arguments, text_among(after_last(first, '/'), SHELLS));
        /* A script that is run by its "#!" line has given the process its name. */
        if (!is_interpreter(program) && text_starts(detail, kernels_name))
            detail.length = 0;
        else
            program = after_last(first, '/');
    } else if (text_among(program, tools) && text_split(&arguments, 0, &first) &&
               is_made_of(first, "_-")) {
        detail = first;
    }
    snprintf(name, PROGRAM_NAME_ROOM, "%.*s%s%.*s",
             is_spawned ? 0 : (int)smaller((double)program.length, 20), program.at,
             detail.length ? " " : "", (int)smaller((double)detail.length, 48), detail.at);
    return is_read;
}

void program_name_of_fork(char name[PROGRAM_NAME_ROOM], const char *parents_name)
{
    struct text parent = text_of(parents_name), rest = parent;
    bool stays = text_among(text_word(&rest), SHELLS) || text_ends(parent, ".sh") ||
                 text_ends(parent, WORKER_SUFFIX);

    snprintf(name, PROGRAM_NAME_ROOM, "%s%s", parents_name, stays ? "" : WORKER_SUFFIX);
}
