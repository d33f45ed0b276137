# shellcheck shell=sh disable=SC2016
# NVIDIA's GPUs, through a stand-in for NVML. The top of its source tells its cards and scenes.

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"

export STAND_IN_CARDS=ab STAND_IN_PROCESSES="$PWD/processes" TELEMETRY_DIR="$PWD/runs"

# load_stand_in [FLAG]
load_stand_in() {
	[ -f "${NVML_INCLUDE-}/nvml.h" ] || skip 'NVML_INCLUDE names no folder with nvml.h'
	mkdir lib
	cc -std=gnu23 -shared -fPIC -isystem "$NVML_INCLUDE" "$@" -o lib/libnvidia-ml.so.1 "$SUPPORT/programs/nvml/stand_in.c"
	LD_LIBRARY_PATH=$PWD/lib
}

# Leaves the last of seven samples of card a in "out". Counters have been read twice by then.
poll() {
	succeeds gpupoll -c 7 | smi2series --strict | awk 'NR == 1; $2 == 0 { last = $0 } END { print last }' >out
}

# values COLUMN...
values() {
	for name; do printf '%s\n' "$(column "$name" "${FROM:-out}")"; done | xargs
}

# It holds 300 MiB on the first card that it sees, for $0 seconds.
job='echo "$(echo "$STAND_IN_CARDS" | cut -c 1) $$ 300" >>processes; sleep $0'

test_each_reading_of_nvml_has_its_column_and_unit() {
	load_stand_in
	poll
	is "$(values util_pct mem_util_pct mem_used_mib mem_total_mib temp_c sm_clock_mhz mem_clock_mhz)" '90 41 1000 81920 61 1980 2619'
	near "$(values power_limit_w power_capped_pct hw_slowdown_pct)" '700 100 0' 0
	near "$(values sm_active_pct sm_occupancy_pct tensor_active_pct dram_active_pct)" '65.5 25 45 35' 0
	near "$(values pcie_rx_mb_per_s pcie_tx_mb_per_s nvlink_mb_per_s)" '1048.576 104.8576 10485.76' 0 0.5
	near "$(column power_w)" 100 10
}

test_a_card_before_hopper_has_traffic_but_no_activity() {
	load_stand_in
	STAND_IN=ampere poll
	is "$(values sm_active_pct pcie_rx_mb_per_s pcie_tx_mb_per_s)" 'nan 256 128'
	near "$(column nvlink_mb_per_s)" 2048 10
}

test_a_function_that_nvml_lacks_costs_only_its_column() {
	load_stand_in -DOLD
	poll
	is "$(values util_pct mem_used_mib temp_c sm_active_pct)" '90 1000 nan nan'
	near "$(column power_w)" 77 0
}

test_a_job_gets_the_card_that_it_uses_with_its_model() {
	load_stand_in
	CUDA_VISIBLE_DEVICES=0 exits 0 record -- sh -c "$job" 4
	prints_nothing complaints
	explain
	is "$(column uuid tables/gpus.tsv) $(column name tables/gpus.tsv)" 'GPU-a Stand-in'
	near "$(FROM=tables/gpus.tsv values util_pct sm_active_pct peak_mib)" '90 65.5 1000' 0.1
	# At 100 W. On a busy machine, the first reading of the 4 s can be a second late.
	between 290 "$(column energy_j tables/gpus.tsv)" "$(cell phases all total_s | awk '{ print 102 * $1 }')"
	has "$(log gpu_apps)" ', job, sh, 300, 33'
	exits 0 gpumemfilter --strict --series "$(log gpu_apps)"
}

# ranks CARDS...: a rank for each, which sees those as its own from 0 on.
ranks() {
	rank=0 pids=
	for cards; do
		env SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=$# SLURM_PROCID=$rank SLURM_LOCALID=$rank \
			STAND_IN_CARDS="$cards" CUDA_VISIBLE_DEVICES=0 start_telemetry_run.sh -- \
			sh -c 'until [ -e stop ]; do sleep 0.1; done & '"$job; wait" 5 2>>err &
		rank=$((rank + 1)) pids="$pids $!"
	done
	eventually sh -c '[ "$(grep -h ", job, " runs/slurm*/*/gpu_apps* | cut -d , -f 3 | sort -u | wc -l)" = $0 ]' $#
	: >stop
	# shellcheck disable=SC2086
	ends_with 0 $pids
	explain runs/slurm-7.0
}

