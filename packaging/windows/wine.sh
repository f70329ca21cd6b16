#!/bin/sh
# Tries the installer in dist/ under Wine, in a prefix of its own: install, start,
# Credential Manager, a request, uninstall. It needs a display and port 8788:
#   xvfb-run -a packaging/windows/wine.sh
set -eu
. packaging/common.sh
packaging/deps.sh wine
installer=$PWD/dist/tunic-desktop_${version}_windows_amd64.exe
[ -f "$installer" ] || fail "run \`make package-windows\` first"
export WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap 'wineserver -k; wineserver -w; rm -rf "$work"' EXIT

# The installer exits 0 even where it cannot run, so each step looks at what it left.
expect() {
	what=$1
	shift
	"$@" >/dev/null 2>&1 || fail "not so: $what"
	echo "ok: $what"
}
not() { ! "$@"; }
run_key='HKCU\Software\Microsoft\Windows\CurrentVersion\Run'
uninstall_key='HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Tunic'
set_path() { wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$1" /f >/dev/null; }
path_is() { [ "$(wine reg query 'HKCU\Environment' /v Path | tr -d '\r' | sed -n 's/.*REG_EXPAND_SZ *//p')" = "$1" ]; }
has_shortcut() { find "$WINEPREFIX/drive_c/users" -name Tunic.lnk | grep .; }
# It copies itself and returns at once.
uninstall() { wine "$folder/uninstall.exe" /S && wineserver -w; }

wineboot -i
# Go needs ProcessPrng, which Wine 8.0 lacks.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T size) { return SystemFunction036(to, size); }
END

folder=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/Programs/Tunic
before='%USERPROFILE%\bin;C:\other tools'
set_path "$before"
wine "$installer" /S
wine "$installer" /S
expect "the app is installed" test -f "$folder/tunic-desktop.exe"
expect "it opens no console" sh -c "x86_64-w64-mingw32-objdump -p '$folder/tunic-desktop.exe' | grep 'Windows GUI'"
expect "it is in the Start menu" has_shortcut
expect "it is in the list of apps" wine reg query "$uninstall_key"
expect "PATH gains the folder once" path_is "$before;$(winepath -w "$folder")"

for program in tunic tunic-desktop; do
	printf '#!/bin/sh\nexec wine "%s" "$@"\n' "$folder/$program.exe" >"$work/$program"
	chmod +x "$work/$program"
done
build_cli linux "$("$GO" env GOHOSTARCH)" "$work/linux"
TUNIC=$work/tunic TUNIC_DESKTOP=$work/tunic-desktop TUNICD=$work/linux/tunicd packaging/smoke.sh app

wineserver -w
wine "$folder/tunic-desktop.exe" --demo 2>/dev/null &
expect "the demo starts" curl -fs --retry 60 --retry-all-errors --retry-delay 1 -o "$work/healthz" http://127.0.0.1:8788/healthz
expect "the installer refuses while the app runs" not wine "$installer" /S
kill $!
wineserver -w

wine reg add "$run_key" /v Tunic /d tunic-desktop.exe /f >/dev/null
uninstall
expect "the folder is gone" not test -e "$folder"
expect "the Start menu entry is gone" not has_shortcut
expect "it has left the list of apps" not wine reg query "$uninstall_key"
expect "it no longer starts at login" not wine reg query "$run_key" /v Tunic
expect "PATH is as it was" path_is "$before"

for length in 1000 3000; do
	long=$(printf "C:\\\\%0${length}d" 0)
	set_path "$long"
	wine "$installer" /S
	uninstall
	expect "a PATH of over $length characters is left alone" path_is "$long"
done
