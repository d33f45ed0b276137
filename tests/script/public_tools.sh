# shellcheck shell=sh
# log2series on other people's logs, against what jc and jq make of them. See public.sh.

# agrees COLUMN FILTER JSON [DIVISOR]: the series in "out" has what jq finds.
agrees() {
	near "$(column "$1")" "$(jq -r "$2" "$3" | awk -v by="${4:-1}" '{ printf "%.6f ", $1 / by }')" 0 0.06
}

test_public_logs_of_other_tools_are_read() {
	needs_samples vmstat
	for folder in dcgmi-dmon docker-stats dstat iostat nvidia-smi-q pidstat plain-csv rocm-smi sadf sar-other \
		tegrastats top turbostat vmstat; do
		for file in "$PUBLIC/$folder"/*; do
			case $file in
			*.expected.*) ;;
			*/graph.csv) refuses 'no header names the columns' log2series "$file" ;;
			*/sysstat-sadf-dh.txt) refuses 'without -h' log2series "$file" ;;
			*)
				exits 0 log2series --strict "$file"
				has_lines out 2
				;;
			esac
		done
	done
}

test_public_vmstat_agrees_with_jc() {
	needs_samples vmstat
	log=$PUBLIC/vmstat/jc-centos-7.7-vmstat-at-5-10
	exits 0 log2series "$log.txt"
	for pair in time:epoch usr_pct:user_time idle_pct:idle_time interrupts_per_s:interrupts switches_per_s:context_switches; do
		agrees "${pair%:*}" ".[1:][].${pair#*:}" "$log.expected.json"
	done
	for pair in free_mib:free_mem active_mib:active_mem written_mib_per_s:blocks_out; do
		agrees "${pair%:*}" ".[1:][].${pair#*:}" "$log.expected.json" 1024
	done
}

test_public_iostat_agrees_with_jc() {
	needs_samples iostat
	log=$PUBLIC/iostat/jc-centos-7.7-iostat-1
	exits 0 log2series --keep-first --table cpu "$log.txt"
	agrees idle_pct '.[] | .percent_idle // empty' "$log.expected.json"
	log2series --keep-first "$log.txt" | awk '$2 != "all"' >out
	agrees transfers_per_s '.[] | .tps // empty' "$log.expected.json"
}

test_public_pidstat_agrees_with_jc() {
	needs_samples pidstat
	log=$PUBLIC/pidstat/jc-centos-7.7-pidstat-hdlrsuw-2-5
	exits 0 log2series "$log.txt"
	for pair in time:time pid:pid cpu_pct:percent_cpu voluntary_switches_per_s:cswch_s; do
		agrees "${pair%:*}" ".[].${pair#*:}" "$log.expected.json"
	done
	agrees rss_mib '.[].rss' "$log.expected.json" 1024
}

test_public_top_agrees_with_jc() {
	needs_samples top
	log=$PUBLIC/top/jc-centos-7.7-top-b-n3
	exits 0 log2series "$log.txt"
	agrees cpu_pct '.[].processes[].percent_cpu' "$log.expected.json"
	agrees rss_mib '.[].processes[].resident_mem' "$log.expected.json" 1024
	exits 0 log2series --table memory "$log.txt"
	agrees used_mib '.[].mem_used' "$log.expected.json" 1024
	exits 0 log2series --table load "$log.txt"
	agrees load5_count '.[].load_5m' "$log.expected.json"
}

test_public_rocm_smi_agrees_with_jq() {
	needs_samples rocm-smi
	for log in "$PUBLIC"/rocm-smi/telegraf-*.json; do
		exits 0 smi2series "$log"
		agrees temp_c '.[]["Temperature (Sensor edge) (C)"] // empty' "$log"
		agrees power_w '.[]["Average Graphics Package Power (W)"] // empty' "$log"
		agrees mem_used_mib '.[]["VRAM Total Used Memory (B)"] // empty' "$log" 1048576
	done
}

test_public_turbostat_agrees_with_telegraf() {
	needs_samples turbostat
	log=$PUBLIC/turbostat/telegraf-amd-r7-9700x
	log2series "$log.txt" | awk 'NR == 1 || $2 != "all"'  >out
	for pair in busy_pct:busy_percent mean_mhz:average_frequency_mhz c3_pct:c3_percent interrupts_count:irq; do
		near "$(column "${pair%:*}")" "$(sed -n "/cpu=[0-9]/s/.*[ ,]${pair#*:}=\([0-9.]*\).*/\1/p" "$log.expected.out" | xargs)" 0
	done
}
