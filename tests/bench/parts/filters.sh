# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# Each filter on its usual log, against a script that gives the same values.

input mpstat mpstat 43200 64
agree 'mpstat2parsed mpstat | tail -n +3' "mawk -f '$peers/mpstat.awk' mpstat"
compare 'mpstat2parsed, 64 cores / mawk' mpstat 'mpstat2parsed mpstat' "mawk -f '$peers/mpstat.awk' mpstat"
input meminfo meminfo 1530000 1
agree 'meminfo2used meminfo | tail -n +2 | cut -f 2,3' "mawk -f '$peers/meminfo.awk' meminfo | cut -f 2,3"
compare 'meminfo2used / mawk' meminfo 'meminfo2used meminfo' "mawk -f '$peers/meminfo.awk' meminfo"
input stats stats 6000000 1
agree 'smi2series stats | tail -n +2' "mawk -f '$peers/stats.awk' stats"
compare 'smi2series, stats / mawk' stats 'smi2series stats' "mawk -f '$peers/stats.awk' stats"
input gpu-long gpu-long 4020000 1
agree 'smi2series gpu-long | tail -n +2 | cut -f 3-' "mawk -f '$peers/gpu-long.awk' gpu-long | tail -n +3 | cut -f 2-"
compare 'smi2series, gpu_long / mawk' gpu-long 'smi2series gpu-long' "mawk -f '$peers/gpu-long.awk' gpu-long"
input apps apps 1005000 4
agree 'gpumemfilter -n python3_mv_gpu apps | tail -n +3' 'rg -F python3_mv_gpu apps'
compare 'gpumemfilter --pname / rg -F' apps 'gpumemfilter -n python3_mv_gpu apps' 'rg -F python3_mv_gpu apps' 9
