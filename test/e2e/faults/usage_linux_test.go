package faults

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tunic/test/rig"
	"tunic/test/testenv"
)

func procFile(t *testing.T, s *rig.Server, name string) string {
	t.Helper()
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.Pid(), name))
	testenv.Must(t, err)
	return string(data)
}

// memoryMiB reads VmRSS, the memory in use, or VmHWM, its peak.
func memoryMiB(t *testing.T, s *rig.Server, field string) int {
	t.Helper()
	found := regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(procFile(t, s, "status"))
	if found == nil {
		t.Fatal("the process has ended")
	}
	kib, _ := strconv.Atoi(found[1])
	return kib >> 10
}

// cpuTime does not grow when the machine is busy, as time on the clock does.
func cpuTime(t *testing.T, s *rig.Server) time.Duration {
	t.Helper()
	_, stat, _ := strings.Cut(procFile(t, s, "stat"), ") ")
	fields := strings.Fields(stat)
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return time.Duration(user+system) * 10 * time.Millisecond
}

func descriptors(t *testing.T, s *rig.Server) int {
	t.Helper()
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.Pid()))
	testenv.Must(t, err)
	return len(open)
}

// setLimit sets one soft limit of a running server.
func setLimit(t *testing.T, s *rig.Server, resource int, value uint64) {
	t.Helper()
	var limit unix.Rlimit
	testenv.Must(t, unix.Prlimit(s.Pid(), resource, nil, &limit))
	limit.Cur = min(value, limit.Max)
	testenv.Must(t, unix.Prlimit(s.Pid(), resource, &limit, nil))
}

// capped has the kernel end any hop that takes 2 GiB, and fails the test if
// one's peak passed mib or it used more than cpu.
func capped(t *testing.T, d *rig.Deployment, mib int, cpu time.Duration) *rig.Deployment {
	t.Helper()
	for name, s := range d.Hops() {
		setLimit(t, s, unix.RLIMIT_DATA, 2<<30)
		t.Cleanup(func() {
			peak, used := memoryMiB(t, s, "VmHWM"), cpuTime(t, s)
			t.Logf("%s: peak %d MiB, %v of CPU", name, peak, used)
			if peak > mib || used > cpu {
				t.Errorf("the %s went past %d MiB or %v", name, mib, cpu)
			}
		})
	}
	return d
}
