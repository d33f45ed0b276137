# shellcheck shell=sh
# io2series, irq2series, perf2series and procpoll --changed, beyond their fixtures.

# disks TIME MIB NAME...: a sample in which each disk has read so much.
disks() {
	echo $((1798865350 + $1))
	sectors=$(($2 * 2048))
	shift 2
	for name; do
		echo "8 0 $name 1 0 $sectors 1 1 0 0 1 0 0 1"
	done
}

# interfaces TIME MIB NAME...
interfaces() {
	echo $((1798865350 + $1))
	bytes=$(($2 * 1048576))
	shift 2
	for name; do
		echo "$name: $bytes 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0"
	done
}

# rates KEY=VALUE...: rate_per_s of the rows of "out" that fit.
rates() {
	awk -F '\t' -v wanted="$*" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(wanted, pair, /[ =]/); next }
		{ for (i = 1; i < n; i += 2) if ($at[pair[i]] != pair[i + 1]) next; print $at["rate_per_s"] }' out | xargs
}

test_io_totals_count_nothing_twice() {
	for case in '2:sda sda1 sda10 sdaa dm-0 md127 md127p1 loop3 zram0 bcache0' '2:nvme0n1 nvme0n1p1 nvme0n10' \
		'2:nvme0c0n1 nvme0c1n1 nvme0n1 nvme0n1p1' '1:nvme0n1 nvme0c0n1' '2:xvda1 xvdb' '1:mmcblk0 mmcblk0p1' 'nan:loop0'; do
		# shellcheck disable=SC2086
		{
			disks 0 5 ${case#*:}
			disks 1 6 ${case#*:}
		} | io2series --strict --all >out
		is "$(column source) $(column read_mib_per_s) $(column sent_mib_per_s)" "all ${case%%:*} nan"
	done
	for case in '2:lo eno1 eno2 bond0 bond0.100 eno1.7 br0 docker0 veth12ab vlan5 tun0 cali1f' '1:lo eth0' '2:ib0 ib0.8001'; do
		# shellcheck disable=SC2086
		{
			interfaces 0 5 ${case#*:}
			interfaces 1 6 ${case#*:}
		} | io2series --strict --all >out
		is "$(column received_mib_per_s) $(column busy_pct)" "${case%%:*} nan"
	done
}

test_io_of_devices_that_come_and_go() {
	{
		disks 0 1 sda
		disks 1 2 sda sdb
		disks 2 3 sda sdb
		disks 3 4 sdb
		disks 4 9 sda sdb
	} | io2series --strict >out
	is "$(column source)" 'sda all sda sdb all sdb all sdb all'
	is "$(column read_mib_per_s)" '1 1 1 1 2 1 1 5 5'
}

test_io_across_a_wrap_a_reboot_and_odd_stamps() {
	for sample in 0:4095 1:2 2:900 60:1 61:3 61:4 63:7 50:8 51:9; do
		interfaces "${sample%:*}" "${sample#*:}" eth0
	done | io2series --strict -a >out
	is "$(column received_mib_per_s)" '3 898 nan 2 2 1'
}

test_io_of_a_damaged_sample_goes_into_the_next() {
	{
		disks 0 1 sda sdb
		disks 1 2 sda sdb | sed '/sda/s/ 1 0 .*//'
		disks 2 5 sda sdb
		disks 3 6 sda
	} | io2series -a >out 2>err
	is "$(column time) $(column read_mib_per_s)" '1798865352 4'
	has err 'stdin:5: not a row'
	has err 'the last sample lacks rows'
	disks 0 1 sda >log
	refuses 'two samples' io2series log
}

test_irq_of_two_snapshots_and_hotplug() {
	printf '%s\n' 'CPU0 CPU1 CPU2' '9: 10 20 30 APIC  acpi' 'ERR: 0' >first
	printf '%s\n' 'CPU0 CPU2' '9: 14 50 APIC  acpi, usb' 'ERR: 6' >second
	printf '%s\n' 'CPU0 CPU1 CPU2' '9: 14 90 52 APIC  acpi, usb' 'ERR: 6' >third
	printf '%s\n' 'CPU0 CPU1 CPU2' '9: 14 98 52 APIC  acpi, usb' 'ERR: 6' >fourth
	irq2series --strict --interval 2 --date @1798865350 first second third fourth >out
	is "$(rates cpu=0 source=9); $(rates cpu=1 source=9); $(rates cpu=2 source=9)" '2 0 0; 4; 10 1 0'
	is "$(rates cpu=all source=all); $(rates cpu=1 source=all); $(rates source=ERR)" '12 1 4; 4; 3 0 0'
	has out 'acpi, usb'
	irq2series --all first second 2>err >out
	is "$(column cpu); $(column source)" 'all all 0 2 all; 9 ERR all all all'
	irq2series second first 2>err >out
	is "$(rates cpu=all source=9)" nan
}

test_procpoll_leaves_out_what_has_not_changed() {
	printf 'a 1\nb 1\n' >polled
	procpoll --changed -i 0.05 polled >log &
	poller=$!
	trap 'kill $poller' EXIT
	eventually grep -qx '\.\.\.' log
	printf 'a 2' 1<>polled
	eventually grep -qx 'a 2' log
	echo 'c 1' >>polled
	eventually grep -qx 'c 1' log
	is "$(grep '^[abc]' log | xargs)" 'a 1 b 1 a 2 a 2 b 1 c 1'
	exits 2 procpoll --changed --keys a polled
}

test_real_counters_in_one_log() {
	[ -s /proc/diskstats ] || grep -q . /proc/diskstats || skip 'no disks'
	grep -q CPU0 /proc/interrupts || skip 'no interrupts'
	procpoll --changed -i 0.1 -c 4 /proc/diskstats /proc/net/dev /proc/interrupts /proc/softirqs >log
	io2series --strict --all log >out
	is "$(column source)" 'all all all'
	irq2series --strict log >out
	gained=$(awk '$1 == "TIMER:" { for (sum = 0; NF > 1; NF--) sum += $NF; if (!n++) first = sum } END { print sum - first }' log)
	first=$(date -d "$(head -n 1 log)" +%s.%N)
	between $((gained - 1)) "$(awk -v last="$first" '$2 != "all" { next }
		$3 == "TIMER" { rate = $4 } $3 == "soft" { sum += rate * ($1 - last); last = $1 } END { print sum + 0 }' out)" $((gained + 1))
}

test_perf_keys() {
	for case in 'CPU12,:12' 'S0-D0-C3,2,:S0-D0-C3' 'S1,16,:S1' 'N0,8,:N0' 'CPU12      :12' 'S1     16     :S1'; do
		case $case in *,*) row='20,50,msec,task-clock,5,100,00,,' ;; *) row='20.50 msec task-clock  ' ;; esac
		printf '  0.500000000%s%s%s\n' "$(echo "$row" | cut -c 3 | tr . ' ')" "${case%:*}" "$row" | perf2series --strict >out 2>err
		is "$(column cpu) $(column rate_per_s)" "${case#*:} 41"
	done
	for name in sh 7z 'Web Content' 'kworker/0:1-events' '(sd-pam)' :41 a,b; do
		for row in "1.000000000,$name-41,7,,faults,5,100.00,," "1.000000000     $name-41      7      faults  "; do
			echo "$row" | perf2series --strict >out 2>err
			is "$(column pid) $(column event) $(column event_count) $(column name)" "41 faults 7 $name"
		done
	done
}

test_perf_pairs_instructions_with_their_cycles() {
	printf '1.000000000,%s,5,100.00,%s\n' CPU0,100,,cpu-cycles , CPU1,200,,cpu-cycles , CPU0,10,,cycles:k , \
		CPU0,300,,instructions , CPU1,300,,instructions , CPU0,5,,instructions:k , CPU0,50,,cpu-cycles , \
		CPU0,9,,cpu_atom/instructions/ '0.90,insn per cycle' CPU0,10,,cpu_atom/cycles/ , CPU0,7,,branch-instructions , |
		perf2series --strict >out 2>err
	is "$(column instructions_per_cycle)" 'nan nan nan 3 1.5 0.5 nan 0.9 nan nan'
	has out 'cpu-cycles#2'
}

test_perf_of_a_process_that_sleeps() {
	printf '%s.000000000,%s,,faults,%s,,\n' 1 '<not counted>' 0,100.00 2 7 5,100.00 3 '<not counted>' 0,100.00 \
		4 '<not counted>' 0,0.00 | perf2series --strict >out 2>err
	is "$(column rate_per_s); $(column running_pct)" 'nan 7 0 nan; nan 100 nan 0'
}

test_perf_times() {
	printf '%s.000000000,10,,faults,5,100.00,,\n' 50 52 54 >rows
	perf2series rows >out 2>err
	is "$(column time | cut -d . -f 1); $(column rate_per_s)" '50; nan 5 5'
	printf '# started on Sat Jan  2 04:49:10 2027\n2.000000000,10,,faults,5,100.00,,\n' >log
	sed s/49:10/50:10/ log | cat log - | perf2series --tz Europe/Vienna >out
	is "$(column time)" '1798861752.000000 1798861812.000000'
	perf2series --date @1798865350.25 log >out
	is "$(column time)" 1798865352.250000
	echo '3.000000000,10,,faults,5,all,,' >>log
	refuses 'log:3: not a row' perf2series --strict log
	printf "\n Performance counter stats for 'true':\n\n  0.40 msec task-clock\n" >totals
	refuses 'perf stat -I' perf2series totals
	echo '{"interval" : 1.000141268, "counter-value" : "1.386951"}' >json
	refuses JSON perf2series json
}

test_real_perf() {
	perf stat -e task-clock -o log true 2>err || skip 'perf cannot count here'
	for form in '-x,' '-x;' -B; do
		perf stat -I 100 "$form" -e task-clock,page-faults -o log sleep 0.25
		perf2series --strict log >out
		is "$(awk '/page-faults/ { print $3 }' out)" \
			"$(awk -F '[ ,;]+' '/page-faults/ { sub(/^ +/, ""); print $2 != "<not" ? last = $2 : last == "" ? "nan" : 0 }' log)"
		between $(($(date +%s) - 200)) "$(column time | cut -d ' ' -f 1)" $(($(date +%s) + 1))
	done
}

test_procpoll_names_the_files() {
	printf 'a 1\nb 2\n' >one
	echo 'c 3' >two
	exits 0 procpoll -H -c 1 one two
	is "$(sed 1d out)" "$(grep -H '' one two)"
}

test_a_damaged_line_of_pressure_is_no_zero() {
	sed 's/io:some.*total=1100000/io:so/' "$FIXTURES"/proc_pressure/pressure.changed.txt >log
	exits 0 tstat -y io_some_pct log
	has err 'not a line of /proc/pressure'
	is "$(column count)" 2
}

# With three tasks for each core, some always wait.
test_stalls_are_recorded_drawn_and_reported() {
	grep -qs some /proc/pressure/cpu || skip 'no /proc/pressure'
	# shellcheck disable=SC2016
	exits 0 start_telemetry_run.sh -o runs -- sh -c \
		'for _ in $(seq $((3 * $(nproc)))); do timeout 2.5 sh -c "while :; do :; done" & done; wait'
	exits 0 tstat -y cpu_some_pct runs/latest
	between 50 "$(column max)" 100
	has runs/latest/report.html 'Host stalls (%)'
	is "$(find runs/latest/plots/ -name 'PLOT_pressure_*.png' | wc -l)" 1
}
