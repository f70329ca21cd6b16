//go:build !unix

package conf

import "os"

// keepAccess has nothing to do where a file takes its access from its folder.
func keepAccess(*os.File, string) error { return nil }

func shareOwner(string, string) {}
