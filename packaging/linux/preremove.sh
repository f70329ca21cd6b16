#!/bin/sh
set -e
# dpkg says "remove" and rpm says 0; anything else is an upgrade.
case $1 in remove | 0)
	systemctl --no-reload disable tunicd@relay.service tunicd@exit.service tunicd@gateway.service
	[ ! -d /run/systemd/system ] || systemctl stop 'tunicd@*.service'
	;;
esac
