package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/oblivious/keyset"
)

var (
	// ErrUnfit is in each error about a Redis that an exit must not use.
	ErrUnfit = errors.New("the exit's Redis is unfit")
	// ErrPersistent reports a Redis that would write the exit's keys to disk.
	ErrPersistent = fmt.Errorf(`%w: it saves to disk, where keys would outlive their time; start it with --save "" --appendonly no`, ErrUnfit)
	// ErrReplicated reports a Redis that would copy them to another.
	ErrReplicated = fmt.Errorf("%w: it has a replica or is one, where keys could outlive their time; use one that stands alone", ErrUnfit)
	// ErrNoInfo reports a Redis that cannot be asked whether it has restarted or has replicas.
	ErrNoInfo = fmt.Errorf("%w: it refuses the INFO command; allow it, as with the ACL rule +info", ErrUnfit)
)

// Redis is the Store that several exits with one identity share. Each key is
// one hash, which also holds its marks.
type Redis struct {
	client   redis.Cmdable
	slots    []string
	maxMarks int
}

// NewRedis returns the Store of the exits that have exitKey.
func NewRedis(client redis.Cmdable, exitKey keyset.ExitKey) *Redis {
	prefix := "tunic:v1:{" + exitKey.String() + "}:key:"
	return &Redis{client: client, slots: []string{prefix + "0", prefix + "1"}, maxMarks: MaxMarks}
}

// Every script starts here. A hash that another Redis process wrote came from
// a snapshot or a replica and may lack marks, so it is dropped. Field names
// are shorter than marks and cannot collide with them.
const prelude = `
local run = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
for _, slot in ipairs(KEYS) do
	local writer = redis.call('HGET', slot, 'run')
	if writer and writer ~= run then redis.call('UNLINK', slot) end
end
`

var keysScript = redis.NewScript(prelude + `
local found = {}
for _, slot in ipairs(KEYS) do
	local key = redis.call('HMGET', slot, 'name', 'sealed')
	if key[1] then
		for _, value in ipairs({key[1], key[2], tostring(redis.call('PTTL', slot))}) do table.insert(found, value) end
	end
end
return found`)

var addScript = redis.NewScript(prelude + `
local oldest, least
for _, slot in ipairs(KEYS) do
	local left, period = redis.call('PTTL', slot), redis.call('HGET', slot, 'period')
	if period and left > tonumber(period) then return 0 end
	if not least or left < least then oldest, least = slot, left end
end
redis.call('UNLINK', oldest)
redis.call('HSET', oldest, 'run', run, 'name', ARGV[1], 'sealed', ARGV[2], 'period', ARGV[3])
return redis.call('PEXPIRE', oldest, ARGV[4])`)

// The hash has four fields besides its marks.
var claimScript = redis.NewScript(prelude + `
for _, slot in ipairs(KEYS) do
	if redis.call('HGET', slot, 'name') == ARGV[1] then
		if redis.call('HSETNX', slot, ARGV[2], '') == 0 then return 'replayed' end
		if redis.call('HLEN', slot) - 4 <= tonumber(ARGV[3]) then return 'claimed' end
		redis.call('UNLINK', slot)
	end
end
return 'retired'`)

// Keys implements Store.
func (r *Redis) Keys(ctx context.Context) ([]Key, error) {
	if err := r.checkAlone(ctx); err != nil {
		return nil, err
	}
	found, err := keysScript.Run(ctx, r.client, r.slots).StringSlice()
	if err != nil {
		return nil, err
	}
	var keys []Key
	for fields := range slices.Chunk(found, 3) {
		left, err := strconv.ParseInt(fields[2], 10, 64)
		if err != nil {
			return nil, fmt.Errorf("a key's time to live: %w", err)
		}
		keys = append(keys, Key{fields[0], []byte(fields[1]), time.Duration(left) * time.Millisecond})
	}
	slices.SortFunc(keys, func(a, b Key) int { return cmp.Compare(b.Left, a.Left) })
	return keys, nil
}

func (r *Redis) checkAlone(ctx context.Context) error {
	switch info, err := r.client.Info(ctx, "replication").Result(); {
	case redis.HasErrorPrefix(err, "NOPERM"), redis.HasErrorPrefix(err, "unknown command"):
		return ErrNoInfo
	case err != nil:
		return err
	case !strings.Contains(info, "role:master\r") || !strings.Contains(info, "connected_slaves:0\r"):
		return ErrReplicated
	}
	return nil
}

// Add implements Store. It refuses a server that says it saves to disk or has replicas.
func (r *Redis) Add(ctx context.Context, name string, sealed []byte, period time.Duration) error {
	if err := r.checkAlone(ctx); err != nil {
		return err
	}
	for setting, off := range map[string]string{"save": "", "appendonly": "no"} {
		// Hosted services turn CONFIG off, and then there is no telling.
		if value, known := r.client.ConfigGet(ctx, setting).Val()[setting]; known && value != off {
			return ErrPersistent
		}
	}
	return addScript.Run(ctx, r.client, r.slots, name, sealed, period.Milliseconds(), 2*period.Milliseconds()).Err()
}

// Claim implements Store.
func (r *Redis) Claim(ctx context.Context, name string, mark Mark) error {
	outcome, err := claimScript.Run(ctx, r.client, r.slots, name, mark[:], r.maxMarks).Text()
	switch {
	case err != nil || outcome == "claimed":
		return err
	case outcome == "replayed":
		return ErrReplayed
	}
	return ErrRetired
}
