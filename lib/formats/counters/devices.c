#include "formats/counters/devices.h"

#include "base/memory.h"
#include "formats/counters/device_names.h"
#include "series/columns.h"

constexpr int MOST_DEVICES = 1000000;
constexpr int SECTOR = 512;
constexpr int MIB = 1 << 20;
constexpr int DECIMALS = 4;

static const char columns[] = "\tsource\tread_mib_per_s\twritten_mib_per_s\treceived_mib_per_s"
                              "\tsent_mib_per_s\tbusy_pct";

struct device {
    struct polled row;
    struct device *next; /* the device whose row came next last time */
    struct text name, escaped;
    enum device_kind kind;
    bool counted; /* it counts in the total */
    bool active;  /* a counter has changed at some time in the log */
    bool restarted;
    unsigned count;
    uint64_t counters[DEVICE_COUNTERS];
    double gains[DEVICE_COUNTERS];
};

struct devices {
    struct polls polls;
    struct device_list {
        struct names names;
        struct device **by_number;
        struct polled counted; /* any device that counts in the total */
    } kinds[DEVICE_KINDS];
    struct device **active, *last;
    size_t active_count;
};

struct rates {
    double in[DEVICE_KINDS], out[DEVICE_KINDS], busy;
};

static const struct rates no_rates = {{NAN, NAN}, {NAN, NAN}, NAN};

static void write_row(struct filter *filter, struct text source, const struct rates *rates)
{
    char *to = series_begin_row(&filter->series, &filter->devices->polls.time, source.length);

    to = series_put_text(to, source);
    for (int kind = 0; kind < DEVICE_KINDS; kind++) {
        to = series_put_rounded(to, rates->in[kind], DECIMALS);
        to = series_put_rounded(to, rates->out[kind], DECIMALS);
    }
    series_end_row(&filter->series, series_put_rounded(to, rates->busy, 1));
}

static struct rates rates_of(const struct device *device, double seconds)
{
    struct rates rates = no_rates;
    double unit = (device->kind == DEVICE_DISK ? SECTOR : 1) / (double)MIB;

    if (device->restarted)
        return rates;
    rates.in[device->kind] = device->gains[DEVICE_IN] * unit / seconds;
    rates.out[device->kind] = device->gains[DEVICE_OUT] * unit / seconds;
    /* The busy time is in milliseconds. It can exceed the interval, as the kernel counts in ticks
     * and stamps are not exact. */
    if (device->count > DEVICE_BUSY)
        rates.busy = fmin(100, device->gains[DEVICE_BUSY] / 10 / seconds);
    return rates;
}

static void add_to_total(struct rates *total, const struct rates *rates, enum device_kind kind)
{
    total->in[kind] += rates->in[kind];
    total->out[kind] += rates->out[kind];
    if (rates->busy > total->busy)
        total->busy = rates->busy;
}

static struct rates idle_total(const struct devices *devices)
{
    struct rates total = no_rates;

    for (int kind = 0; kind < DEVICE_KINDS; kind++) {
        if (polls_has_rate(&devices->polls, &devices->kinds[kind].counted))
            total.in[kind] = total.out[kind] = 0;
    }
    total.busy = total.in[DEVICE_DISK];
    return total;
}

static void write_rates(struct filter *filter, double seconds)
{
    static const char all[TEXT_PADDING] = "all";
    const struct devices *devices = filter->devices;
    struct rates total = idle_total(devices);

    series_start(&filter->series, columns);
    for (size_t i = 0; i < devices->active_count; i++) {
        const struct device *device = devices->active[i];

        if (!polls_has_rate(&devices->polls, &device->row))
            continue;
        struct rates rates = rates_of(device, seconds);

        if (device->counted)
            add_to_total(&total, &rates, device->kind);
        if (!filter->settings.totals_only)
            write_row(filter, device->escaped, &rates);
    }
    if (isnan(total.in[DEVICE_DISK]))
        total.busy = NAN;
    write_row(filter, text_of(all), &total);
}

static void settle(struct filter *filter, double seconds)
{
    struct devices *devices = filter->devices;

    if (seconds > 0)
        write_rates(filter, seconds);
    for (size_t i = 0; i < devices->active_count; i++) {
        memset(devices->active[i]->gains, 0, sizeof devices->active[i]->gains);
        devices->active[i]->restarted = false;
    }
}

static void end(struct filter *filter)
{
    AUTO_FREE struct devices *devices = filter->devices;

    polls_close(&devices->polls);
    for (struct device_list *list = devices->kinds; list < devices->kinds + DEVICE_KINDS; list++) {
        for (size_t i = 0; i < list->names.count; i++) {
            free((char *)list->by_number[i]->escaped.at);
            free(list->by_number[i]);
        }
        free(list->by_number);
        names_free(&list->names);
    }
    free(devices->active);
}

struct polls *devices_open(struct filter *filter)
{
    if (!filter->devices) {
        filter->devices = memory_new(1, sizeof *filter->devices);
        filter->devices->polls = (struct polls){.filter = filter, .settle = settle};
        filter->end = end;
    }
    return &filter->devices->polls;
}

static struct device *device_named(struct devices *devices, enum device_kind kind, struct text name)
{
    struct device_list *list = &devices->kinds[kind];
    size_t count = list->names.count, number = names_number(&list->names, name);

    if (number < count)
        return list->by_number[number];
    if (count == MOST_DEVICES)
        input_fail(&devices->polls.filter->input, "has more than the limit of %d devices",
                   MOST_DEVICES);
    struct device *device = *APPEND(list->by_number, count) = memory_new(1, sizeof *device);

    device->name = list->names.texts[number];
    device->escaped = text_of(column_escape(name));
    device->kind = kind;
    device->counted =
        kind == DEVICE_DISK ? !disk_is_layered(name, &list->names) : !interface_is_layered(name);
    return device;
}

RARE static struct device *find(struct devices *devices, enum device_kind kind, struct text name)
{
    struct device *device = device_named(devices, kind, name);
    AUTO_FREE char *head = kind == DEVICE_DISK && !device->row.sample ? disk_of_path(name) : NULL;

    if (head)
        device_named(devices, kind, text_of(head))->counted = false;
    if (devices->last)
        devices->last->next = device;
    return device;
}

static void add_gains(struct devices *devices, struct device *device, const uint64_t *counters)
{
    for (unsigned i = 0; i < device->count; i++) {
        uint64_t gain;

        if (counters[i] == device->counters[i])
            continue;
        device->restarted |= !counter_gain(device->counters[i], counters[i], &gain);
        device->gains[i] += (double)gain;
        if (!device->active)
            *APPEND(devices->active, devices->active_count) = device;
        device->active = true;
    }
}

void devices_add(struct devices *devices, enum device_kind kind, struct text name,
                 const uint64_t *counters, unsigned count)
{
    struct polls *polls = &devices->polls;
    struct device *device = devices->last ? devices->last->next : NULL;

    if (!device || device->kind != kind || !padded_equal(device->name, name))
        device = find(devices, kind, name);
    devices->last = device;
    polls_begin_row(polls, 1U << kind, &device->row);
    if (polls_see(polls, &device->row) && device->count == count)
        add_gains(devices, device, counters);
    device->count = count;
    for (unsigned i = 0; i < count; i++)
        device->counters[i] = counters[i];
    if (device->counted)
        polls_see(polls, &devices->kinds[kind].counted);
    polls_end_row(polls, &device->row);
}
