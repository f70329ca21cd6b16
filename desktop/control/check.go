package control

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"tunic/core/base/fault"
	"tunic/desktop/doctor"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

// Check tests the connection hop by hop, and calls each, if set, as every check ends.
func (c *Controller) Check(ctx context.Context, each func(doctor.Check)) []doctor.Check {
	now := c.current()
	subject := doctor.Subject{Store: c.options.Store, Route: now.route, Listen: c.options.Listen}
	if now.inDemo {
		subject.Store = nil
	}
	if now.address != "" {
		subject.Listening = []string{now.address}
	}
	checks := doctor.Run(ctx, subject, each)
	if ctx.Err() != nil || c.current().route != now.route {
		return checks // they say nothing of the way that requests take now
	}
	if doctor.Healthy(checks) {
		c.setLastFault(nil)
		if now.err() != nil {
			_ = c.Reload(ctx) // State shows what remains
		}
	} else if i := slices.IndexFunc(checks, failedOnTheWay); i >= 0 && checks[i].Name != doctor.Provider && checks[i].Name != doctor.Passes {
		// A provider may answer and list no models, and State has its own word on passes.
		c.setLastFault(fault.New(fault.Sidecar, http.StatusBadGateway, "check_failed", checks[i].Detail))
	}
	c.changes.Notify()
	return checks
}

func failedOnTheWay(check doctor.Check) bool {
	return check.Result == doctor.Failed && !slices.Contains([]string{doctor.Settings, doctor.Keychain, doctor.Port, doctor.Profile}, check.Name)
}

// The pause between two of Recheck's tests grows with the length of the outage.
const (
	firstRecheck = 3 * time.Second
	lastRecheck  = 15 * time.Second
)

// Recheck tests the way again for as long as it has failed, so that State does
// not wait for the next request to recover. It sends no prompt, and returns when ctx ends.
func (c *Controller) Recheck(ctx context.Context) {
	for pause := firstRecheck; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		c.mu.Lock()
		failure, route, paused := c.lastFault, c.now.route, c.paused
		c.mu.Unlock()
		// A refused key does not mend itself, and an anonymous test would spend passes.
		if failure == nil || route == nil || paused || failure.Status == http.StatusUnauthorized || route.Mode == trace.Anonymous {
			pause = firstRecheck
			continue
		}
		pause = min(pause+time.Second, lastRecheck)
		if firstFailure(ctx, route) == nil {
			c.mu.Lock()
			if c.lastFault == failure {
				c.lastFault = nil
			}
			c.mu.Unlock()
			c.changes.Notify()
		}
	}
}

// Try tests a connection that is not saved yet, and returns the first failure. An anonymous
// one is tested as far as its passes reach, which for a new one is the relay's card.
func (c *Controller) Try(ctx context.Context, connection profile.Connection) error {
	if c.options.Store == nil {
		return errNoStore
	}
	if err := c.Floor().Permit(connection.Profile); err != nil {
		return err
	}
	connection, err := c.options.Store.OpenWallet(ctx, connection)
	if err != nil {
		return err
	}
	proxy, err := c.options.Store.OpenProxy(ctx, c.Settings().Proxy)
	if err != nil {
		return err
	}
	route, err := sidecar.NewRoute(connection, proxy)
	if err != nil {
		return err
	}
	defer route.CloseIdleConnections()
	return firstFailure(ctx, route)
}

func firstFailure(ctx context.Context, route *sidecar.Route) error {
	checks := doctor.Run(ctx, doctor.Subject{Route: route, Listening: []string{"its port"}}, nil)
	if i := slices.IndexFunc(checks, failedOnTheWay); i >= 0 {
		return fault.WithRemedy(errors.New(checks[i].Detail), checks[i].Remedy)
	}
	return nil
}

// Models lists the models on offer, those fit for SendTest first.
func (c *Controller) Models(ctx context.Context) ([]string, error) {
	now := c.current()
	if now.route == nil {
		return nil, now.routeErr
	}
	return doctor.ChatModels(ctx, now.route)
}

// SendTest is doctor.Sidecar.SendTest for this sidecar.
func (c *Controller) SendTest(ctx context.Context, model string) (trace.Trace, error) {
	self, err := c.asTool()
	if err != nil {
		return trace.Trace{}, err
	}
	return self.SendTest(ctx, model)
}

func (c *Controller) asTool() (doctor.Sidecar, error) {
	now := c.current()
	return doctor.Sidecar{Address: now.address, Key: now.key, Route: now.route, Traces: c.traces, Rules: now.policy.Input}, now.err()
}
