#!/bin/sh
# Writes the Windows installer to dist/. It runs on Linux.
set -eu
. packaging/common.sh
packaging/deps.sh windows
mkdir -p dist
mingw=x86_64-w64-mingw32
numbers=${version%%-*}.0

convert assets/tunic.png -define icon:auto-resize=256,64,48,32,24,16 "$work/tunic.ico"
sed "s/@VERSION@/$version/; s/@NUMBERS@/$(echo "$numbers" | tr . ,)/" packaging/windows/tunic.rc >"$work/tunic.rc"
(cd "$work" && $mingw-windres tunic.rc -O coff -o resources.o)

release_build windows amd64 0 "$work" '' ./desktop/cmd/tunic
export CC=$mingw-gcc
release_build windows amd64 1 "$work" "-H=windowsgui -extldflags=$work/resources.o" $app_package
put_licences "$work" windows amd64 ./desktop/cmd/tunic $app_package
printf '\n======== The MinGW-w64 runtime\n\n' >>"$work/NOTICES.txt"
cat "${MINGW_LICENCE:-/usr/share/doc/mingw-w64-common/copyright}" >>"$work/NOTICES.txt"

makensis -V2 -WX "-DVERSION=$version" "-DNUMBERS=$numbers" "-DFILES=$work" \
	"-DOUTPUT=$PWD/dist/tunic-desktop_${version}_windows_amd64.exe" packaging/windows/tunic.nsi
