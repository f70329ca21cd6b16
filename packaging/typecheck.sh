#!/bin/sh
# Type-checks the macOS and Windows code on any system. It cannot see files that
# need cgo or a real window: those are compiled only when the app is packaged.
set -eu
. packaging/common.sh
export CGO_ENABLED=0

GOOS=windows GOARCH=amd64 "$GO" build -trimpath -tags ci ./...

# Two of Fyne's darwin files need Apple's SDK even under the ci tag. In a copy,
# Fyne's own fallbacks for other systems take their place.
"$GO" mod download fyne.io/fyne/v2
cp -R "$("$GO" list -m -f '{{.Dir}}' fyne.io/fyne/v2)" "$work/fyne"
chmod -R u+w "$work/fyne"
for stem in widget/scroller_behavior app/theme; do
	stem=$work/fyne/internal/$stem
	rm "$stem"_darwin.*
	grep -v '^//go:build' "${stem}_other.go" >"${stem}_darwin.go"
done
cp go.mod go.sum "$work"
"$GO" mod edit -replace "fyne.io/fyne/v2=$work/fyne" "$work/go.mod"
# -trimpath keeps the copy's changing path out of the build cache's keys.
GOOS=darwin GOARCH=arm64 "$GO" build -trimpath -modfile "$work/go.mod" -tags ci ./...
