/* generate KIND SAMPLES WIDTH [SEED]: a made-up log of a job with phases, noise and idle cores.
 * WIDTH is the number of CPUs, GPUs or processes. Logs start at 2020-02-05 19:29:31 UTC, and their
 * clocks are in TZ. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const time_t start = 1580930971;
static long samples;
static int width;
static bool restless; /* load that jumps about, as when tasks move between cores */

static double noise(void)
{
    return drand48() + drand48() - 1;
}

/* How busy a part of the machine is, from 0 to 1. */
static double load(long sample, int part)
{
    double progress = (double)sample / (double)samples;

    if (restless)
        return drand48();
    if (progress < 0.02 || progress > 0.98 || part % 11 == 7)
        return drand48() * 0.02;
    if (progress < 0.15)
        return part == 0 ? 0.97 + 0.03 * noise() : drand48() * 0.04;
    return fmin(1, 0.72 + 0.2 * sin(progress * 25 + part * 0.15) + 0.09 * noise());
}

static const char *stamp(const char *format, long millis)
{
    static char text[64];
    time_t now = start + millis / 1000;

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(text, sizeof text, format, localtime(&now));
    return text;
}

static const char *smi_stamp(long millis)
{
    static char text[80];

    snprintf(text, sizeof text, "%s.%03ld", stamp("%Y/%m/%d %H:%M:%S", millis), millis % 1000);
    return text;
}

struct cpu {
    double usr, sys, iowait, soft, idle;
};

static struct cpu cpu_at(long sample, int part)
{
    double busy = round(100 * load(sample, part)), ticks = 99 + (double)(lrand48() % 3);
    struct cpu cpu = {.sys = round(busy * 0.1 * drand48()), .soft = lrand48() % 9 == 0};

    cpu.usr = fmax(0, fmin(busy, ticks - 1) - cpu.sys) * 100 / ticks;
    cpu.sys *= 100 / ticks;
    cpu.soft *= 100 / ticks;
    cpu.iowait = part == 0 ? drand48() * (100 - cpu.usr - cpu.sys - cpu.soft) / 2 : 0;
    cpu.idle = fabs(100 - cpu.usr - cpu.sys - cpu.soft - cpu.iowait);
    return cpu;
}

/* The first element is the mean of the others. */
static const struct cpu *cpus_at(long sample)
{
    static struct cpu *cpus;

    cpus = cpus ? cpus : calloc((size_t)width + 1, sizeof *cpus);
    cpus[0] = (struct cpu){0};
    for (int i = 1; i <= width; i++) {
        cpus[i] = cpu_at(sample, i - 1);
        cpus[0].usr += cpus[i].usr / width;
        cpus[0].sys += cpus[i].sys / width;
        cpus[0].iowait += cpus[i].iowait / width;
        cpus[0].soft += cpus[i].soft / width;
        cpus[0].idle += cpus[i].idle / width;
    }
    return cpus;
}

static const char *cpu_label(int index)
{
    static char label[16];

    snprintf(label, sizeof label, "%d", index - 1);
    return index ? label : "all";
}

static void write_mpstat(long sample, const char *date, const char *clock, char mark)
{
    const struct cpu *cpus = cpus_at(sample);
    char line[256];

    if (sample == 0)
        printf("Linux 6.1.0 (node) \t%s \t_x86_64_\t(%d CPU)\n", stamp(date, 0), width);
    printf("\n%-11s  CPU    %%usr   %%nice    %%sys %%iowait    %%irq   %%soft  %%steal  %%guest  "
           "%%gnice   %%idle\n",
           stamp(clock, 1000 * sample));
    const char *time = stamp(clock, 1000 * (sample + 1));

    for (int i = 0; i <= width; i++) {
        snprintf(line, sizeof line,
                 "%-11s %4s %7.2f    0.00 %7.2f %7.2f    0.00 %7.2f    0.00    0.00    "
                 "0.00 %7.2f",
                 time, cpu_label(i), cpus[i].usr, cpus[i].sys, cpus[i].iowait, cpus[i].soft,
                 cpus[i].idle);
        for (char *at = line; mark != '.' && (at = strchr(at, '.'));)
            *at = mark;
        puts(line);
    }
}

static void mpstat(long sample)
{
    write_mpstat(sample, "%F", "%T", '.');
}

static void mpstat_restless(long sample)
{
    restless = true;
    mpstat(sample);
}

static void mpstat_us(long sample)
{
    write_mpstat(sample, "%m/%d/%Y", "%r", '.');
}

