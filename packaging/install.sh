#!/bin/sh
# Installs the programs in bin/ under $DESTDIR$PREFIX, or removes them again.
#   install.sh all | cli | remove
set -eu
. packaging/common.sh

# Not every shell expands the tilde in `make PREFIX=~/.local`.
case $PREFIX in \~/*) PREFIX=$HOME/${PREFIX#??} ;; esac
case $PREFIX in
*[\"\$\`\\%\|\&]*) fail "PREFIX must not hold any of \" \$ \` \\ % | &" ;;
/*) ;;
*) fail "PREFIX must be an absolute path, not \"$PREFIX\"" ;;
esac
target=${DESTDIR-}$PREFIX
manifest=share/doc/tunic/installed-files

remove() {
	while read -r file; do rm -f "$target/$file"; done <"$target/$manifest"
	rmdir "$target/${manifest%/*}" 2>/dev/null || true
}

if [ "$1" = remove ]; then
	[ -f "$target/$manifest" ] || fail "\`make install\` has put nothing under $target"
	remove
	echo "Removed Tunic from $target. Settings and keys stay."
	exit
fi

root=$work/root
packages=$cli_packages
stage_command tunic bin bin "$root"
stage_command tunicd bin bin "$root"
if [ "$1" = all ]; then
	packages="$packages $app_package"
	stage_app bin "$root"
fi
if [ "$(uname)" = Linux ]; then
	stage_service "$root"
	# A desktop session's PATH may lack the prefix.
	[ "$1" = cli ] || sed -i "s|^Exec=tunic-desktop|Exec=\"$PREFIX/bin/tunic-desktop\"|" "$root/share/applications/tunic.desktop"
fi
# shellcheck disable=SC2086 # a list of packages
put_licences "$root/share/doc/tunic" "$("$GO" env GOOS)" "$("$GO" env GOARCH)" $packages
: >"$root/$manifest"
(cd "$root" && find . -type f) | cut -c3- | sort >"$root/$manifest"

[ ! -f "$target/$manifest" ] || remove
while read -r file; do
	case $file in bin/*) mode=755 ;; *) mode=644 ;; esac
	put $mode "$root/$file" "$target/$file"
done <"$root/$manifest"

echo "Installed Tunic $version under $target."
case :$PATH: in *:"$PREFIX/bin":*) ;; *) [ -n "${DESTDIR-}" ] || echo "Add $PREFIX/bin to your PATH." ;; esac
