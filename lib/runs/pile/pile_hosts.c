#include "runs/pile/pile_hosts.h"

#include <ctype.h>

#include "base/memory.h"

constexpr int LONGEST_HOST = 100;

/* A host's name becomes that of a folder. "node1.example.org" and "node1" are one host. */
static char *host_named(struct text name, bool keeps_domain)
{
    char *host = memory_format(
        "%.*s", (int)(name.length < LONGEST_HOST ? name.length : LONGEST_HOST), name.at);

    if (is_letter(*host) && !keeps_domain)
        host[strcspn(host, ".")] = 0;
    for (char *at = host; *at; at++)
        if (*at == '/' || iscntrl((unsigned char)*at) || (at == host && *at == '.'))
            *at = '_';
    return host;
}

/* Takes the next run of letters off `rest`. It is empty if there is none. */
static struct text take_letters(struct text *rest)
{
    while (rest->length && !is_letter(*rest->at))
        *rest = text_after(*rest, 1);
    const char *start = rest->at;

    while (rest->length && is_letter(*rest->at))
        *rest = text_after(*rest, 1);
    return text_between(start, rest->at);
}

/* The word of a file's name that is like "node07"; or nothing. */
static struct text host_in_name(const char *name)
{
    for (struct text rest = text_of(name), word; (word = take_letters(&rest)).length;)
        if (text_count_digits(rest) && text_among(word, "node|host|server|nid|cn"))
            return (struct text){word.at, word.length + text_count_digits(rest)};
    return (struct text){0};
}

/* The host that a log names. It keeps its domain if only that tells it from another. */
static char *host_of_banner(const struct pile *pile, const char *name)
{
    size_t first = strcspn(name, ".");

    FOR_EACH (other, pile->files, name[first] ? pile->count : 0)
        if (other->traits.host && strncmp(other->traits.host, name, first + 1) == 0 &&
            strcmp(other->traits.host, name) != 0)
            return host_named(text_of(name), true);
    return host_named(text_of(name), false);
}

/* The host that a log, the label of its lines or else its name gives, as a new string; or NULL. */
static char *stated_host(const struct pile *pile, const struct pile_file *file)
{
    bool is_task = file->label && is_digit(*file->label), has_banners = false, are_numbered = false;
    struct text word = host_in_name(basename(file->name));

    if (file->label && !is_task)
        return host_named(text_of(file->label), false);
    if (file->traits.host)
        return host_of_banner(pile, file->traits.host);
    /* Another log of the same task, or with the same word in its name, may have named the host. */
    FOR_EACH (other, pile->files, pile->count) {
        if (!other->traits.host)
            continue;
        struct text others = host_in_name(basename(other->name));

        if (is_task ? other->label && strcmp(other->label, file->label) == 0
                    : word.length && text_equal(word, others))
            return host_of_banner(pile, other->traits.host);
        has_banners = true;
        are_numbered |= others.length || host_in_name(other->traits.host).length;
    }
    if (is_task && file->traits.labels.count > 1)
        return memory_format("task-%s", file->label);
    return word.length && (are_numbered || !has_banners) ? host_named(word, false) : NULL;
}

static bool is_of_a_machine(const struct pile_file *file)
{
    return pile_file_counts(file) && !file->is_output;
}

/* The length of the folder that all logs lie in, with its slash. */
static size_t common_folder(const struct pile *pile)
{
    const char *first = NULL;
    size_t length = 0;

    FOR_EACH (file, pile->files, pile->count) {
        if (!is_of_a_machine(file))
            continue;
        length = first ? length : strlen(file->name);
        first = first ? first : file->name;
        while (length && (first[length - 1] != '/' || strncmp(first, file->name, length) != 0))
            length--;
    }
    return length;
}

/* The folder under that one in which a log lies; nothing if it lies in that itself. */
static struct text folder_of(const struct pile_file *file, size_t common)
{
    const char *start = file->name + common, *slash = strchr(start, '/');

    return text_between(start, slash ? slash : start);
}

static bool overlaps(struct period a, struct period b)
{
    return period_seconds(period_within(a, b)) > 0.1 * fmin(period_seconds(a), period_seconds(b)) ||
           (a.start == b.start && a.end == b.end);
}

static bool share_any(const struct names *a, const struct names *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (names_has(b, a->texts[i]))
            return true;
    return !a->count || !b->count;
}

