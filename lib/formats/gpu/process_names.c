#include "formats/gpu/process_names.h"

#include <stdlib.h>

#include "base/message.h"
#include "series/columns.h"

constexpr int MOST_NAMES = 100000;
constexpr int NAMES_SHOWN = 20;

static struct text copy_plain(struct text name, bool quoted)
{
    char *plain = text_copy(name), *to = plain;

    for (size_t i = 0; i < name.length; i += quoted && name.at[i] == '"' ? 2 : 1)
        *to++ = name.at[i];
    *to = 0;
    return text_between(plain, to);
}

struct process_name *process_names_find(struct process_names *names, struct filter *filter,
                                        struct text logged, bool quoted)
{
    const struct filter_settings *settings = &filter->settings;
    size_t count = names->numbers.count, number = names_number(&names->numbers, logged);

    if (number < count)
        return names->by_number[number];
    if (count == MOST_NAMES)
        input_fail(&filter->input, "has more than the limit of %d process names", MOST_NAMES);
    struct process_name *name = *APPEND(names->by_number, count) = memory_new(1, sizeof *name);

    name->logged = names->numbers.texts[number];
    name->plain = copy_plain(logged.length ? logged : text_of("nan"), quoted);
    name->escaped = text_of(column_escape(name->plain));
    name->digitless = !strpbrk(name->logged.at, "0123456789");
    name->selected =
        !settings->select_name || settings->select_name(name->plain, settings->select_context);
    return name;
}

void process_names_report_no_match(const struct process_names *names)
{
    size_t count = names->numbers.count;
    AUTO_FREE char *list = NULL;

    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
        memory_append(&list, ", ", "%.150s", names->by_number[i]->escaped.at);
    report("no process matches; the log has %s%s", list ? list : "none",
           count > NAMES_SHOWN ? " and more" : "");
}

void process_names_free(struct process_names *names)
{
    for (size_t i = 0; i < names->numbers.count; i++) {
        free((char *)names->by_number[i]->plain.at);
        free((char *)names->by_number[i]->escaped.at);
        free(names->by_number[i]->instances);
        free(names->by_number[i]);
    }
    free(names->by_number);
    names_free(&names->numbers);
}
