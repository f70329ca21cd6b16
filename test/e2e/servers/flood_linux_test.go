package servers

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

const (
	floodRPM  = 600
	floodRate = 100 * floodRPM / 60 // a second
)

var shortPrompt = rig.Prompt{Model: mock.ModelOK, Turns: []string{strings.Repeat("The quick brown fox jumps over the lazy dog. ", 45)}}

func startMock(d desk) string {
	addr := testenv.FreeAddr(d)
	rig.Spawn(d, []string{}, rig.Bin(d, "tunicd"), "mock", "--listen", addr)
	testenv.AwaitListener(d, addr)
	return "http://" + addr + "/v1"
}

// callerOf returns a function that sends one request and reports its success.
func callerOf(via http.RoundTripper, to rig.Client) func() bool {
	return func() bool {
		response, err := send(via, to, shortPrompt)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		return err == nil && response.StatusCode == http.StatusOK
	}
}

// BenchmarkFlood times one tenant while another is silent, and while that one
// sends at 100 times its limit. The two conditions take turns, so that a change
// in the machine's load falls on both.
func BenchmarkFlood(b *testing.B) {
	limited, unlimited := []string{"flood", "--rpm", strconv.Itoa(floodRPM)}, []string{"calm", "--rpm", "0", "--tpm", "0"}
	for _, store := range []string{"memory", "redis"} {
		flags := func(b *testing.B) []string {
			if store == "memory" {
				return nil
			}
			return []string{"--redis", testenv.Redis(b).URL}
		}
		b.Run("relay/"+store, func(b *testing.B) {
			d := newDesk(b)
			d.pair("https", startMock(d), flags(b)...)
			caller := func(args []string) func() bool {
				return callerOf(d.user(d.do("relay", "invite", args...), nil), toExit)
			}
			measureFlood(b, caller(unlimited), caller(limited))
		})
		b.Run("gateway/"+store, func(b *testing.B) {
			d, addr := newDesk(b), testenv.FreeAddr(b)
			d.do("gateway", "init", append(flags(b), "--listen", addr, "--provider", startMock(d))...)
			d.run("gateway", "gateway", addr)
			caller := func(args []string) func() bool {
				return callerOf(&http.Transport{MaxIdleConnsPerHost: 64}, rig.Client{Origin: "http://" + addr, Key: d.do("gateway", "invite", args...)})
			}
			measureFlood(b, caller(unlimited), caller(limited))
		})
	}
}

func measureFlood(b *testing.B, calm, flood func() bool) {
	const rounds, phase = 8, time.Second
	for range floodRPM { // use up the flooder's first minute
		calm()
		flood()
	}
	var quiet, flooded []time.Duration
	var sent atomic.Int64
	sample := func(into *[]time.Duration) {
		for end := time.Now().Add(phase); time.Now().Before(end); time.Sleep(time.Millisecond) {
			began := time.Now()
			if !calm() {
				b.Fatal("the calm tenant was refused")
			}
			*into = append(*into, time.Since(began))
		}
	}
	for range rounds {
		sample(&quiet)
		ctx, stop := context.WithCancel(b.Context())
		var flooders sync.WaitGroup
		flooders.Go(func() {
			for due := time.Now(); ctx.Err() == nil; due = due.Add(time.Second / floodRate) {
				time.Sleep(time.Until(due))
				flooders.Go(func() { flood(); sent.Add(1) })
			}
		})
		sample(&flooded)
		stop()
		flooders.Wait()
	}
	p99 := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)*99/100].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(p99(quiet), "quiet-p99-ms")
	b.ReportMetric(p99(flooded), "flooded-p99-ms")
	b.ReportMetric(p99(flooded)/p99(quiet), "ratio")
	b.ReportMetric(float64(sent.Load())/(rounds*phase).Seconds(), "flood/s")
}

// BenchmarkIdleMemory reports the resident size of an exit and a relay that have
// served one request, and again five seconds after 10,000 more.
func BenchmarkIdleMemory(b *testing.B) {
	d := newDesk(b)
	_, _, processes := d.pair("https", startMock(d))
	call := callerOf(d.user(d.do("relay", "invite", "ada", "--rpm", "0", "--tpm", "0"), nil), toExit)
	report := func(when string) {
		time.Sleep(5 * time.Second)
		for i, name := range []string{"exit", "relay"} {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", processes[i].Pid()))
			testenv.Must(b, err)
			kB, err := strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]))
			testenv.Must(b, err)
			b.ReportMetric(float64(kB)*1024/1e6, name+"-"+when+"-MB")
		}
	}
	serve := func(count int) {
		for range count {
			if !call() {
				b.Error("a request failed")
				return
			}
		}
	}
	serve(1)
	report("fresh")
	var load sync.WaitGroup
	for range 40 {
		load.Go(func() { serve(250) })
	}
	load.Wait()
	report("rested")
	b.ReportMetric(0, "ns/op")
}
