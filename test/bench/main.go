// Bench measures Tunic beside a plain reverse proxy and the openpcc/ohttp
// stack, each as separate processes, and prints the tables of docs/performance.md.
// It needs Linux, for /proc, and the programs that `make cli` builds.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// bench is one run.
type bench struct {
	*stage
	window time.Duration // of one measurement
	rounds int
	text   corpus
}

var sections = []struct {
	name string
	run  func(*bench)
}{
	{"turns", (*bench).turns},
	{"poor-line", (*bench).poorLine},
	{"throughput", (*bench).throughput},
	{"streams", (*bench).streams},
	{"features", (*bench).features},
	{"links", (*bench).links},
	{"growth", (*bench).growth},
	{"attachments", (*bench).attachments},
	{"passes", (*bench).passes},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && peers[os.Args[1]] != nil {
		runPeer(os.Args[1], os.Args[2:])
		return
	}
	only := flag.String("only", "", "sections to run, with commas between: turns, poor-line, throughput, streams, features, links, growth, attachments, passes")
	bin := flag.String("bin", "bin", "the folder with tunic and tunicd")
	flag.StringVar(&report.page, "update", "", "a page, such as docs/performance.md, in which to replace the tables")
	b := &bench{}
	flag.DurationVar(&b.window, "window", time.Second, "the length of one measurement")
	flag.IntVar(&b.rounds, "rounds", 3, "how often the systems take turns; the median counts")
	flag.Parse()

	b.text, b.stage = loadCorpus(), newStage(*bin)
	defer b.close()
	defer b.explain()
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		b.close()
		os.Exit(1)
	}()
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, section := range sections {
		if *only == "" || slices.Contains(strings.Split(*only, ","), section.name) {
			section.run(b)
			b.stopSystems()
			report.updatePage()
		}
	}
}

// must panics, so that deferred calls still stop the processes.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func whole(x float64) string             { return fmt.Sprintf("%.0f", x) }
func ratio(x float64) string             { return fmt.Sprintf("%.2f", x) }
func millis(d time.Duration) string      { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
func wholeMillis(d time.Duration) string { return whole(d.Seconds() * 1000) }
func megabytes(bytes int) string         { return whole(float64(bytes) / 1e6) }

func sizeName(bytes int) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes >= 1<<10:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d B", bytes)
}
