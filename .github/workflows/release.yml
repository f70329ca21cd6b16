# A tag vX.Y.Z makes a draft release. Started by hand, this only builds and tries the packages.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  linux:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64, target: package, files: "dist/tunic*"}
          - runner: ubuntu-24.04-arm
            arch: arm64
            target: package-linux
            files: |
              dist/tunic*
              !dist/tunicd*
    runs-on: ${{ matrix.runner }}
    container: golang:1.26-bookworm # the app then needs no glibc newer than Debian 12's
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Check that the packages will carry PDFium's licences (see docs/releasing.md)
        if: github.ref_type == 'tag'
        run: test -s core/attach/pdf/licences/pdfium.txt
      - run: make ${{ matrix.target }}
      - name: Install the packages and send a request
        run: |
          apt-get update -qq
          apt-get install -y --no-install-recommends ./dist/*_${{ matrix.arch }}.deb
          packaging/smoke.sh
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$(tunic --version)" = "tunic ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with: {name: "linux-${{ matrix.arch }}", path: "${{ matrix.files }}", if-no-files-found: error}

  windows:
    needs: linux
    runs-on: windows-2025
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v5
        with: {name: linux-amd64, path: dist}
      - name: Install
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist/tunic-desktop_*.exe).FullName /S
          Expand-Archive (Get-Item dist/tunic-cli_*_windows_amd64.zip).FullName cli
      - name: Send a request
        run: TUNIC="$(cygpath "$LOCALAPPDATA")/Programs/Tunic/tunic.exe" TUNICD="$(echo "$PWD"/cli/*/tunicd.exe)" packaging/smoke.sh
      - name: Uninstall
        shell: pwsh
        run: |
          Start-Process -Wait "$env:LOCALAPPDATA/Programs/Tunic/uninstall.exe" /S
          if (Test-Path "$env:LOCALAPPDATA/Programs/Tunic") { throw "the folder is still there" }

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      SIGN: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", check-latest: true, cache: false}
      - name: Load the signing credentials
        if: env.SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          password=$(uuidgen)
          security create-keychain -p "$password" release.keychain
          security set-keychain-settings release.keychain
          security unlock-keychain -p "$password" release.keychain
          security list-keychains -d user -s release.keychain login.keychain
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k release.keychain -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$password" release.keychain >/dev/null
          echo "MACOS_SIGN_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials tunic --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_PASSWORD"
            echo "MACOS_NOTARY_PROFILE=tunic" >>"$GITHUB_ENV"
          fi
      - run: make package-macos cli
      - name: Open the image and send a request
        run: |
          hdiutil attach -readonly -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          programs=$RUNNER_TEMP/image/Tunic.app/Contents/MacOS
          "$programs/tunic-desktop" --version
          TUNIC=$programs/tunic TUNICD=$PWD/bin/tunicd packaging/smoke.sh
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: dist/*.dmg, if-no-files-found: error}

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Build the image of relay and exit
        run: docker compose --file packaging/docker/compose.relay.yaml run --rm relay --version
      - name: Build the gateway's image and start it
        env:
          COMPOSE_FILE: packaging/docker/compose.gateway.yaml
        run: |
          docker compose run --rm gateway gateway init --listen :8080 --provider http://127.0.0.1:8785/v1
          docker compose up --detach
          docker compose cp gateway:/data/gateway.crt .
          curl --fail --retry 10 --retry-all-errors --cacert gateway.crt https://localhost:8080/healthz
          docker compose exec gateway tesseract --list-langs

  publish:
    if: github.event_name == 'push'
    needs: [linux, windows, macos, docker]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v5
        with: {path: dist, merge-multiple: true}
      - run: packaging/checksums.sh
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Tunic ${GITHUB_REF_NAME#v}" --notes "" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
