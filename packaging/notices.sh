#!/bin/sh
# Prints the notices and licences of all that is linked into the given packages,
# for the system that GOOS and GOARCH name.
#   notices.sh PACKAGE...
set -eu
. packaging/common.sh

# quote TITLE FILE
quote() {
	printf '\n======== %s\n\n' "$1"
	cat "$2"
}

# With cgo on, so that the tray app's window libraries are listed.
CGO_ENABLED=1 "$GO" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' "$@" >"$work/linked"
sort -u "$work/linked" >"$work/modules"

echo "Tunic $version includes the following work of others."

find core/detect -type f -name 'NOTICE*' | sort >"$work/files"
[ -s "$work/files" ] || fail "the word lists under core/detect have no NOTICE"
while read -r file; do quote "Data for detection" "$file"; done <"$work/files"

quote Fonts assets/fonts/OFL.txt
quote PDFium core/attach/pdf/NOTICE
# PDFium's module comes without these. docs/releasing.md says where to get them.
for file in core/attach/pdf/licences/*; do
	[ ! -f "$file" ] || quote "PDFium: ${file##*/}" "$file"
done

# Some distributions take LICENSE out of GOROOT. This is the same text.
quote "Go's runtime and standard library" "$("$GO" list -m -f '{{.Dir}}' golang.org/x/sys)/LICENSE"

# Below a module's top too: that is where vendored C code and fonts keep theirs.
while read -r module release folder; do
	(cd "$folder" && find . -name testdata -prune -o -type f ! -name '*.go' \
		\( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print) | LC_ALL=C sort >"$work/files"
	[ -s "$work/files" ] || fail "$module $release has no licence file"
	while read -r file; do quote "$module $release: ${file#./}" "$folder/$file"; done <"$work/files"
done <"$work/modules"
