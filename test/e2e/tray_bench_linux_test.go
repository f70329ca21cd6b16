package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tunic/desktop/demo"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// These measure the real program under Xvfb, where the processor also does the
// graphics card's work. Relay, exit and provider are in another process.

func trayMeasured(value float64, unit string) { fmt.Printf("\nmeasured %g %s\n", value, unit) }

func (d *trayDesk) launchJoined() (*trayApp, rig.Client) {
	servers, err := demo.Start(demo.Options{})
	testenv.Must(d.t, err)
	d.t.Cleanup(servers.Close)
	d.tunic("join", servers.Invite, "--exit-key", servers.ExitKey)
	app := d.launch(nil)
	app.menuItem("Protected")
	d.awaitWindow(true)
	app.settle()
	return app, rig.Client{Origin: trayOrigin, Key: d.tunic("key")}
}

// trayConversation has about size bytes of prose, code and Chinese, with a value to hide in every fifth line.
func trayConversation(seed uint64, size int) rig.Prompt {
	random, prompt := rand.New(rand.NewPCG(seed, 0)), rig.Prompt{API: mock.Chat, Model: mock.ModelOK}
	lines := []string{
		"The build failed at step %d, so we looked at the cache and then at the lock file before trying again.\n",
		"\tif err := store.Save(ctx, item%d); err != nil {\n", "\t\treturn nil, wrap(err, %d)\n",
		"请检查第 %d 个文件的配置，然后重新运行测试。\n", "Ask user%d@example.org about it.\n",
	}
	for size > 0 || len(prompt.Turns)%2 == 0 {
		var turn strings.Builder
		for turn.Len() < max(1, min(size, 8<<10)) {
			fmt.Fprintf(&turn, lines[random.IntN(len(lines))], random.IntN(500))
		}
		prompt, size = prompt.Say(turn.String()), size-turn.Len()
	}
	return prompt
}

func (a *trayApp) proc(file string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", a.process.Process.Pid, file))
	testenv.Must(a.t, err)
	return string(text)
}

// cpu is the processor time of all the app's threads, in ticks of 10 ms.
func (a *trayApp) cpu() time.Duration {
	var user, system time.Duration
	_, err := fmt.Sscan(strings.Join(strings.Fields(a.proc("stat"))[13:15], " "), &user, &system)
	testenv.Must(a.t, err)
	return (user + system) * 10 * time.Millisecond
}

func (a *trayApp) megabytes(field string) (kilobytes float64) {
	_, rest, _ := strings.Cut(a.proc("status"), field+":")
	_, err := fmt.Sscan(rest, &kilobytes)
	testenv.Must(a.t, err)
	return kilobytes * 1024 / 1e6
}

// settle waits until the app is idle.
func (a *trayApp) settle() {
	for last := -time.Second; a.cpu()-last > 10*time.Millisecond; time.Sleep(500 * time.Millisecond) {
		last = a.cpu()
	}
}

// trayFlood sends requests four at a time while more holds, and returns their number.
func trayFlood(t testing.TB, tool rig.Client, bodies []string, more func(sent int64) bool) int64 {
	var started, done atomic.Int64
	var tools sync.WaitGroup
	for range 4 {
		tools.Go(func() {
			for n := started.Add(1); more(n - 1); n = started.Add(1) {
				tool.Post(t, mock.Chat, bodies[n%int64(len(bodies))]).WantText(t, "ok")
				done.Add(1)
			}
		})
	}
	tools.Wait()
	return done.Load()
}

// trayBodies are 200 different conversations of 4 to 512 KiB, enough to fill the store of traces.
func trayBodies() (bodies []string) {
	for i := range 200 {
		bodies = append(bodies, trayConversation(uint64(i), 4<<10<<(i%8)).Body())
	}
	return bodies
}

func trayMedian(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// BenchmarkTrayOpenLargeTrace takes the processor time from the key that picks
// a trace of 1 MB until the app is idle again.
func BenchmarkTrayOpenLargeTrace(b *testing.B) {
	d := onTrayDesk(b)
	if d == nil {
		return
	}
	const traces = 9
	app, tool := d.launchJoined()
	for i := range traces + 1 {
		tool.Ask(b, trayConversation(uint64(i), 1e6)).WantText(b, "ok")
	}
	time.Sleep(4 * time.Second)
	var took []float64
	for range traces {
		app.settle()
		before := app.cpu()
		d.keyboard("key", "Down")
		app.settle()
		took = append(took, float64((app.cpu() - before).Milliseconds()))
	}
	if slices.Min(took) <= 10 {
		b.Fatal("a key press took no more than an idle app does, so it opened nothing")
	}
	trayMeasured(trayMedian(took), "median-cpu-ms")
	trayMeasured(slices.Max(took), "worst-cpu-ms")
}

// BenchmarkTrayMemory takes the growth in resident memory over 10,000 requests, with the window open.
func BenchmarkTrayMemory(b *testing.B) {
	d := onTrayDesk(b)
	if d == nil {
		return
	}
	app, tool := d.launchJoined()
	before := app.megabytes("VmRSS")
	trayFlood(b, tool, trayBodies(), func(sent int64) bool { return sent < 10_000 })
	trayMeasured(before, "MB-at-start")
	trayMeasured(app.megabytes("VmRSS")-before, "MB-grown")
	trayMeasured(app.megabytes("VmHWM")-before, "MB-grown-at-peak")
}

// BenchmarkTrayOpenWindow floods the sidecar with the window open and closed in turn.
func BenchmarkTrayOpenWindow(b *testing.B) {
	d := onTrayDesk(b)
	if d == nil {
		return
	}
	app, tool := d.launchJoined()
	bodies := trayBodies()
	round := func() (requests, cpuEach float64) {
		app.settle()
		before, end := app.cpu(), time.Now().Add(10*time.Second)
		requests = float64(trayFlood(b, tool, bodies, func(int64) bool { return time.Now().Before(end) }))
		return requests, float64(app.cpu()-before) / requests
	}
	round()
	var slower, dearer []float64
	for range 5 {
		open, openCPU := round()
		d.closeWindow()
		closed, closedCPU := round()
		app.choose("Open traces")
		d.awaitWindow(true)
		slower, dearer = append(slower, 100*(1-open/closed)), append(dearer, 100*(openCPU/closedCPU-1))
	}
	trayMeasured(trayMedian(slower), "%-fewer-requests")
	trayMeasured(trayMedian(dearer), "%-more-cpu")
}