static bool are_both_among(const struct piece *a, const struct piece *b, const char *list)
{
    return text_among(text_of(a->subject->name), list) &&
           text_among(text_of(b->subject->name), list);
}

/* Logs that follow each other, or are of other GPUs or other columns, add to each other. */
static bool measure_the_same(const struct piece *a, const struct piece *b)
{
    if (!a->subject || !b->subject || !overlaps(a->period, b->period))
        return false;
    if (are_both_among(a, b, "cpu|cores|machine") || are_both_among(a, b, "memory") ||
        are_both_among(a, b, "tree"))
        return true;
    return (a->subject == b->subject || are_both_among(a, b, "io|disks|network")) &&
           share_any(&a->keys, &b->keys) && share_any(&a->columns, &b->columns);
}

static bool is_of_a_tool(struct text folder)
{
    return text_among(folder, "mpstat|sar|sadf|sysstat|iostat|pidstat|vmstat|dstat|top|free|"
                              "meminfo|turbostat|tegrastats|nvidia-smi|smi|dmon|pmon|dcgmi");
}

/* Whether a folder's name has a word that says it is for something else than a host. */
static bool is_of_no_host(struct text folder)
{
    if (is_of_a_tool(folder))
        return true;
    while (folder.length)
        if (text_among(take_letters(&folder), "rank|task|run|trial|backup|bak|copy|old"))
            return true;
    return false;
}

/* Whether a name is one that many hosts have from their installation. */
static bool is_default(const char *host)
{
    struct text name = {host, strcspn(host, ".")};

    return text_among(name, "localhost|(none)|linux|ubuntu|debian|fedora|raspberrypi");
}

static bool has_host_in_two_folders(const struct pile *pile, size_t common)
{
    FOR_EACH (file, pile->files, pile->count) {
        if (!file->host || is_default(file->host) || is_of_no_host(folder_of(file, common)))
            continue;
        FOR_EACH (other, pile->files, (size_t)(file - pile->files))
            if (other->host && strcmp(other->host, file->host) == 0 &&
                !text_equal(folder_of(other, common), folder_of(file, common)) &&
                folder_of(file, common).length && folder_of(other, common).length &&
                !is_of_no_host(folder_of(other, common)))
                return true;
    }
    return false;
}

/* Folders may be for kinds of log, or for days. They are for hosts if a log is named as its folder,
 * or if one tool has measured the same into two of them at one time. */
static bool folders_are_hosts(const struct pile *pile, size_t common)
{
    FOR_EACH (file, pile->files, pile->count) {
        struct text folder = is_of_a_machine(file) ? folder_of(file, common) : (struct text){0};

        if (folder.length && file->host && text_is(folder, file->host))
            return true;
        FOR_EACH (other, pile->files, folder.length ? (size_t)(file - pile->files) : 0)
            if (is_of_a_machine(other) && other->kind == file->kind &&
                measure_the_same(other->pieces, file->pieces) && folder_of(other, common).length &&
                !is_of_no_host(folder) && !is_of_no_host(folder_of(other, common)) &&
                !text_equal(folder_of(other, common), folder))
                return true;
    }
    return false;
}

/* Whether a file's name has a host's in it, and not just the start of a longer one. */
static bool mentions(const char *name, const char *host)
{
    for (const char *at = name; (at = strstr(at, host)); at++)
        if ((at == name || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(host)]))
            return true;
    return false;
}

/* The one host that is stated in a log's folder, or that its file is named after; or NULL. */
static const char *find_host(const struct pile *pile, char *const *stated,
                             const struct pile_file *file, size_t common, bool *is_shared)
{
    const char *in_folder = NULL, *in_name = NULL;
    bool has_several = false;

    for (size_t i = 0; i < pile->count; i++) {
        if (stated[i] && text_equal(folder_of(&pile->files[i], common), folder_of(file, common))) {
            has_several |= in_folder && strcmp(in_folder, stated[i]) != 0;
            in_folder = stated[i];
        }
        if (stated[i] && mentions(basename(file->name), stated[i]))
            in_name = stated[i];
    }
    for (size_t i = 0; i < pile->count && in_folder; i++)
        *is_shared |= stated[i] && strcmp(stated[i], in_folder) == 0 &&
                      !text_equal(folder_of(&pile->files[i], common), folder_of(file, common));
    return in_folder && !has_several ? in_folder : in_name;
}

