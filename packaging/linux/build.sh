#!/bin/sh
# Writes the Linux packages to dist/: the tray app for this machine's
# architecture, and tunicd for amd64 and arm64.
#   build.sh NFPM
set -eu
. packaging/common.sh
nfpm=$1
packaging/deps.sh desktop
mkdir -p dist

# pack NAME ARCH ROOT
pack() {
	put 644 LICENSE "$3/share/doc/$1/copyright"
	rm "$3/share/doc/$1/LICENSE.txt"
	for format in deb rpm; do
		# Debian's zsh looks in a folder of its own.
		tree=$work/$1-$2-$format
		cp -R "$3" "$tree"
		[ $format = rpm ] || mv "$tree/share/zsh/site-functions" "$tree/share/zsh/vendor-completions"
		# Files only, so that the package claims no folder of the system's.
		{
			cat packaging/linux/nfpm.yaml "packaging/linux/$1.yaml"
			echo contents:
			echo "  - {dst: /usr/share/doc/$1, type: dir}"
			find "$tree" -type f -printf '  - {src: "%p", dst: "/usr/%P"}\n' | sort
		} >"$tree.yaml"
		VERSION=$version ARCH=$2 GLIBC=$glibc "$nfpm" package --config "$tree.yaml" --packager $format --target dist/
	done
}

native=$("$GO" env GOHOSTARCH)
build_cli linux "$native" "$work/$native"
release_build linux "$native" 1 "$work/$native" '' $app_package
glibc=$(objdump -T "$work/$native/tunic-desktop" | grep -o 'GLIBC_[0-9][0-9.]*' | cut -d_ -f2 | sort -V | tail -1)
[ -n "$glibc" ] || fail "objdump found no glibc version in tunic-desktop"

root=$work/tunic-desktop_${version}_linux_$native
stage_command tunic "$work/$native" "$work/$native" "$root"
stage_app "$work/$native" "$root"
put_licences "$root/share/doc/tunic" linux "$native" ./desktop/cmd/tunic $app_package
tarball "$root"
pack tunic "$native" "$root"

for arch in amd64 arm64; do
	[ $arch = "$native" ] || build_cli linux $arch "$work/$arch"
	root=$work/tunicd-$arch
	stage_command tunicd "$work/$arch" "$work/$native" "$root"
	stage_service "$root"
	put_licences "$root/share/doc/tunicd" linux $arch ./server/cmd/tunicd
	pack tunicd $arch "$root"
done
