# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# Very small and very large inputs.

mode 'mpstat2parsed, ten lines' mpstat2parsed mpstat 2 2
mode 'smi2series, ten lines' smi2series query 9 1
mode 'mpstat2parsed, ten times the size' mpstat2parsed mpstat 432000 64
mode 'tplot, 50 million points' 'tplot -o ours.png' series 50000000 1
