package main

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	rampUp     = 4 * time.Second
	settleTime = 2 * time.Second
	streamTime = 8 * time.Second
)

func (b *bench) streams() {
	table("Streams of 50 tokens a second, with defaults. Lag runs from when a token was due at the provider to when the tool has it.",
		"Streams", "Link", "First token ms", "Lag p50 ms", "Lag p99 ms", "Worst lag ms", "Cores used", "Sidecar KB/stream", "Relay KB/stream", "Exit KB/stream")
	w := workload{path: chat.path, body: chat.body(pacedModel, true, b.text.conversation(2<<10))}
	for _, run := range []struct {
		count int
		link  string
		path
	}{{20, "plain", path{}}, {1000, "plain", path{}}, {2000, "plain", path{}}, {2000, "TLS", path{tls: true}}} {
		row(append([]string{strconv.Itoa(run.count), run.link}, followStreams(b.tunic(run.path), w, run.count)...)...)
		b.stopSystems()
	}
}

func followStreams(s *system, w workload, count int) (cells []string) {
	var idle []int
	for _, p := range s.processes {
		idle = append(idle, p.resident())
	}
	from := time.Now().Add(rampUp + settleTime)
	until := from.Add(streamTime)
	firsts, lags := make([]time.Duration, count), make([][]time.Duration, count)
	var group errgroup.Group
	for i := range count {
		group.Go(func() (err error) {
			time.Sleep(rampUp * time.Duration(i) / time.Duration(count))
			firsts[i], lags[i], err = follow(s, w, from, until)
			return err
		})
	}
	time.Sleep(time.Until(from))
	cpu := s.cpu()
	time.Sleep(time.Until(until))
	cores := (s.cpu() - cpu).Seconds() / streamTime.Seconds()
	var memory []string
	for i, p := range s.processes {
		memory = append(memory, whole(float64(p.resident()-idle[i])/1e3/float64(count)))
	}
	check(group.Wait())
	all := slices.Concat(lags...)
	slices.Sort(all)
	slices.Sort(firsts)
	return append([]string{
		millis(percentile(firsts, 50)), millis(percentile(all, 50)), millis(percentile(all, 99)), millis(percentile(all, 100)), ratio(cores),
	}, memory...)
}

// follow reads one stream, and returns the lag of each token that came between two times.
func follow(s *system, w workload, from, until time.Time) (first time.Duration, lags []time.Duration, err error) {
	c, err := dial(s, w)
	if err != nil {
		return 0, nil, err
	}
	defer c.Close()
	began := time.Now()
	response, err := c.ask()
	if err != nil {
		return 0, nil, err
	}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		digits, isToken := bytes.CutPrefix(lines.Bytes(), []byte(`data: {"created":`))
		if !isToken {
			continue
		}
		digits, _, _ = bytes.Cut(digits, []byte(","))
		now, due := time.Now(), time.UnixMicro(must(strconv.ParseInt(string(digits), 10, 64)))
		if first == 0 {
			first = now.Sub(began)
		}
		if now.After(from) {
			lags = append(lags, now.Sub(due))
		}
		if now.After(until) {
			return first, lags, nil
		}
	}
	return 0, nil, fmt.Errorf("a stream ended after %v", time.Since(began))
}
