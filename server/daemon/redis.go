package daemon

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"tunic/server/config"
)

// redisTimeout bounds each wait for Redis, so that a refusal is quick.
const redisTimeout = 2 * time.Second

// connectRedis returns nil if no Redis is configured. It does not wait for one.
func connectRedis(server *config.Server, logger *slog.Logger) (*redis.Client, error) {
	switch way, err := server.RedisOptions(); {
	case way.Direct != nil:
		return connectDirectly(way.Direct, logger), nil
	case way.Sentinel != nil:
		return connectBySentinel(way.Sentinel, logger), nil
	default:
		return nil, err
	}
}

func connectBySentinel(options *redis.FailoverOptions, logger *slog.Logger) *redis.Client {
	options.MaxRetries = -1 // as below
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout, options.PoolTimeout = redisTimeout, redisTimeout, redisTimeout, redisTimeout
	options.DisableIdentity, options.DialerRetries = true, 1
	options.ReplicaOnly, options.RouteByLatency, options.RouteRandomly = false, false, false // every call writes
	if options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // each server shows its own name, not that of the first Sentinel
	}
	client := redis.NewFailoverClient(options)
	if err := client.Ping(context.Background()).Err(); err != nil {
		logger.Error("cannot reach Redis through Sentinel; requests get 503 until it is back", "cause", err)
	}
	return client
}

func connectDirectly(options *redis.Options, logger *slog.Logger) *redis.Client {
	// A command that timed out may have run, and must not take its share twice.
	options.MaxRetries = -1
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout, options.PoolTimeout = redisTimeout, redisTimeout, redisTimeout, redisTimeout
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	dial := redis.NewDialer(options)
	var down atomic.Bool
	options.Dialer = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err == nil {
			if down.Swap(false) {
				logger.Info("Redis is back")
			}
			return conn, nil
		}
		if !down.Swap(true) {
			logger.Error("cannot connect to Redis; requests get 503 until it is back", "cause", err)
		}
		// After some failed dials the library tries only once a second, which would
		// refuse requests that come when Redis is back. A dead connection fails
		// the one command and no other.
		dead, other := net.Pipe()
		return dead, other.Close()
	}
	client := redis.NewClient(options)
	if err := client.Ping(context.Background()).Err(); err != nil && !down.Load() {
		logger.Error("Redis refuses this server; requests get 503", "cause", err)
	}
	return client
}
