/* Reads the table that nvidia-smi prints by default, after its date line:
 *
 *   |   0  NVIDIA H200          On  |   00000000:83:00.0 Off |                    0 |
 *   | N/A   52C    P0   628W / 700W |   32362MiB / 143771MiB |    100%      Default |
 *   ...
 *   |    0   N/A  N/A     10291      C   ./gpu_burn                        2566MiB |
 */
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/gpu/smi_family.h"

static const struct smi_header gpu_header = {
    .count = 7,
    .columns = {SMI_FAN, SMI_TEMP, SMI_POWER, SMI_POWER_LIMIT, SMI_MEM_USED, SMI_MEM_TOTAL,
                SMI_UTIL},
    .present = 1 << SMI_FAN | 1 << SMI_TEMP | 1 << SMI_POWER | 1 << SMI_POWER_LIMIT |
               1 << SMI_MEM_USED | 1 << SMI_MEM_TOTAL | 1 << SMI_UTIL | SMI_BIT(SMI_INDEX),
};

static const struct smi_header process_header = {
    .count = 4,
    .columns = {SMI_INDEX, SMI_PID, SMI_NAME, SMI_MEM_USED},
    .present = SMI_BIT(SMI_INDEX) | SMI_BIT(SMI_PID) | SMI_BIT(SMI_NAME) | SMI_BIT(SMI_MEM_USED),
    .of_processes = true,
};

static unsigned recognise(struct text line)
{
    return text_starts(text_trim(line), "| NVIDIA-SMI ") ? FAMILY_GPU | FAMILY_PROCESSES : 0;
}

/* Splits "a / b", where either may be "N/A". */
static void split_pair(struct text text, struct text *pair)
{
    const char *slash = text_find(text, " / ");

    pair[0] = text_trim(slash ? text_between(text.at, slash) : text);
    pair[1] = slash ? text_trim(text_between(slash + 3, text_end(text))) : pair[0];
}

static void learn_gpu(struct filter *filter, struct text line, const struct text *boxes,
                      struct smi_row *row)
{
    struct text left = boxes[0], right = boxes[2], fields[7];
    struct text first = text_word(&left);

    if (text_is_digits(first) && first.length <= 4 && !text_find(boxes[1], " / ")) {
        row->gpu = text_span(line.at, first);
        text_last_word(&left);
        filter_note_gpu_model(filter, left);
        return;
    }
    if (!text_find(left, " / "))
        return;
    fields[0] = first;
    fields[1] = text_word(&left);
    text_word(&left);
    split_pair(left, fields + 2);
    split_pair(boxes[1], fields + 4);
    fields[6] = text_word(&right);
    smi_learn_row(&gpu_header, &filter->input, line.at, fields, COUNT(fields), row);
}

/* Newer drivers put two MIG ids before the pid, and the oldest have no type after it. */
static void learn_process(const struct input *input, struct text line, struct text rest,
                          struct smi_row *row)
{
    static const char types[] = "C|G|C+G|M|M+C|O|M+C+G";
    struct text words[5], fields[4];
    size_t count = text_words(rest, words, COUNT(words));

    if (count < 4 || !text_is_digits(words[0]) || text_find(rest, "Not Supported"))
        return;
    size_t pid = count > 5 && text_among(words[4], types) ? 3 : 1;
    const char *name = text_end(words[pid + text_among(words[pid + 1], types)]);
    struct text memory = text_last_word(&rest);

    fields[0] = words[0];
    fields[1] = words[pid];
    fields[2] = text_trim(text_between(name < memory.at ? name : memory.at, memory.at));
    fields[3] = memory;
    smi_learn_row(&process_header, input, line.at, fields, COUNT(fields), row);
}

static void learn(void *state, struct text line, void *layout)
{
    struct filter *filter = state;
    struct smi_row *row = layout;
    struct text inner = text_trim(line), boxes[4];
    size_t count = 0;

    if (smi_learn_aside(line, row) || text_starts(inner, "Every "))
        return;
    if (!text_skip(&inner, "|") || !text_ends(inner, "|") || filter->input.cut) {
        *row = (struct smi_row){.kind = SMI_DAMAGED, .fault = "not a line of the table"};
        return;
    }
    inner.length--;
    for (struct text rest = inner; count < COUNT(boxes) && text_split(&rest, '|', &boxes[count]);)
        count++;
    if (recognise(line))
        row->kind = SMI_HEADING;
    else if (filter->settings.family == FAMILY_GPU && count == 3)
        learn_gpu(filter, line, boxes, row);
    else if (filter->settings.family == FAMILY_PROCESSES && count < 3)
        learn_process(&filter->input, line, inner, row);
}

/* A GPU's index stands on the line before its values. */
static void add_gpus(struct filter *filter, struct layouts *layouts)
{
    char index[TEXT_PADDING] = "";
    struct text gpu = {index, 0}, line;

    for (const struct smi_row *row; (row = layouts_next(layouts, &line));) {
        if (row->kind == SMI_ROW && !gpu.length)
            input_skip(&filter->input, "no line names the GPU of these values", line);
        else if (smi_begin_row(filter, line, row))
            gpus_add(filter, line.at, gpu, row);
        else
            gpus_add_aside(filter, line, row);
        gpu.length = row->kind == SMI_IGNORED ? row->gpu.length : 0;
        memcpy(index, line.at + row->gpu.at, gpu.length);
    }
    layouts_close(layouts);
}

static void read_log(struct filter *filter, struct text sign)
{
    bool of_gpus = filter->settings.family == FAMILY_GPU;
    struct layouts layouts;

    (void)sign;
    filter->date_lines = true;
    if (!smi_declare(filter, of_gpus ? &gpu_header : &process_header))
        return;
    layouts_open(&layouts, &filter->input, sizeof(struct smi_row), learn, filter);
    (of_gpus ? add_gpus : smi_add_all)(filter, &layouts);
}

const struct dialect smi_table_dialect = {"nvidia-smi table", recognise, .read = read_log};
