# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# What recording costs, against a shell loop.

# What starting and stopping cost is taken out, by the difference of a long and a short recording.
# shellcheck disable=SC2016 # for the inner shell
loop='mpstat -P ALL 1 "$0" & for _ in $(seq "$0"); do
	echo "$(date "+%Y/%m/%d %T")" $(grep -E "^(Mem|Buffers|Cached|Shmem:|SRecl)" /proc/meminfo); sleep 1; done; wait'
record='start_telemetry_run.sh --no-plots -o out -- sleep'
# shellcheck disable=SC2086
echo "$(cpu_ms $record 62) $(cpu_ms $record 2) $(cpu_ms sh -c "$loop" 62) $(cpu_ms sh -c "$loop" 2)" | mawk '{
	printf "%-42s %6s %9.2f %9.2f %6.1fx\n", "recording, CPU per second / shell loop", "-",
		($1 - $2) / 60, ($3 - $4) / 60, ($3 - $4) / ($1 - $2)
}'

# The output goes through two processes and into two logs, where tee has one of each.
seq 10000000 >lines
echo "$(cpu_ms trun -o out --stamped output -- cat lines) $(cpu_ms sh -c 'cat lines | tee copy | mawk "{ print 1580930972.0, \$0 }" >stamped')" | mawk '{
	printf "%-42s %6s %9.0f %9.0f %6.1fx\n", "10 M lines of output, CPU / tee and awk", "-", $1, $2, $2 / $1
}'
rm -r lines copy stamped out

# A job that does nothing but print. Alone it writes blocks, which no stamp could be given to.
cc -O2 -x c -o flood - <<'END'
#include <stdio.h>
int main(void) { for (int i = 0; i < 3000000; i++) printf("%d\n", i); }
END
flood="sh -c 'trun -o out --stamped output ./flood >lines'"
compare '3 M printf, recorded / alone' - "$flood" "sh -c './flood >lines'"
compare '3 M printf, recorded / stdbuf -oL' - "$flood" "sh -c 'stdbuf -oL ./flood >lines'"
rm -r flood lines out
