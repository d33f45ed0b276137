# Of perf reports with periods: the seconds of each symbol.
/^ +[0-9.]+%/ { seconds[substr($0, index($0, "] ") + 2)] += $2 / 1e9 }
END { for (name in seconds) printf "%.6f %s\n", seconds[name], name }
