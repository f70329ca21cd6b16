#!/bin/sh
# Installs the system packages that a job needs and this machine lacks.
#   deps.sh desktop | test | monitoring | archives | windows | wine
set -eu

# Each line: something that must exist, then its package for apt, dnf and pacman.
desktop='
gcc gcc gcc gcc
/usr/include/stdlib.h libc6-dev glibc-devel glibc
pkg-config pkg-config pkgconf-pkg-config pkgconf
/usr/include/GL/gl.h libgl1-mesa-dev mesa-libGL-devel libglvnd
/usr/include/X11/Xcursor/Xcursor.h libxcursor-dev libXcursor-devel libxcursor
/usr/include/X11/extensions/Xrandr.h libxrandr-dev libXrandr-devel libxrandr
/usr/include/X11/extensions/Xinerama.h libxinerama-dev libXinerama-devel libxinerama
/usr/include/X11/extensions/XInput2.h libxi-dev libXi-devel libxi
/usr/include/X11/extensions/xf86vmode.h libxxf86vm-dev libXxf86vm-devel libxxf86vm
/usr/include/xkbcommon/xkbcommon.h libxkbcommon-dev libxkbcommon-devel libxkbcommon'

test="$desktop
git git git git
sqlite3 sqlite3 sqlite sqlite
python3 python3 python3 python
node nodejs nodejs nodejs
redis-server redis-server valkey-compat-redis valkey
Xvfb xvfb xorg-x11-server-Xvfb xorg-server-xvfb
xauth xauth xorg-x11-xauth xorg-xauth
xdotool xdotool xdotool xdotool
import imagemagick ImageMagick imagemagick
dbus-launch dbus-x11 dbus-x11 dbus
gnome-keyring-daemon gnome-keyring gnome-keyring gnome-keyring
tesseract tesseract-ocr tesseract tesseract
/usr/share/tessdata/eng.*,/usr/share/tesseract*/tessdata/eng.*,/usr/share/tesseract-ocr/*/tessdata/eng.* tesseract-ocr-eng tesseract-langpack-eng tesseract-data-eng
ip iproute2 iproute iproute2
unshare util-linux util-linux util-linux
/usr/share/fonts/*/NotoSansCJK*,/usr/share/fonts/*/*/NotoSansCJK* fonts-noto-cjk google-noto-sans-cjk-fonts noto-fonts-cjk"

monitoring='
promtool prometheus golang-github-prometheus prometheus'

archives='
zip zip zip zip'

windows='
x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc
makensis nsis mingw64-nsis nsis
convert imagemagick ImageMagick imagemagick'

wine="$test$windows
curl curl curl curl
wine wine wine wine"

case ${1-} in
desktop) wanted=$desktop ;;
test) wanted=$test ;;
monitoring) wanted=$monitoring ;;
archives) wanted=$archives ;;
windows) wanted=$windows ;;
wine) wanted=$wine ;;
*) echo "usage: $0 desktop|test|monitoring|archives|windows|wine" >&2; exit 2 ;;
esac

# macOS and Windows bring their own windowing; tests skip what they lack there.
[ "$(uname)" = Linux ] || exit 0
PATH=$PATH:/usr/sbin:/sbin

have() {
	case $1 in
	/*) for path in $(echo "$1" | tr , " "); do [ -e "$path" ] && return; done; false ;;
	*) command -v "$1" >/dev/null ;;
	esac
}

missing=$(echo "$wanted" | while read -r proof apt dnf pacman; do
	if [ -z "$proof" ] || have "$proof"; then continue; fi
	if have dnf; then echo "$dnf"; elif have pacman; then echo "$pacman"; else echo "$apt"; fi
done | xargs)
[ -n "$missing" ] || exit 0

echo "Installing $missing" >&2
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
# shellcheck disable=SC2086 # a list of names
if have dnf; then
	as_root dnf install -y $missing
elif have pacman; then
	as_root pacman -S --needed --noconfirm $missing
elif have apt-get; then
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
else
	echo "No apt, dnf or pacman here. Install your system's equivalents of these and try again." >&2
	exit 1
fi
