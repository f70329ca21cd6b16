# What both packages share. build.sh appends one package's file and its contents.
version: ${VERSION}
arch: ${ARCH}
section: net
maintainer: Tunic
license: Apache-2.0
