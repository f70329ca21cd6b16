package kept

import (
	"context"
	"encoding/hex"
	"errors"

	"github.com/redis/go-redis/v9"

	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// Redis is the Store that several exits with one identity share. Each body is a
// string that expires. Beside them a relay has a sorted set of HANDLE:SIZE by
// time of expiry, and the sum of those sizes.
type Redis struct {
	client redis.Cmdable
	prefix string
}

// NewRedis returns the Store of the exits that have exitKey.
func NewRedis(client redis.Cmdable, exitKey keyset.ExitKey) *Redis {
	return &Redis{client: client, prefix: "tunic:v1:{" + exitKey.String() + "}:kept:"}
}

// Bodies leave half of a server's maxmemory free, because an exit that cannot
// store a replay mark refuses every request.
var putScript = redis.NewScript(`
local body, index, sum = KEYS[1], KEYS[2], KEYS[3]
local prefix, handle, size, budget, life = ARGV[1], ARGV[2], #ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
if size > budget or redis.call('EXISTS', body) == 1 then return 0 end
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local held = tonumber(redis.call('GET', sum) or 0)
while true do
	local oldest = redis.call('ZRANGE', index, 0, 0, 'WITHSCORES')
	if not oldest[1] then held = 0 break end
	if tonumber(oldest[2]) > now and held + size <= budget then break end
	local name, bytes = string.match(oldest[1], '(%x+):(%d+)')
	redis.call('ZREM', index, oldest[1])
	redis.call('DEL', prefix .. name)
	held = held - tonumber(bytes)
end
local memory = redis.call('INFO', 'memory')
local used, most = string.match(memory, 'used_memory:(%d+)'), tonumber(string.match(memory, 'maxmemory:(%d+)') or 0)
local fits = most == 0 or used + size <= most / 2
if fits then
	redis.call('SET', body, ARGV[3], 'PX', life)
	redis.call('ZADD', index, string.format('%.3f', now + life), handle .. ':' .. size)
	redis.call('PEXPIRE', index, life)
	held = held + size
end
redis.call('SET', sum, string.format('%d', held), 'PX', life)
return fits and 1 or 0`)

var takeScript = redis.NewScript(`
local sealed = redis.call('GET', KEYS[1])
if not sealed then return false end
redis.call('DEL', KEYS[1])
if redis.call('ZREM', KEYS[2], ARGV[1] .. ':' .. #sealed) == 1 then redis.call('DECRBY', KEYS[3], #sealed) end
return sealed`)

// names returns the keys of a body, its relay's index and its relay's sum.
func (r *Redis) names(relay string, handle splice.Handle) (keys []string, prefix, name string) {
	prefix, name = r.prefix+relay+":", hex.EncodeToString(handle[:])
	return []string{prefix + name, prefix + "index", prefix + "sum"}, prefix, name
}

// Put implements Store.
func (r *Redis) Put(ctx context.Context, relay string, handle splice.Handle, sealed []byte, budget int) (bool, error) {
	keys, prefix, name := r.names(relay, handle)
	return putScript.Run(ctx, r.client, keys, prefix, name, sealed, budget, wire.KeepFor.Milliseconds()).Bool()
}

// Take implements Store.
func (r *Redis) Take(ctx context.Context, relay string, handle splice.Handle) ([]byte, error) {
	keys, _, name := r.names(relay, handle)
	sealed, err := takeScript.Run(ctx, r.client, keys, name).Text()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return []byte(sealed), nil
}
