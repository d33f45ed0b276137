# shellcheck shell=sh disable=SC2154,SC2016 # ../run sets the variables
# What watching nine processes costs, in CPU per second: 1 ms is 0.1% of a core. And what a block costs.

# The nine wake up all the time, so nothing about them stays as it was.
sh -c 'for _ in 1 2 3 4 5 6 7 8; do burden until procmon.stop until procmon.stop until procmon.stop \
	until procmon.stop until procmon.stop & done; wait' &
nine=$!
sleep 1

# per_second COMMAND...: by the difference of a long and a short run, without the cost of starting.
per_second() {
	echo "$(cpu_ms timeout 22.5 "$@" || true) $(cpu_ms timeout 2.5 "$@" || true)" | mawk '{ print ($1 - $2) / 20 }'
}

# against LABEL OURS PEER
against() {
	env time -f %M -o peak.txt timeout 2.5 procmon -p $nine >/dev/null || true
	tail -n 1 peak.txt | mawk -v label="$1" -v ours="$2" -v peer="$3" '{
		printf "%-42s %6s %9.2f %9.2f %6.1fx %7.1f\n", label, "-", ours, peer, peer / ours, $1 / 1024
	}'
}

alone=$(per_second procmon -p $nine)
! command -v pidstat >/dev/null || against 'procmon, CPU per second / pidstat' "$alone" \
	"$(per_second pidstat -druw -p "$(pgrep -d , -P $nine),$nine" 1)"
! command -v prmon >/dev/null || against 'procmon, CPU per second / prmon -m' "$alone" \
	"$(per_second prmon -m -i 1 -p $nine)"
strangers=$(for _ in $(seq 2000); do
	sleep 60 >/dev/null &
	echo $!
done)
against 'procmon among 2000 others / among none' "$(per_second procmon -p $nine)" "$alone"
# shellcheck disable=SC2086 # a list of pids
kill $strangers
: >procmon.stop
wait $nine
rm procmon.stop

cc -O2 -o pairs "$peers/../support/programs/pairs.c" -I"$build/include" -L"$build/lib" -Wl,-rpath,"$build/lib" -lprocmon
PROCMON_DIR=out ./pairs | mawk '{ printf "a block: %s us in a tight loop, %s us with work between the calls\n", $1, $2 }'
