#!/bin/sh
# Does the main job with installed programs: sets up a mock provider, an exit and
# a relay, and sends requests through them. It needs curl, and four free ports
# from SMOKE_PORT up. TUNIC, TUNICD and TUNIC_DESKTOP name programs off the PATH.
#   smoke.sh       with `tunic serve`, and secrets in the environment
#   smoke.sh app   with the tray app, and the invite in the keychain
set -eu
tunic=${TUNIC:-tunic} tunicd=${TUNICD:-tunicd} app=${TUNIC_DESKTOP:-tunic-desktop}
port=${SMOKE_PORT:-18785}
mock=127.0.0.1:$port exit=127.0.0.1:$((port + 1)) relay=127.0.0.1:$((port + 2)) sidecar=127.0.0.1:$((port + 3))
work=$(mktemp -d)
started='' joined=''

finish() {
	status=$?
	[ $status = 0 ] || tail -n 20 ./*.log >&2 || true
	# shellcheck disable=SC2086 # a list of ids
	kill $started 2>/dev/null || true
	wait
	[ -z "$joined" ] || "$tunic" profile remove smoke
	cd / && rm -rf "$work"
	exit $status
}
cd "$work"
trap finish EXIT
trap 'exit 130' INT TERM

fail() {
	echo "smoke.sh: $*" >&2
	exit 1
}

# start ADDRESS COMMAND...
start() {
	address=$1
	shift
	"$@" >"${address#*:}.log" 2>&1 &
	started="$started $!"
	curl -fs --noproxy '*' --retry 60 --max-time 5 --retry-max-time 90 --retry-all-errors --retry-delay 1 -o healthz "http://$address/healthz" || fail "$* did not start"
}

# post ADDRESS PATH BODY. It retries the 503 of a sidecar that is still reading the keychain.
post() {
	curl -sS --noproxy '*' --retry 20 --max-time 30 --retry-max-time 60 -H "Authorization: Bearer $TUNIC_API_KEY" -H 'Content-Type: application/json' -d "$3" "http://$1$2"
}

unset TUNIC_INVITE TUNIC_EXIT_KEY TUNIC_PROVIDER_URL TUNIC_PROVIDER_KEY
export TUNIC_HOME=home TUNIC_API_KEY=a-local-key-for-the-smoke-test
mkdir -m 700 home
printf 'version: 1\nport: %s\n' "${sidecar#*:}" >home/settings.yaml
"$tunic" --version
"$tunicd" --version

"$tunicd" exit init --listen "$exit" --url "https://$exit" --provider "http://$mock/v1" 2>>setup.log
link=$("$tunicd" exit invite relay 2>>setup.log)
"$tunicd" relay init --listen "$relay" --exit "$link" 2>>setup.log
invite=$("$tunicd" relay invite user 2>>setup.log)
exit_key=$("$tunicd" exit key 2>>setup.log)

start "$mock" "$tunicd" mock --listen "$mock"
"$tunicd" exit run >exit.log 2>&1 &
started="$started $!"
start "$relay" "$tunicd" relay run
if [ "${1-}" = app ]; then
	"$app" --version
	"$tunic" join "$invite" --exit-key "$exit_key" --name smoke
	joined=yes
	start "$sidecar" "$app"
else
	start "$sidecar" env TUNIC_INVITE="$invite" TUNIC_EXIT_KEY="$exit_key" "$tunic" serve
fi

# The mock echoes, and the sidecar puts the address back.
answer=$(post "$sidecar" /v1/chat/completions '{"model":"mock-text","messages":[{"role":"user","content":"Write to ada@example.org"}]}')
case $answer in *'Write to ada@example.org'*) ;; *) fail "the answer was not restored: $answer" ;; esac

# The mock's embedding depends on the text, so it shows what the provider read.
embed() { post "$1" /v1/embeddings "{\"model\":\"mock-embedding\",\"input\":\"$2\"}"; }
[ "$(embed "$sidecar" 'good day')" = "$(embed "$mock" 'good day')" ] || fail "a text with nothing to hide was changed"
through=$(embed "$sidecar" ada@example.org)
case $through in *'"embedding":['*) ;; *) fail "the address got no embedding: $through" ;; esac
[ "$through" != "$(embed "$mock" ada@example.org)" ] || fail "the provider read the address"

echo "The provider did not read the address, and the answer came back with it."
