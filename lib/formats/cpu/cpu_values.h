/* What a row of one CPU holds. */
#pragma once

enum cpu_value {
    CPU_USR,
    CPU_NICE,
    CPU_SYS,
    CPU_IOWAIT,
    CPU_IRQ,
    CPU_SOFT,
    CPU_STEAL,
    CPU_GUEST,
    CPU_GNICE,
    CPU_IDLE,
    CPU_VALUES,
};

constexpr int CPU_ALL = -1;
constexpr int MOST_CPUS = 65536;
