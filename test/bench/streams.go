package main

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	rampUp     = 4 * time.Second
	settleTime = 2 * time.Second
	streamTime = 6 * time.Second
)

func (b *bench) streams() {
	table("streams", "Streams", "System", "Failed", "First token ms", "Lag p50 ms", "Lag p99 ms", "Cores used", "kB a stream, first to last hop")
	w := workload{path: chat.path, body: chat.body(pacedModel, true, b.text.conversation(2<<10))}
	tunic := func() *system { return b.tunic(path{tls: true}) }
	plain := func() *system { return b.tunic(path{}) }
	for _, run := range []struct {
		count int
		name  string
		start func() *system
	}{
		{1000, "Tunic, TLS", tunic}, {1250, "Tunic, TLS", tunic}, {1500, "Tunic, TLS", tunic},
		{1500, "Tunic, plain HTTP/1.1", plain}, {1500, "Three plain proxies", b.threeProxies},
	} {
		row(append([]string{strconv.Itoa(run.count), run.name}, followStreams(run.start(), w, run.count)...)...)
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
	var group sync.WaitGroup
	var failed atomic.Int64
	for i := range count {
		group.Go(func() {
			time.Sleep(rampUp * time.Duration(i) / time.Duration(count))
			var err error
			if firsts[i], lags[i], err = follow(s, w, from, until); err != nil {
				failed.Add(1)
			}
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
	group.Wait()
	firsts = slices.DeleteFunc(firsts, func(d time.Duration) bool { return d == 0 })
	all := slices.Concat(lags...)
	slices.Sort(all)
	slices.Sort(firsts)
	return []string{
		strconv.FormatInt(failed.Load(), 10), wholeMillis(percentile(firsts, 50)), wholeMillis(percentile(all, 50)), wholeMillis(percentile(all, 99)),
		ratio(cores), strings.Join(memory, ", "),
	}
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
