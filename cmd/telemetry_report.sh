#!/bin/sh
# Explains a run or a pile of logs. For a run it does what these would:
#
#     tplot -o plots.html RUN
#     tstat RUN >RUN/tables/statistics.tsv
#     treport --picture plots.html --tables RUN/tables -o RUN/report.html RUN
#
# runreport has all three in one process, so that each log is read once.

script=$(readlink -f -- "$0")
PATH=${script%/*}/../libexec/telemetry:${script%/*}:$PATH

# A node may have nothing that draws.
if command -v tplot >/dev/null && command -v runreport >/dev/null; then
	exec runreport "$@"
fi
exec runreport-text "$@"
