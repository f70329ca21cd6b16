package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// client is one connection. It writes prepared bytes, so that making the load
// takes as little from the two cores as it can.
type client struct {
	net.Conn
	answers *bufio.Reader
	request []byte
	stamps  []int
}

func (s *system) format(w workload) []byte {
	return fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		w.path, s.addr, s.key, len(w.body), w.body)
}

var dialled atomic.Uint64

func dial(s *system, w workload) (*client, error) {
	conn, err := net.Dial("tcp", s.addr)
	if err != nil {
		return nil, err
	}
	c := &client{Conn: conn, answers: bufio.NewReader(conn), request: s.format(w)}
	for end := len(c.request); ; {
		if end = bytes.LastIndex(c.request[:end], []byte(stamp)); end < 0 {
			break
		}
		c.stamps = append(c.stamps, end)
	}
	if last := len(c.stamps) - 1; last > 0 && !w.unseen {
		// Its first turn makes it one of a few conversations, which outlive their connections.
		c.restamp(c.stamps[last:], rand.NewPCG(dialled.Add(1)%connections, 0).Uint64)
		first := c.request[c.stamps[last]:][:len(stamp)]
		if c.stamps = c.stamps[:1]; w.opening != "" {
			opening := s.format(workload{path: w.path, body: strings.Replace(w.opening, stamp, string(first), 1)})
			err = (&client{Conn: conn, answers: c.answers, request: opening}).exchange(&bytes.Buffer{})
		}
	}
	return c, cmp.Or(err, conn.SetDeadline(time.Now().Add(5*time.Minute)))
}

func (c *client) restamp(places []int, random func() uint64) {
	for _, at := range places {
		bits := random()
		for i := len("ref-"); i < len(stamp); i, bits = i+1, bits>>4 {
			c.request[at+i] = 'a' + byte(bits&15)
		}
	}
}

// ask sends the request with new stamps, and returns the head of a good answer.
func (c *client) ask() (*http.Response, error) {
	c.restamp(c.stamps, rand.Uint64)
	if _, err := c.Write(c.request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.answers, nil)
	if err == nil && response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(response.Body)
		err = fmt.Errorf("status %d: %s", response.StatusCode, text)
	}
	return response, err
}

func (c *client) exchange(answer *bytes.Buffer) error {
	response, err := c.ask()
	if err != nil {
		return err
	}
	answer.Reset()
	if _, err = answer.ReadFrom(response.Body); err == nil && (answer.Len() == 0 || bytes.Contains(answer.Bytes(), []byte(`"hop":`))) {
		err = fmt.Errorf("the answer failed: %s", answer)
	}
	return err
}

// result is one measurement.
type result struct {
	rate float64 // requests a second
	p50  time.Duration
	cpu  time.Duration // of the system's own processes, for each request
}

// drive keeps connections busy for a window, after one request each to warm up.
func drive(s *system, w workload, connections int, window time.Duration) result {
	clients := make([]*client, connections)
	for i := range clients {
		clients[i] = must(dial(s, w))
		defer clients[i].Close()
	}
	run := func(until time.Time) []time.Duration {
		var group errgroup.Group
		took := make([][]time.Duration, connections)
		for i, c := range clients {
			group.Go(func() (err error) {
				var answer bytes.Buffer
				for first := true; err == nil && (first || time.Now().Before(until)); first = false {
					began := time.Now()
					err = c.exchange(&answer)
					took[i] = append(took[i], time.Since(began))
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			panic(fmt.Errorf("%s: %w", s.name, err))
		}
		return slices.Concat(took...)
	}
	run(time.Now().Add(window / 5))
	began, cpu := time.Now(), s.cpu()
	took := run(began.Add(window))
	elapsed := time.Since(began)
	slices.Sort(took)
	return result{float64(len(took)) / elapsed.Seconds(), percentile(took, 50), (s.cpu() - cpu) / time.Duration(len(took))}
}

func percentile(sorted []time.Duration, p int) time.Duration { return sorted[(len(sorted)-1)*p/100] }

// trial is a system under a workload.
type trial struct {
	name string
	*system
	workload
}

// compare lets the trials take turns, so that a slow moment of the machine
// falls on all alike, and returns each one's median round.
func (b *bench) compare(trials []trial, connections, rounds int, window time.Duration) []result {
	all := make([][]result, len(trials))
	for range rounds {
		for i, t := range trials {
			all[i] = append(all[i], drive(t.system, t.workload, connections, window))
		}
	}
	medians := make([]result, len(trials))
	for i, results := range all {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.rate, b.rate) })
		medians[i] = results[(len(results)-1)/2]
	}
	return medians
}
