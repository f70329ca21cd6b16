package config

import (
	"cmp"
	"slices"
	"time"

	"tunic/core/base/conf"
	"tunic/core/base/memory"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/privacy"
	"tunic/core/provider"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/link"
)

// Exit is an exit's file.
type Exit struct {
	Server     `yaml:",inline"`
	Forwarding `yaml:",inline"`
	Screening  `yaml:",inline"`
	URL        string          `yaml:"url"`
	Identity   keyset.Identity `yaml:"identity"`
	Providers  []Provider      `yaml:"providers"`
	Rotation   time.Duration   `yaml:"rotation"`
	Suite      string          `yaml:"suite"`
	Cells      Cells           `yaml:"cells"`
	SpliceMiB  *int            `yaml:"splice_mib"`
	Relays     []Caller        `yaml:"relays"`
	Dial       []string        `yaml:"dial"`
}

// Cells is the cadence of a stream.
type Cells struct {
	Enabled  *bool         `yaml:"enabled"`
	Size     int           `yaml:"size"`
	Interval time.Duration `yaml:"interval"`
}

// Shape returns the cadence as the exit takes it.
func (c Cells) Shape() shape.Cells {
	return shape.Cells{Size: c.Size, Interval: c.Interval, Off: !valueOr(c.Enabled, true)}
}

// SpliceMemory returns splice_mib as the exit takes it.
func (e *Exit) SpliceMemory() int {
	byDefault := min(exit.DefaultSpliceMemory, int(memory.Limit()/4))
	return cmp.Or(valueOr(e.SpliceMiB, byDefault>>20)<<20, -1)
}

// maxSpliceMiB is a terabyte, past which the number was meant as bytes.
const maxSpliceMiB = 1 << 20

// Callers implements File.
func (e *Exit) Callers() (callers []admit.Tenant) {
	for _, relay := range e.Relays {
		callers = append(callers, relay.resolve())
	}
	return callers
}

// Policy returns what the exit looks for, and false if that is nothing.
func (e *Exit) Policy() (privacy.Policy, bool) {
	block, _ := e.block()
	if block == nil {
		return privacy.OffPolicy(), false
	}
	return block.effective(), block.Enabled
}

// Router returns the way to the providers.
func (e *Exit) Router(observer provider.Observer) (*provider.Router, error) {
	return e.router(e.role, e.Providers, observer)
}

// Dials returns the links to dial: those of relays that are still invited.
func (e *Exit) Dials() (links []invite.Link) {
	for _, text := range e.Dial {
		if dial, err := invite.Parse(invite.ToDial, text); err == nil && e.indexOfDial(dial) >= 0 {
			links = append(links, dial)
		}
	}
	return links
}

// indexOfDial returns the index of the relay that made a dial link, or -1.
func (e *Exit) indexOfDial(dial invite.Link) int {
	return slices.IndexFunc(e.Relays, func(relay Caller) bool {
		inGrace := time.Now().Before(time.Time(relay.PreviousExpires))
		return link.DialToken(relay.Hash) == dial.Token || inGrace && link.DialToken(relay.PreviousHash) == dial.Token
	})
}

// Check implements File.
func (e *Exit) Check() error {
	switch {
	case e.Identity.IsZero():
		return conf.Atf("identity", "the exit has no identity; `tunicd exit init` makes one")
	case len(e.Providers) == 0:
		return conf.Atf("providers", "at least one provider is needed")
	case e.Rotation != 0 && (e.Rotation < exit.MinRotation || e.Rotation > keyset.MaxPeriod):
		return conf.Atf("rotation", "must be from %v to %v", exit.MinRotation, keyset.MaxPeriod)
	case e.SpliceMiB != nil && (*e.SpliceMiB < 0 || *e.SpliceMiB > maxSpliceMiB):
		return conf.Atf("splice_mib", "must be a number of MiB from 0 to %d", maxSpliceMiB)
	case e.Listen == NoListener && e.URL != "":
		return conf.Atf("url", "an exit with no listener has no URL")
	}
	for i, p := range e.Providers {
		if err := p.check(); err != nil {
			return conf.At(itemKey("providers", i), err)
		}
	}
	for i, text := range e.Dial {
		if _, err := invite.Parse(invite.ToDial, text); err != nil {
			return conf.At(itemKey("dial", i), err)
		}
	}
	var urlErr error
	if e.Listen != NoListener {
		urlErr = e.checkURL(e.URL)
	}
	store, _ := e.RedisOptions() // e.check reports its error
	_, routerErr := e.Router(nil)
	_, suiteErr := ohttp.ParseSuite(e.Suite)
	_, cellsErr := e.Cells.Shape().Check()
	return cmp.Or(e.check(), conf.At("url", urlErr), conf.At("redis", store.checkForExit()), e.checkTimeouts(), conf.At("providers", routerErr), conf.At("suite", suiteErr),
		conf.At("cells", cellsErr), e.checkPolicy(), checkCallers("relays", e.Callers()))
}
