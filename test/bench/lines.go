package main

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	homeLine = lineSpeed{10_000_000, 40 * time.Millisecond}
	poorLine = lineSpeed{400_000, 200 * time.Millisecond}
)

// overLines returns a direct connection, the openpcc chain and Tunic, each with a
// line of its own between the user's computer and the first server.
func (b *bench) overLines(speed lineSpeed, openpccClient string) []*system {
	direct := &system{name: "Direct", line: newLine(speed, strings.TrimPrefix(b.provider, "http://"))}
	direct.addr = direct.line.addr
	return []*system{direct, b.openpccChain(x25519, openpccClient, speed), b.tunic(path{tls: true, line: speed})}
}

// eachAtOnce measures systems side by side. They wait for their lines, and not for the cores.
func eachAtOnce[S, T any](systems []S, measure func(S) T) []T {
	results := make([]T, len(systems))
	var group errgroup.Group
	for i, s := range systems {
		group.Go(func() (err error) {
			defer func() {
				if failure := recover(); failure != nil {
					err = fmt.Errorf("%v", failure)
				}
			}()
			results[i] = measure(s)
			return nil
		})
	}
	check(group.Wait())
	return results
}

// cost is the mean of some requests.
type cost struct {
	took time.Duration
	up   float64 // bytes
}

// replay sends the requests in turn on one warm connection, and measures those from skip on.
func (b *bench) replay(s *system, requests []workload, skip int) (mean cost) {
	c := must(dial(s, b.workload(chat, 256, false, false)))
	defer c.Close()
	var answer bytes.Buffer
	check(c.exchange(&answer))
	counted := len(requests) - skip
	for i, request := range requests {
		c.request, c.stamps = s.format(request), nil
		began, sent := time.Now(), s.line.up.bytes.Load()
		if err := c.exchange(&answer); err != nil {
			panic(fmt.Errorf("%s, request %d to %s: %w", s.name, i, request.path, err))
		}
		if i >= skip {
			mean.took += time.Since(began) / time.Duration(counted)
			mean.up += float64(s.line.up.bytes.Load()-sent) / float64(counted)
		}
	}
	return mean
}

// growing returns a conversation of about 1 MiB, and then count turns that add
// 8 KiB each. They may also clear old results, as agents do near their context's end.
func (b *bench) growing(count int, clearing bool) (requests []workload) {
	turns := b.text.conversation(1 << 20)
	for i := range count + 1 {
		requests = append(requests, workload{path: chat.path, body: chat.body("bench", true, turns)})
		for n := 0; clearing && n < 5; n++ {
			turns[(5*i+n)*3+2] = "[Old tool result content cleared]"
		}
		turns = append(turns, strings.ToValidUTF8(b.text.code[i*8000:][:7700], ""))
	}
	return requests
}

func (b *bench) turns() {
	type scenario struct {
		name     string
		requests []workload
		skip     int
		systems  []*system
	}
	claude := b.text.recording("claude")
	scenarios := []*scenario{
		{name: "A turn that adds 8 KiB to 1 MiB", requests: b.growing(10, false), skip: 1},
		{name: "One that also clears five old results", requests: b.growing(10, true), skip: 1},
		{name: "Claude Code's first turn", requests: claude[:1]},
		{name: "Claude Code", requests: claude},
		{name: "Codex", requests: b.text.recording("codex")},
		{name: "opencode", requests: b.text.recording("opencode")},
	}
	for _, s := range scenarios {
		s.systems = b.overLines(homeLine, "openpcc-client")
	}
	measure := func(s *scenario) []cost {
		return eachAtOnce(s.systems, func(over *system) cost { return b.replay(over, s.requests, s.skip) })
	}
	// A single request would be thrown off by the others' start.
	results := slices.Concat(eachAtOnce(scenarios[:2], measure), eachAtOnce(scenarios[2:3], measure), eachAtOnce(scenarios[3:], measure))
	table("turns", "Request", "Requests", "Direct ms", "openpcc ms", "Tunic ms", "Speed ÷ direct", "Direct kB up", "Tunic kB up", "Bytes ÷ direct")
	for i, costs := range results {
		direct, chain, tunic := costs[0], costs[1], costs[2]
		row(scenarios[i].name, strconv.Itoa(len(scenarios[i].requests)-scenarios[i].skip),
			wholeMillis(direct.took), wholeMillis(chain.took), wholeMillis(tunic.took), ratio(direct.took.Seconds()/tunic.took.Seconds()),
			whole(direct.up/1e3), whole(tunic.up/1e3), fmt.Sprintf("%.3f", tunic.up/direct.up))
	}
}

// thinking is three streams that think and then speak, with a small request beside them.
type thinking struct {
	silentRate  float64 // bits a second, of one stream
	late, small time.Duration
}

func (b *bench) poorLine() {
	systems := b.overLines(poorLine, "openpcc-chunked-client")
	fast := b.overLines(homeLine, "openpcc-chunked-client")
	results, speaking := eachAtOnce(systems, b.think), eachAtOnce(fast, b.speakingRate)
	table("poor-line", "System", "Silent stream, kbit/s", "At 100 tokens/s, kbit/s", "First token late by, ms", "Small request, ms")
	for i, r := range results {
		row(systems[i].name, whole(r.silentRate/1e3), whole(speaking[i]/1e3), wholeMillis(r.late), wholeMillis(r.small))
	}
}

// downRate watches the line for a while, and returns its bits a second.
func (l *line) downRate(while time.Duration) float64 {
	before := l.down.bytes.Load()
	time.Sleep(while)
	return float64(l.down.bytes.Load()-before) * 8 / while.Seconds()
}

func (b *bench) think(s *system) (c thinking) {
	const streams = 3
	w := workload{path: chat.path, body: chat.body(thinkingModel, true, b.text.conversation(2<<10))}
	small := must(dial(s, b.workload(chat, 256, false, false)))
	defer small.Close()
	check(small.exchange(&bytes.Buffer{}))
	var group errgroup.Group
	lags := make([][]time.Duration, streams)
	for i := range streams {
		group.Go(func() (err error) {
			_, lags[i], err = follow(s, w, time.Now(), time.Now())
			return err
		})
	}
	time.Sleep(thinkingTime / 6)
	c.silentRate = s.line.downRate(thinkingTime*2/3) / streams
	began := time.Now()
	check(small.exchange(&bytes.Buffer{}))
	c.small = time.Since(began)
	check(group.Wait())
	c.late = slices.Max(slices.Concat(lags...))
	return c
}

func (b *bench) speakingRate(s *system) float64 {
	const settle, window = 2 * time.Second, 4 * time.Second
	w := workload{path: chat.path, body: chat.body(quickModel, true, b.text.conversation(2<<10))}
	var group errgroup.Group
	group.Go(func() error {
		_, _, err := follow(s, w, time.Now(), time.Now().Add(settle+window+time.Second))
		return err
	})
	time.Sleep(settle)
	rate := s.line.downRate(window)
	check(group.Wait())
	return rate
}
