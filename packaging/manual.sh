#!/bin/sh
# Prints a program's man page, made from its own --help.
#   manual.sh PROGRAM
set -eu
program=$1
name=${program##*/}

# In the C locale Fyne logs a complaint, which would end up in the page.
ask() { env LC_ALL=en_US.UTF-8 "$program" "$@" 2>&1; }
release=$(ask --version)

# section [COMMAND...] prints the help of a command, and of those below it.
section() (
	help=$(ask "$@" --help)
	printf '%s\n' "$help" | awk -v name="$name" -v command="$*" -f "$(dirname "$0")/manual.awk"
	below=$(printf '%s\n' "$help" | awk '/^Available Commands:/ { on = 1; next } !NF { on = 0 } on && $1 != "help" && $1 != "completion" { print $1 }')
	[ $# -gt 0 ] || [ -z "$below" ] || echo '.SH COMMANDS'
	for command in $below; do section "$@" "$command"; done
)

case $name in
tunic) summary='use hosted language models without telling them who you are' ;;
tunicd) summary="run and administer Tunic's servers" ;;
tunic-desktop) summary="Tunic's tray app" ;;
*) echo "usage: $0 PATH/tunic|tunicd|tunic-desktop" >&2; exit 2 ;;
esac

cat <<END
.TH $(echo "$name" | tr '[:lower:]' '[:upper:]') 1 "" "$release" "Tunic"
.nh
.ad l
.SH NAME
$name \\- $summary
END
section
echo '.SH SEE ALSO'
printf '.BR %s (1)\n' tunic tunicd tunic-desktop | grep -v " $name "
