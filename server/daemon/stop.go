package daemon

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tunic/server/handover"
)

// lingerFor is how long open connections are still served once the port has
// gone to another process. A busy one is told to close meanwhile, and so is not
// closed under a request that is just being sent.
const lingerFor = time.Second

// Wait serves until the first of stops, and then lets running requests finish
// until the grace period ends or a second one comes. Each of reloads reads the
// file again, or if it is one of handover.Signals starts a successor.
func (d *Daemon) Wait(stops, reloads <-chan os.Signal) (err error) {
	for waiting := true; waiting; {
		select {
		case signal := <-reloads:
			if slices.Contains(handover.Signals, signal) {
				waiting = !d.handOver()
			} else {
				d.Reload()
				d.totals.Flush()
			}
		case <-stops:
			waiting = false
		case err = <-d.failed:
			waiting = false
		}
	}
	d.reloading.Lock()
	grace := d.current.Common().ShutdownGrace
	d.reloading.Unlock()
	d.logger.Info("stopping; a second signal cuts running requests off", "running", d.running.Load(), "grace", grace)
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	go func() {
		if d.handedOver.Load() { // no signal to stop has come yet
			awaitSignal(ctx, stops)
		}
		awaitSignal(ctx, stops)
		cancel()
	}()
	if !d.handedOver.Load() && err == nil && handover.Supervised() {
		d.serveOn(ctx, grace/2)
	}
	return errors.Join(err, d.Stop(ctx))
}

func awaitSignal(ctx context.Context, signals <-chan os.Signal) {
	select {
	case <-signals:
	case <-ctx.Done():
	}
}

// handOver reports whether a successor has taken the ports.
func (d *Daemon) handOver() bool {
	pid, err := handover.Start(d.listeners)
	if err != nil {
		d.logger.Error("cannot hand over; this process serves on", "cause", err)
		return false
	}
	d.logger.Info("handed over to a new process", "pid", pid)
	d.handedOver.Store(true)
	return true
}

// serveOn takes new requests while those from before the signal finish. systemd
// starts the next process only when this one has ended, and callers would else
// wait behind the longest stream.
func (d *Daemon) serveOn(ctx context.Context, atMost time.Duration) {
	d.stopping.Store(true)
	ctx, cancel := context.WithTimeout(ctx, atMost)
	defer cancel()
	awaitZero(ctx, &d.fromBefore)
}

func awaitZero(ctx context.Context, count *atomic.Int64) {
	for count.Load() > 0 && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// Stop takes no more requests, lets the running ones finish until ctx ends, and
// then cuts them off. Revoking works meanwhile.
func (d *Daemon) Stop(ctx context.Context) error {
	d.stopping.Store(true)
	d.draining.Store(true)
	if d.mainListener != nil {
		d.mainListener.Close()
	}
	if d.handedOver.Load() {
		d.monitor.Close() // or scrapes would alternate between two processes
	}
	var closing sync.WaitGroup
	closing.Go(func() {
		if d.handedOver.Load() || handover.Supervised() {
			time.Sleep(lingerFor)
		}
		shutDown(ctx, d.main)
	})
	if d.service != nil {
		d.service.drain(ctx)
	}
	closing.Wait()
	// Handlers that were cut off have their audit lines still to write.
	lastLines, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	awaitZero(lastLines, &d.running)
	d.monitor.Close()
	d.stopWatching()
	d.background.Wait()
	return d.close()
}

func shutDown(ctx context.Context, server *http.Server) {
	if server.Shutdown(ctx) != nil {
		server.Close()
	}
}
