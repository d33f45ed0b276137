# shellcheck shell=sh
# A real cgroup of the test's own, below the one that the test is in.

# make_cgroup LIMIT: it is removed when the test ends. Version 2 allows it only where the memory
# controller has been handed down.
make_cgroup() {
	group=$(awk -F : '$2 ~ /(^|,)memory(,|$)/ { print $3 }' /proc/self/cgroup)
	if [ -n "$group" ]; then
		cgroup=/sys/fs/cgroup/memory$group limit_file=memory.limit_in_bytes peak_file=memory.max_usage_in_bytes
	else
		cgroup=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup) limit_file=memory.max peak_file=memory.peak
	fi
	cgroup=$cgroup/telemetry-test-$$
	mkdir "$cgroup" 2>/dev/null || skip 'no cgroup can be made here'
	trap remove_cgroup EXIT
	[ -f "$cgroup/$peak_file" ] || skip 'a new cgroup has no memory controller here'
	limit_cgroup "$1"
}

remove_cgroup() {
	poll 100 0.1 rmdir "$cgroup"
}

limit_cgroup() {
	echo "$1" >"$cgroup/$limit_file"
	# With swap, a job would get by with too little.
	for file in memory.swappiness memory.swap.max; do
		[ ! -f "$cgroup/$file" ] || echo 0 >"$cgroup/$file"
	done
}

# in_cgroup COMMAND...
in_cgroup() {
	# shellcheck disable=SC2016 # for the inner shell
	sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$cgroup" "$@"
}

cgroup_peak_mib() {
	awk '{ print $1 / 1048576 }' "$cgroup/$peak_file"
}
