#!/bin/sh
set -e
systemd-sysusers tunicd.conf
systemd-tmpfiles --create tunicd.conf
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	# A server may take minutes to let its streams finish.
	systemctl --no-block try-restart 'tunicd@*.service'
fi
