//go:build !windows

package ipc

import "syscall"

const errRefused = syscall.ECONNREFUSED
