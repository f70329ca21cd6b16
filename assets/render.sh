#!/bin/sh
# Renders the PNG files from their SVG sources. Needs rsvg-convert.
set -eu
cd "$(dirname "$0")"
rsvg-convert --width 512 tunic.svg --output tunic.png
for source in tray/*.svg; do
	rsvg-convert --width 64 "$source" --output "${source%.svg}.png"
done
