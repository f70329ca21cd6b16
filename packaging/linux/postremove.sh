#!/bin/sh
set -e
# The accounts and their folders stay, even at a purge: an exit's identity cannot be made again.
[ ! -d /run/systemd/system ] || systemctl daemon-reload
