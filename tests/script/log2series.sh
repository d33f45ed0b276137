# shellcheck shell=sh
# Logs as they are really kept: with prefixes, several tools in a file, and in other languages.
# dialects.sh has the values of each dialect. 2025-03-14 10:00:00 UTC is 1741946400.

banner() {
	printf 'Linux 6.1.0 (alpha) \t2025-03-14 \t_x86_64_\t(2 CPU)\n\n'
}

# vmstat_log: the first row is the mean since boot.
vmstat_log() {
	echo 'procs -----------memory---------- ---swap-- -----io---- -system-- ------cpu-----'
	echo ' r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st'
	for usr in 1 20 30; do
		echo " 1  0      0 2097152  1024 4096    0    0  2048     0  100  200 $usr  0 $((100 - usr))  0  0"
	done
}

# iostat_log DEVICE...: each reads 1 MiB a second.
iostat_log() {
	banner
	for _ in 1 2 3; do
		echo 'Device             tps    kB_read/s    kB_wrtn/s    kB_read    kB_wrtn'
		printf '%s 10.00 1024.00 0.00 1024 0\n' "$@"
		echo
	done
}

# free_sample MEM_LABEL SWAP_LABEL TOTAL FREE CACHE
free_sample() {
	echo '               total        used        free      shared  buff/cache   available'
	echo "$1 $3 $(($3 - $4 - $5)) $4 0 $5 $4"
	echo "$2 0 0 0"
}

stamped() {
	sed 's/^/2025-03-14 10:00:00 /'
}

test_tables_are_named_and_chosen() {
	vmstat_log >vmstat.log
	exits 0 log2series vmstat.log
	has err 'it also has cpu, memory, disks'
	is "$(column usr_pct), $(column free_mib), $(column read_mib_per_s)" '20 30, 2048 2048, 2 2'
	exits 0 log2series --table cpu vmstat.log
	is "$(column idle_pct)" '80 70'
	refuses 'has no table gpu, but cpu' log2series --table gpu vmstat.log
	exits 0 log2series --keep-first vmstat.log
	is "$(column usr_pct)" '1 20 30'
}

test_advice_leads_to_a_command_that_reads_the_log() {
	iostat_log sda >iostat.log
	vmstat_log >vmstat.log
	for log in iostat.log vmstat.log; do
		for filter in io2series smi2series irq2series; do
			refuses ' is for ' $filter $log
			exits 0 "$(sed 's/.* is for //' err)" $log
		done
	done
}

test_a_stamp_before_each_line() {
	vmstat_log | awk '{ print "2025-03-14 10:00:0" NR, $0 }' | log2series >out
	is "$(column time), $(column usr_pct)" '1741946404 1741946405, 20 30'
	iostat_log sda | stamped | log2series >out
	is "$(column read_mib_per_s)" '1 1 1 1'
	for second in 1 2; do
		echo "2025-03-14 10:00:0$second Mem: 16777216 4194304 8388608 0 4194304 12582912"
	done | meminfo2used >out
	is "$(column time), $(column used_mib)" '1741946401 1741946402, 4096.0 4096.0'
}

test_a_label_before_each_line() {
	vmstat_log | sed 's/^/0: /' | log2series >out
	is "$(column usr_pct)" '20 30'
	vmstat_log | awk '{ print "alpha: " $0; sub(/ 20  0 80/, " 60  0 40"); print "beta: " $0 }' >both.log
	refuses 'several tasks or hosts' log2series both.log
	exits 0 log2series --label beta both.log
	is "$(column usr_pct)" '60 30'
}

test_an_echoed_command_is_no_header() {
	printf '%s\n' '+ nvidia-smi --query-gpu=timestamp,index,utilization.gpu,power.draw --format=csv -l 1' \
		'timestamp, index, utilization.gpu [%], power.draw [W]' '2025/03/14 10:00:00.000, 0, 5 %, 61.00 W' | smi2series >out
	is "$(column power_w)" 61.00
}

test_a_twin_stands_in_for_a_missing_field() {
	printf '%s\n' 'timestamp, index, power.draw.average [W], power.draw.instant [W]' \
		'2025/03/14 10:00:00.000, 0, [N/A], 12.50 W' '2025/03/14 10:00:01.000, 0, 30.00 W, 44.00 W' | smi2series >out
	is "$(column power_w)" '12.50 30.00'
}

