# shellcheck shell=sh disable=SC2034 # the scripts that source this use its variables
# What the packaging scripts share. They run from the repository's root.

GO=${GO:-go}
version=$(sed -n 's/.* Number = "\(.*\)"/\1/p' core/base/version/version.go)
cli_packages='./desktop/cmd/tunic ./server/cmd/tunicd'
app_package=./desktop/cmd/tunic-desktop

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

[ -n "$version" ] || fail "core/base/version/version.go names no version"

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# release_build OS ARCH CGO FOLDER LINKER_FLAGS PACKAGE...
release_build() (
	export GOOS="$1" GOARCH="$2" CGO_ENABLED="$3"
	folder=$4 flags=$5
	shift 5
	echo "Building $* for $GOOS/$GOARCH" >&2
	# With animations, Fyne redraws the whole window to make a text cursor blink.
	"$GO" build -tags no_animations -trimpath -buildvcs=false -ldflags "-s -w $flags" -o "$folder/" "$@"
)

# build_cli OS ARCH FOLDER builds tunic and tunicd, which need no C library.
build_cli() {
	# shellcheck disable=SC2086 # a list of packages
	release_build "$1" "$2" 0 "$3" '' $cli_packages
}

# put MODE FILE TARGET copies a file, making the folders that it needs.
put() {
	mkdir -p "$(dirname "$3")"
	install -m "$1" "$2" "$3"
}

# put_licences FOLDER OS ARCH PACKAGE...
put_licences() (
	folder=$1
	export GOOS="$2" GOARCH="$3"
	shift 3
	put 644 LICENSE "$folder/LICENSE.txt"
	packaging/notices.sh "$@" >"$folder/NOTICES.txt"
)

# put_manual PROGRAM ROOT writes the man page of a program that runs here.
put_manual() {
	mkdir -p "$2/share/man/man1"
	packaging/manual.sh "$1" >"$2/share/man/man1/${1##*/}.1"
	gzip -9nf "$2/share/man/man1/${1##*/}.1"
}

# stage_command NAME FOLDER NATIVE_FOLDER ROOT lays tunic or tunicd out under a
# prefix. The man page and completions come from its twin that runs here.
stage_command() {
	put 755 "$2/$1" "$4/bin/$1"
	put_manual "$3/$1" "$4"
	mkdir -p "$4/share/bash-completion/completions" "$4/share/zsh/site-functions" "$4/share/fish/vendor_completions.d"
	"$3/$1" completion bash >"$4/share/bash-completion/completions/$1"
	"$3/$1" completion zsh >"$4/share/zsh/site-functions/_$1"
	"$3/$1" completion fish >"$4/share/fish/vendor_completions.d/$1.fish"
}

# stage_app FOLDER ROOT
stage_app() {
	put 755 "$1/tunic-desktop" "$2/bin/tunic-desktop"
	put_manual "$1/tunic-desktop" "$2"
	[ "$(uname)" = Linux ] || return 0
	put 644 packaging/linux/tunic.desktop "$2/share/applications/tunic.desktop"
	put 644 assets/tunic.svg "$2/share/icons/hicolor/scalable/apps/tunic.svg"
	put 644 assets/tunic.png "$2/share/icons/hicolor/512x512/apps/tunic.png"
}

# stage_service ROOT
stage_service() {
	put 644 packaging/linux/tunicd@.service "$1/lib/systemd/system/tunicd@.service"
	put 644 packaging/linux/gateway.conf "$1/lib/systemd/system/tunicd@gateway.service.d/attachments.conf"
	put 644 packaging/linux/tunicd.sysusers "$1/lib/sysusers.d/tunicd.conf"
	put 644 packaging/linux/tunicd.tmpfiles "$1/lib/tmpfiles.d/tunicd.conf"
}

# tarball FOLDER writes it to dist, under its own name. It needs GNU tar.
tarball() {
	tar -C "${1%/*}" --sort=name --owner=0 --group=0 --numeric-owner -czf "dist/${1##*/}.tar.gz" "${1##*/}"
}
