# shellcheck shell=sh disable=SC2016
# GPUs of AMD and Intel, and the rest of a node, in files that are laid out as the kernel's
# documentation has them.

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"

# put FOLDER FILE=TEXT...: a reader sees each file whole, as in sysfs.
put() {
	folder=root/$1
	shift
	mkdir -p "$folder"
	for pair; do
		printf '%b\n' "${pair#*=}" >new
		mv new "$folder/${pair%%=*}"
	done
}

# amd_card MINOR KFD_NODE ID BUSY
amd_card() {
	put "sys/class/drm/renderD$1/device" "uevent=DRIVER=amdgpu\nPCI_SLOT_NAME=0000:c$2:00.0" "unique_id=$3" \
		'product_name=AMD Instinct MI210' "gpu_busy_percent=$4" mem_busy_percent=12 \
		mem_info_vram_used=2147483648 mem_info_vram_total=68702699520
	put "sys/class/drm/renderD$1/device/hwmon/hwmon$2" power1_average=412000000 power1_cap=560000000 \
		temp1_input=54000 freq1_input=1700000000 freq2_input=1600000000
	put "sys/class/kfd/kfd/topology/nodes/$2" "properties=simd_count 440\ndrm_render_minor $1" "gpu_id=100$2"
}

# sample COMMAND...: starts it, and waits for its header and first row in "rows".
sample() {
	"$@" >rows &
	eventually has_lines rows 2
}

# gain COLUMN: the integral of a rate in "rows".
gain() {
	awk -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
		NR > 2 && $at != "nan" { sum += $at * ($1 - last) } { last = $1 } END { print sum }' rows
}

test_amd_cards_are_numbered_as_rocm_does_and_have_their_units() {
	amd_card 128 3 aaaa 10
	amd_card 129 2 bbbb 97
	exits 0 gpupoll --root root -c 1
	has out ', 0, GPU-bbbb, 97, 12, 2048, 65520, 412.00, 560.00, 54, 1700, 1600, '
	has out ', 1, GPU-aaaa, 10, '
	has out ', AMD Instinct MI210'
	smi2series --strict out >series
	is "$(column util_pct series)" '97 10'
}

test_the_power_of_two_dies_is_not_charged_to_one() {
	amd_card 128 2 aaaa 10
	put sys/class/drm/renderD128/device device=0x740c
	exits 0 gpupoll --root root -c 1
	has out ', 65520, [N/A], [N/A], 54, '
}

test_a_process_is_on_the_amd_cards_where_it_has_memory() {
	amd_card 128 2 aaaa 10
	amd_card 129 3 bbbb 97
	put sys/class/kfd/kfd/proc/4711 vram_1002=0 vram_1003=1073741824
	put proc/4711 'cmdline=lmp\0-in\0secret'
	exits 0 gpupoll --root root -c 1 --processes
	is "$(sed 1d out | cut -d , -f 2-)" ' GPU-bbbb, 4711, 1024, [N/A], lmp'
}

test_rocr_visible_devices_says_which_amd_card_is_the_jobs() {
	amd_card 128 2 aaaa 10
	amd_card 129 3 bbbb 97
	ROCR_VISIBLE_DEVICES=1 exits 0 trun -o runs --collect \
		'gpu_detail=smipoll $TRUN_FOLDER "gpupoll --root root" "gpupoll --root root -p"' -- sleep 2
	explain
	is "$(sed 1d tables/gpus.tsv | cut -f 2,3,9,10)" '1	97	GPU-bbbb	AMD Instinct MI210'
}

# client PID DESCRIPTOR ID BUSY_CYCLES TOTAL_CYCLES: as the driver xe writes it.
client() {
	mkdir -p "root/proc/$1/fd"
	ln -sf /dev/dri/renderD129 "root/proc/$1/fd/$2"
	put "proc/$1/fdinfo" "$2=drm-driver:\txe\ndrm-client-id:\t$3\ndrm-pdev:\t0000:03:00.0
drm-resident-gtt:\t192 KiB\ndrm-resident-vram0:\t524288 KiB
drm-cycles-ccs:\t$4\ndrm-total-cycles-ccs:\t$5\ndrm-engine-capacity-ccs:\t4"
}

