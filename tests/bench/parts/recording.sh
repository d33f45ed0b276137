# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# What recording costs, against a shell loop.

# What starting and stopping cost is taken out, by the difference of a long and a short recording.
# shellcheck disable=SC2016 # for the inner shell
loop='mpstat -P ALL 1 "$0" & for _ in $(seq "$0"); do
	echo "$(date "+%Y/%m/%d %T")" $(grep -E "^(Mem|Buffers|Cached|Shmem:|SRecl)" /proc/meminfo); sleep 1; done; wait'
record='start_telemetry_run.sh --no-plots -o out -- sleep'
# shellcheck disable=SC2086
echo "$(cpu_ms $record 62) $(cpu_ms $record 2) $(cpu_ms sh -c "$loop" 62) $(cpu_ms sh -c "$loop" 2)" | mawk '{
	printf "%-42s %6s %9.2f %9.2f %6.1fx\n", "recording, CPU per second / shell loop", "-",
		($1 - $2) / 60, ($3 - $4) / 60, ($3 - $4) / ($1 - $2)
}'

# The job's wait, and the user's.
compare 'sleep 0.1, recorded / alone' - 'start_telemetry_run.sh --no-plots -o out -- sleep 0.1' 'sleep 0.1'
compare 'the same, with plots and report / alone' - 'start_telemetry_run.sh -o out -- sleep 0.1' 'sleep 0.1'

# flood LABEL 'JOB' 'WIRING'. What the last round wrote goes first, so that the disk is not what is timed.
flood() {
	compare "$1, recorded / alone" - "sh -c 'rm -rf out short; start_telemetry_run.sh --no-plots -o out -- $2 $3'" \
		"sh -c 'rm -rf out short; $2 $3'" 9
}

seq 30000000 >lines
flood 'cut into a file' 'cut -c1-5 lines' '>short'
flood 'cut into a pipe' 'cut -c1-5 lines' '| cat >/dev/null'
flood 'cat into a pipe' 'cat lines lines lines lines' '| cat >/dev/null'
flood 'line by line into a pipe' 'stdbuf -oL seq -f%g 1000000' '| cat >/dev/null'
flood '3 GB of zeros' 'head -c 3G /dev/zero' '| cat >/dev/null'
rm -rf lines short out

# Jobs that are dear to watch. The helpers' CPU time is read in the second minute, when the advances
# of their budgets are spent.
helpers_ms() {
	for pid in "$1" $(pgrep -P "$1" 'run-collectors|sampler|logger') $(pgrep -P "$(pgrep -P "$1" run-collectors)"); do
		cat "/proc/$pid/schedstat"
	done | mawk '{ sum += $1 } END { print sum / 1e6 }'
}

for kind in idle restless forks switches; do
	start_telemetry_run.sh --no-plots -o out -- throng $kind 122 >/dev/null 2>&1 &
	sleep 60
	before=$(helpers_ms $!)
	sleep 60
	echo "$before $(helpers_ms $!)" | mawk -v kind=$kind '{ printf "%-42s %6s %9.2f\n", "CPU per second, throng " kind, "-", ($2 - $1) / 60 }'
	wait
	# The work done in turns of 10 s, recorded and alone.
	for _ in 1 2 3 4 5; do
		echo "$(start_telemetry_run.sh --no-plots -o out -- throng $kind 10 2>/dev/null) $(throng $kind 10)"
	done | mawk -v kind=$kind '{ ours += $1; alone += $2 }
		END { printf "%-42s %6s %9d %9d %6.3fx\n", "rounds of throng " kind ", recorded / alone", "-", ours / 5, alone / 5, ours / alone }'
done
