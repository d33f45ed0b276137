# shellcheck shell=sh disable=SC2016
# Who can read a run, which secrets it keeps, and what a folder from someone else can do.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

export TELEMETRY_DIR="$PWD/runs"

rank() {
	env OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=0 "$@"
}

test_a_new_folder_is_its_owners_alone() {
	umask 022
	exits 0 start_telemetry_run.sh --compress -- sh -c 'echo key; echo oops >&2; : >own; mkdir own.d'
	exits 0 rank start_telemetry_run.sh -- echo key
	prints_nothing find runs -mindepth 1 ! -type l -perm /077
	is "$(stat -c %a runs own own.d | xargs)" '755 644 755'
	[ -s "$(echo runs/2*/report.html)" ]
}

test_a_shared_folder_follows_the_umask() {
	umask 027
	exits 0 start_telemetry_run.sh --shared -- echo hello
	exits 0 rank start_telemetry_run.sh --shared -- echo hello
	is "$(find runs ! -type l -printf '%y%m\n' | sort -u | xargs)" 'd750 f640'
}

test_a_rank_joins_no_folder_through_a_link() {
	rank trun -o runs true
	job=$(readlink runs/latest)
	mkdir elsewhere
	rm -r runs/*
	ln -s ../elsewhere "runs/$job"
	rank trun -o runs true
	is "$(ls elsewhere)$(readlink runs/latest)" "${job}_2"
}

test_secrets_are_masked_in_every_file() {
	# The job repeats them, one of them in two writes.
	exits 0 start_telemetry_run.sh --name 'try --token=Label0' --phase '^(.*)' -- env X_SECRET=Value1 sh -c '
		echo "$@"; echo "$X_SECRET" >&2; printf Val; sleep 0.1; echo ue2' sh --token=Value2 --password 'Value3 with blanks' \
		--api-key Value4 --max-tokens=512
	is "$(head -n 1 out)" '--token=Value2 --password Value3 with blanks --api-key Value4 --max-tokens=512'
	no_match -rlE 'Value[0-9]|Label0|with blanks' runs
	is "$(cat "$(log SIMLOG)")" "$(printf '%s\n' '--token=*** --password *** --api-key *** --max-tokens=512' '***')"
	has "$(log CMD_ARGS)" "'--token=***' --password '***' --api-key '***' --max-tokens=512"
}

# masked WORD...: the arguments as a run keeps them, without their quotes.
masked() {
	trun -o runs -- true "$@" 2>/dev/null || fail "trun fails with $*"
	xargs <"$(echo runs/latest/CMD_ARGS_*)" printf '%s '
}

test_secrets_are_known_by_their_names() {
	for word in --hf_token= -Ddb.password= AWS_SECRET_ACCESS_KEY= OPENAI_KEY= PGPASSWORD= wandb.api_key= --apiKey= \
		--developer-token= RUNPOD_TOKEN= --api-keys= --env=X_SECRET= \
		--client-secret= 'https://host/?access_token=' 'Authorization: Bearer '; do
		is "$(masked "${word}x9" next)" "$word*** next "
	done
	is "$(masked https://ghp_0123456789abcdefghij@host/x ssh://git@host/x)" 'https://***@host/x ssh://git@host/x '
	is "$(masked postgres://me:x9@host/db)" 'postgres://me:***@host/db '
	is "$(masked -c 'A_TOKEN=x9 tool --password "x 9" --token $T; ls')" '-c A_TOKEN=*** tool --password "***" --token $T; ls '
	plain='--max-tokens=512 --tokenizer gpt2 --token-file f --sort-key name --eos_token=x -pass 1 --bypass=1 --no-token x --token --v '
	# shellcheck disable=SC2086 # words
	is "$(masked $plain)" "$plain"
}

test_a_secret_is_masked_where_the_job_has_quoted_it() {
	exits 0 trun -o runs -- bash -xc 'true "$@"' bash --password "Value1'Value2"
	has err Value2
	no_match -rl Value runs
}

test_what_only_starts_like_a_secret_stays_in_its_line() {
	exits 0 trun -o runs -- sh -c 'printf "\r1 it/s" >&2; sleep 0.1; printf "\r2 it/s" >&2' sh --token=sk-123456
	is "$(unstamped stderr | tr -d '\r' | xargs -d '\n' printf '[%s]')" '[1 it/s][2 it/s]'
}

test_secrets_of_a_running_process_and_of_an_old_run_are_masked() {
	sh -c ': >started; until [ -e stop ]; do sleep 0.05; done' sh --token Value1 &
	eventually test -e started
	exits 0 start_telemetry_run.sh --pid $! --duration 0.2
	: >stop
	no_match -rl Value1 runs
	has "$(log CMD_ARGS)" --token
	cp -R "$FIXTURES"/runs/format-2/2* old
	printf 'command\t./sim --token=Value2\n' >>"$(echo old/RUNINFO_*)"
	exits 0 telemetry_report.sh -o report old
	has out './sim --token=***'
	no_match -rl Value2 report
}

# Makes the run "theirs" with all its results, and the folder "mine", which nothing may change.
receive() {
	cp -R "$FIXTURES"/runs/format-2/2* theirs
	telemetry_plots.sh -q theirs
	telemetry_report.sh -q theirs >out
	mkdir -p mine/folder mine/tables
	echo precious | tee mine/file mine/folder/hosts.tsv mine/tables/ranks.tsv >mine/report.html
	cp -R mine as-it-was
}

explain_and_check() {
	exits 0 telemetry_plots.sh theirs
	exits 0 telemetry_report.sh theirs
	diff -r as-it-was mine
	prints_nothing find theirs/plots theirs/tables theirs/report.html theirs/PARSED_* -type l
	[ -s theirs/report.html ]
}

test_no_result_is_written_through_a_link() {
	receive
	for victim in file folder absent; do
		for result in theirs/plots/* theirs/tables/* theirs/report.html theirs/PARSED_*; do
			[ -f "$result" ]
			ln -sfn "$PWD/mine/$victim" "$result"
		done
		explain_and_check
	done
	rm -r theirs/plots theirs/tables
	ln -s ../mine/folder theirs/plots
	ln -s ../mine/folder theirs/tables
	explain_and_check
}

test_no_run_is_reached_through_a_link() {
	mkdir received
	cp -R "$FIXTURES"/runs/format-2/2* mine
	cp -R mine as-it-was
	cp -R mine received/real
	ln -s ../mine received/linked
	exits 0 telemetry_plots.sh received
	has err 'received/linked: is a link'
	diff -r as-it-was mine
}

test_no_log_leads_to_the_users_files() {
	receive
	ln -sf ../mine/file "$(echo theirs/machine_*)"
	mkdir theirs/rank.0
	ln -s ../../mine/file theirs/rank.0/tree_a.dat
	gzip <"$(echo theirs/tree_*)" >theirs/rank.0/tree_b.dat.gz
	rm theirs/report.html
	telemetry_report.sh theirs >out 2>err || :
	diff -r as-it-was mine
	lacks theirs/report.html precious
}

test_runinfo_names_no_path_to_write_to() {
	receive
	for file in theirs/RUNINFO_* theirs/DURATION_*; do
		printf 'folder\t%s\nname\t../../mine/file\n' "$PWD/mine" >>"$file"
	done
	explain_and_check
	exits 0 trun -o runs --note "folder=$PWD/mine" --tree tree --then 'telemetry_report.sh "$TRUN_FOLDER"' -- sleep 0.2
	diff -r as-it-was mine
	[ -s runs/latest/report.html ]
}
