package config

import (
	"cmp"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
)

// NoListener, as the address to listen on, is for an exit that only dials out.
const NoListener = "none"

// Server is the settings that relay, exit and gateway share.
type Server struct {
	Version       int           `yaml:"version"`
	Listen        string        `yaml:"listen"`
	TLS           TLS           `yaml:"tls"`
	Redis         string        `yaml:"redis"`
	Metrics       string        `yaml:"metrics"`
	Audit         Audit         `yaml:"audit"`
	LogLevel      slog.Level    `yaml:"log_level"`
	ShutdownGrace time.Duration `yaml:"shutdown_grace"`

	role Role
	path string
	// inspecting leaves the certificate unread, so that a caller can be revoked without it.
	inspecting bool
}

// TLS says how the listener is secured.
type TLS struct {
	Cert  string `yaml:"cert"`
	Key   string `yaml:"key"`
	Pin   *bool  `yaml:"pin"`   // by default, if the certificate is self-signed
	Proxy bool   `yaml:"proxy"` // a proxy in front ends TLS
}

// Audit says where the audit log is and how much of it is kept.
type Audit struct {
	Enabled   bool   `yaml:"enabled"`
	File      string `yaml:"file"`
	MaxSizeMB int    `yaml:"max_size_mb"`
	Keep      int    `yaml:"keep"`
}

func defaults(role Role, path string) Server {
	return Server{
		Version: Version, Listen: role.DefaultListen(), ShutdownGrace: 5 * time.Minute,
		Audit: Audit{Enabled: true, File: baseName(path) + ".audit.jsonl", MaxSizeMB: 64, Keep: 8},
		role:  role, path: path,
	}
}

// baseName starts the names of the files beside a configuration, so that several
// servers can share a folder.
func baseName(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Common implements File.
func (s *Server) Common() *Server { return s }

// Resolve returns the place of a file that the configuration names.
func (s *Server) Resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.path), name)
}

// BudgetFile returns the place of the tokens that callers have spent: beside
// the audit log, where the server may write.
func (s *Server) BudgetFile() string {
	log := s.Resolve(s.Audit.File)
	return strings.TrimSuffix(strings.TrimSuffix(log, filepath.Ext(log)), ".audit") + ".budgets.json"
}

// Certificate reads the listener's certificate. It is nil if there is none.
func (s *Server) Certificate() (*tls.Certificate, error) {
	if s.TLS.Cert == "" && s.TLS.Key == "" {
		return nil, nil
	}
	if s.TLS.Cert == "" || s.TLS.Key == "" {
		return nil, errors.New("cert and key go together")
	}
	certPEM, certErr := conf.Read(s.Resolve(s.TLS.Cert))
	keyPEM, keyErr := conf.Read(s.Resolve(s.TLS.Key))
	if err := cmp.Or(conf.At("cert", certErr), conf.At("key", keyErr)); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	return &pair, err
}

// link returns the way to this server at address.
func (s *Server) link(kind invite.Kind, address string, token invite.Token) (invite.Link, error) {
	link := invite.Link{Kind: kind, URL: strings.TrimRight(address, "/"), Token: token}
	if s.Listen == NoListener {
		return link, nil
	}
	if err := s.checkURL(address); err != nil {
		return link, conf.At("url", err)
	}
	pair, err := s.Certificate()
	if err != nil {
		return link, conf.At("tls", err)
	}
	// Behind a proxy, callers see the proxy's certificate.
	if pair != nil && valueOr(s.TLS.Pin, !s.TLS.Proxy && isSelfSigned(pair.Leaf)) {
		link.Pin = invite.PinOf(pair.Leaf)
	}
	return link, nil
}

func (s *Server) check() error {
	var certErr error
	if !s.inspecting {
		_, certErr = s.Certificate()
	}
	switch {
	case s.Version != Version:
		return conf.Atf("version", "this tunicd reads version %d", Version)
	case s.Listen == NoListener && s.role != RoleExit:
		return conf.Atf("listen", "only an exit can do without a listener")
	case s.Audit.File == "":
		return conf.Atf("audit.file", "must name a file; set `enabled: false` to keep no log")
	case s.Audit.MaxSizeMB < 1 || s.Audit.MaxSizeMB > 1<<20:
		return conf.Atf("audit.max_size_mb", "must be from 1 to %d", 1<<20)
	case s.Audit.Keep < 1 || s.Audit.Keep > audit.MaxKeep:
		return conf.Atf("audit.keep", "must be from 1 to %d", audit.MaxKeep)
	case s.ShutdownGrace < 0:
		return conf.Atf("shutdown_grace", "must not be negative")
	case certErr != nil:
		return conf.At("tls", certErr)
	}
	if s.Listen != NoListener {
		if err := s.checkListener(s.Listen); err != nil {
			return conf.At("listen", err)
		}
	}
	if s.Metrics != "" {
		if err := s.checkListener(s.Metrics); err != nil {
			return conf.At("metrics", err)
		}
	}
	_, err := s.RedisOptions()
	return conf.At("redis", err)
}

func checkAddress(role Role, address string) error {
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("expected host:port, such as " + role.DefaultListen())
	}
	return nil
}

func (s *Server) checkListener(address string) error {
	if err := checkAddress(s.role, address); err != nil {
		return err
	}
	if !OnLoopback(address) && s.TLS.Cert == "" && !s.TLS.Proxy {
		return errors.New("plain HTTP is refused off loopback; listen on 127.0.0.1, set tls.cert and tls.key, or state with tls.proxy that a proxy in front ends TLS")
	}
	return nil
}

// OnLoopback reports whether only this machine can reach a listener on address.
func OnLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return invite.Loopback(host)
}

// checkURL holds the address that callers are given against the listener.
func (s *Server) checkURL(address string) error {
	if err := invite.CheckURL(address); err != nil {
		return err
	}
	parsed, _ := url.Parse(address)
	switch secure := parsed.Scheme == "https"; {
	case net.ParseIP(parsed.Hostname()).IsUnspecified():
		return errors.New("name the address at which others reach this machine")
	case s.TLS.Proxy:
	case secure && s.TLS.Cert == "":
		return errors.New("an https:// URL needs tls.cert and tls.key, or tls.proxy")
	case !secure && s.TLS.Cert != "":
		return errors.New("the listener speaks TLS, so the URL must start with https://")
	case strings.Trim(parsed.Path, "/") != "":
		return errors.New("the URL must have no path unless a proxy is in front")
	}
	return nil
}
