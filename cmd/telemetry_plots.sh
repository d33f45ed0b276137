#!/bin/sh
# Makes the PARSED files and the plots of recorded runs. For each log it does what these would:
#
#     mpstat2parsed sys_util_*.dat >PARSED_sys_util
#     mpstat2parsed --series sys_util_*.dat | tplot -o PLOT_sys_util.png
#     meminfo2used sys_mem_*.dat | tplot -o PLOT_sys_mem.png
#     smi2series gpu_long_*.dat | tplot -o PLOT_gpu_long.png
#     gpumemfilter --job gpu_apps_*.dat >PARSED_gpu_mem_long
#
# runplot has the same filters and the same plotter in one process, so that a log is parsed once
# for its own plot, its PARSED file and the overview.

script=$(readlink -f -- "$0")
PATH=${script%/*}/../libexec/telemetry:${script%/*}:$PATH
exec runplot "$@"
