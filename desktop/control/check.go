package control

import (
	"context"

	"tunic/desktop/doctor"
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
	if doctor.Healthy(checks) {
		c.setLastFault(nil)
		c.changes.Notify()
		if now.err() != nil {
			_ = c.Reload(ctx) // State shows what remains
		}
	}
	return checks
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
	now := c.current()
	if err := now.err(); err != nil {
		return trace.Trace{}, err
	}
	return doctor.Sidecar{Address: now.address, Key: now.key, Route: now.route, Traces: c.traces}.SendTest(ctx, model)
}
