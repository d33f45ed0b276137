# Writes `samples` samples of the log of a `tool`, with random values of realistic sizes.
function some(most) { return most * rand() ^ 3 }
function whole(most) { return int(some(most)) }
function stamp(form) { return strftime(form, 1798865350 + sample, 1) }
function banner() { if (!sample) print "Linux 6.1.0 (node1) \t2027-01-02 \t_x86_64_\t(64 CPU)\n" }
function numbers(count, form, most,    text) {
	while (count--) text = text sprintf(form, some(most))
	return text
}

function vmstat() {
	if (sample % 21 == 0) print "procs -----------memory---------- ---swap-- -----io---- -system-- ------cpu----- -----timestamp-----\n" \
		" r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st                 UTC"
	printf "%2d %2d %6d %6d %6d %6d    0    0%s%s%s %s\n", whole(64), whole(4), 1024, 4 * whole(5e6), 4 * whole(1e5), 4 * whole(5e6),
		numbers(2, " %5d", 1e5), numbers(2, " %4d", 1e5), numbers(5, " %2d", 100), stamp("%F %T")
}

function iostat(    i) {
	banner()
	print stamp("%FT%T+0000") "\navg-cpu:  %user   %nice %system %iowait  %steal   %idle\n       " numbers(6, " %7.2f", 100) "\n"
	print "Device            r/s     rkB/s   rrqm/s  %rrqm r_await rareq-sz     w/s     wkB/s   wrqm/s  %wrqm w_await wareq-sz" \
		"     d/s     dkB/s   drqm/s  %drqm d_await dareq-sz     f/s f_await  aqu-sz  %util"
	for (i = 0; i < 8; i++) printf "nvme%dn1      %s%s\n", i, numbers(20, " %8.2f", 9000), numbers(2, " %6.2f", 100)
	print "\n"
}

function iostat_json(    i) {
	print sample ? "\t\t\t\t," : "{\"sysstat\": {\n\t\"hosts\": [\n\t\t{\n\t\t\t\"statistics\": ["
	print "\t\t\t\t{\n\t\t\t\t\t\"timestamp\": \"" stamp("%FT%T+0000") "\",\n\t\t\t\t\t\"disk\": ["
	for (i = 0; i < 8; i++)
		printf "\t\t\t\t\t\t{\"disk_device\": \"nvme%dn1\", \"tps\": %.2f, \"kB_read/s\": %.2f, \"kB_wrtn/s\": %.2f, \"kB_dscd/s\": 0.00, " \
			"\"kB_read\": %d, \"kB_wrtn\": %d, \"kB_dscd\": 0}%s\n", i, some(9000), some(1e5), some(1e5), whole(1e5), whole(1e5), i < 7 ? "," : ""
	print "\t\t\t\t\t]\n\t\t\t\t}"
}

function pidstat(    i, now) {
	banner()
	now = stamp("%T")
	print now "      UID       PID    %usr %system  %guest   %wait    %CPU   CPU  Command"
	for (i = 0; i < 20; i++) printf "%s     1000 %9d%s %5d  worker-%d\n", now, 4000 + i, numbers(5, " %7.2f", 100), whole(64), i
	print ""
}

function top(    i) {
	print "top - " stamp("%T") " up 3 days,  2:47,  1 user,  load average: 1.20, 0.81, 0.45\nTasks: 200 total,   2 running, 198 sleeping"
	print "%Cpu(s): 40.0 us,  2.5 sy,  0.0 ni, 56.0 id,  1.0 wa,  0.0 hi,  0.5 si,  0.0 st\n"
	print "    PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND"
	for (i = 0; i < 200; i++) printf "%7d alice     20   0 %7d %6d %6d S%s   0:00.74 worker-%d\n", 4000 + i, whole(9e6), whole(9e5), whole(9e4), numbers(2, " %5.1f", 100), i
	print ""
}

function sar(    i, now) {
	banner()
	now = stamp("%T")
	if (!sample) print "04:49:09        IFACE   rxpck/s   txpck/s    rxkB/s    txkB/s   rxcmp/s   txcmp/s  rxmcst/s   %ifutil"
	for (i = 0; i < 4; i++) printf "%s         eth%d%s      0.00      0.00      0.00%s\n", now, i, numbers(4, " %9.2f", 1e5), numbers(1, " %9.2f", 100)
}

function sadf(    i, now) {
	now = stamp("%F %T UTC")
	if (!sample) print "# hostname;interval;timestamp;CPU;%user;%nice;%system;%iowait;%steal;%idle"
	for (i = -1; i < 16; i++) printf "node1;1;%s;%d%s\n", now, i, numbers(6, ";%.2f", 100)
}

function sadf_pairs(    i, j, now, names) {
	now = stamp("%F %T UTC")
	split("%user %nice %system %iowait %steal %idle", names, " ")
	for (i = 0; i < 16; i++) for (j = 1; j <= 6; j++) printf "node1\t1\t%s\tcpu%d\t%s\t%.2f\n", now, i, names[j], some(100)
}

