#!/bin/sh
# Makes files/ from source/, with the programs that people make such files with.
# It needs LibreOffice, Chromium, xterm, Xvfb, ImageMagick, Poppler, qpdf and cwebp.
set -eu
cd "$(dirname "$0")/files"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

office() { soffice "-env:UserInstallation=file://$work/office" --headless --convert-to "$1" "$2" >/dev/null; }
office docx ../source/contract.fodt
office odt ../source/contract.fodt
office 'pdf:writer_pdf_Export:{"ExportNotes":{"type":"boolean","value":"true"}}' ../source/contract.fodt
office xlsx ../source/payroll.fods
office ods ../source/payroll.fods
office pptx ../source/pitch.fodp
qpdf --encrypt opensesame opensesame 256 -- contract.pdf locked.pdf

browser() {
	chromium --headless --no-sandbox --disable-gpu --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$work/browser" "$@" ../source/order.html 2>/dev/null
}
browser --no-pdf-header-footer --print-to-pdf=order.pdf
browser --window-size=900,520 --screenshot=order.png

# A scan is a little crooked and grainy. The photograph lies on its side, as Exif says.
pdftoppm -r 200 -f 1 -l 1 -gray -singlefile -hide-annotations contract.pdf "$work/page"
convert "$work/page.pgm" -seed 1 -background white -rotate 0.7 -blur 0x0.6 -attenuate 0.15 +noise Gaussian -quality 45 "$work/scan.jpg"
cp ../source/scan.fodg "$work"
office 'pdf:draw_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"false"},"Quality":{"type":"long","value":"45"}}' "$work/scan.fodg"
convert "$work/scan.jpg" -crop 100%x36%+0+0 +repage -rotate -90 -set comment 'taken by exif.owner@gmail.com' -quality 60 "$work/side.jpg"
{
	printf '\377\330\377\341\0\042Exif\0\0MM\0*\0\0\0\010\0\001\001\022\0\003\0\0\0\001\0\006\0\0\0\0\0\0'
	tail -c +3 "$work/side.jpg"
} >photo.jpg

# terminal NAME BACKGROUND FOREGROUND POINTS
terminal() {
	# shellcheck disable=SC2016 # for the inner shell
	xvfb-run -a -s '-screen 0 2000x1000x24 -dpi 96' xterm -bg "$2" -fg "$3" -fa 'DejaVu Sans Mono' -fs "$4" -geometry 80x14 -b 6 \
		-e bash -c 'printf "%b\n" "$(cat ../source/terminal.txt)"; sleep 3; import -silent -window "$WINDOWID" -strip "$0"' "$1"
}
terminal terminal-light.png white black 10
terminal terminal-dark.png '#1e1e1e' '#cccccc' 10
terminal terminal-hidpi.png '#002b36' '#93a1a1' 20
cwebp -quiet -q 85 terminal-dark.png -o terminal-dark.webp
convert terminal-light.png terminal-light.gif
