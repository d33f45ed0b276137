# awk -f unchecked.awk FILE...: names the statements of shell whose failure "set -e" ignores, and
# exits with 1 if there are any.
#
#     A && B                    the failure of A ends nothing
#     ! A                       neither does the success of A
#     A || is $? 3              nor that of A here
#
# The first two are let be where their status counts: in a condition, before "||", and at the end
# of a function or a subshell. Quoted text and command substitutions are not looked into.

# Returns the line without its comment, and with an x for what is quoted or substituted. "nesting"
# has the closing character of each construct that is still open, and lasts from line to line.
function code_of(line,    code, at, c, pair, inner) {
	for (at = 1; at <= length(line); at++) {
		c = substr(line, at, 1)
		pair = substr(line, at, 2)
		inner = substr(nesting, length(nesting))
		if (nesting != "" && c == inner) {
			nesting = substr(nesting, 1, length(nesting) - 1)
			if (nesting == "")
				code = code "x"
		} else if (inner == "'") {
			continue
		} else if (c == "\\") {
			if (at++ == length(line))
				continued = 1
		} else if (pair == "$(" || pair == "${") {
			nesting = nesting (pair == "$(" ? ")" : "}")
			at++
		} else if (c == "\"" || (c == "'" && inner != "\"")) {
			nesting = nesting c
		} else if (c == "(" && inner == ")") {
			nesting = nesting ")"
		} else if (nesting == "") {
			if (c == "#" && (at == 1 || substr(line, at - 1, 1) ~ /[ \t]/))
				break
			if (pair == "<<") {
				document_end = substr(line, at + 2)
				sub(/^-? *['"]?/, "", document_end)
				sub(/[^A-Za-z_].*/, "", document_end)
			}
			code = code c
		}
	}
	return code
}

function is_unchecked(statement) {
	if (statement ~ /(^|[ \t])(if|elif|while|until) /)
		return 0
	sub(/.*\|\|/, "", statement)
	return statement ~ /&&/ || statement ~ /(^|[{)]|do|then|else)[ \t]*! /
}

function report(place) {
	print place ": set -e would not see this fail"
	found = 1
}

FNR == 1 {
	nesting = document_end = pending = whole = ""
}

document_end != "" {
	if ($0 ~ "^\t*" document_end "$")
		document_end = ""
	next
}

{
	if (pending != "" && $0 !~ /^[})]$/)
		report(pending)
	pending = ""
	if (whole == "")
		place = FILENAME ":" FNR
	continued = 0
	whole = whole " " code_of($0)
	if (nesting != "" || continued || whole ~ /(&&|\|)[ \t]*$/)
		next
	if (whole ~ /\|\| +is \$\?/)
		report(place)
	gsub(/\([^();]*\)/, "x", whole)
	gsub(/[{] [^{};]*; [}] *\|\|/, "x ||", whole)
	count = split(whole, statements, ";")
	for (i = 1; i < count; i++)
		if (is_unchecked(statements[i]))
			report(place)
	if (is_unchecked(statements[count]))
		pending = place
	whole = ""
}

END {
	if (pending != "")
		report(pending)
	exit found
}
