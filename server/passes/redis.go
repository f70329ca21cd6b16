package passes

import (
	"context"
	_ "embed"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const keyPrefix = "tunic:1:{passes}:"

//go:embed redis.lua
var scriptText string

var script = redis.NewScript(scriptText)

// refusals are in the order that redis.lua numbers them.
var refusals = []error{nil, ErrAllowance, ErrSpent, ErrNoTab, ErrShort}

// ErrForgetful reports a Redis on which a restart would make spent passes good again.
var ErrForgetful = errors.New("passes need a Redis that remembers them: start it with `--appendonly yes --appendfsync always`")

// Redis is the Store that several relays share.
type Redis struct {
	client  redis.Cmdable
	idle    time.Duration
	checked atomic.Bool
}

// NewRedis returns a store on client, which must not retry commands.
func NewRedis(client redis.Cmdable, idle time.Duration) *Redis {
	return &Redis{client: client, idle: idle}
}

// Check returns ErrForgetful if the server says that it keeps no log. One that
// will not say, as hosted ones do, is taken on trust.
func (r *Redis) Check(ctx context.Context) error {
	if r.checked.Load() {
		return nil
	}
	settings, err := r.client.ConfigGet(ctx, "appendonly").Result()
	if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
		return err
	}
	if settings["appendonly"] == "no" {
		return ErrForgetful
	}
	r.checked.Store(true)
	return nil
}

func (r *Redis) run(ctx context.Context, keys []string, args ...any) (int, error) {
	// A caller who leaves must not leave it unknown whether the step was taken.
	ctx = context.WithoutCancel(ctx)
	if err := r.Check(ctx); err != nil {
		return 0, err
	}
	reply, err := script.Run(ctx, r.client, keys, args...).Int64Slice()
	if err != nil {
		r.checked.Store(false) // it may come back with other settings
		return 0, err
	}
	return int(reply[1]), refusals[reply[0]]
}

func life(epoch Epoch) int64 { return time.Until(epoch.Expires).Milliseconds() }

func crowdKey(key ID) string { return keyPrefix + "crowd:" + key.String() }
func tabKey(tab ID) string   { return keyPrefix + "tab:" + tab.String() }

// Draw implements Store.
func (r *Redis) Draw(ctx context.Context, epoch Epoch, tenant, batch ID, limit int) error {
	keys := []string{crowdKey(epoch.Key), keyPrefix + "drawn:" + epoch.Key.String() + ":" + tenant.String()}
	_, err := r.run(ctx, keys, "draw", life(epoch), tenant[:], batch[:], limit)
	return err
}

// Crowd implements Store.
func (r *Redis) Crowd(ctx context.Context, key ID) (int, error) {
	return r.run(ctx, []string{crowdKey(key)}, "crowd")
}

// Deposit implements Store.
func (r *Redis) Deposit(ctx context.Context, epoch Epoch, tab ID, nonces []ID, value int) (int, error) {
	args := []any{"deposit", r.idle.Milliseconds(), value, life(epoch), tab[:]}
	for _, nonce := range nonces {
		args = append(args, nonce[:])
	}
	return r.run(ctx, []string{tabKey(tab), keyPrefix + "spent:" + epoch.Key.String()}, args...)
}

// Hold implements Store.
func (r *Redis) Hold(ctx context.Context, tab ID, tokens int) error {
	_, err := r.run(ctx, []string{tabKey(tab)}, "hold", r.idle.Milliseconds(), tokens)
	return err
}

// Charge implements Store.
func (r *Redis) Charge(ctx context.Context, tab ID, tokens int) error {
	_, err := r.run(ctx, []string{tabKey(tab)}, "charge", r.idle.Milliseconds(), tokens)
	return err
}