static void find_hosts(struct pile *pile)
{
    AUTO_FREE char **stated = memory_new(pile->count + 1, sizeof *stated);
    size_t common = common_folder(pile);

    for (size_t i = 0; i < pile->count; i++)
        pile->files[i].host = stated[i] =
            is_of_a_machine(&pile->files[i]) ? stated_host(pile, &pile->files[i]) : NULL;
    bool by_folders = !has_host_in_two_folders(pile, common) && folders_are_hosts(pile, common);

    for (size_t i = 0; i < pile->count; i++) {
        struct pile_file *file = &pile->files[i];
        /* Logs of several folders call their host so. */
        bool is_shared = false;

        if (!is_of_a_machine(file))
            continue;
        const char *found = find_host(pile, stated, file, common, &is_shared),
                   *host = stated[i] ? stated[i] : found;
        struct text folder = folder_of(file, common);
        bool is_unnamed = !host || (is_shared && is_default(host));

        file->host = by_folders && is_unnamed && folder.length && !is_of_a_tool(folder)
                         ? host_named(folder, false)
                     : host ? memory_format("%s", host)
                            : NULL;
        if (file->host)
            names_number_of_string(&pile->hosts, file->host);
    }
    for (size_t i = 0; i < pile->count; i++)
        free(stated[i]);
}

struct candidate {
    struct piece *piece;
    const struct pile_file *file;
    double worth;
};

static int compare_worth(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return a->worth != b->worth ? (a->worth < b->worth ? 1 : -1)
                                : (a->file > b->file) - (a->file < b->file);
}

static bool are_rivals(const struct pile *pile, const struct candidate *a,
                       const struct candidate *b)
{
    return (pile->hosts.count < 2 || strcmp(a->file->host, b->file->host) == 0) &&
           measure_the_same(a->piece, b->piece);
}

/* Of tables that measure the same, one counts that has the figure of the summary and covers nearly
 * as much as the longest; then the one with more GPUs or disks, more columns, and more samples. */
static double worth_of(const struct pile *pile, const struct candidate *all, size_t count,
                       const struct candidate *own)
{
    static const char figures[] = "busy_count|used_mib|util_pct|busy_pct|memory_mib";
    const struct piece *piece = own->piece;
    bool is_long = true, has_figure = false;

    FOR_EACH (other, all, count)
        is_long &= period_seconds(piece->period) + 2 * (double)piece->step / MICROS >=
                       0.8 * period_seconds(other->piece->period) ||
                   !are_rivals(pile, own, other);
    for (size_t i = 0; i < piece->columns.count; i++)
        has_figure |= text_among(piece->columns.texts[i], figures);
    return (((2 * is_long + has_figure) * 1e4 + (double)piece->keys.count) * 1e3 +
            (double)piece->columns.count) +
           1 / (2 + (double)piece->step);
}

static void find_twins(struct pile *pile)
{
    AUTO_FREE struct candidate *all = NULL;
    size_t count = 0;

    FOR_EACH (file, pile->files, pile->count)
        FOR_EACH (piece, file->pieces, pile_file_counts(file) ? file->piece_count : 0)
            if (piece->subject)
                *APPEND(all, count) = (struct candidate){piece, file, 0};
    FOR_EACH (candidate, all, count)
        candidate->worth = worth_of(pile, all, count, candidate);
    SORT(all, count, compare_worth);
    for (size_t i = 0; i < count; i++)
        for (size_t better = 0; better < i && !all[i].piece->twin; better++)
            if (!all[better].piece->twin && are_rivals(pile, &all[better], &all[i]))
                all[i].piece->twin = all[better].file;
}

static bool has_subject(const struct pile_file *file)
{
    FOR_EACH (piece, file->pieces, file->piece_count)
        if (piece->subject)
            return true;
    return false;
}

void pile_sort_out(struct pile *pile)
{
    find_hosts(pile);
    FOR_EACH (file, pile->files, pile->count)
        if (pile->hosts.count > 1 && is_of_a_machine(file) && !file->host && has_subject(file))
            file->apart = memory_format(
                "it does not say which host it is of; put it in a folder with that host's logs");
    find_twins(pile);
}
