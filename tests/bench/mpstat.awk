# mpstat -P ALL to the lines of PARSED_sys_util
NF == 12 && $2 != "CPU" { printf "%s%s %s %s %s", $2 == "all" ? end : " ", $1, $2, $3, $12; end = "\n" }
END { print "" }