static void mpstat_de(long sample)
{
    write_mpstat(sample, "%d.%m.%Y", "%T", ',');
}

static void mpstat_json(long sample)
{
    const struct cpu *cpus = cpus_at(sample);

    if (sample == 0)
        printf(
            "{\"sysstat\": {\n\t\"hosts\": [\n\t\t{\n\t\t\t\"number-of-cpus\": %d,\n\t\t\t\"date\": "
            "\"%s\",\n\t\t\t\"statistics\": [\n",
            width, stamp("%F", 0));
    printf("\t\t\t\t{\n\t\t\t\t\t\"timestamp\": \"%s\",\n\t\t\t\t\t\"cpu-load\": [\n",
           stamp("%T", 1000 * (sample + 1)));
    for (int i = 0; i <= width; i++)
        printf(
            "\t\t\t\t\t\t{\"cpu\": \"%s\", \"usr\": %.2f, \"nice\": 0.00, \"sys\": %.2f, \"iowait\": "
            "%.2f, \"irq\": 0.00, \"soft\": %.2f, \"steal\": 0.00, \"guest\": 0.00, \"gnice\": 0.00, "
            "\"idle\": %.2f}%s\n",
            cpu_label(i), cpus[i].usr, cpus[i].sys, cpus[i].iowait, cpus[i].soft, cpus[i].idle,
            i < width ? "," : "");
    printf("\t\t\t\t\t]\n\t\t\t\t}%s\n", sample + 1 < samples ? "," : "\n\t\t\t]\n\t\t}\n\t]\n}}");
}

static long free_kib(long sample)
{
    return 4 * lround(2900000 - 1.5e6 * (double)sample / (double)samples - 8e5 * load(sample, 1));
}

static void write_meminfo(long sample, const char *between)
{
    printf(
        "%s%sMemTotal: 32881424 kB%sMemFree: %ld kB%sBuffers: %ld kB%sCached: %ld kB%sShmem: %ld "
        "kB%sSReclaimable: 3958080 kB\n",
        stamp("%Y/%m/%d %H:%M:%S", 1000 * sample), between, between, free_kib(sample), between,
        3803468 + sample % 997 * 4, between, 9242080 + lrand48() % 9999 * 4, between,
        94556 + lrand48() % 3000 * 4, between);
}

static void meminfo(long sample)
{
    write_meminfo(sample, " ");
}

static void meminfo_dumps(long sample)
{
    write_meminfo(sample, "\n");
    for (int i = 0; i < 40; i++)
        printf("Other%c%c: %14ld kB\n", 'a' + i % 26, 'a' + i / 26,
               lrand48() % 1000 + 1000L * i * i);
}

static void free_loop(long sample)
{
    long unused = free_kib(sample);

    printf("%s\n               total        used        free      shared  buff/cache   available\n"
           "Mem:        32881424 %11ld %11ld       94556    17003628 %11ld\n"
           "Swap:        2097148           0     2097148\n",
           stamp("%a %b %e %T %Y", 1000 * sample), 32881424 - 17003628 - unused, unused,
           unused + 16000000);
}

static void write_stats(long sample, const char *metric, double scale)
{
    for (int gpu = 0; gpu < width; gpu++)
        printf("%d, %s , %ld, %.0f\n", gpu, metric,
               start * 1000000 + sample * 166667 + lrand48() % 300, scale * load(sample, gpu + 1));
}

static void stats(long sample)
{
    write_stats(sample, "gpuUtil", 100);
}

static void stats_mem(long sample)
{
    write_stats(sample, "memUtil", 45);
}

static void stats_mixed(long sample)
{
    stats(sample);
    stats_mem(sample);
    write_stats(sample, "pwrDraw", 300);
}

static double gpu_memory(long sample, int gpu)
{
    return 2011 + fmin(8000 + 300 * gpu, 6e4 * (double)sample / (double)samples);
}

static void gpu_long(long sample)
{
    if (sample == 0)
        puts(
            "# output format:\n# YYYY/MM/DD HH:MM:SS.mmm, GPU_util, MEM_util, MEM_used, MEM_total");
    for (int gpu = 0; gpu < width; gpu++)
        printf("%s, %.0f, %.0f, %.0f, 12064\n", smi_stamp(500 * sample + 3L * gpu + lrand48() % 2),
               100 * load(sample, gpu + 1), 45 * load(sample, gpu + 1), gpu_memory(sample, gpu));
}

