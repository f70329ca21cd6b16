#!/bin/sh
# Writes dist/SHA256SUMS.
set -eu
cd dist
sha256sum tunic* >SHA256SUMS
cat SHA256SUMS
