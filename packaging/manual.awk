# Turns one command's --help into roff. `command` is empty for the program itself.

function escaped(text,    out, i, c) {
	for (i = 1; i <= length(text); i++) {
		c = substr(text, i, 1)
		out = out (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c == "`" ? "\\(ga" : c)
	}
	return "\\&" out
}

BEGIN { print (command == "" ? ".SH DESCRIPTION" : ".SS " name " " command) }

!NF { paragraph = 1; block = ""; next }
/^Use ".* --help"/ || /^ +-h, --help / || /^  help  / { next }
/^[A-Z][A-Za-z ]*:$/ { block = $0; next }

{
	text = $0
	sub(/^ +/, "", text)
	gap = match(text, /  +/)
}

# A flag or a command, and what it does.
/^ / && gap && block != "Examples:" && block != "Usage:" {
	if (block != "Available Commands:" || command == "")
		print ".TP\n\\fB" escaped(substr(text, 1, gap - 1)) "\\fR\n" escaped(substr(text, gap + RLENGTH))
	paragraph = 1
	next
}

paragraph { print ".PP"; paragraph = 0 }
block == "Usage:" { print "\\fB" escaped(text) "\\fR\n.br"; next }
/^ / { print ".nf\n" escaped($0) "\n.fi"; next }
{ print escaped(text) }
