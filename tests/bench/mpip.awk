# Of one mpiP report: the seconds in each call, for a mean rank.
/^@---/ { tasks = /MPI Time/; sites = /Callsite Time/ }
tasks && $1 ~ /^[0-9]/ { ranks++ }
sites && $3 == "*" { time[$1] += $4 * $6 / 1000 }
END { for (call in time) printf "%.6f %s\n", time[call] / ranks, call }
