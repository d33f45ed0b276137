# perf stat -I -x, -A to counts, rates and instructions per cycle
BEGIN { FS = "," }
$1 != time { seconds = $1 - time; time = $1 }
$5 == "cycles" { cycles[$2] = $3 }
{
	printf "%.6f\t%s\t%s\t%s\t%.3f\t%s\t%s\n", $1, substr($2, 4), $5, $3, $3 / seconds, $7,
		$5 == "instructions" ? sprintf("%.3f", $3 / cycles[$2]) : "nan"
}
