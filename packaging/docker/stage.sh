#!/bin/sh
# Builds what the image adds to /usr.
#   stage.sh ARCH FOLDER
set -eu
. packaging/common.sh
release_build linux "$1" 0 "$2/bin" '' ./server/cmd/tunicd
put_licences "$2/share/doc/tunicd" linux "$1" ./server/cmd/tunicd
