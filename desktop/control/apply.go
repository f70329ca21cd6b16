package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"reflect"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/conversation"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/desktop/identity"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

var errStarting = errors.New("the sidecar is starting")

// setup is everything that follows from the settings.
type setup struct {
	settings profile.Settings
	loaded   bool           // settings came from the file, not from Defaults
	policy   privacy.Policy // with the Options' overrides, and raised to the floor
	floor    profile.Floor
	floorErr error
	identity detect.Identity
	projects identity.Projects
	inDemo   bool

	localKey    string
	key         string // localKey, or the demo's
	address     string
	profile     profile.Profile
	proxy       profile.Proxy // that route was made with
	stopDemo    func()
	stopDrawing func()
	route       *sidecar.Route
	guard       *guard.Guard

	conversations *conversation.Store
	keeping       keeping

	listenErr, routeErr                                                error // these stop requests
	settingsErr, moveErr, keyErr, projectsErr, containersErr, vaultErr error // these do not
}

func (s *setup) err() error { return cmp.Or(s.listenErr, s.routeErr) }

func (s *setup) modeAndPeer() (mode trace.Mode, peer string) {
	if s.route != nil {
		return s.route.Mode, s.route.Peer
	}
	return "", ""
}

func (s *setup) guardConfig(policy privacy.Policy) guard.Config {
	id := s.identity
	id.Workplace = s.profile.IsAnonymous()
	return s.projects.Hide(guard.Config{Hop: fault.Sidecar, Policy: policy, Identity: id})
}

// dropRoute leaves the requests under way to finish, except in the demo.
func (s *setup) dropRoute(why error) {
	if s.route != nil {
		s.route.CloseIdleConnections()
	}
	if s.stopDrawing != nil {
		s.stopDrawing()
	}
	if s.stopDemo != nil {
		s.stopDemo()
	}
	s.route, s.stopDemo, s.profile, s.routeErr = nil, nil, profile.Profile{}, why
}

// change runs edit, and then brings the sidecar in line with the settings. The
// keychain is asked only for what is not yet known, unless edit forgets that.
func (c *Controller) change(ctx context.Context, edit func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	c.applying.Lock()
	defer c.applying.Unlock()
	if c.life.Err() != nil {
		return errStopping
	}
	if !c.started {
		c.begin(ctx)
	}
	c.locked = nil
	// An edit can fail half-way, as when a profile is gone but its secret is not.
	err := edit(ctx)
	c.readSettings()
	opened := c.applyAddress()
	c.applyContainers()
	c.applyKey(ctx)
	c.applyRoute(ctx)
	c.applyVault(ctx)
	c.applyPolicy()
	c.publish()
	if opened != nil { // until now callers have waited, and not been refused
		c.workers.Go(func() { _ = c.server.Serve(opened) })
	}
	return err
}

func (c *Controller) begin(ctx context.Context) {
	c.started = true
	if c.options.Identity != nil {
		c.next.identity = *c.options.Identity
	} else {
		c.next.identity = identity.Learn(ctx, "")
	}
	if c.options.Store != nil {
		c.next.projects, c.next.projectsErr = identity.LoadProjects(c.options.Store.ProjectsPath())
		stamp := c.options.Store.Stamp()
		c.workers.Go(func() { c.watch(stamp) })
	}
}

func (c *Controller) readSettings() {
	s := &c.next
	s.floor, s.floorErr = profile.LoadFloor()
	settings, err := s.settings, error(nil)
	if c.options.Store != nil {
		settings, err = c.options.Store.Load()
	}
	if s.settingsErr = err; err == nil {
		s.settings, s.loaded = settings, true
		c.traces.SetKeep(settings.Traces)
	} else if s.loaded {
		s.settingsErr = fault.WithRemedy(err, "The earlier settings stay in force until the file is mended.")
	}
}

func (c *Controller) applyAddress() (opened net.Listener) {
	s := &c.next
	s.moveErr = nil
	address := cmp.Or(c.options.Listen, s.settings.Listen())
	if address == c.asked || address == s.address || !s.loaded {
		return nil
	}
	listener, err := sidecar.Listen(address)
	switch {
	case err != nil && c.listener == nil:
		s.listenErr = err
	case err != nil:
		s.moveErr = err
	default:
		if c.listener != nil {
			c.listener.Close()
		}
		c.listener, c.asked, s.address, s.listenErr = listener, address, listener.Addr().String(), nil
	}
	return listener
}

// applyContainers opens or closes the socket for dev containers.
func (c *Controller) applyContainers() {
	s := &c.next
	s.containersErr = nil
	switch wanted := s.settings.Containers && c.options.Store != nil && !c.options.OneTool && !s.inDemo; {
	case wanted && c.containers == nil:
		listener, err := sidecar.ListenForContainers(c.options.Store.ContainerSocket())
		if c.containers, s.containersErr = listener, err; err == nil {
			c.workers.Go(func() { _ = c.server.Serve(listener) })
		}
	case !wanted && c.containers != nil:
		c.containers.Close()
		c.containers = nil
	}
}

func (c *Controller) applyKey(ctx context.Context) {
	s := &c.next
	switch {
	case s.inDemo:
		s.key = profile.DemoKey
		return
	case s.localKey != "":
	case c.options.OneTool || c.options.Store == nil:
		s.localKey = profile.RandomKey()
	default:
		c.readKey(ctx)
	}
	s.key = s.localKey
}

