#include "record/nfs_traffic.h"

#include <math.h>

#include "base/memory.h"
#include "process/proc.h"
#include "series/facts.h"

struct reader {
    struct nfs_traffic *traffic;
    struct facts devices; /* by mount point */
    const char *device;   /* of the mount whose lines these are, or NULL */
    bool has_any;
};

static bool take_mountinfo(struct text line, void *context)
{
    struct reader *reader = context;
    struct text words[5];

    if (text_find(line, " - nfs") && text_words(line, words, COUNT(words)) >= COUNT(words)) {
        AUTO_FREE char *point = text_copy(words[4]), *device = text_copy(words[2]);

        facts_set(&reader->devices, point, device);
    }
    return true;
}

/* A file system counts once, and from the second reading in a row that sees it. */
static void take_bytes(struct nfs_traffic *traffic, const char *name, const struct text *bytes)
{
    size_t count = traffic->devices.count, number = names_number(&traffic->devices, text_of(name));

    if (number == count)
        *APPEND(traffic->counts, count) = (struct nfs_device){.reading = -1};
    struct nfs_device *device = &traffic->counts[number];

    for (int i = 0; i < 2 && device->reading < traffic->readings; i++) {
        double now = proc_number(bytes[i]);

        if (device->reading == traffic->readings - 1)
            traffic->gained[i] += now >= device->bytes[i] ? now - device->bytes[i] : NAN;
        device->bytes[i] = now;
    }
    device->reading = traffic->readings;
}

/* "device s:/home mounted on /home ...", and later "bytes:" with the server's fifth and sixth. */
static bool take_mountstats(struct text line, void *context)
{
    struct reader *reader = context;
    struct text words[7];

    if (text_words(line, words, COUNT(words)) < COUNT(words))
        return true;
    if (text_is(words[0], "device")) {
        AUTO_FREE char *point = text_copy(words[4]);

        reader->device = facts_text(&reader->devices, point);
    } else if (text_is(words[0], "bytes:") && reader->device) {
        take_bytes(reader->traffic, reader->device, &words[5]);
        reader->has_any = true;
    }
    return true;
}

bool nfs_traffic_read(struct nfs_traffic *traffic)
{
    struct reader reader = {.traffic = traffic};

    traffic->gained[0] = traffic->gained[1] = 0;
    traffic->readings++;
    proc_each((struct proc_file){"mountinfo", .folder = "/proc/self"}, '\n', take_mountinfo,
              &reader);
    if (reader.devices.fields.count)
        proc_each((struct proc_file){"mountstats", .folder = "/proc/self"}, '\n', take_mountstats,
                  &reader);
    facts_free(&reader.devices);
    return reader.has_any;
}
