# shellcheck shell=sh disable=SC2154 # series.sh sets the variables
# Which series make which panels, for the pictures that both the plots and the report have. Each
# function takes a command that draws, adds its own arguments, and runs it.

system_memory=used_gib=used_mib,total_gib=total_mib
gpu_memory=used_gib=mem_used_mib,total_gib=mem_total_mib
cpu_time=user_pct,system_pct,iowait_pct,steal_pct

# with_run_times COMMAND...: the start, the end, phases, steps and blocks.
with_run_times() {
	for marks in "$series"/marks.tsv "$series"/blocks.*.tsv; do
		[ ! -f "$marks" ] || set -- "$@" --marks "$marks"
	done
	"$@" ${run_start:+--start "@$run_start"} ${run_end:+--end "@$run_end"} ${run_from:+--from "@$run_from"}
}

# merge_ranks: writes the totals of all ranks under $series as one series.
merge_ranks() {
	set --
	for tree in "$series"/rank.*.tsv "$series"/hosts/*/rank.*.tsv; do
		rank=${tree##*/rank.}
		[ ! -f "$tree" ] || set -- "$@" "${rank%.tsv}" "$tree"
	done
	[ $# -eq 0 ] || tmerge --where pid=all -- rank "$@"
}

# merge_hosts FILE: writes that series of all hosts as one.
merge_hosts() {
	file=$1 && shift
	for host in "$series"/hosts/*; do
		[ ! -f "$host/$file" ] || set -- "$@" "${host##*/}" "$host/$file"
	done
	[ $# -eq 0 ] || tmerge -- host "$@"
}

# with_job_panels COMMAND...: ranks and hosts side by side.
with_job_panels() {
	merge_ranks >"$work/ranks.tsv" &
	for file in gpu.own cpu.tsv memory.tsv; do merge_hosts $file >"$work/hosts.$file"; done
	wait $!
	! has_rows "$work/ranks.tsv" ||
		set -- "$@" "$work/ranks.tsv" -y cpu_cores=cpu_pct -l 'Rank CPU' -y rss_mib -l 'Rank memory'
	! has_rows "$work/hosts.gpu.own" ||
		set -- "$@" "$work/hosts.gpu.own" -y util_pct -l 'GPU utilization' -y mem_used_mib -l 'GPU memory'
	! has_rows "$work/hosts.cpu.tsv" || set -- "$@" "$work/hosts.cpu.tsv" -y busy_cores=busy_count -l 'Whole host CPU'
	! has_rows "$work/hosts.memory.tsv" || set -- "$@" "$work/hosts.memory.tsv" -y used_mib -l 'Host memory'
	with_run_times "$@"
}

# with_overview COMMAND...: what the job did, and then the machine.
with_overview() {
	[ -z "$run_hosts" ] || { with_job_panels "$@"; return; }
	given=$#
	own=${run_gpus:+gpu=$run_gpus}
	if [ -f "$series/gpu.tsv" ] && [ "$run_gpus" != none ]; then
		set -- "$@" "$series/gpu.tsv" -y util_pct -l 'GPU utilization' ${own:+-w "$own"}
		[ -z "$run_gpu_long$run_gpu_detail" ] || set -- "$@" -y "$gpu_memory" -l 'GPU memory' ${own:+-w "$own"}
		[ -z "$run_tree" ] || [ -z "$run_gpu_detail" ] || set -- "$@" -y power_w -l 'GPU power' ${own:+-w "$own"}
	fi
	tree=$series/tree.tsv
	[ -z "$run_ranks" ] || { tree=$work/ranks.tsv && merge_ranks >"$tree"; }
	if [ -s "$tree" ]; then
		set -- "$@" "$tree" -y "job_cores=cpu_pct${run_sys_util:+,limit_cores=cores_count}" -l 'CPU of the job' -w pid=all \
			-y job_mib=rss_mib,limit_mib=cgroup_limit_mib -l 'Memory of the job' -w pid=all \
			-y read_mib_per_s=rchar_mib,written_mib_per_s=wchar_mib -l 'I/O of the job' -w pid=all
	fi
	[ ! -f "$series/cpu.tsv" ] || set -- "$@" "$series/cpu.tsv" -y "$cpu_time" -l 'CPU utilization'
	[ ! -f "$series/memory.tsv" ] || set -- "$@" "$series/memory.tsv" -y "$system_memory" -l 'System memory'
	[ $# -eq "$given" ] || with_run_times "$@"
}
