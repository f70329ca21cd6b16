package config

import (
	"errors"
	"net/url"

	"github.com/redis/go-redis/v9"
)

// Redis is the way to a Redis. At most one field is set.
type Redis struct {
	Direct   *redis.Options
	Sentinel *redis.FailoverOptions
}

// RedisOptions is the zero value if the server keeps its state in memory.
func (s *Server) RedisOptions() (way Redis, err error) {
	if s.Redis == "" {
		return way, nil
	}
	if parsed, parseErr := url.Parse(s.Redis); parseErr == nil && parsed.Query().Get("master_name") != "" {
		way.Sentinel, err = redis.ParseFailoverURL(s.Redis)
	} else {
		way.Direct, err = redis.ParseURL(s.Redis)
	}
	if err != nil {
		// The library's error quotes the URL, password and all.
		return Redis{}, errors.New("expected redis://[user:password@]host:port[/db], rediss://… or unix://…; " +
			"for Sentinel, redis://host:port?master_name=NAME&addr=host2:port")
	}
	return way, nil
}

// checkForExit refuses what would leave a copy of the exit's keys elsewhere, for
// whoever later gets its identity.
func (r Redis) checkForExit() error {
	switch {
	case r.Sentinel != nil:
		return errors.New("an exit cannot use Sentinel, since replicas would keep its short-lived keys")
	case r.Direct == nil, r.Direct.Network == "unix", OnLoopback(r.Direct.Addr):
	case r.Direct.TLSConfig == nil:
		return errors.New("plain redis:// is refused off loopback, since a recording of it would keep the exit's short-lived keys; use rediss:// or unix://")
	case r.Direct.TLSConfig.InsecureSkipVerify:
		return errors.New("an exit does not take skip_verify; name a private authority's certificate in the variable SSL_CERT_FILE")
	}
	return nil
}
