# shellcheck shell=sh disable=SC2154,SC2016 # ../run sets the variables, and awk has its own
# log2series on the log of each tool. The peer prints the same columns and converts their units, but
# turns no stamp into seconds, adds no totals and checks nothing.

# tool NAME SAMPLES SEPARATOR PROGRAM
tool() {
	[ -s "tool-$1" ] || { mawk -v tool="$1" -v samples="$2" -f "$peers/tool-logs.awk" >tool.part && mv tool.part "tool-$1"; }
	printf 'BEGIN { FS = "%s"; OFS = "\\t"; OFMT = "%%.4f"; k = 1024; m = k * k }\n%s\n' "$3" "$4" >"tool-$1.awk"
	compare "log2series, $1 / mawk" "tool-$1" "log2series tool-$1" "mawk -f tool-$1.awk tool-$1"
}

tool vmstat 500000 ' ' '$1 ~ /^[0-9]/ { print $18 " " $19, $13, $14, $16, $17, $15, $1, $2, $4 / k, $5 / k, $6 / k, $3 / k, $7 / k, $8 / k, $9 / k, $10 / k, $11, $12 }'
tool iostat 30000 ' ' 'NF == 1 { t = $1 } NF == 23 && $1 != "Device" { print t, $1, $3 / k, $9 / k, $15 / k, $2, $8, $22, $23, $6, $12 }'
tool iostat_json 40000 '[:,\"]+' '/timestamp/ { t = $4 $5 $6 } /disk_device/ { print t, $4, $10 / k, $13 / k, $16 / k, $7 }'
tool pidstat 30000 ' ' '$3 ~ /^[0-9]/ { print $1, $3, $8, $4, $5, $7, $10 }'
tool top 3000 ' ' '$1 == "top" { t = $3 } $1 ~ /^[0-9]/ { print t, $1, $9, $6 / k, $5 / k, $7 / k, $10, $12 }'
tool sar 120000 ' ' '$3 ~ /^[0-9]/ { print $1, $2, $5 / k, $6 / k, $3, $4, $10 }'
tool sadf 50000 ';' '!/^#/ { print $3, $4 < 0 ? "all" : $4, $5, $6, $7, $8, "nan", "nan", $9, "nan", "nan", $10 }'
tool sadf_pairs 12000 '\t' '{ v[$5] = $6 } $5 == "%idle" { print $3, substr($4, 4), v["%user"], v["%nice"], v["%system"], v["%iowait"], "nan", "nan", v["%steal"], "nan", "nan", $6 }'
tool dstat 400000 ',' '/^[0-9]/ { print $1, $2, $3, $5, $6, $4, $7 / m, $10 / m, $8 / m, $9 / m, $11 / m, $12 / m, $13 / m, $14 / m }'
tool docker 60000 ' ' 'function mib(x) { return x * (x ~ /MiB/ ? 1 : x ~ /GiB/ ? k : x ~ /kB/ ? 1e3 / m : x ~ /MB/ ? 1e6 / m : 1 / m) }
	/^CONT/ { t++; next } { print t, $2, $3 + 0, mib($4), mib($6), $7 + 0, mib($8), mib($10), mib($11), mib($13), $14 }'
tool turbostat 60000 '\t' '/^Core/ { t += 5; next } { print t, $2 == "-" ? "all" : $2, $4, $3, $5, $6, $7, $8, $9, $10 }'
tool tegrastats 250000 ' ' '{ split($4, ram, "/"); n = split(substr($12, 2), cpu, ","); busy = 0; for (i = 1; i <= n; i++) busy += cpu[i]
	print $1 " " $2, 100 - busy / n, ram[1], ram[2] + 0, $8 + 0, $16 + 0, substr($19, 5) + 0, $21 / 1000 }'
tool dcgmi 80000 ' ' '$1 == "GPU" { t += $2 == 0; print t, $2, $3, $7, $8, 100 * $4, 100 * $5, 100 * $6 }'
tool smi_report 6000 ' ' '/^Timestamp/ { t = $0 } /^GPU/ { g = $2 } /^    [A-Z]/ { s = $1 } s == "FB" && $1 == "Total" { a = $3 } s == "FB" && $1 == "Used" { u = $3 }
	s == "Utilization" && $1 == "Gpu" { b = $3 } s == "Utilization" && $1 == "Memory" { print t, g, b, $3, u, a }'
tool rocm 100000 ',' '/^device/ { t++; next } { print t, substr($1, 5), $4, $6 / m, $5 / m, $3, $2 }'
tool rocm_json 50000 '\"' '{ for (i = 2; i < NF; i += 14) print NR, substr($i, 5), $(i + 12), $(i + 8), $(i + 4) }'
tool prmon 400000 '\t' 'NR > 1 { s = $3 + $4; print $1, "all", 100 * (s - l) / ($1 - t), s, $4, $3, $5 / k, $6 / k, $8 / k, $7 / k, $10 / m, $12 / m, $9 / m, $11 / m; l = s; t = $1 }'
tool own 200000 ',' 'NR > 1 { print $1, $2, $3, $4, $5 / m, $6 }'