// readKey takes the stored key. Failing that it keeps the one in use, or makes
// one that lasts for this run.
func (c *Controller) readKey(ctx context.Context) {
	s := &c.next
	key, err := c.options.Store.LocalKey(ctx)
	if errors.Is(err, keychain.ErrLocked) {
		c.locked = err
	}
	switch {
	case err == nil:
		s.key, s.localKey, s.keyErr = key, key, nil
	case s.localKey == "":
		s.localKey = profile.RandomKey()
		s.keyErr = fault.WithRemedy(fmt.Errorf("the local key lasts for this run only, since %w", err),
			"`tunic key` prints it. For one that lasts, start or unlock a keychain, or set "+profile.EnvLocalKey+".")
	}
}

func (c *Controller) applyRoute(ctx context.Context) {
	s := &c.next
	switch {
	case !s.loaded: // defaults could hide less than the user's file asks for
		s.dropRoute(s.settingsErr)
		s.settingsErr = nil
		return
	case s.floorErr != nil:
		s.dropRoute(s.floorErr)
		return
	case s.inDemo:
		if s.stopDemo == nil {
			c.closeRoute()
			s.route, s.stopDemo, s.routeErr = c.options.OpenDemo()
		}
		return
	}
	chosen, err := s.settings.Chosen()
	if c.options.Profile != "" {
		chosen, err = s.settings.Named(c.options.Profile)
	}
	if err == nil {
		err = s.floor.Permit(chosen)
	}
	if err == nil && c.options.Store == nil {
		err = errNoStore
	}
	if err != nil {
		s.dropRoute(err)
		return
	}
	same := chosen.Digest() == s.profile.Digest() && s.settings.Proxy == s.proxy
	// A locked keychain is asked again only on Reload: each time is a prompt.
	if same && (s.route != nil || errors.Is(s.routeErr, keychain.ErrLocked)) {
		return
	}
	if !same {
		c.closeRoute()
	}
	s.profile, s.proxy = chosen, s.settings.Proxy
	if chosen.NeedsKeychain() && c.locked != nil {
		s.routeErr = c.locked
		return
	}
	connection, err := c.options.Store.Open(ctx, chosen)
	if s.routeErr = err; err != nil {
		return
	}
	proxy, err := c.options.Store.OpenProxy(ctx, s.proxy)
	if s.routeErr = err; err != nil {
		return
	}
	s.route, s.routeErr = sidecar.NewRoute(connection, proxy)
	c.startDrawing()
	if chosen.NeedsKeychain() && s.keyErr != nil { // the keychain is back, and with it the key that tools have
		c.readKey(ctx)
	}
}

// closeRoute refuses requests until there is a new route. The old one may be
// direct, and must not be taken while the keychain waits for its password.
func (c *Controller) closeRoute() {
	c.next.dropRoute(errStarting)
	c.setLastFault(nil)
	c.publish()
}

func (c *Controller) applyPolicy() {
	s, old := &c.next, c.current()
	s.policy = s.settings.Clone().Policy
	if c.options.Input != "" {
		s.policy.Input = privacy.Rules{Default: c.options.Input}
	}
	if c.options.Output != "" {
		s.policy.Output = privacy.Rules{Default: c.options.Output}
	}
	s.policy.Strict = s.policy.Strict || c.options.Strict
	s.policy.SecretsInCalls = cmp.Or(c.options.SecretsInCalls, s.policy.SecretsInCalls)
	s.policy = s.floor.Raise(s.policy)
	config := s.guardConfig(s.policy)
	if s.route == nil || s.route == old.route && s.conversations == old.conversations && reflect.DeepEqual(config, old.guardConfig(old.policy)) {
		return
	}
	config.Store, config.Profile = s.conversations, strings.Join(append(s.profile.Addresses(), s.profile.ExitKey), " ")
	if s.keeping != apart {
		config.EmbeddingKey = c.embeddingKey()
	}
	config.Files, config.AskFile = c.files, c.askForFile
	next, err := guard.New(config, s.route)
	if err != nil {
		s.dropRoute(err)
		return
	}
	s.guard = next
}

func (c *Controller) publish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.next
	c.configureHandler()
}

// configureHandler is called with mu held. The refusals are 400s because tools retry a
// 5xx for minutes without showing its message.
func (c *Controller) configureHandler() {
	now := &c.now
	config := sidecar.Setup{Key: now.key, Rules: now.policy.Input, Guard: now.guard, Route: now.route, Containers: now.settings.Containers}
	config.Review, config.Unsought = now.settings.Review, trace.WithAction(now.policy, privacy.Off)
	if now.inDemo {
		config.OtherKey = now.localKey
	}
	config.Mode, config.Peer = now.modeAndPeer()
	switch {
	case c.paused:
		config.Refusal = fault.New(fault.Sidecar, http.StatusBadRequest, "paused", "Tunic is paused, so nothing was sent; resume it in the app or with `tunic resume`")
	case errors.Is(now.routeErr, errStarting):
		config.Refusal = fault.New(fault.Sidecar, http.StatusServiceUnavailable, "starting", "Tunic is starting, or waiting for the keychain")
		config.Refusal.RetryAfter = time.Second
	case errors.Is(now.routeErr, profile.ErrNoProfile):
		config.Refusal = fault.New(fault.Sidecar, http.StatusBadRequest, "no_profile", now.routeErr.Error()+"; `tunic doctor` says what to do")
	case now.routeErr != nil:
		config.Refusal = fault.New(fault.Sidecar, http.StatusBadRequest, "not_ready", "Tunic cannot use its profile; `tunic doctor` says why")
	}
	c.handler.Configure(config)
	c.changes.Notify()
}
