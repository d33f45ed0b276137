# shellcheck shell=sh disable=SC2016
# What an installed toolkit needs on an unusual node. install/run tries the installation itself.

test_cpupoll_writes_what_mpstat_does() {
	# A link that leads to a new pipe for each sample.
	mkfifo 0 1 2 3 4
	ln -s 0 stat
	cpupoll -i 100 -c 4 stat >log &
	for sample in 0 1 2 3 4; do
		{
			ln -sf $((sample + 1)) stat
			cat "$FIXTURES/cpu_ticks/stat.$sample"
		} >$sample
		[ $sample -eq 4 ] || eventually wake_at_line $! $((sample ? 5 * sample + 1 - (sample > 2) : 1))
	done
	wait $!
	# Where a guest's time runs ahead, mpstat's row "all" adds up to 99.03. 10 of 207 ticks are the user's.
	sed 's/all    3.86/all    4.83/' "$GOLDEN/cpu_ticks.mpstat" >expected
	sed -n 3,21p log | cut -c 12- | diff expected -
	has log 'Average:       1   17.14    0.00    5.71    2.86'
	mpstat2parsed --strict log >out
}

# wake_at_line PID LINES: once the log has so many, and the process sleeps, asks for a sample.
wake_at_line() {
	[ "$(wc -l <log)" -ge "$2" ] && grep -q '^State:.S' "/proc/$1/status" && kill -ALRM "$1"
}

test_cpupoll_has_the_form_of_the_real_mpstat() {
	S_TIME_FORMAT=ISO mpstat -P ALL 1 1 >real &
	cpupoll -c 1 >ours
	wait
	for log in real ours; do
		sed -E 's/[ 0-9]{3}\.[0-9]{2}/#/g; s/[0-9]{2}[-:][0-9]{2}[-:][0-9]{2}/#/' $log >$log.form
	done
	diff real.form ours.form
	refuses 'no lines of CPUs' cpupoll /proc/meminfo
	refuses 'No space left' sh -c 'cpupoll >/dev/full'
}

# completes WORD...: what bash offers for the last word.
completes() {
	bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _telemetry "$1" "${*: -1}" "${*: -2:1}"; echo "${COMPREPLY[*]}"' \
		"$TESTS/../lib/shell/completion.bash" "$@"
}

test_completion() {
	is "$(completes tplot --t)" '--type --table --top --to --tz --title'
	is "$(completes tplot --clock --al)" --align
	prints_nothing completes tplot --from -
	prints_nothing completes tplot -t -
	is "$(completes start_telemetry_run.sh -- cpupol)" cpupoll
	prints_nothing completes start_telemetry_run.sh -- make --h
	for path in "$BUILD"/bin/*; do
		is "$(completes "$path" --)" "$("$path" --help | grep -Eo '^  (-., |    )--[a-z0-9-]+' | cut -c 7- | xargs)"
	done
}
