# shellcheck shell=sh
# People's own CSV and TSV. 2025-03-14 10:00:00 UTC is 1741946400.

# table LINE...: reads them, and leaves the series in "out".
table() {
	printf '%s\n' "$@" >own.csv
	exits 0 log2series own.csv
}

test_own_time_is_found_in_any_place_and_form() {
	while read -r header first second; do
		table "$header" "$first" "$second"
		is "$(column time), $(column load)" '1741946400 1741946461, 1 2'
	done <<-EOF
		load,stamp 1,2025-03-14T10:00:00Z 2,2025-03-14T10:01:01Z
		Time;load;Date 10:00:00;1;14.03.2025 10:01:01;2;14.03.2025
		date|time|load 20250314|100000|1 20250314|100101|2
		timestamp,load 20250314100000,1 20250314100101,2
		boot_time,sampled_at,load 1741940000,1741946400,1 1741940000,1741946461,2
		start_time,now,load 2025-03-14T09:00:00,2025-03-14T10:00:00,1 2025-03-14T09:00:00,2025-03-14T10:01:01,2
	EOF
	table timestamp,load '2025-03-14 10:00:00,250,1' '2025-03-14 10:00:01,500,2'
	is "$(column time), $(column load)" '1741946400.250 1741946401.500, 1 2'
	table 'load,elapsed (ms)' 1,500 2,1500
	near "$(column time)" '0.5 1.5' 0
}

test_the_duration_of_steps_is_no_time() {
	printf '%s\n' 'batch,Time (s),loss' 1,9.5,3 2,4.2,2 3,4.4,2 4,4.1,1 >steps.csv
	exits 1 log2series steps.csv
	is_empty out
}

test_own_units_are_read_from_names_and_cells() {
	table 'when,RAM (GiB),power [mW],used,heat' '1741946400,1.5,70000,900M,40 °C' '1741946401,2,500,1.5G,41 °C'
	is "$(column ram_mib), $(column power_w), $(column used_mib), $(column heat_c)" '1536 2048, 70 0.5, 900 1536, 40 41'
	table time,size '1741946400,512 MB' '1741946401,1.5 GB'
	is "$(column size_mb)" '512 1500'
}

test_cells_that_are_no_single_number_are_left_out() {
	table timestamp,pod,load,share,memory '1741946400,a,1,250m,1MiB / 2GiB' '1741946401,a,2,500m,3MiB / 2GiB'
	is "$(head -n 1 out | xargs)" 'time pod load'
	has err 'share is left out'
	has err 'memory is left out'
}

test_thousands_are_never_decimals() {
	table stamp,rss_kib '1741946400,"2,048"' '1741946401,"1,048,576"' 1741946402,512.5
	is "$(column rss_kib)" '2048 1048576 512.5'
	table 'stamp;rss_kib;load' '1741946400;2.048;0,5' '1741946401;1.048.576;1,25'
	is "$(column rss_kib), $(column load)" '2048 1048576, 0.5 1.25'
	printf 'stamp\trss_kib\n1741946400\t2,048\n1741946401\t3,072\n' >doubt.tsv
	refuses thousands log2series doubt.tsv
	exits 0 log2series --decimal . doubt.tsv
	is "$(column rss_kib)" '2048 3072'
}

test_a_bad_cell_costs_only_itself() {
	table stamp,a,b 1741946400,1,2 '1741946401,#VALUE!,4' 1741946402,5,6
	is "$(column a), $(column b)" '1 nan 5, 2 4 6'
	printf '%s\n' 'timestamp, index, utilization.gpu [%], power.draw [W]' '2025/03/14 10:00:00.000, 0, 1 %, 20.00 W' \
		'2025/03/14 10:00:01.000, 0, oops, 30.00 W' >gpu.csv
	exits 0 smi2series gpu.csv
	is "$(column util_pct), $(column power_w)" '1 nan, 20.00 30.00'
}

test_whole_numbers_are_keys_only_if_they_take_turns() {
	table timestamp,cpu,load 1741946400,0,5 1741946400,1,6 1741946401,0,7 1741946401,1,8
	is "$(column cpu)" '0 1 0 1'
	table timestamp,pid,cpu 1741946400,11,37 1741946400,12,2 1741946401,11,41 1741946401,12,9
	is "$(column pid), $(column cpu_value)" '11 12 11 12, 37 2 41 9'
}

test_names_like_a_gpu_log_make_none() {
	table timestamp,container,gpu_utilization 1741946400,web,0 1741946400,db,40 1741946401,web,1 1741946401,db,41
	is "$(column container)" 'web db web db'
	no_match -w gpu out
	# These are GB, and nvidia-smi would have written whole MiB.
	table timestamp,gpu_id,gpu_util,memory_used,memory_total 1741946400,0,30,10.5,80 1741946401,0,30,11.5,80
	lacks out _mib
	is "$(column memory_used)" '10.5 11.5'
}

test_a_header_may_come_again_but_not_change() {
	table stamp,a,b 1741946400,1,2 '"stamp","a","b"' 1741946401,3,4
	is "$(column a)" '1 3'
	is_empty err
	printf '%s\n' stamp,b,a 1741946402,6,5 >>own.csv
	refuses 'other columns than the first' log2series own.csv
	is "$(column a)" '1 3'
}

test_a_sweep_has_a_bar_for_each_row() {
	printf 'n\tduration_s\n16\t0.25\n32\t0.5\n64\t2\n' | tplot -T svg >sweep.svg
	for label in 16 32 64; do has sweep.svg ">$label<"; done
	lacks sweep.svg '>112<'
}

test_a_row_of_units_is_part_of_the_header() {
	table time,power ms,mW 0,1000 500,2000
	near "$(column time) $(column power_w)" '0 0.5 1 2' 0
	is_empty err
}

test_elapsed_time_beats_a_stamp_that_stands_still() {
	table start_time,elapsed,load '2025-03-14 10:00:00,0,3' '2025-03-14 10:00:00,1,4'
	is "$(column time)" '0 1'
}

test_the_days_of_a_spreadsheet_are_no_seconds() {
	printf '%s\n' Time,power_w 45730.41666667,100 45730.41736111,100 45730.41805556,100 >days.csv
	refuses "a spreadsheet's number" tstat days.csv
}

test_devices_with_stamps_of_their_own_are_keys() {
	awk 'BEGIN { print "timestamp,device_index,draw_w"; for (t = 10; t < 20; t++) print "17419464" t ".000,0,100\n17419464" t ".005,1,300" }' >two.csv
	exits 0 tstat two.csv
	near "$(column integral)" '900 2700' 0.1
}

test_a_state_is_charged_only_its_own_time() {
	awk 'BEGIN { print "timestamp,phase,draw_w"; for (t = 10; t < 60; t++) print "17419464" t, (t % 5 == 4 ? "eval,100" : "train,300") }' | tr ' ' , >states.csv
	exits 0 tstat states.csv
	near "$(column integral | xargs -n 1 | sort -n | xargs)" '1000 11700' 0.1
}

test_clocks_that_are_written_short() {
	table time,load 100058,1 100059,2 100100,3
	is "$(column time)" '0 1 2'
	printf '%s\n' time,load 12:59:58,1 12:59:59,2 01:00:00,3 >noon.csv
	refuses 'no AM or PM' log2series noon.csv
}

test_a_count_of_rows_makes_no_gpus() {
	table timestamp,index,temperature,power 1741946400,0,20,80 1741946401,1,21,81 1741946402,2,22,82
	no_match -w gpu out
	is "$(column power)" '80 81 82'
}
