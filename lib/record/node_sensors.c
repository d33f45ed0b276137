#include "record/node_sensors.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"

#include "base/output.h"

#include "process/row.h"
#include "record/nfs_traffic.h"
#include "record/sysfs.h"
#include "record/ticker.h"

enum column { IB_RECEIVED, IB_SENT, NFS_READ, NFS_WRITTEN, PACKAGE, DRAM, NODE, CLOCK, COLUMNS };

static const char *const names[COLUMNS] = {"ib_received_mib_per_s",
                                           "ib_sent_mib_per_s",
                                           "nfs_read_mib_per_s",
                                           "nfs_written_mib_per_s",
                                           "cpu_package_w",
                                           "cpu_dram_w",
                                           "node_w",
                                           "cpu_clock_mhz"};

/* A file with a counter, or for a clock with a reading. */
struct sensor {
    enum column column;
    char *folder;
    const char *file;
    double factor; /* to the column's unit, times seconds */
    double range;  /* at which it wraps, or NaN */
    double last;
};

struct sensors {
    struct sensor *all;
    size_t count;
    struct nfs_traffic nfs;
    bool has[COLUMNS];
};

static void add_sensor(struct sensors *sensors, enum column column, const char *folder,
                       const char *file, double factor)
{
    if (isnan(sysfs_number(folder, file)))
        return;
    *APPEND(sensors->all, sensors->count) =
        (struct sensor){column,
                        memory_format("%s", folder),
                        file,
                        factor,
                        sysfs_number(folder, "max_energy_range_uj"),
                        NAN};
    sensors->has[column] = true;
}

/* The counters are in words of four bytes. They have RoCE too, whose RDMA passes by the interface's
 * own. */
static void find_ports(struct sensors *sensors)
{
    AUTO_FREE char **ports = sysfs_find("/sys/class/infiniband/*/ports/*/counters");

    for (char **port = ports; *port; port++) {
        add_sensor(sensors, IB_RECEIVED, *port, "port_rcv_data", 4 / MEBIBYTE);
        add_sensor(sensors, IB_SENT, *port, "port_xmit_data", 4 / MEBIBYTE);
    }
}

/* RAPL counts microjoules, and since Linux 5.10 only for root, unless a site allows more. Its zones
 * core and uncore are parts of a package. Cray's counters are in joules. */
static void find_energy(struct sensors *sensors)
{
    static const char cray[] = "/sys/cray/pm_counters";
    AUTO_FREE char **zones = sysfs_find("/sys/class/powercap/intel-rapl:*");

    for (char **zone = zones; *zone; zone++) {
        AUTO_FREE char *name = sysfs_text(*zone, "name");

        if (name && (text_starts(text_of(name), "package") || strcmp(name, "dram") == 0))
            add_sensor(sensors, *name == 'p' ? PACKAGE : DRAM, *zone, "energy_uj", 1e-6);
    }
    if (!sensors->has[PACKAGE])
        add_sensor(sensors, PACKAGE, cray, "cpu_energy", 1);
    if (!sensors->has[DRAM])
        add_sensor(sensors, DRAM, cray, "memory_energy", 1);
    add_sensor(sensors, NODE, cray, "energy", 1);
}

/* In kHz. Of many CPUs, a few that lie evenly among them stand for all. */
static void find_clocks(struct sensors *sensors)
{
    constexpr int MOST_CLOCKS = 16;
    AUTO_FREE char **policies = sysfs_find("/sys/devices/system/cpu/cpufreq/policy*");
    size_t count = 0;

    while (policies[count])
        count++;
    for (size_t i = 0; i < count; i += (count + MOST_CLOCKS - 1) / MOST_CLOCKS)
        add_sensor(sensors, CLOCK, policies[i], "scaling_cur_freq", 1e-3);
}

static bool find_sensors(struct sensors *sensors)
{
    find_ports(sensors);
    find_energy(sensors);
    find_clocks(sensors);
    sensors->has[NFS_READ] = sensors->has[NFS_WRITTEN] = nfs_traffic_read(&sensors->nfs);
    return sensors->count || sensors->has[NFS_READ];
}

bool node_sensors_exist(void)
{
    static struct sensors sensors;

    return find_sensors(&sensors);
}

/* A counter that goes back and does not wrap has started anew, so its gain is not known. */
static double gain_of(double before, double now, double range)
{
    return now >= before ? now - before : range - before + now;
}

static void read_values(struct sensors *sensors, double seconds, double values[COLUMNS])
{
    double clocks = 0;

    memset(values, 0, COLUMNS * sizeof *values);
    FOR_EACH (sensor, sensors->all, sensors->count) {
        double now = sysfs_number(sensor->folder, sensor->file);

        if (sensor->column != CLOCK)
            values[sensor->column] +=
                sensor->factor * gain_of(sensor->last, now, sensor->range) / seconds;
        else if (now > 0)
            values[CLOCK] += (sensor->factor * now - values[CLOCK]) / ++clocks;
        sensor->last = now;
    }
    values[CLOCK] = clocks > 0 ? values[CLOCK] : NAN;
    if (sensors->has[NFS_READ])
        nfs_traffic_read(&sensors->nfs);
    for (int i = 0; i < 2; i++)
        values[NFS_READ + i] = sensors->nfs.gained[i] / MEBIBYTE / seconds;
}

static void write_row(struct output *output, const struct sensors *sensors, const double *values)
{
    output_format(output, "%.3f", (double)clock_real() / NANOS);
    for (enum column column = 0; column < COLUMNS; column++)
        if (sensors->has[column] && isnan(values[column]))
            output_format(output, "\tnan");
        else if (sensors->has[column])
            output_format(output, "\t%.*f", column == CLOCK ? 0 : 3, values[column]);
    output_format(output, "\n");
    output_flush(output);
}

bool node_sensors_poll(int64_t interval, long count)
{
    static struct sensors sensors;
    struct output output;
    struct ticker ticker;
    int64_t last = 0;

    if (!find_sensors(&sensors)) {
        report("found no InfiniBand, NFS, counter of energy or clock that this user may read");
        return false;
    }
    ticker_open(&ticker, interval, clock_real());
    output_open(&output, STDOUT_FILENO);
    output_format(&output, "time");
    for (enum column column = 0; column < COLUMNS; column++)
        if (sensors.has[column])
            output_format(&output, "\t%s", names[column]);
    output_format(&output, "\n");
    for (long done = 0; !output.error && (!count || done < count); done++) {
        double values[COLUMNS];

        if (done)
            ticker_wait(&ticker, 0);
        int64_t now = clock_steady();

        read_values(&sensors, done ? (double)(now - last) / NANOS : NAN, values);
        write_row(&output, &sensors, values);
        last = now;
    }
    return output_finish(&output);
}
