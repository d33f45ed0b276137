# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# Pictures in HTML, and their cursor.

# shellcheck source=/dev/null
. "$SUPPORT/pictures.sh"

# browse SCRIPT FRAGMENT...: runs the script on a page of the fragments. What it gives to say() is
# left in "said", a line each.
browse() {
	needs chromium
	script=$1
	shift
	{
		echo '<!doctype html><meta charset="windows-1252">'
		cat "$@"
		cat <<-EOF
			<pre id="said"></pre><script>
			const plots = document.querySelectorAll(".tplot");
			const say = (text) => (said.textContent += "\nsaid " + text + "\n");
			const read = (plot) => say(plot.querySelector(".tplot-cursor").hidden ? "hidden" :
			  [...plot.querySelectorAll(".tplot-row")].map((row) => row.innerText.replace(/\s+/g, " ")).join("; "));
			const key = (plot, key) => plot.dispatchEvent(new KeyboardEvent("keydown", { key }));
			// At a place across and down a box of the picture.
			function point(plot, selector, across, down, type = "pointermove", pointerType = "mouse") {
			  const box = plot.querySelector(selector).getBoundingClientRect();
			  plot.dispatchEvent(new PointerEvent(type, { pointerType,
			    clientX: box.left + across * box.width, clientY: box.top + down * box.height }));
			}
			$script
			</script>
		EOF
	} >page.html
	dump_dom page.html 900,900 | sed -n 's/^said //p' >said
}

test_html_cursor() {
	rows 'time gpu a_w' 'for (t = 0; t <= 100; t++) { print t, 0, 10 * t; print t, 1, (t < 50 ? 7 : "nan") }' >gpus
	rows 'time cpu b_pct' 'for (t = 0; t <= 100; t++) for (c = 0; c < 20; c++) print t, c, 2 * c' >cpus
	spans 'print 0, "phase", 50, "Read"; print 50, "phase", 50, "Solve"' >marks
	tplot --from 0 --to 100 --marks marks -o one.html gpus
	tplot --from 0 --to 100 -o two.html cpus
	browse '
		const [one, two] = plots;
		read(one);
		point(one, "image", 0.251, 3); read(one);
		point(one, "image", 0.751, 3, "pointerdown", "touch"); point(one, "image", 0, 0, "pointerleave", "touch"); read(one);
		for (let i = 0; i < 6; i++) key(one, "ArrowRight");
		read(one);
		read(two);
		point(two, "image", 0.501, 0.875); read(two);
		key(two, "ArrowUp"); key(two, "ArrowUp"); read(two);
		point(two, "image", 0, 0, "pointerleave"); read(two);
		say(one.offsetWidth === document.body.offsetWidth && one.querySelector("svg").clientWidth === one.offsetWidth);
	' one.html two.html
	sed 's/\(time [0-9]*\)\.[0-9] s/\1 s/' said >rounded
	diff - rounded <<-EOF
		hidden
		time 25 s; phase Read; gpu 0 250; gpu 1 7
		time 75 s; phase Solve; gpu 0 750
		time 76 s; phase Solve; gpu 0 760
		hidden
		time 50 s; cpu 2 4
		time 50 s; cpu 4 8
		hidden
		true
	EOF
}

test_html_keeps_text_as_text() {
	text='</script><img/src=x>é&amp;<!--'
	rows 'time pid a_w name' "for (t = 0; t <= 100; t++) print t, 1, 5, \"$text\"" >series
	spans "print 0, \"phase\", 100, \"$text\"" >marks
	tplot -t "$text" -l "$text" --marks marks -o text.html series
	is "$(grep -c '</script>' text.html) $(tr -d '\t\n -~' <text.html | wc -c)" '1 0'
	lacks text.html '<img'
	lacks text.html 'http'
	browse 'point(plots[0], "image", 0.5, 3); read(plots[0]); say(document.images.length)' text.html
	escaped='&lt;/script&gt;&lt;img/src=x&gt;é&amp;amp;&lt;!--'
	has said "phase $escaped; $escaped (pid 1) 5"
	is "$(tail -n 1 said)" 0
}

test_html_of_a_noisy_week_is_small() {
	rows 'time gpu a_pct b_w c_mib d_c' 'for (t = 0; t < 604800; t += 200) for (g = 0; g < 8; g++)
		print t, g, (rand() < 0.3 ? "nan" : 100 * rand()), 700 * rand(), 80000 * rand(), 90 * rand()' >gpus
	rows 'time cpu e_pct' 'for (t = 0; t < 604800; t += 600) for (c = 0; c < 128; c++) print t, c, 100 * rand()' >cpus
	tplot -y a_pct -y b_w -y c_mib -y d_c -y e_pct -y e_pct -y e_pct -y e_pct -o week.html gpus cpus
	between 200000 "$(wc -c <week.html)" 1200000
}