static void query(long sample)
{
    if (sample == 0)
        puts(
            "timestamp, index, name, utilization.gpu [%], utilization.memory [%], memory.used [MiB], "
            "memory.total [MiB], power.draw [W], temperature.gpu, clocks.current.sm [MHz]");
    for (int gpu = 0; gpu < width; gpu++) {
        double busy = load(sample, gpu + 1);

        printf(
            "%s, %d, NVIDIA H100 80GB HBM3, %.0f %%, %.0f %%, %.0f MiB, 81559 MiB, %.2f W, %.0f, %d MHz\n",
            smi_stamp(1000 * sample + 3L * gpu), gpu, 100 * busy, 45 * load(sample, gpu + 1),
            5 * gpu_memory(sample, gpu), 70 + 600 * busy, 30 + 40 * busy, busy > 0.1 ? 1980 : 345);
    }
}

static void dmon(long sample)
{
    if (sample % 20 == 0)
        puts("#Date       Time        gpu    pwr  gtemp  mtemp     sm    mem   mclk   pclk\n"
             "#YYYYMMDD   HH:MM:SS    Idx      W      C      C      %      %    MHz    MHz");
    for (int gpu = 0; gpu < width; gpu++) {
        double busy = load(sample, gpu + 1);

        printf(" %s %6d %6.0f %6.0f      - %6.0f %6.0f   2619   1980\n",
               stamp("%Y%m%d   %T", 1000 * sample), gpu, 70 + 600 * busy, 30 + 40 * busy,
               100 * busy, 45 * busy);
    }
}

static void table(long sample)
{
    static const char rule[] =
        "+-------------------------------+----------------------+----------------------+";

    printf(
        "%s\n%s\n| NVIDIA-SMI 470.57.02    Driver Version: 470.57.02    CUDA Version: 11.4     |\n",
        stamp("%a %b %e %T %Y", 1000 * sample), rule);
    for (int gpu = 0; gpu < width; gpu++) {
        double busy = load(sample, gpu + 1);

        printf(
            "%s\n| %3d  Tesla V100-SXM2...  On   | 00000000:%02X:00.0 Off |                    0 |\n"
            "| N/A %4.0fC    P0  %4.0fW / 300W | %6.0fMiB / 32510MiB | %6.0f%%      Default |\n",
            rule, gpu, gpu, 30 + 40 * busy, 40 + 250 * busy, gpu_memory(sample, gpu), 100 * busy);
    }
    puts(rule);
}

static void apps(long sample)
{
    static const char *const names[] = {"python3_mv_gpu",
                                        "/home/user/.conda/envs/project/bin/python", "python",
                                        "/opt/render/bin/viewer"};

    if (sample == 0)
        puts("# output format:\n# YYYY/MM/DD HH:MM:SS.mmm, P_name, MEM_used");
    for (int i = 0; i < width; i++)
        printf("%s, %s, %.0f\n", smi_stamp(500 * sample + 2), names[i % 4],
               i ? 300.0 + 200 * i : gpu_memory(sample, 0) - 1500);
}

/* A counter that grows by up to `step` a sample, with the load. */
static unsigned long long grown(int counter, long sample, double step)
{
    static unsigned long long counters[1 << 16];

    return counters[counter % (1 << 16)] += (unsigned long long)(step * load(sample, counter % 7));
}

/* WIDTH disks and as many interfaces, of which one in four is at work. */
static void io(long sample)
{
    puts(stamp("%Y/%m/%d %H:%M:%S", 1000 * sample));
    for (int i = 0; i < width; i++) {
        double work = i % 4 == 0;
        unsigned long long in = grown(5 * i, sample, 9e5 * work);
        unsigned long long out = grown(5 * i + 1, sample, 2e5 * work);
        unsigned long long busy = grown(5 * i + 2, sample, 900 * work);

        printf(" 259 %7d nvme%dn1 %llu 12 %llu %llu %llu 7 %llu %llu 0 %llu %llu 0 0 0 0 0 0\n", i,
               i, in / 64, in, busy / 2, out / 32, out, busy / 3, busy, 2 * busy);
    }
    puts("Inter-|   Receive |  Transmit\n face |bytes packets|bytes packets");
    for (int i = 0; i < width; i++) {
        unsigned long long in = grown(5 * i + 3, sample, 1e8 * (i % 4 == 0));
        unsigned long long out = grown(5 * i + 4, sample, 2e7 * (i % 4 == 0));

        printf(
            "  eth%d: %7llu %7llu    0    0    0     0          0         0 %8llu %7llu    0    0    0     0       0          0\n",
            i, in, in / 1400, out, out / 900);
    }
}

