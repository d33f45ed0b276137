/* Trees and cgroups in a /proc and /sys that the test makes, where it can stage any race. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "process/machine.h"
#include "process/tree.h"
#include "unit.h"

#define EXPECT(condition) CHECK(condition, "in %s", proc_root)

/* Linux has no such pids, so CPU time comes from the files too. */
enum { ROOT = 5000001, CHILD, GRANDCHILD, STRANGER };

static void put(const char *name, const char *text)
{
    char *path = memory_format("%s%s", proc_root, name);

    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0777);
    }
    FILE *file = fopen(path, "w");

    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
    free(path);
}

static void put_process(pid_t pid, pid_t parent, long start, long seconds, long reaped_seconds)
{
    long ticks = sysconf(_SC_CLK_TCK);
    char *name = memory_format("/proc/%d/stat", pid);
    char *text =
        memory_format("%d (a) b) S %d 1 1 0 -1 0 0 %ld 0 0 %ld 0 %ld 0 20 0 1 0 %ld 0 0\n", pid,
                      parent, reaped_seconds, seconds * ticks, reaped_seconds * ticks, start);

    put(name, text);
    free(name);
    free(text);
}

static void end_process(pid_t pid)
{
    char *path = memory_format("%s/proc/%d/stat", proc_root, pid);

    EXPECT(unlink(path) == 0);
    free(path);
}

static bool total_is(struct tree *tree, double seconds)
{
    tree_sample(tree);
    return fabs(tree->total.values[VALUE_CPU] - seconds) < 0.05;
}

static void plant(struct tree *tree, const char *root)
{
    proc_root = root;
    put_process(ROOT, 1, 100, 1, 0);
    put_process(CHILD, ROOT, 100, 10, 0);
    put_process(STRANGER, 1, 100, 1000, 0);
    EXPECT(tree_open(tree, NULL) && tree->scans);
    tree_add(tree, ROOT);
    EXPECT(total_is(tree, 11) && tree->living == 2);
}

static void test_a_child_is_reaped_in_mid_sample(void)
{
    struct tree tree;

    plant(&tree, "mid-sample");
    end_process(CHILD);
    EXPECT(total_is(&tree, 11));
    put_process(ROOT, 1, 100, 1, 12);
    EXPECT(total_is(&tree, 13) && total_is(&tree, 13));
    tree_close(&tree);
}

static void test_an_orphan_goes_to_init(void)
{
    struct tree tree;

    plant(&tree, "orphan");
    put_process(GRANDCHILD, CHILD, 100, 100, 0);
    EXPECT(total_is(&tree, 111));
    end_process(CHILD);
    put_process(ROOT, 1, 100, 1, 10);
    put_process(GRANDCHILD, 1, 100, 200, 0);
    EXPECT(total_is(&tree, 211));
    end_process(GRANDCHILD);
    EXPECT(total_is(&tree, 211) && total_is(&tree, 211));
    /* Children that no sample saw still count after that. */
    put_process(ROOT, 1, 100, 1, 15);
    EXPECT(total_is(&tree, 216));
    tree_close(&tree);
}

static void test_a_pid_is_used_again(void)
{
    struct tree tree;

    plant(&tree, "reuse");
    put_process(ROOT, 1, 100, 1, 10);
    put_process(CHILD, ROOT, 200, 2, 0);
    EXPECT(total_is(&tree, 13));
    const struct row *second = &tree.members->next->row;

    EXPECT(strcmp(second->key, "5000002_2") == 0 && isnan(second->values[VALUE_CPU_RATE]));
    put_process(ROOT, 1, 100, 1, 12);
    put_process(CHILD, 1, 300, 50, 0);
    EXPECT(total_is(&tree, 13) && tree.living == 1);
    tree_close(&tree);
}

static bool cgroup_is(struct cgroup *cgroup, const char *expected)
{
    double values[VALUE_COUNT];
    char text[100];

    cgroup_find(cgroup, 7, 1e6);
    cgroup_read(cgroup, values);
    snprintf(text, sizeof text, "%g %g %g %g", values[VALUE_CGROUP_USED],
             values[VALUE_CGROUP_LIMIT], values[VALUE_CGROUP_QUOTA], values[VALUE_CGROUP_KILLS]);
    return strcmp(text, expected) == 0;
}

