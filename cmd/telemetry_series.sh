#!/bin/sh
# Turns the logs of a recorded run into a folder of series.

help='Usage: telemetry_series.sh [OPTION]... RUN DIR
Write the series of a run, or of a job of several hosts, into a new or empty folder.

      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --until PCRE     a line that ends a phase
      --last DURATION  note in the facts that only the last so much counts: 1h
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_series.sh ~/telemetry_stats/latest series

See telemetry_series.sh(1) for more.'

bin=$(readlink -f -- "$0") && bin=${bin%/*} && PATH=$bin:$PATH
version=@VERSION@
# shellcheck source=lib/shell/script.sh
. "$bin/../libexec/telemetry/script.sh"
# shellcheck source=lib/shell/series.sh
. "$bin/../libexec/telemetry/series.sh"

arguments=$(sort_arguments '' '' "$@") || misuse
eval "set -- $arguments"
while [ "$1" != -- ]; do
	shared_option "$1" "$2" && shift 2
done
shift
[ $# -eq 2 ] || misuse 'name a run folder, and a folder for its series'

begin_work
[ -z "$(ls -A -- "$2" 2>/dev/null)" ] || fail "$2: is not empty" || exit
load_facts "$1" && mkdir -p -- "$2" || exit
run_series "$2"
wait
tell_left_out
[ ! -e "$work/failed" ]
