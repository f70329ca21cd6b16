GO ?= go
LINT_VERSION := v2.15.0
LINT := bin/tools/golangci-lint
NFPM_VERSION := v2.48.0
NFPM := bin/tools/nfpm
FUZZTIME ?= 10m

export GO DESTDIR
export PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)

.PHONY: run build cli test test-clients test-tor prove test-monitoring test-released lint eval train bench fuzz soak clean
.PHONY: install install-cli uninstall typecheck package package-archives package-linux package-windows package-macos

# The demo: the tray app where there is a display, and else the terminal.
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY)$(filter-out Linux,$(shell uname)),)
run: build
	bin/tunic-desktop --demo
else
run: cli
	bin/tunic demo
endif

cli:
	CGO_ENABLED=0 $(GO) build -o bin/ ./desktop/cmd/tunic ./server/cmd/tunicd

build: cli
	@packaging/deps.sh desktop
	CGO_ENABLED=1 $(GO) build -tags no_animations -o bin/ ./desktop/cmd/tunic-desktop

# The ci tag gives Fyne a driver that needs no display.
test:
	@packaging/deps.sh test
	$(GO) test -race -tags ci -timeout 14m ./...

test-clients:
	@packaging/deps.sh test
	$(GO) test -tags ci,clients -count 1 -timeout 30m -v -run TestClients ./test/e2e/clients

# Each hop as it was released, with the others as they are now. It needs the git history.
RELEASED := 84398e9
test-released:
	rm -rf bin/.released && mkdir -p bin/.released && git archive $(RELEASED) | tar -x -C bin/.released
	cd bin/.released && CGO_ENABLED=0 $(GO) build -o programs/ ./desktop/cmd/tunic ./server/cmd/tunicd
	TUNIC_RELEASED=$(abspath bin/.released/programs) $(GO) test -tags ci -count 1 -run TestReleased ./test/e2e/servers

test-monitoring:
	@packaging/deps.sh monitoring
	packaging/monitoring/check.sh

# With -race, both reuse the packages that the tests compiled.
lint: $(LINT)
	$(GO) vet -race -tags ci,clients,soak,tor,prove ./...
	GOFLAGS=-race $(LINT) run --allow-serial-runners ./...

$(LINT):
	GOBIN=$(abspath $(@D)) $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

eval:
	$(if $(CORPORA),,$(error Name the folder of labelled sets: make eval CORPORA=DIR))
	$(GO) run ./test/eval -corpora $(CORPORA)

train:
	$(if $(SETS),,$(error Name the folder of labelled sets: make train SETS=DIR))
	test/train/sources.sh bin/train
	$(GO) run ./test/train -sets $(SETS) -sources bin/train $(or $(ARGS),-out core/detect/person/tagger/weights.bin)

bench: cli
	$(GO) run ./test/bench $(ARGS)

fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' core desktop server test); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
			echo "$$file: $$target"; \
			$(GO) test -tags ci -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./$$(dirname $$file); \
		done; \
	done

# Needs tor and tor-gencert on the PATH, and root for the namespace.
test-tor:
	CI=true $(GO) test -tags ci,tor -count 1 -timeout 20m -v -run TestOverTor ./test/e2e/anonymous

# Needs ProVerif 2.05 or later on the PATH.
prove:
	$(GO) test -tags ci,prove -count 1 -v -run TestProve ./test/proof

soak:
	@packaging/deps.sh test
	$(GO) test -tags ci,soak -count 1 -timeout 90m -v -run TestSoak ./test/e2e/faults $(ARGS)

install: build
	@packaging/install.sh all

# Without the tray app, and so without a C compiler.
install-cli: cli
	@packaging/install.sh cli

uninstall:
	@packaging/install.sh remove

typecheck:
	packaging/typecheck.sh

# All that Linux can build. One at a time, because each may call the package manager.
package:
	rm -rf dist
	$(MAKE) -j1 package-linux package-windows package-archives
	packaging/checksums.sh

package-archives:
	packaging/archives.sh

package-linux: $(NFPM)
	packaging/linux/build.sh $(NFPM)

package-windows:
	packaging/windows/build.sh

package-macos:
	packaging/macos/build.sh

$(NFPM):
	GOBIN="$(abspath $(@D))" $(GO) install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

clean:
	rm -rf bin dist