static void test_cgroup_version_2(void)
{
    static struct cgroup cgroup;

    proc_root = "version-2";
    put("/proc/7/cgroup", "0::/job:1/step\n");
    put("/proc/self/mountinfo", "1 0 8:1 / / rw - ext4 /dev/sda rw\n"
                                "2 1 0:2 / /c\\040g rw shared:4 - cgroup2 cgroup2 rw\n");
    put("/c g/job:1/step/memory.max", "max\n");
    put("/c g/job:1/step/cpu.max", "max 100000\n");
    EXPECT(cgroup_is(&cgroup, "nan nan nan nan"));
    put("/c g/job:1/step/memory.stat", "anon 500\nfile 400\nshmem 100\nswapcached 7\n");
    put("/c g/job:1/step/memory.swap.current", "30\n");
    put("/c g/job:1/step/memory.current", "900\n");
    put("/c g/job:1/step/memory.peak", "950\n");
    struct cgroup_charge charge = cgroup_read_charge(&cgroup, true);

    EXPECT(charge.anonymous == 530 && charge.shmem == 100 && charge.all == 900 &&
           charge.peak == 950);
    put("/c g/job:1/memory.max", "1000\n");
    put("/c g/job:1/memory.current", "900\n");
    put("/c g/job:1/memory.stat",
        "anon 500\nfile 400\nshmem 100\ninactive_file 200\nactive_file 100\n");
    put("/c g/job:1/memory.events", "oom 9\noom_kill 4\n");
    put("/c g/job:1/cpu.max", "250000 100000\n");
    put("/c g/memory.max", "5000\n");
    put("/c g/memory.current", "4900\n");
    put("/c g/memory.stat", "inactive_file 0\nactive_file 0\n");
    put("/c g/cpu.max", "800000 100000\n");
    EXPECT(cgroup_is(&cgroup, "600 1000 2.5 0") && cgroup.room == 100);
    put("/c g/job:1/memory.events", "oom 11\noom_kill 6\n");
    EXPECT(cgroup_is(&cgroup, "600 1000 2.5 2"));
}

static void test_cgroup_version_1_in_a_container(void)
{
    static struct cgroup cgroup;

    proc_root = "version-1";
    put("/proc/7/cgroup", "5:cpuset:/\n4:memory:/box/in\n3:cpu,cpuacct:/box\n0::/\n");
    put("/proc/self/mountinfo", "1 0 0:1 / /unified rw - cgroup2 cgroup2 rw\n"
                                "2 0 0:2 /box /set rw - cgroup cgroup rw,cpuset\n"
                                "3 0 0:3 /bo /other rw - cgroup cgroup rw,memory\n"
                                "4 0 0:3 /box /m rw - cgroup cgroup rw,memory\n"
                                "5 0 0:4 /box /c rw - cgroup cgroup rw,cpu,cpuacct\n");
    put("/m/in/memory.limit_in_bytes", "9223372036854771712\n");
    put("/m/in/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n");
    put("/m/memory.limit_in_bytes", "9223372036854771712\n");
    put("/c/cpu.cfs_quota_us", "-1\n");
    put("/c/cpu.cfs_period_us", "100000\n");
    EXPECT(cgroup_is(&cgroup, "nan nan nan nan"));
    put("/m/memory.usage_in_bytes", "700\n");
    put("/m/memory.stat", "active_file 1\nhierarchical_memory_limit 800\n"
                          "total_inactive_file 50\ntotal_active_file 150\n");
    put("/c/cpu.cfs_quota_us", "50000\n");
    EXPECT(cgroup_is(&cgroup, "500 800 0.5 0"));
    put("/m/in/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 2\n");
    EXPECT(cgroup_is(&cgroup, "500 800 0.5 1"));
}

static void test_a_field_after_a_long_line(void)
{
    char *text = memory_format("Groups:%*s Size: 1\nSize:\t 3 kB", 2 * PROC_ROOM - 7, "");
    double size, absent;

    proc_root = "long";
    put("/proc/status", text);
    EXPECT(proc_fields((struct proc_file){"status", .folder = "/proc"},
                       (struct proc_field[]){{"Size:", &size}, {"Absent:", &absent}, {0}}));
    EXPECT(size == 3072 && isnan(absent));
    free(text);
}

static void test_text_of_rows(void)
{
    char text[ROW_ROOM];

    EXPECT(text_is(text_between(text, row_put_text(text, text_of("=a\tb"))), "\t\\x3da\\tb"));
    char *to = row_put_time(text, 1798865350007999999, 3);

    for (const double *value = (double[]){0, 9.999, -0.001, -1.5, 0.05, 1e12, NAN, 7}; *value != 7;
         value++)
        to = row_put_number(to, *value, 2);
    EXPECT(text_is(text_between(text, to),
                   "1798865350.007\t0\t10\t0\t-1.5\t0.05\t1000000000000\tnan"));
}

static double rate_at(struct row *row, int milliseconds, double cpu)
{
    row->values[VALUE_CPU] = cpu;
    row_rate(row, NANOS + MILLISECONDS(milliseconds));
    return row->values[VALUE_CPU_RATE];
}

static void test_no_rate_over_a_moment(void)
{
    struct row row = {0};

    EXPECT(isnan(rate_at(&row, 0, 0)));
    for (int i = 1; i < 5; i++)
        EXPECT(isnan(rate_at(&row, i, 0.002)));
    EXPECT(fabs(rate_at(&row, 5, 0.002) - 0.4) < 1e-9);
}

int main(void)
{
    test_a_child_is_reaped_in_mid_sample();
    test_an_orphan_goes_to_init();
    test_a_pid_is_used_again();
    test_cgroup_version_2();
    test_cgroup_version_1_in_a_container();
    test_a_field_after_a_long_line();
    test_text_of_rows();
    test_no_rate_over_a_moment();
    return EXIT_SUCCESS;
}