test_tools_take_turns_in_one_file() {
	for second in 1 2; do
		banner
		echo "10:00:0$((second - 1)) CPU %user %nice %system %iowait %steal %idle"
		echo "10:00:0$second all ${second}0.00 0.00 0.00 0.00 0.00 $((10 - second))0.00"
		free_sample Mem: Swap: 16777216 $((second * 1048576)) 4194304
	done >both.log
	exits 0 log2series --strict --table cpu both.log
	is "$(column usr_pct)" '10.00 20.00'
	exits 0 meminfo2used --strict both.log
	is "$(column time), $(column used_mib)" '1741946401 1741946402, 11264.0 10240.0'
}

test_a_log_that_starts_in_a_table_of_cpus_has_its_memory_read() {
	printf '%s\n' '10:00:00 CPU %user %nice %system %iowait %steal %idle' '10:00:01 all 10.00 0.00 0.00 0.00 0.00 90.00' >sar.log
	{ echo; sed 1d sar.log; cat sar.log; echo; } >cut.log
	printf '%s\n' '10:00:00 kbmemfree kbmemused %memused kbbuffers kbcached' '10:00:01 1048576 1048576 50.00 0 0' >>cut.log
	exits 0 meminfo2used cut.log
	is "$(column free_mib)" 1024.0
}

test_free_in_other_languages() {
	for labels in 'Память: Подкачка:' '内存： 交换：' 'Speicher: Swap:'; do
		# shellcheck disable=SC2086
		free_sample $labels 16777216 8388608 4194304 | meminfo2used >out
		is "$(column used_mib)" 4096.0
	done
}

test_the_unit_of_free_rests_on_the_whole_log() {
	# The first sample alone could be in KiB, as its numbers are whole pages.
	{ free_sample Mem: Swap: 515600 400000 60000; free_sample Mem: Swap: 515600 399999 60002; } >free.log
	exits 0 meminfo2used free.log
	is "$(column total_mib)" '515600.0 515600.0'
}

test_top_in_other_languages() {
	cat >top.log <<-EOF
		top - 10:00:00 up 3 min,  1 user,  load average: 0,50, 0,25, 0,10
		Tâches: 100 total,   2 en cours,  98 en veille,   0 arrêté,   0 zombie
		%Cpu(s): 12,5 ut,  2,5 sy,  0,0 ni, 85,0 id,  0,0 wa,  0,0 hi,  0,0 si,  0,0 st
		MiB Mem :   8000,0 total,   5000,0 libr,   1000,5 util,   1999,5 tamp/cache
		MiB Éch :    512,0 total,    500,0 libr,     12,0 util.   6500,0 dispo Mem
	EOF
	exits 0 log2series --table cpu top.log
	is "$(column usr_pct)" 12.5
	exits 0 log2series --table memory top.log
	is "$(column used_mib) $(column available_mib) $(column swap_used_mib)" '1000.5 6500.0 12.0'
}

test_top_with_swap_beside_memory() {
	line='MiB Mem :   8000.0 total,   5000.0 free,   1000.5 used,   1999.5 buff/cache    MiB Swap:    512.0 total,    500.0 free,     12.0 used.   6500.0 avail Mem'
	for width in 200 118; do
		printf '%s\n' 'top - 10:00:00 up 3 min,  1 user,  load average: 0.50, 0.25, 0.10' "$line" | cut -c "1-$width" >top.log
		exits 0 log2series --table memory top.log
		is "$(column used_mib) $(column total_mib) $(column swap_total_mib)" '1000.5 8000.0 512.0'
	done
}

test_a_process_is_not_charged_while_it_is_not_listed() {
	banner >pidstat.log
	for second in $(seq 10 29); do
		echo "10:00:$((second - 1)) UID PID %usr %system %guest %wait %CPU CPU Command" | sed 's/:9 /:09 /'
		echo "10:00:$second 0 100 50.00 0.00 0.00 0.00 50.00 0 steady"
		[ $((second % 5)) -ne 2 ] || echo "10:00:$second 0 200 100.00 0.00 0.00 0.00 100.00 1 bursts"
		echo
	done >>pidstat.log
	exits 0 tstat -y cpu_pct pidstat.log
	near "$(column integral) $(column covered_s)" '950 400 19 4' 0.1
}

