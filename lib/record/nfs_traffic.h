/* What this machine reads from and writes to the servers of NFS. */
#pragma once

#include "base/names.h"

/* All zeros before the first use. */
struct nfs_traffic {
    double gained[2];     /* bytes that were read and written between the last two readings */
    struct names devices; /* "0:53", which all mounts of one file system have */
    struct nfs_device {
        double bytes[2];
        long reading; /* the last that saw it */
    } *counts;
    long readings;
};

/* Returns whether any NFS is mounted. */
bool nfs_traffic_read(struct nfs_traffic *traffic);
