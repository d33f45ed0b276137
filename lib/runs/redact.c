#include "runs/redact.h"

#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "formats/detect.h"
#include "runs/logs.h"
#include "runs/run_facts.h"
#include "runs/run_output.h"
#include "series/states.h"

/* The name of a program, at the end of a row, may be that of the command. It becomes a number that
 * is the same in all logs, and another each time. */
static void write_row(struct output *output, struct text line)
{
    const char *tab = memrchr(line.at, '\t', line.length);
    struct text name =
        tab && is_digit(*line.at) ? text_between(tab + 1, text_end(line)) : (struct text){0};
    bool is_worker = name.length && text_ends(name, WORKER_SUFFIX);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's random bytes, which forks share. */
    uLong salt = crc32(0, (const Bytef *)getauxval(AT_RANDOM), 16);
    size_t length = name.length - (is_worker ? strlen(WORKER_SUFFIX) : 0);

    output_text(output, (struct text){line.at, line.length - name.length});
    if (name.length)
        output_format(output, "program %06lx%s",
                      crc32(salt, (const Bytef *)name.at, (uInt)length) & 0xffffff,
                      is_worker ? WORKER_SUFFIX : "");
}

static bool number_programs(struct log *log, struct input *input)
{
    struct output output;

    output_open(&output, dup(log->copy = log_open_memory()));
    for (struct text line; input_line(input, &line);) {
        write_row(&output, line);
        output_text(&output, text_of(input->cut ? "" : "\n"));
    }
    return output_finish(&output);
}

/* A series or a table of the user's could have any text in it, which cannot be redacted. */
static bool may_hold_any_text(struct input *input)
{
    struct content content = detect_content(input);

    return content.type == CONTENT_SERIES || content.family & (FAMILY_DATA | FAMILY_CONTAINERS);
}

/* The logs of a pile have been chosen already. */
static void redact_log(struct operand *machine, struct log *log)
{
    bool is_users = !log->is_fixed && !log->is_marks && strcmp(log->name, "node_sensors") != 0;
    struct input input;

    if (log->file || !(is_users || text_among(text_of(log->name), "programs|waits")))
        return;
    bool ok = log_open(machine, log, &input);

    if (is_users)
        log->is_spare |= !ok || may_hold_any_text(&input);
    else
        ok &= number_programs(log, &input);
    machine->is_partial |= !input_close(&input) || !ok;
}

static void redact_machine(struct operand *machine)
{
    FOR_EACH (log, machine->logs, machine->log_count)
        redact_log(machine, log);
    run_facts_redact(&machine->facts);
    machine->machine = NULL;
}

void operand_redact(struct operand *operand)
{
    if (!operand->options.numbering)
        return;
    run_output_read(operand); /* while the facts have its patterns */
    redact_machine(operand);
    FOR_EACH (apart, operand->apart, operand->apart_count)
        redact_machine(apart);
    FOR_EACH (host, operand->hosts, operand->host_count) {
        AUTO_FREE char *name = memory_format("host%td", host - operand->hosts + 1);

        host->host = operand_keep(operand, name);
        redact_machine(host);
    }
}
