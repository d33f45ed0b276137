# shellcheck shell=sh
# What the tests under real launchers start jobs and check with.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

# Every process of a test's jobs inherits this, and is known by it.
export TELEMETRY_DIR="$PWD/runs"

# Two mpiruns that share a session folder race to make and remove it.
export OMPI_MCA_orte_tmpdir_base="$PWD"

# Even mpirun alone needs it: elsewhere it would listen on the machine's network.
needs_cluster() {
	[ -n "${TEST_CLUSTER-}" ] || skip 'not under tests/cluster/with-slurm'
}

# Also builds ./sim.
needs_mpi() {
	needs_cluster
	mpirun --version 2>&1 | grep -q 'Open MPI' || skip 'no mpirun of Open MPI'
	needs mpicc
	mpicc -O2 -o sim "$TESTS/../examples/mpi/sim.c"
}

# submit [OPTION]... <SCRIPT: sets $id. The job's output goes to slurm.out.
submit() {
	id=$({ printf '%s\n' '#!/bin/sh' 'set -e' && cat; } | sbatch --parsable --output slurm.out "$@")
}

# patiently COMMAND...: waits until the command succeeds, at the pace of a scheduler.
patiently() {
	poll 450 0.2 "$@" || fail "never true: $*: $(tail slurm.out)"
}

# is_in_state STATE: the job $id, or all of its array.
is_in_state() {
	[ "$(squeue --noheader --jobs "$id" --states all --format %T | sort -u)" = "$1" ]
}

has_left_the_queue() {
	queued=$(squeue --noheader --jobs "$id") && [ -z "$queued" ]
}

# ends_as STATE
ends_as() {
	patiently has_left_the_queue
	is_in_state "$1" || fail "the job is not $1: $(squeue --jobs "$id" --states all; tail slurm.out)"
}

# ranks JOB: the hosts and ranks that were recorded, as "node1/rank.0 node1/rank.1".
ranks() {
	(cd "$1" && echo */rank.*)
}

nothing_runs() {
	! env -u TELEMETRY_DIR grep -qsxzF "TELEMETRY_DIR=$TELEMETRY_DIR" /proc/[0-9]*/environ
}

# covers HOST RANK: the host's logs have one sample a second, from the rank's start to its end. A
# second set of collectors would double the samples.
covers() {
	succeeds mpstat2parsed --strict --series "$1"/sys_util_*.dat | awk '$2 == "all" { print $1 }' >cpu.times
	succeeds meminfo2used --strict "$1"/sys_mem_*.dat | awk 'NR > 1 { print $1 }' >memory.times
	for times in cpu.times memory.times; do
		between "$(fact start "$2")" "$(fact end "$2")" 1e11
		awk -v start="$(fact start "$2")" -v end="$(fact end "$2")" -v slack=4 '
			NR == 1 { first = $1 }
			NR > 1 && ($1 < last || $1 - last > slack) { bad = 1 }
			{ last = $1 }
			END { exit bad || first > start + slack || last < end - slack || NR > last - first + slack }' $times ||
			fail "$1 does not cover $(fact start "$2") to $(fact end "$2"): $(xargs <$times)"
	done
}

# blames RULE TEXT: tcheck has one finding of that rule, and it and the report say the text.
blames() {
	tcheck runs/latest >findings
	awk -F '\t' -v rule="$1" '{ for (i = 1; i <= NF; i++) if ($i == rule) print }' findings >finding
	[ "$(wc -l <finding)" -eq 1 ] || fail "not one finding of $1: $(cat findings)"
	has finding "$2"
	telemetry_report.sh runs/latest | tr -s ' \n' ' ' >summary
	# A busy machine adds findings of its own, and a summary has room only for the first.
	grep -q 'and [0-9]* more' summary || has summary "$2"
	has runs/latest/report.html "$2"
}

# acquits RULES
acquits() {
	tcheck --fail-on "$1" runs/latest >findings || fail "one of $1: $(cat findings)"
}