test_sadf_that_a_spreadsheet_has_saved() {
	printf '%s\n' '# hostname,interval,timestamp,kbmemfree,kbavail,kbmemused,%memused' \
		'alpha,1,2025-03-14 10:00:00 UTC,2097152,3145728,1048576,25.00' | log2series >out
	near "$(column free_mib)" 2048 0
}

test_a_disk_counts_once_in_the_total() {
	for devices in 'nvme0c0n1 nvme0n1' 'sda1 sda dm-0' 'md0 sda'; do
		# shellcheck disable=SC2086
		iostat_log $devices | log2series >out
		is "$(awk '$2 == "all" { print $3 }' out | xargs)" '1 1'
	done
}

test_pcp_dstat_counts_in_kib() {
	cat >dstat.csv <<-EOF
		"pcp-dstat 5.3.7 CSV Output"
		"Host:","alpha",,,,"User:","sim"
		"Cmdline:","dstat -cmdn --output dstat.csv 1",,,,"Date:","14 Mar 2025 10:00:00 UTC"
		"total usage",,"memory usage",,"dsk/total",,"net/total",
		"total usage:usr","total usage:idl","used","free","dsk/total:read","dsk/total:writ","net/total:recv","net/total:send"
		,,2048,4096,,,,
		10,90,2048,4096,1024,512,1048576,0
	EOF
	exits 0 log2series dstat.csv
	is "$(column used_mib) $(column read_mib_per_s) $(column received_mib_per_s)" '2 1 1'
}

test_a_date_line_settles_the_banner() {
	{ echo 'Thu Apr  3 10:00:00 UTC 2025'; iostat_log sda | sed 's,2025-03-14,03/04/25,'; } >iostat.log
	exits 0 log2series iostat.log
	lacks err ambiguous
	between 1743674400 "$(awk 'NR == 2 { print $1 }' out)" 1743674402
}

# mean COLUMN KEY TABLE LOG: of the rows whose second field is KEY.
mean() {
	succeeds log2series --strict --table "$3" "$4" | awk -F '\t' -v name="$1" -v key="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		$2 == key { sum += $at; count++ }
		END { print sum / count }'
}

# The kernel's own counters before and after are the measure. The tools start a moment apart.
test_real_tools_agree_on_a_known_load() {
	needs vmstat iostat pidstat top sar sadf
	timeout 60 sh -c 'echo $$ >pid; while :; do :; done' &
	poll 100 0.1 test -s pid
	load=$(cat pid) tools=''
	counters() { awk '/^cpu / { for (i = 2; i <= 9; i++) all += $i; printf "%d %d ", all, $5 } /\(sh\)/ { print $14 + $15 }' /proc/stat "/proc/$load/stat"; }
	before=$(counters)
	for tool in 'vmstat 1 7' 'iostat -xt 1 7' "pidstat -ur -p $load 1 6" "top -b -d 1 -n 7 -p $load" 'sar -u -d -o sa 1 6'; do
		$tool >"${tool%% *}.log" &
		tools="$tools $!"
	done
	# shellcheck disable=SC2086
	ends_with 0 $tools
	after=$(counters) rss=$(awk '/^VmRSS/ { print $2 / 1024 }' "/proc/$load/status")
	kill "$load"
	idle=$(echo "$before $after" | awk '{ print 100 * ($5 - $2) / ($4 - $1) }')
	busy=$(echo "$before $after $(grep -c '^cpu[0-9]' /proc/stat)" | awk '{ print 100 * $7 * ($6 - $3) / ($4 - $1) }')
	for tool in vmstat iostat top sar; do
		near "$(mean idle_pct all cpu $tool.log)" "$idle" 0 15
	done
	for tool in pidstat top; do
		near "$(mean cpu_pct "$load" processes $tool.log)" "$busy" 0 30
		near "$(mean rss_mib "$load" processes $tool.log)" "$rss" 10 0.5
	done
	for form in -d -p -j; do
		sadf $form sa -- -u -d >sadf.log
		near "$(mean idle_pct all cpu sadf.log)" "$(awk '$1 == "Average:" && $2 == "all" { print $NF }' sar.log)" 0 2
	done
	log2series --table cpu vmstat.log >out
	is "$(column idle_pct)" "$(awk 'NR > 3 { print $15 }' vmstat.log | xargs)"
}

