#!/bin/sh
# Writes archives of the static tunic and tunicd for every system to dist/.
set -eu
. packaging/common.sh
packaging/deps.sh archives
mkdir -p dist

build_cli "$("$GO" env GOHOSTOS)" "$("$GO" env GOHOSTARCH)" "$work/native"
for os in linux darwin windows; do
	for arch in amd64 arm64; do
		name=tunic-cli_${version}_${os}_$arch
		root=$work/$name
		# shellcheck disable=SC2086 # a list of packages
		if [ $os = windows ]; then
			build_cli $os $arch "$root"
			put_licences "$root" $os $arch $cli_packages
			(cd "$work" && zip -qrX "$name.zip" "$name")
			mv "$root.zip" dist/
		else
			build_cli $os $arch "$work/bin"
			stage_command tunic "$work/bin" "$work/native" "$root"
			stage_command tunicd "$work/bin" "$work/native" "$root"
			[ $os = darwin ] || stage_service "$root"
			put_licences "$root/share/doc/tunic" $os $arch $cli_packages
			tarball "$root"
		fi
	done
done
