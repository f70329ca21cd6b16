//go:build !windows

package profile

import "runtime"

func floorPath() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/Tunic/policy.yaml"
	}
	return "/etc/tunic-policy.yaml" // not in /etc/tunic, which holds the servers' secrets and is closed to users
}
