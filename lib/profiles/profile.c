#include "profiles/profile.h"

#include "base/memory.h"

size_t profile_add(struct profile *profile, struct text name, struct routine routine)
{
    size_t count = profile->names.count, number = names_number(&profile->names, name);

    if (number == count)
        (void)APPEND(profile->routines, count);
    routine_add(&profile->routines[number], routine);
    return number;
}

void profile_merge(struct profile *profile, const struct profile *other, double factor)
{
    profile->whole += factor * other->whole;
    for (size_t i = 0; i < other->names.count; i++) {
        const struct routine *routine = &other->routines[i];

        profile_add(
            profile, other->names.texts[i],
            (struct routine){routine->calls, factor * routine->self, factor * routine->total});
    }
}

void profile_free(struct profile *profile)
{
    names_free(&profile->names);
    free(profile->routines);
    free(profile->event);
    *profile = (struct profile){0};
}

bool profile_is_like(const struct profile *profile, const struct profile *other)
{
    return profile->event && other->event ? strcmp(profile->event, other->event) == 0
                                          : profile->event == other->event;
}

static struct profile *find_like(const struct profiles *profiles, const struct profile *like)
{
    FOR_EACH (profile, profiles->all, profiles->count)
        if (profile_is_like(profile, like))
            return profile;
    return NULL;
}

struct profile *profiles_find(struct profiles *profiles, const struct profile *like)
{
    struct profile *profile = find_like(profiles, like);

    if (!profile) {
        profile = APPEND(profiles->all, profiles->count);
        profile->event = like->event ? text_copy(text_of(like->event)) : NULL;
    }
    return profile;
}

void profiles_take(struct profiles *profiles, struct profile *profile)
{
    struct profile *like = find_like(profiles, profile);

    if (like) {
        profile_merge(like, profile, 1);
    } else if (profile->names.count) {
        *APPEND(profiles->all, profiles->count) = *profile;
        *profile = (struct profile){0};
    }
    profile_free(profile);
}

void profiles_free(struct profiles *profiles)
{
    for (size_t i = 0; i < profiles->count; i++)
        profile_free(&profiles->all[i]);
    free(profiles->all);
}

/* Says why a file is no profile. `start` has its first bytes. */
static void explain_rejection(struct input *input, struct text start, bool may_be_empty)
{
    bool has_no_samples = text_starts(start, "# To display the perf.data header");

    if (has_no_samples && may_be_empty)
        return;
    if (text_starts(start, "PERFILE"))
        input_fail(input, "is perf's raw data; pipe perf report --stdio -i FILE into this command");
    else if (text_starts(start, "gmon"))
        input_fail(input, "is gprof's raw data; pipe gprof PROGRAM FILE into this command");
    else if (text_starts(start, "@ mpiP"))
        input_fail(input, "this mpiP report is for mpip2table");
    else if (has_no_samples)
        input_fail(input, "is a perf report with no samples");
    else if (!start.length)
        input_fail(input, "is empty");
    else
        input_fail(
            input,
            "is no output of gprof, nor of perf report --stdio with its header, nor collapsed stacks");
}

typedef void profile_reader(struct profiles *profiles, struct input *input);

static void read_as(profile_reader *read, struct profiles *profiles, struct input *input)
{
    read(profiles, input);
    if (!profiles->count)
        input_fail(input, "lists no routine");
}

void profiles_read(struct profiles *profiles, struct input *input)
{
    struct text line;
    bool are_stacks = false;

    for (size_t offset = 0; input_peek(input, &offset, &line, INPUT_FOREVER);) {
        profile_reader *read = profile_gprof_recognise(line)  ? profile_gprof_read
                               : profile_perf_recognise(line) ? profile_perf_read
                                                              : NULL;

        are_stacks |= profile_stacks_recognise(line);
        if (read) {
            read_as(read, profiles, input);
            return;
        }
    }
    if (are_stacks)
        read_as(profile_stacks_read, profiles, input);
    else
        explain_rejection(input, text_between(input->next, input->end), profiles->may_be_empty);
}