test_an_intel_card_has_the_load_and_memory_of_its_clients_once() {
	put sys/class/drm/renderD128/device 'uevent=DRIVER=i915\nPCI_SLOT_NAME=0000:00:02.0'
	put sys/class/drm/renderD129/device 'uevent=DRIVER=xe\nPCI_SLOT_NAME=0000:03:00.0' device=0x0bd5
	put sys/class/drm/renderD129/device/tile0/gt0/freq0 act_freq=1600
	client 4711 5 10 0 0
	client 4711 6 10 0 0
	sample gpupoll --root root
	client 4711 5 10 3000 1000
	client 4711 6 10 3000 1000
	eventually grep -q ', 0, GPU-0000:03:00.0, 75, \[N/A\], 512, .*, 1600, ' rows
	kill $!
	lacks rows 00:02.0
}

test_no_card_is_an_error() {
	mkdir root
	! command -v nvidia-smi || skip 'this machine has a GPU'
	exits 1 gpupoll --root root --check
	refuses 'found neither' gpupoll --root root
	exits 1 nodepoll --root root --check
	refuses 'found no' nodepoll --root root
}

# nfs READ WRITTEN: one file system, which is mounted twice and read from between the two lines.
nfs() {
	put proc/self 'mountinfo=22 1 0:21 / /proc rw - proc proc rw
40 1 0:53 / /home rw shared:9 - nfs4 s:/home rw\n41 1 0:53 /a /a rw - nfs4 s:/home/a rw' \
		"mountstats=device proc mounted on /proc with fstype proc
device s:/home mounted on /home with fstype nfs4 statvers=1.1\n\tbytes:\t9 9 0 0 $1 $2 7 7
device s:/home/a mounted on /a with fstype nfs4 statvers=1.1\n\tbytes:\t9 9 0 0 $(($1 + 4096)) $2 7 7"
}

test_counters_of_a_node_have_their_units_and_may_wrap() {
	put sys/class/infiniband/mlx5_0/ports/1/counters port_rcv_data=1000 port_xmit_data=0
	put sys/class/infiniband/mlx5_1/ports/1/counters port_rcv_data=0 port_xmit_data=0
	put sys/class/powercap/intel-rapl:0 name=package-0 energy_uj=262113328850 max_energy_range_uj=262143328850
	put sys/class/powercap/intel-rapl:0:0 name=core energy_uj=0
	put sys/class/powercap/intel-rapl:0:1 name=dram energy_uj=0
	put sys/cray/pm_counters 'energy=5000 J 1698765432100000 us'
	put sys/devices/system/cpu/cpufreq/policy0 scaling_cur_freq=2000000
	put sys/devices/system/cpu/cpufreq/policy1 scaling_cur_freq=3000000
	nfs 0 0
	sample nodepoll --root root
	put sys/class/infiniband/mlx5_0/ports/1/counters port_rcv_data=$((1000 + (25 << 20))) port_xmit_data=$((10 << 20))
	put sys/class/infiniband/mlx5_1/ports/1/counters port_rcv_data=$((25 << 20))
	put sys/class/powercap/intel-rapl:0 energy_uj=70000000
	put sys/class/powercap/intel-rapl:0:0 energy_uj=80000000
	put sys/class/powercap/intel-rapl:0:1 energy_uj=20000000
	put sys/cray/pm_counters 'energy=5600 J 1698765433100000 us'
	nfs $((30 << 20)) $((5 << 20))
	eventually has_lines rows $(($(wc -l <rows) + 2))
	kill $!
	for pair in ib_received_mib_per_s=200 ib_sent_mib_per_s=40 nfs_read_mib_per_s=30 nfs_written_mib_per_s=5 \
		cpu_package_w=100 cpu_dram_w=20 node_w=600; do
		near "$(gain "${pair%=*}")" "${pair#*=}" 10
	done
	is "$(tail -n 1 rows | cut -f 9)" 2500
}

test_the_energy_of_a_node_is_in_the_summary_and_its_power_in_the_plots() {
	mkdir run
	printf '%s\t%s\n' field value start 1798865000 end 1798872200 >run/facts.tsv
	awk 'BEGIN { print "time\tcpu_package_w\tnode_w"; for (t = 0; t <= 7200; t += 10) print 1798865000 + t "\t400\t1500" }' \
		>run/node_sensors.tsv
	explain run
	has summary 'Host energy 3 kWh'
	has report.html 'Host power'
}