test_cards_of_each_task_are_all_recorded() {
	load_stand_in
	ranks a b c d
	is "$(cut -f 3,9 tables/gpus.tsv | sed 1d | sort -r | xargs)" '90 GPU-a 80 GPU-b 70 GPU-c 60 GPU-d'
	near "$(cell phases all gpu_util_pct)" 75 0 5
	has summary --gpus=4
	near "$(cell phases all gpu_peak_mib)" 10000 0.1
	no_match -E 'gpu-(lost|unused)' tables/findings.tsv
}

test_the_rank_that_writes_the_logs_needs_no_card() {
	load_stand_in
	export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2
	SLURM_PROCID=0 SLURM_LOCALID=0 STAND_IN_CARDS='' start_telemetry_run.sh -- sh -c 'until [ -e stop ]; do sleep 0.1; done' 2>err &
	eventually sh -c 'ls runs/slurm*/*/sys_mem*'
	SLURM_PROCID=1 SLURM_LOCALID=1 STAND_IN_CARDS=b CUDA_VISIBLE_DEVICES=0 start_telemetry_run.sh -- sh -c "$job" 5 2>>err
	: >stop
	ends_with 0 $!
	explain runs/slurm-7.0
	is "$(cut -f 3,6,9,10 tables/gpus.tsv | sed 1d | xargs)" '80 2000 GPU-b Stand-in'
	has runs/slurm-7.0/*/gpu_apps* ', job, sh, '
}

test_a_card_that_two_ranks_see_counts_once() {
	load_stand_in
	ranks a b b
	is "$(column uuid tables/gpus.tsv | xargs -n 1 | sort | xargs)" 'GPU-a GPU-b'
	near "$(cell phases all gpu_peak_mib)" 3000 0.1
}

test_a_mig_instance_has_its_memory_and_none_of_the_cards_energy() {
	load_stand_in
	STAND_IN=mig CUDA_VISIBLE_DEVICES=MIG-a exits 0 record -- sh -c "$job" 2
	explain
	is "$(sed 1d tables/gpus.tsv | cut -f 3,6-9 | xargs)" 'nan 700 9728 nan MIG-a'
	has summary 'not measurable'
	has summary 'GPU energy not measured'
}

test_a_card_that_is_busy_for_a_neighbour_is_said_to_be() {
	load_stand_in
	echo "a $$ 900" >processes
	STAND_IN_CARDS=a exits 0 record -- sleep 3
	explain
	has summary '90% busy for processes that were not recorded'
	lacks summary 'none used'
}

test_a_card_of_the_job_that_works_for_a_container_is_not_advised_away() {
	load_stand_in
	echo "b $$ 900" >processes
	CUDA_VISIBLE_DEVICES=0,1 exits 0 record -- sh -c "$job" 6
	explain
	has summary '1 busy for processes that were not recorded'
	has summary 'may be the job'
	no_match -E 'unused|--gpus' summary
}

test_a_neighbours_card_that_a_rank_sees_is_not_the_jobs() {
	load_stand_in
	echo "e $$ 900" >processes
	ranks ae b
	is "$(column uuid tables/gpus.tsv | xargs -n 1 | sort | xargs)" 'GPU-a GPU-b'
}

test_a_lost_card_costs_only_its_own_rows() {
	load_stand_in
	STAND_IN=lost exits 0 record -- sleep 5
	explain
	has_finding gpu-lost 'GPU 1'
	smi2series "$(log gpu_detail)" 2>/dev/null | awk '$2 == 0 { last = $1 } END { print last }' >last
	near "$(cat last)" "$(field end)" 0 2
}

test_a_slow_driver_is_waited_for_beside_the_job() {
	load_stand_in
	STAND_IN=slow exits 0 record -- sh -c "$job" 4
	prints_nothing complaints
	has "$(log gpu_detail)" ', 1, GPU-b, 80, 41, 2000, 81920, '
}

test_a_call_that_hangs_costs_only_the_gpu_logs() {
	load_stand_in
	STAND_IN=hangs exits 7 record -- sh -c 'sleep 4; exit 7'
	explain
	near "$(meminfo2used "$(log sys_mem)" | tail -n 1 | cut -f 1)" "$(field end)" 0 2
	eventually sh -c '! grep -lsxz "TRUN_FOLDER=$PWD/runs/.*" /proc/[0-9]*/environ | grep .'
}

test_nvml_without_a_driver_is_one_line_and_no_advice() {
	load_stand_in
	STAND_IN_CARDS='' CUDA_VISIBLE_DEVICES=0 exits 0 record -- sleep 6
	is "$(complaints | wc -l)" 1
	has err "cannot reach NVIDIA's driver"
	explain
	has summary 'its GPUs were not recorded'
}
