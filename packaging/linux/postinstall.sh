#!/bin/sh
set -e
systemd-sysusers tunicd.conf
systemd-tmpfiles --create tunicd.conf
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	for unit in tunicd@relay.service tunicd@exit.service tunicd@gateway.service; do
		# A server that has left its ports with systemd can also hand them to the new program.
		if [ "$(systemctl show --property NFileDescriptorStore --value $unit)" -gt 0 ]; then
			systemctl --no-block try-reload-or-restart $unit
		else
			systemctl --no-block try-restart $unit # it may take minutes to let its streams finish
		fi
	done
fi
