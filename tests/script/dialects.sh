# shellcheck shell=sh
# Every dialect gives its golden series, also as people save it.

# shellcheck source=tests/support/dialects.sh
. "$SUPPORT/dialects.sh"

# each_fixture COMMAND...: every log gives its series after it has gone through the command.
each_fixture() {
	fixtures=$(dialect_logs | grep .)
	for fixture in $fixtures; do
		echo "$fixture"
		"$@" <"$FIXTURES/$fixture" >log
		filter=$(filter_for "$fixture")
		if [ "$filter" = none ]; then
			consumers_agree log "$(golden_for "$fixture")"
		else
			$filter --strict --date '2027-01-02 04:49:10' log >out
			diff "$(golden_for "$fixture")" out
		fi
	done
}

test_no_log_of_a_dialect_is_passed_over_for_its_name() {
	for folder in $(dialect_folders); do
		is "$(dialect_logs_in "$folder")" "$(cd "$FIXTURES" && printf '%s\n' "$folder"/*)"
	done
}

test_dialects() {
	each_fixture cat
}

test_dialects_with_crlf() {
	each_fixture sed 's/\r*$/\r/'
}

test_dialects_with_a_byte_order_mark() {
	each_fixture sed '1s/^\(\xef\xbb\xbf\)*/\xef\xbb\xbf/'
}

test_dialects_gzipped() {
	each_fixture gzip
}

test_dialects_with_blank_lines_and_a_title() {
	each_fixture sed '1s/^\(\xef\xbb\xbf\)*/Run of Tuesday\nuser@node:~$ .\/watch.sh\n/; /^|   [01]  Tesla/!G'
}

test_parsed_is_the_same_in_every_dialect() {
	for fixture in "$FIXTURES"/sysstat/cpus.* "$FIXTURES"/sysstat/cpus-[n2s]* "$FIXTURES"/mpstat_json/*; do
		exits 0 mpstat2parsed "$fixture"
		diff "$GOLDEN/cpus.parsed" out
		is_empty err
	done
}

test_nine_locales() {
	for fixture in "$FIXTURES"/locales/*; do
		mpstat2parsed --series --strict --date 2027-01-02 "$fixture" >out
		is "$(column time)" "$(printf '179886535%s\n' 0 0 0 1 1 1 2 2 2 | xargs)"
		is "$(column idle_pct)" "$(awk '/^04/ && !/CPU/ { print $NF }' "$fixture" | tr , . | xargs)"
	done
}

test_real_mpstat_in_several_locales() {
	set -- en_US de_DE fr_FR fi_FI ja_JP ko_KR
	mkdir locales
	for locale; do
		localedef -i "$locale" -f UTF-8 "locales/$locale.UTF-8" &
	done
	wait
	before=$(date +%s)
	for locale; do
		LOCPATH=$PWD/locales LC_ALL=$locale.UTF-8 TZ=Asia/Tokyo mpstat -P ALL 1 2 >"$locale" &
	done
	wait
	has de_DE ',00'
	has ja_JP '秒'
	for locale; do
		mpstat2parsed --series --strict --tz Asia/Tokyo "$locale" >out
		between "$before" "$(column time | cut -d ' ' -f 1)" "$(date +%s)"
		is "$(column idle_pct)" "$(awk '/^[0-9]/ && !/CPU/ { print $NF }' "$locale" | tr , . | xargs)"
	done
}

test_real_mpstat_json_and_sar() {
	S_TIME_FORMAT=ISO mpstat -o JSON -A 1 2 >json &
	S_TIME_FORMAT=ISO sar -u ALL -r ALL -P ALL 1 2 >report
	wait
	mpstat2parsed --series --strict json >out
	is "$(column idle_pct)" "$(sed -n 's/.*{"cpu".*"idle": \([0-9.]*\)}.*/\1/p' json | xargs)"
	mpstat2parsed --series --strict report >out
	is "$(column usr_pct)" "$(awk '/^[0-9]/ && NF == 12 && $2 != "CPU" { print $3 }' report | xargs)"
	meminfo2used --strict report >out
	total=$(awk '/^MemTotal/ { printf "%.1f", $2 / 1024 }' /proc/meminfo)
	is "$(column total_mib)" "$total $total"
}

test_real_free_and_procpoll() {
	total=$(awk '/^MemTotal/ { printf "%.1f", $2 / 1024 }' /proc/meminfo)
	for flag in -k -b -w; do
		free $flag | meminfo2used --strict >out
		is "$(column total_mib)" "$total"
	done
	procpoll -i 0.05 -c 3 /proc/meminfo | meminfo2used --strict >out
	is "$(column total_mib)" "$total $total $total"
}

test_samples_with_no_stamp_keep_the_fraction_of_the_date() {
	for _ in 1 2; do
		printf '%s\n' '      total    used    free  shared  buff/cache  available' 'Mem: 16777216 4194304 12582912 0 0 12582912'
	done >log
	exits 0 meminfo2used --date @1798865350.25 --interval 0.5 log
	is "$(column time | xargs printf '%.2f ')" '1798865350.25 1798865350.75 '
}
