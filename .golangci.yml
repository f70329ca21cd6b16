version: "2"

run:
  build-tags: [ci, clients, soak, tor, prove]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, wastedassign, usestdlibvars, copyloopvar, nolintlint]
  exclusions:
    # Close, Flush and Print have nobody to report to.
    presets: [std-error-handling]
  settings:
    misspell:
      mode: restricted
    depguard:
      rules:
        core:
          files: ["${base-path}/core/**"]
          deny:
            - {pkg: tunic/desktop, desc: core stands alone}
            - {pkg: tunic/server, desc: core stands alone}
        server:
          files: ["${base-path}/server/**"]
          deny:
            - {pkg: tunic/desktop, desc: servers hold no desktop code}
        desktop:
          files:
            - "${base-path}/desktop/**"
            - "!${base-path}/desktop/demo/**"
          deny:
            - {pkg: tunic/server, desc: only the demo may start servers}
        test:
          files: [$all, "!$test", "!${base-path}/test/**"]
          deny:
            - {pkg: tunic/test, desc: the product holds no test code}
        texts:
          files: ["${base-path}/core/redact/**", "${base-path}/core/detect/**", "${base-path}/core/conversation/**", "${base-path}/core/release/**"]
          deny:
            - {pkg: tunic/core/dialect, desc: these work on texts and know no API}
        control:
          files: ["${base-path}/desktop/control/**", "!$test"]
          deny:
            - {pkg: tunic/desktop/demo, desc: control is handed the demo}
            - {pkg: tunic/desktop/ipc, desc: control has one job}
        ohttp:
          files: ["${base-path}/core/oblivious/ohttp/**"]
          deny:
            - {pkg: tunic/core/oblivious/wire, desc: sealing knows nothing of the outer HTTP}
        fyne:
          files:
            - $all
            - "!${base-path}/desktop/ui/**"
            - "!${base-path}/desktop/cmd/tunic-desktop/**"
            - "!${base-path}/test/uitest/**"
          deny:
            - {pkg: fyne.io, desc: only ui and its command draw}
        relay:
          files: ["${base-path}/server/relay/**"]
          deny:
            - {pkg: tunic/core/oblivious/ohttp, desc: the relay must not be able to decrypt}
            - {pkg: tunic/core/oblivious/pass, desc: it brings circl; the relay knows tabs through an interface}
            - {pkg: tunic/server/exit, desc: the relay must not be able to decrypt}
            - {pkg: tunic/server/replay, desc: the relay must not be able to decrypt}
            - {pkg: github.com/cloudflare/circl, desc: the relay must not be able to decrypt}
            - {pkg: crypto/hpke, desc: the relay must not be able to decrypt}
