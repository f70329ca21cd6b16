package ipc

import "golang.org/x/sys/windows"

// errRefused is Winsock's own. syscall.ECONNREFUSED is made up on Windows, and no call returns it.
const errRefused = windows.WSAECONNREFUSED
