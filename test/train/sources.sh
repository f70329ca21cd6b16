#!/bin/sh
# Installs into a folder what the trainer reads besides the labelled sets: source code
# in five languages, a program's messages in many more, and Faker's names. Every version is pinned, so that the weights
# come out the same. It needs go, npm, unzip and micromamba.
set -eu

dir=${1:?usage: sources.sh DIR}
[ ! -f "$dir/complete" ] || exit 0
mkdir -p "$dir/code"
cd "$dir"
# A module of its own keeps what is installed here out of the project's "./...".
echo "module sources" >go.mod

# Go's own tree is left out, since "make eval" counts the findings in it.
for module in golang.org/x/net@v0.64.0 golang.org/x/sys@v0.50.0 fyne.io/fyne/v2@v2.7.1 \
	github.com/redis/go-redis/v9@v9.24.0 github.com/prometheus/client_golang@v1.25.0 \
	github.com/cloudflare/circl@v1.6.5 github.com/klauspost/compress@v1.20.5 github.com/spf13/cobra@v1.10.2 \
	github.com/openai/openai-go/v3@v3.105.0; do
	mkdir -p code/go
	path=$(go mod download -json "$module" | sed -n 's/.*"Dir": "\(.*\)",/\1/p')
	ln -sfn "$path" "code/go/$(echo "$module" | tr / _)"
done

npm install --prefix npm --ignore-scripts --no-audit --no-fund --legacy-peer-deps --silent \
	@faker-js/faker@10.6.0 rxjs@7.8.2 effect@4.1.5 mobx@7.1.3 zod@4.6.7 @tanstack/query-core@5.108.0
mkdir -p code/typescript
for package in rxjs effect mobx zod @tanstack/query-core; do
	ln -sfn "../../npm/node_modules/$package/src" "code/typescript/$(basename $package)"
done

for package in python=3.12.11 rust-src=1.95.0 openjdk=25.0.2 django=5.2.9; do
	micromamba create -y -p "$PWD/${package%=*}" -c conda-forge --no-deps "$package" >/dev/null
done
mkdir -p code/python code/rust code/java code/translations
ln -sfn ../../django/django code/translations/django
ln -sfn ../../python/lib/python3.12 code/python/library
ln -sfn ../../rust-src/lib/rustlib/src/rust/library code/rust/library
unzip -qo openjdk/lib/jvm/lib/src.zip 'java.base/*' 'java.sql/*' 'java.net.http/*' 'java.desktop/java/*' 'jdk.compiler/*' -d code/java

cd npm
node --input-type=module >../faker.json <<'SCRIPT'
import {allLocales} from "@faker-js/faker";
const all = x => x ? Object.values(x).flat() : [];
console.log(JSON.stringify(Object.fromEntries(Object.entries(allLocales).map(([locale, {person: p, location: l, word: w}]) => [locale, {
	given: all(p?.first_name), family: all(p?.last_name), city: all(l?.city_name), country: all(l?.country),
	noun: all(w?.noun), adjective: all(w?.adjective), verb: all(w?.verb),
}]))));
SCRIPT
touch ../complete