function dstat() {
	if (!sample) print "\"Dstat 0.7.2 CSV output\"\n\"epoch\",\"total cpu usage\",,,,,\"memory usage\",,,,\"dsk/total\",,\"net/total\",\n" \
		"\"epoch\",\"usr\",\"sys\",\"idl\",\"wai\",\"stl\",\"used\",\"buff\",\"cach\",\"free\",\"read\",\"writ\",\"recv\",\"send\""
	printf "%d.292%s%s\n", 1798865350 + sample, numbers(5, ",%.3f", 100), numbers(8, ",%.1f", 2e9)
}

function docker(    i) {
	print "CONTAINER ID   NAME       CPU %     MEM USAGE / LIMIT     MEM %     NET I/O             BLOCK I/O   PIDS"
	for (i = 0; i < 8; i++) printf "1f570e81644%d   worker-%d   %.2f%%     %.2fMiB / 7.702GiB   %.2f%%     %.2fkB / %.2fMB   0B / 0B     7\n", i, i, some(400), some(999), some(100), some(999), some(999)
}

function turbostat(    i) {
	print "Core\tCPU\tAvg_MHz\tBusy%\tBzy_MHz\tTSC_MHz\tIPC\tIRQ\tCoreTmp\tPkgWatt"
	for (i = -1; i < 16; i++) printf "%s\t%s\t%d\t%.2f\t%d\t2496\t%.2f\t%d\t%d\t%.2f\n", i < 0 ? "-" : i, i < 0 ? "-" : i, whole(3000), some(100), whole(3000), some(3), whole(9000), whole(90), some(200)
}

function tegrastats() {
	printf "%s RAM %d/6834MB (lfb 27x4MB) SWAP 542/3417MB (cached 2MB) CPU [%s0%%@1190] EMC_FREQ 0%% GR3D_FREQ %d%% AUX@36.5C CPU@40C GPU@%.1fC VDD_IN %dmW/5542mW VDD_SOC 1234mW/1234mW\n",
		stamp("%m-%d-%Y %T"), whole(6000), numbers(5, "%d%%@1190,", 100), whole(100), some(90), whole(15000)
}

function dcgmi(    i) {
	if (sample % 20 == 0) print "#Entity   GPUTL        SMACT        TENSO        DRAMA        FBUSD        POWER\nID"
	for (i = 0; i < 8; i++) printf "GPU %d     %-12d%s %-12d %.3f\n", i, whole(100), numbers(3, " %-12.3f", 1), whole(80000), some(700)
}

function smi_report(    i, j) {
	print "\n==============NVSMI LOG==============\n\nTimestamp                                 : " stamp("%a %b %e %T %Y")
	for (i = 0; i < 4; i++) {
		printf "GPU 00000000:%d1:00.0\n    FB Memory Usage\n        Total                             : 81559 MiB\n        Used                              : %d MiB\n", i, whole(80000)
		printf "    Utilization\n        Gpu                               : %d %%\n        Memory                            : %d %%\n    ECC Errors\n", whole(100), whole(100)
		for (j = 0; j < 40; j++) print "            SRAM Correctable              : 0"
	}
}

function rocm(    i) {
	print "device,Temperature (Sensor edge) (C),Average Graphics Package Power (W),GPU use (%),VRAM Total Memory (B),VRAM Total Used Memory (B)"
	for (i = 0; i < 8; i++) printf "card%d,%.1f,%.1f,%d,68702699520,%.0f\n", i, some(90), some(500), whole(100), some(6e10)
}

function rocm_json(    i) {
	for (i = 0; i < 8; i++)
		printf "%s\"card%d\": {\"Temperature (Sensor edge) (C)\": \"%.1f\", \"Average Graphics Package Power (W)\": \"%.1f\", \"GPU use (%%)\": \"%d\"}", i ? ", " : "{", i, some(90), some(500), whole(100)
	print "}"
}

function prmon() {
	if (!sample) print "Time\twtime\tstime\tutime\tpss\trss\tswap\tvmem\trchar\tread_bytes\twchar\twrite_bytes"
	printf "%d\t%d\t%d\t%d%s\n", 1798865350 + sample, sample, sample / 10, 3 * sample, numbers(8, "\t%d", 2e9)
}

function own(    i, now) {
	now = stamp("%F %T")
	if (!sample) print "timestamp,container,cpu_percent (%),mem_usage (MiB),net_input (B),loss"
	for (i = 0; i < 4; i++) printf "%s,worker-%d,%.2f,%.1f,%d,%.5f\n", now, i, some(400), some(9000), whole(2e9), some(9)
}

BEGIN {
	srand(1)
	for (sample = 0; sample < samples; sample++) {
		if (tool == "vmstat") vmstat()
		else if (tool == "iostat") iostat()
		else if (tool == "iostat_json") iostat_json()
		else if (tool == "pidstat") pidstat()
		else if (tool == "top") top()
		else if (tool == "sar") sar()
		else if (tool == "sadf") sadf()
		else if (tool == "sadf_pairs") sadf_pairs()
		else if (tool == "dstat") dstat()
		else if (tool == "docker") docker()
		else if (tool == "turbostat") turbostat()
		else if (tool == "tegrastats") tegrastats()
		else if (tool == "dcgmi") dcgmi()
		else if (tool == "smi_report") smi_report()
		else if (tool == "rocm") rocm()
		else if (tool == "rocm_json") rocm_json()
		else if (tool == "prmon") prmon()
		else own()
	}
}
