# shellcheck shell=sh disable=SC2154 # telemetry_plots.sh and series.sh set the variables
# Which filter feeds which plot of a run. Each plot is a job of its own, so a bad log costs only
# that one.

# picture KIND TITLE ARGUMENT...
picture() {
	file=$target/plots/PLOT_$1_$run_name.png title="$2 – ${run_host:+$run_host, }$run_name" && shift 2
	[ "$run_state" = finished ] || [ "$run_format" -eq 0 ] || title="$title ($run_state)"
	tplot -o "$file" -t "$title" "$@" || fail
}

draw() {
	with_run_times picture "$@"
}

# draw_series NAME KIND TITLE ARGUMENT...: draws the series of that name, if there is one.
draw_series() {
	name=$1 && shift
	[ ! -f "$series/$name.tsv" ] || draw "$@" "$series/$name.tsv"
}

# A PARSED file is written as a draft, so that it appears whole or not at all.
begin_parsed() {
	parsed=$target/PARSED_$1_$run_name.dat
	draft=$parsed.${work##*.}.part
}

# end_parsed STATUS
end_parsed() {
	[ "$1" -eq 0 ] && mv -f -- "$draft" "$parsed" && return
	rm -f -- "$draft"
	fail
}

user=user_pct=usr_pct+nice_pct system=system_pct=sys_pct+irq_pct+soft_pct

# read_cpu_log: writes its series, and makes $draft and $totals. PARSED keeps to whole seconds.
read_cpu_log() {
	if [ -n "$run_cpu_fine" ]; then
		filter mpstat2parsed --series --all-to "$totals" -- "$run_cpu_fine"
		filter mpstat2parsed -- "$run_sys_util" >"$draft"
	else
		filter mpstat2parsed --series --parsed-to "$draft" --all-to "$totals" -- "$run_sys_util"
	fi
}

# The largest log is read once for all that is made of it, unless the job had only some of the CPUs.
# The overview is drawn as soon as it has its share.
plot_cpu_and_overview() {
	begin_parsed sys_util
	own="cpu=$run_cpus" totals=$series/totals.tsv all_cores="$user,$system,iowait_pct,steal_pct"
	[ -n "$run_cpus" ] || own='cpu!=all'
	[ -f "$series/cpu.tsv" ] || cpu_time=$all_cores totals=$series/cpu.tsv
	[ "$run_cpus" = "${run_online_cpus:-$run_cpus}" ] || [ ! -f "$series/cpu.tsv" ] ||
		set -- -y "$cpu_time" -l "The job's cores" "$series/cpu.tsv" -
	{
		read_cpu_log
		status=$?
		exec >/dev/null
		end_parsed $status &
		has_rows "$totals" || rm -f "$totals"
		with_overview picture overview Overview
		wait
	} | draw sys_util 'CPU utilization' -s 1600x1100 "$@" -y "$all_cores" -w cpu=all -l 'All cores' \
		-y "$system" -w "$own" -l 'System space' -y "$user" -w "$own" -l 'User space'
}

# select_processes TITLE OPTION...: draws the processes that the options select.
select_processes() {
	of=$1 && shift
	keep processes filter gpumemfilter --series "$@" -- "$log" || return
	draw_series processes gpu_mem_long "GPU memory of $of" -y used_gib=mem_used_mib -l 'GPU memory' &
	gpumemfilter "$@" -- "$log" >"$draft" 2>/dev/null
	end_parsed $?
	wait
}

has_processes() {
	gpumemfilter "$@" -- "$log" >/dev/null 2>&1
}

plot_gpu_processes() {
	log=${run_gpu_apps:-$run_gpu_mem_long} wanted=${pname:-$run_pname}
	begin_parsed gpu_mem_long
	if [ -n "$wanted" ]; then
		select_processes "$wanted" --pname "$wanted"
	elif [ -n "$run_gpu_apps" ] && has_processes --job; then
		select_processes 'the command' --job
	elif [ -z "$run_gpu_apps" ] && has_processes --pname python3_mv_gpu; then
		select_processes python3_mv_gpu --pname python3_mv_gpu
	elif [ -n "$run_gpu_apps" ] && ! has_rows "$run_gpu_apps"; then
		say "$run_name: no process used a GPU, so there is no plot of their memory"
		gpumemfilter -- "$log" >"$draft" 2>/dev/null
		[ -s "$draft" ]
		end_parsed $?
	else
		select_processes 'all processes (not attributed to the command)'
	fi
}

# plot_gpus NAME KIND TITLE COLUMN ARGUMENT...: GPUs that are not the job's go in a last panel.
plot_gpus() {
	name=$1 kind=$2 title=$3 column=$4 && shift 4
	[ -z "$run_gpus" ] || set -- "$@" -y "$column" -l "Not the job's" -w "gpu!=$run_gpus"
	draw_series "$name" "$kind" "$title" "$@"
}

plot_gpu_logs() {
	own=${run_gpus:+--where=gpu=$run_gpus}
	[ -z "$run_gpu" ] || {
		keep util filter smi2series -- "$run_gpu"
		plot_gpus util gpu 'GPU utilization' util_pct -y util_pct -l 'GPU utilization' ${own:+"$own"}
	} &
	[ -z "$run_gpu_mem" ] || {
		keep mem_util filter smi2series -- "$run_gpu_mem"
		plot_gpus mem_util gpu_mem 'GPU memory utilization' mem_util_pct \
			-y mem_util_pct -l 'GPU memory utilization' ${own:+"$own"}
	} &
	[ -z "$run_gpu_long$run_gpu_detail" ] || plot_gpus gpu gpu_long 'GPU utilization and memory' util_pct \
		-y util_pct -l 'GPU utilization' ${own:+"$own"} -y mem_util_pct -l 'GPU memory utilization' ${own:+"$own"} \
		-y "$gpu_memory" -l 'GPU memory' ${own:+"$own"} &
	[ -z "$run_gpu_mem_long$run_gpu_apps" ] || plot_gpu_processes &
	wait
}

# A job may be over before any of its processes is seen, and then has only rows for its total.
plot_processes() {
	grep -qsvE '[[:blank:]](name|all)$' "$series/tree.tsv" || return 0
	draw_series tree processes Processes --top 7 -y cpu_cores=cpu_pct -l CPU -y rss_mib -l 'Resident memory' \
		-y io_mib_per_s=rchar_mib+wchar_mib -l 'Read and written' \
		-y faults_per_s=minor_faults_count+major_faults_count -l 'Page faults'
}

plot_io() {
	io_series
	draw_series io io 'Disks and network of the machine' -y read_mib_per_s,written_mib_per_s -l Disks \
		-y received_mib_per_s,sent_mib_per_s -l Network -y busy_pct -l 'Busiest disk'
}

plot_interrupts() {
	keep interrupts filter irq2series --all -- "$run_interrupts"
	draw_series interrupts interrupts Interrupts -y rate_per_s -w cpu=all -w 'source!=all,soft' -w 'name!=softirq' -l Interrupts \
		-y rate_per_s -w cpu=all -w name=softirq -l Softirqs -y rate_per_s -w source=all -w 'cpu!=all' -l 'By CPU'
}

plot_counters() {
	keep counters filter perf2series -- "$run_counters"
	clocks=task-clock,task-clock:u,cpu-clock,cpu-clock:u
	draw_series counters counters 'Performance counters' -y rate_per_s -w "event!=$clocks" -l Events \
		-y rate_per_s -w "event=$clocks" -l 'CPU milliseconds' -y instructions_per_cycle
}

plot_machine() {
	memory_series &
	gpu_series &
	marks_series &
	[ "$run_format" -lt 2 ] || { tree_series; block_series; cpu_series; }
	wait

	if [ -n "$run_sys_util" ]; then plot_cpu_and_overview; else with_overview picture overview Overview; fi &
	draw_series memory sys_mem 'System memory' -y "$system_memory" &
	plot_gpu_logs &
	plot_processes &
	[ -z "$run_io" ] || plot_io &
	[ -z "$run_interrupts" ] || plot_interrupts &
	[ -z "$run_counters" ] || plot_counters &
	wait
}

plot_job() {
	run_series "$series"
	wait
	with_overview picture overview 'Ranks and hosts'
}
