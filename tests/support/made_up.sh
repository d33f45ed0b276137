# shellcheck shell=sh
# Made-up runs and jobs of format 2, for the tests and the benchmarks. They start when the logs of
# tools/generate do, and need TZ=UTC.

made_up_start=1580930972

# made_up_facts FOLDER FIELD VALUE...
made_up_facts() {
	facts_of=$1
	shift
	mkdir -p "$facts_of"
	printf '%s\t%s\n' field value format 2 zone UTC0 "$@" >"$facts_of/RUNINFO_${facts_of##*/}.dat"
}

# made_up_process FOLDER SECONDS CORES MIB_PER_S: its tree, and output with a step each 6 s.
made_up_process() {
	awk -v start=$made_up_start -v last="$2" -v cores="$3" -v leak="$4" -v output="$1/output_${1##*/}.dat" 'BEGIN {
		print "time\tpid\tcpu_pct\trss_mib\tcpu_s\tminor_faults_count\tmajor_faults_count\trchar_mib\twchar_mib\tcgroup_limit_mib\tname"
		printf "%d.000000 Loading the mesh\n%d.000000 Solving\n", start, start + 12 >output
		for (t = 0; t <= last; t++) {
			cpu = 100 * cores * (0.9 + rand() / 10)
			line = sprintf("%.1f\t%.1f\t%.2f\t%d\t0\t%d\t%d\tnan", cpu, 900 + leak * t + rand(), sum += cpu / 100, 7 * t, t, t / 60)
			printf "%d.000\t4711\t%s\tsim\n%d.000\tall\t%s\tall\n", start + t, line, start + t, line
			if (t > 12 && t % 6 == 0)
				printf "%d.000000 step %d\n", start + t, t / 6 >output
		}
	}' >"$1/tree_${1##*/}.dat"
}

# made_up_machine FOLDER SECONDS CORES GPUS
made_up_machine() {
	generate mpstat $(($2 + 2)) "$3" >"$1/sys_util_${1##*/}.dat"
	generate meminfo $(($2 + 2)) 1 >"$1/sys_mem_${1##*/}.dat"
	[ "$4" -eq 0 ] || generate query $(($2 + 2)) "$4" >"$1/gpu_detail_${1##*/}.dat"
}

# made_up_run FOLDER SECONDS CORES GPUS
made_up_run() {
	made_up_facts "$1" host node1 command './sim --mesh big' start $made_up_start end $((made_up_start + $2)) status 0 \
		phase '(Loading|Solving)' step step
	made_up_machine "$@"
	made_up_process "$1" "$2" $(($3 * 3 / 4)) 0
}

# made_up_job FOLDER SECONDS HOSTS CORES: four ranks on each host. Rank 5 leaks, and the last host
# is idle.
made_up_job() {
	made_up_facts "$1" slurm_job 4242
	for number in $(seq "$3"); do
		node=$1/node$number
		made_up_facts "$node" host "node$number"
		if [ "$number" -eq 1 ]; then
			made_up_machine "$node" "$2" "$4" 0
		else
			ln "$1/node1/sys_util_node1.dat" "$node/sys_util_node$number.dat"
			ln "$1/node1/sys_mem_node1.dat" "$node/sys_mem_node$number.dat"
		fi
		for rank in $(seq $((4 * number - 4)) $((4 * number - 1))); do
			made_up_facts "$node/rank.$rank" host "node$number" rank "$rank" command './sim --mesh big' \
				start $made_up_start end $((made_up_start + $2)) status 0 phase '(Loading|Solving)' step step
			made_up_process "$node/rank.$rank" "$2" $((number < $3 ? $4 / 5 : 0)) $((rank == 5 ? 2 : 0))
		done
	done
}
