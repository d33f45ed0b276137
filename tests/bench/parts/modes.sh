# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# The other dialects and options.

mode 'mpstat2parsed --series' 'mpstat2parsed -s' mpstat 20000 48
mode 'mpstat2parsed, AM/PM' mpstat2parsed mpstat-us 20000 48
mode 'mpstat2parsed, decimal comma' mpstat2parsed mpstat-de 20000 48
mode 'mpstat2parsed, JSON' mpstat2parsed mpstat-json 10000 48
mode 'mpstat2parsed, 2 cores' mpstat2parsed mpstat 200000 2
mode 'mpstat2parsed, 1,024 cores' mpstat2parsed mpstat 1000 1024
mode 'meminfo2used, whole dumps' meminfo2used meminfo-dumps 60000 1
mode 'meminfo2used, free' meminfo2used free 300000 1
mode 'smi2series, CSV with units' smi2series query 100000 8
mode 'smi2series, 4 GPUs with no index' smi2series gpu-long 400000 4
mode 'smi2series, stats of 3 metrics' smi2series stats-mixed 200000 4
mode 'smi2series, dmon' smi2series dmon 100000 8
mode 'smi2series, table' smi2series table 30000 8
mode 'gpumemfilter --regex' "gpumemfilter -e 'py.*[0-9]'" apps 200000 7
mode 'gpumemfilter --series, all processes' 'gpumemfilter -s' apps 200000 7
mode 'tplot, SVG' 'tplot -o ours.svg' series 1000000 4
mode 'tplot, PostScript' 'tplot -o ours.ps' series 1000000 4
mode 'tplot, heat map of 1,024 lines' 'tplot -o ours.png' series 4000 1024
mode 'tplot, mpstat log' 'tplot -o ours.png' mpstat 20000 48
log=mpstat-20000x48
[ -s $log.gz ] || gzip -k $log
[ -s parsed ] || mpstat2parsed $log >parsed
compare 'tplot, PARSED_sys_util' parsed 'tplot -o ours.png parsed' "mawk '{ for (i = 3; i < NF; i += 4) print \$1, \$i }' parsed"
compare 'mpstat2parsed, gzip' - "mpstat2parsed $log.gz" "sh -c 'zcat $log.gz | $columns'"
compare 'mpstat2parsed, from a pipe' $log "sh -c 'cat $log | mpstat2parsed'" "sh -c 'cat $log | $columns'"
