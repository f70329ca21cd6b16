//go:build unix

package handover

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// firstFD is where passed descriptors begin, as in sd_listen_fds(3).
	firstFD = 3
	// countVariable tells a successor how many listeners it has. One more
	// descriptor follows them, on which it says that it is ready.
	countVariable = "TUNIC_HANDOVER"
	// startTimeout bounds a successor's start.
	startTimeout = 30 * time.Second
)

// Signals ask a server to hand over.
var Signals = []os.Signal{syscall.SIGUSR2}

var (
	predecessor *os.File
	activated   bool
)

func inherit() (listeners []*net.TCPListener) {
	count, err := strconv.Atoi(os.Getenv(countVariable))
	if err == nil {
		unix.CloseOnExec(firstFD + count)
		predecessor = os.NewFile(uintptr(firstFD+count), "predecessor")
	} else if activated = os.Getenv("LISTEN_PID") == strconv.Itoa(os.Getpid()); activated {
		count, _ = strconv.Atoi(os.Getenv("LISTEN_FDS"))
	}
	os.Unsetenv(countVariable) // helpers that this process starts are no successors
	for fd := firstFD; fd < firstFD+count; fd++ {
		file := os.NewFile(uintptr(fd), "listener")
		listener, _ := net.FileListener(file)
		if tcp, ok := listener.(*net.TCPListener); ok {
			listeners = append(listeners, tcp)
		}
		file.Close()
	}
	return listeners
}

// Supervised reports whether systemd holds the ports open when this process
// closes them, so that callers wait for the next one.
func Supervised() bool { return activated || os.Getenv("NOTIFY_SOCKET") != "" }

// Ready tells systemd, and the process before this one, that the server runs.
// It leaves the listeners with systemd, which hands them back after a restart
// or a crash.
func Ready(listeners []*net.TCPListener) error {
	err := notify("FDSTOREREMOVE=1\nFDNAME=listener", nil)
	for _, listener := range listeners {
		err = errors.Join(err, withDescriptor(listener, func(fd int) error { return notify("FDSTORE=1\nFDNAME=listener", unix.UnixRights(fd)) }))
	}
	err = errors.Join(err, notify(fmt.Sprintf("MAINPID=%d\nREADY=1", os.Getpid()), nil))
	if predecessor != nil {
		_, writeErr := predecessor.Write([]byte{1})
		err = errors.Join(err, writeErr, predecessor.Close())
		predecessor = nil
	}
	return err
}

// notify sends one message of sd_notify(3), if systemd listens.
func notify(message string, rights []byte) error {
	address := os.Getenv("NOTIFY_SOCKET")
	if address == "" {
		return nil
	}
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Sendmsg(fd, []byte(message), rights, &unix.SockaddrUnix{Name: address}, 0)
}

// withDescriptor does without the listener's File, whose descriptor would make
// the socket blocking for this process too.
func withDescriptor(listener *net.TCPListener, use func(fd int) error) (err error) {
	raw, err := listener.SyscallConn()
	if err != nil {
		return err
	}
	controlErr := raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return errors.Join(controlErr, err)
}

// Start runs the program as it now is on disk, with this process's arguments and
// listeners, and waits until it is Ready. After an error this process serves on.
func Start(listeners []*net.TCPListener) (pid int, err error) {
	if os.Getpid() == 1 {
		return 0, errors.New("a container ends with its first process; replace the container instead")
	}
	program, err := os.Executable()
	if err != nil {
		return 0, err
	}
	ready, tell, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer ready.Close()
	successor := exec.Command(program, os.Args[1:]...)
	err = launch(successor, listeners, tell)
	tell.Close()
	if err != nil {
		return 0, err
	}
	go func() { _ = successor.Wait() }() // it reports its own failure
	_ = ready.SetReadDeadline(time.Now().Add(startTimeout))
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		_ = successor.Process.Kill()
		return 0, errors.New("the new process did not become ready")
	}
	return successor.Process.Pid, nil
}

func launch(successor *exec.Cmd, listeners []*net.TCPListener, tell *os.File) error {
	for _, listener := range listeners {
		var file *os.File
		err := withDescriptor(listener, func(fd int) error {
			duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
			file = os.NewFile(uintptr(duplicate), "listener")
			return err
		})
		if err != nil {
			return err
		}
		defer file.Close()
		successor.ExtraFiles = append(successor.ExtraFiles, file)
	}
	successor.ExtraFiles = append(successor.ExtraFiles, tell)
	successor.Env = append(os.Environ(), countVariable+"="+strconv.Itoa(len(listeners)))
	successor.Stdout, successor.Stderr = os.Stdout, os.Stderr
	return successor.Start()
}