/* WIDTH CPUs, a queue of a device for each, half of them unused, and three sources for all. */
static void interrupts(long sample)
{
    static const char *const shared[][2] = {{"LOC", "Local timer interrupts"},
                                            {"RES", "Rescheduling interrupts"},
                                            {"TLB", "TLB shootdowns"}};

    printf("%s\n%11s", stamp("%Y/%m/%d %H:%M:%S", 1000 * sample), "");
    for (int cpu = 0; cpu < width; cpu++)
        printf("CPU%-8d", cpu);
    for (int queue = 0; queue < width; queue++) {
        printf("\n%3d:", 24 + queue);
        for (int cpu = 0; cpu < width; cpu++)
            printf(" %10llu", cpu == queue && queue % 2 ? grown(queue, sample, 4000) : 0);
        printf("  PCI-MSI %d-edge      nvme0q%d", 524288 + queue, queue);
    }
    for (int source = 0; source < 3; source++) {
        printf("\n%s:", shared[source][0]);
        for (int cpu = 0; cpu < width; cpu++)
            printf(" %10llu", grown((source + 1) * width + cpu, sample, 1000.0 / (1 + 4 * source)));
        printf("   %s", shared[source][1]);
    }
    puts("");
}

/* perf stat -I 1000 -x, -A of WIDTH CPUs. */
static void perf(long sample)
{
    static const char *const events[] = {"cycles", "instructions", "branches", "branch-misses"};
    static const double most[] = {3e9, 5e9, 8e8, 2e7};
    long nanos = 1000000 + lrand48() % 99999;

    for (int event = 0; event < 4; event++)
        for (int cpu = 0; cpu < width; cpu++)
            printf("%6ld.%09ld,CPU%d,%.0f,,%s,%ld,%.2f,%.3f,M/sec\n", sample + 1, nanos, cpu,
                   1 + most[event] * load(sample, cpu), events[event],
                   750000000 + lrand48() % 999999, 75 + noise(), 100 * drand48());
}

/* A program's stamped output: a phase every 1000 steps, and WIDTH other lines a step. */
static void output(long sample)
{
    for (int line = -1; line <= width; line++) {
        long micros = 100000 * sample + 1000L * (line + 1) + lrand48() % 1000;

        if (line < 0 && sample % 1000)
            continue;
        printf("%ld.%06ld ", start + micros / 1000000, micros % 1000000);
        if (line < 0)
            printf("Starting epoch %ld\n", sample / 1000);
        else if (line < width)
            printf("[rank %d] loaded shard %ld, %.1f MB in the queue\n", line, sample,
                   99 * drand48());
        else
            printf("step %ld done: loss=%.4f lr=3.0e-04\n", sample, drand48());
    }
}

static void series(long sample)
{
    if (sample == 0)
        puts("time\tgpu\tutil_pct");
    for (int gpu = 0; gpu < width; gpu++)
        printf("%ld.%03ld\t%d\t%.0f\n", start + sample / 2, sample % 2 * 500, gpu,
               100 * load(sample, gpu + 1));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(long sample);
    } kinds[] = {
        {"mpstat", mpstat},
        {"mpstat-restless", mpstat_restless},
        {"mpstat-us", mpstat_us},
        {"mpstat-de", mpstat_de},
        {"mpstat-json", mpstat_json},
        {"meminfo", meminfo},
        {"meminfo-dumps", meminfo_dumps},
        {"free", free_loop},
        {"stats", stats},
        {"stats-mem", stats_mem},
        {"stats-mixed", stats_mixed},
        {"gpu-long", gpu_long},
        {"query", query},
        {"dmon", dmon},
        {"table", table},
        {"apps", apps},
        {"io", io},
        {"interrupts", interrupts},
        {"perf", perf},
        {"output", output},
        {"series", series},
    };

    for (size_t i = 0; argc >= 4 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) != 0)
            continue;
        samples = strtol(argv[2], NULL, 10);
        width = (int)strtol(argv[3], NULL, 10);
        srand48(argc > 4 ? strtol(argv[4], NULL, 10) : 1);
        for (long sample = 0; sample < samples; sample++)
            kinds[i].write(sample);
        return fclose(stdout) != 0;
    }
    fputs("usage: generate KIND SAMPLES WIDTH [SEED]\n", stderr);
    return 2;
}
