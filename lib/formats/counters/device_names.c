#include "formats/counters/device_names.h"

#include "base/memory.h"

static const char layered_disks[] = "loop|ram|zram|dm-|md|bcache|drbd|zd|emcpower|VxVM|VxDMP";

static const char layered_interfaces[] =
    /* bonds, bridges and virtual LANs */
    "bond|team|br|virbr|vmbr|xenbr|lxcbr|lxdbr|incusbr|fwbr|ovs|vlan|macv|ipvl|"
    /* the host's end of containers and virtual machines */
    "veth|docker|podman|cni|cbr|cali|cilium|lxc|flannel|weave|kube|azv|gke|eni|vnet|vif|vmnet|"
    "vboxnet|fwln|fwpr|qbr|qv|"
    /* tunnels and the like */
    "tun|tap|wg|tailscale|zt|vxlan|genev|gre|erspan|sit|ip6|ip_vti|ipsec|ppp|dummy|ifb";

static bool starts_with_any(struct text name, const char *list)
{
    for (struct text rest = text_of(list), start; text_split(&rest, '|', &start);)
        if (name.length >= start.length && memcmp(name.at, start.at, start.length) == 0)
            return true;
    return false;
}

static struct text without_number(struct text name)
{
    while (name.length && is_digit(name.at[name.length - 1]))
        name.length--;
    return name;
}

/* sda1 is a partition of sda, and nvme0n1p1 of nvme0n1. Xen has an xvda1 without an xvda. */
bool disk_is_layered(struct text name, const struct names *disks)
{
    struct text whole = without_number(name);

    if (starts_with_any(name, layered_disks))
        return true;
    if (whole.length == name.length)
        return false;
    if (whole.length > 1 && text_ends(whole, "p") && is_digit(whole.at[whole.length - 2]))
        whole.length--;
    return names_has(disks, whole);
}

/* The majors are those of the kernel's devices.txt. Others, as of virtio and the device mapper, are
 * given out at boot. */
enum layer disk_layer(struct text name, const struct names *disks)
{
    static const char hardware[] = "sd|vd|xvd|hd|nvme|mmcblk|dasd|cciss|pmem|nbd|rbd|sr|fio|"
                                   "dev3-|dev8-|dev65-|dev66-|dev67-|dev68-|dev69-|dev70-|dev71-|"
                                   "dev104-|dev179-|dev202-|dev259-";
    AUTO_FREE char *whole = disk_of_path(name);

    if (disk_is_layered(name, disks) || starts_with_any(name, "dev1-|dev7-|dev9-") ||
        (whole && names_has(disks, text_of(whole))))
        return LAYER_UPPER;
    bool is_volume = text_find(name, "-") && !text_starts(name, "dev");

    return starts_with_any(name, hardware) && !is_volume ? LAYER_HARDWARE : LAYER_UNKNOWN;
}

bool disks_are_alike(struct text a, struct text b)
{
    return text_equal(without_number(a), without_number(b));
}

/* nvme0c3n1 leads to nvme0n1. */
char *disk_of_path(struct text name)
{
    struct text controller = without_number(name);

    if (!text_starts(name, "nvme") || !text_ends(controller, "n"))
        return NULL;
    struct text space = text_after(name, --controller.length);
    struct text subsystem = without_number(controller);

    if (!text_ends(subsystem, "c"))
        return NULL;
    char *disk = text_copy(name);

    *(char *)mempcpy(disk + subsystem.length - 1, space.at, space.length) = 0;
    return disk;
}

/* eth0.100 is a virtual LAN; but ib0.8001, a partition of InfiniBand, counts apart from ib0. */
bool interface_is_layered(struct text name)
{
    return text_is(name, "lo") || starts_with_any(name, layered_interfaces) ||
           (text_find(name, ".") && !text_starts(name, "ib")) || text_find(name, ":");
}