# Each sample is of 600 s, and nothing was measured from 10:10 to 10:20.
test_no_sample_reaches_back_across_a_restart() {
	for restart in '10:17:30 LINUX RESTART' "$(banner)"; do
		{
			banner
			for part in '10:00:00 10:10:00' '10:20:00 10:30:00'; do
				[ "${part% *}" = 10:00:00 ] || echo "$restart"
				printf '\n%s CPU %%user %%system %%idle\n%s all 10.00 0.00 90.00\n' "${part% *}" "${part#* }"
				printf '\n%s DEV tps rkB/s wkB/s\n%s sda 10.00 0.00 0.00\n' "${part% *}" "${part#* }"
				printf '\n%s kbmemfree kbmemused %%memused kbbuffers kbcached\n%s 10240 10240 50.00 0 0\n' "${part% *}" "${part#* }"
			done
		} >sar.log
		log2series --table cpu sar.log >out
		is "$(column usr_pct)" '10.00 nan 10.00'
		log2series --table memory sar.log >out
		is "$(column free_mib)" '10.0 nan 10.0'
		mpstat2parsed --summary sar.log >out
		is "$(column user_pct)" '10 nan 10'
		log2series --table disks sar.log | tstat -y transfers_per_s >out
		near "$(column covered_s) $(column integral)" '600 600 6000 6000' 0
	done
	printf '%s\n' '# hostname;interval;timestamp;proc/s' 'a;600;2025-03-14 10:10:00 UTC;10.00' \
		'a;-1;2025-03-14 10:17:30 UTC;LINUX-RESTART' 'a;600;2025-03-14 10:30:00 UTC;10.00' >rows.log
	printf 'a\t600\t2025-03-14 %s UTC\t-\tproc/s\t10.00\n' 10:10:00 10:30:00 >pairs.log
	{
		echo '{"sysstat": {"hosts": [{"file-date": "2025-03-14", "statistics": ['
		printf '{"timestamp": {"date": "2025-03-14", "time": "%s", "utc": 1, "interval": 600},\n"process-and-context-switch": {"proc": 10.00}}%s\n' \
			10:10:00 , 10:30:00 ']}]}}'
	} >json.log
	for log in rows.log pairs.log json.log; do
		exits 0 tstat -y forks_per_s $log
		near "$(column covered_s)" 600 0
	done
}

test_no_sample_reaches_back_across_a_report_since_boot() {
	for run in '00 01 02' '05 06 07'; do
		banner
		for second in $run; do
			printf '\n2025-03-14T10:00:%s+0000\nDevice r/s rkB/s w/s wkB/s %%util\nsda 10.00 0.00 0.00 0.00 1.00\n' "$second"
		done
	done >iostat.log
	log2series --table disks iostat.log | tstat -y reads_per_s >out
	near "$(column covered_s)" '3 3' 0
}

# procps 4.0.2 wrote these with --si on a machine of 24680144 KiB, which is 24101.7 MiB.
test_free_with_powers_of_1000() {
	header='               total        used        free      shared  buff/cache   available'
	printf '%s\n' "$header" 'Mem: 25272467 463867 24256614 14295 838746 24808599' >bare.log
	exits 0 meminfo2used bare.log
	is "$(column total_mib)" 24101.7
	has err --si
	# 25 GB are 23841.9 MiB, and 25 GiB are 25600.
	printf '%s\n' "$header" 'Mem: 25G 463M 24G 14M 838M 24G' >new.log
	sed 's/^ //' new.log >old.log
	for case in 'new.log 23841.9 KiB 25600.0' 'old.log 25600.0 kB 23841.9'; do
		# shellcheck disable=SC2086
		set -- $case
		exits 0 meminfo2used "$1"
		is "$(column total_mib)" "$2"
		has err --si
		exits 0 meminfo2used --unit "$3" "$1"
		is "$(column total_mib)" "$4"
		lacks err --si
	done
}
