package provider

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
)

// delivery is one request on its way to the first account that runs it.
type delivery struct {
	*Router
	r       *http.Request
	request *dialect.Request
	caller  Caller
	salt    salt

	fingerprint *dialect.Fingerprint // worked out when needed
}

// deliver goes on to the next account only when the last has plainly not run the request.
func (d *delivery) deliver(accounts []*account) (*http.Response, error) {
	d.takeSalt()
	var kept answer
	for i, to := range d.order(accounts) {
		got := d.try(to)
		if !got.outcome.passedOver() {
			return got.Response, got.err
		}
		// Word that a server is busy helps a client more than that another is away.
		if i == 0 || got.outcome == Overloaded && kept.outcome != Overloaded {
			kept = got
		}
	}
	return kept.Response, kept.err
}

func (d *delivery) try(to *account) answer {
	if d.salt.ours == "" || !to.takesSalt(d.saltKey()) {
		return d.call(d.r, to, d.request, d.salt.own)
	}
	got := d.call(d.r, to, d.request, d.salt.ours)
	if !to.refusesSalt(got) {
		return got
	}
	// An error that only quotes the request proves nothing; an answer without the salt does.
	if got = d.call(d.r, to, d.request, d.salt.own); got.outcome == Answered {
		key := d.saltKey()
		to.refusedSalt.Put(saltKey{key.path, strings.Clone(key.model)}, true, len(key.model))
	}
	return got
}

// candidates returns the accounts that may get the request, in the file's order.
func (d *delivery) candidates() (found []*account, refusal *fault.Error) {
	spoken := false
	for _, a := range d.accounts {
		if !a.speaks(d.request.API.Dialect.Kind()) {
			continue
		}
		spoken = true
		// A model that is named for one server, perhaps to keep it in the house, does
		// not fall to another that merely takes whatever is left.
		catchAll := len(found) > 0 && len(found[0].Models) > 0 && len(a.Models) == 0 && !a.sharesPoolWith(found[0])
		if allows(a.Models, d.request.Model) && !catchAll {
			found = append(found, a)
		}
	}
	list := "GET " + d.request.API.Dialect.Version() + "/models"
	switch {
	case !spoken:
		return nil, d.refuse("api_not_offered", "no provider here speaks the "+d.request.API.Name+" API")
	case found == nil:
		return nil, d.refuse("model_not_allowed", "this model is not allowed here; "+list+" lists those that are")
	case !allows(d.caller.Models, d.request.Model):
		return nil, d.refuse("model_not_allowed", "this key may not use this model; "+list+" lists those that it may")
	}
	if d.options.Shared {
		found = slices.DeleteFunc(found, func(a *account) bool { return !d.allowsOtherModels(a) })
	}
	if len(found) == 0 {
		return nil, d.refuse("model_not_allowed", "a fallback, a tool or another part of the request names a model that is not allowed here; "+list+" lists those that are")
	}
	return found, nil
}

func (d *delivery) allowsOtherModels(a *account) bool {
	return !slices.ContainsFunc(d.request.OtherModels, func(name string) bool { return !allows(a.Models, name) || !allows(d.caller.Models, name) })
}

func (a *account) sharesPoolWith(other *account) bool {
	return a == other || a.Pool != "" && a.Pool == other.Pool
}

// order puts each pool, balanced, in the place of its first member, and the
// accounts that have just failed last.
func (d *delivery) order(accounts []*account) []*account {
	if len(accounts) == 1 {
		return accounts
	}
	var working, resting []*account
	for i, first := range accounts {
		if slices.ContainsFunc(accounts[:i], first.sharesPoolWith) {
			continue
		}
		var pool []*account
		for _, a := range accounts[i:] {
			switch {
			case !a.sharesPoolWith(first):
			case a.health.resting():
				resting = append(resting, a)
			default:
				pool = append(pool, a)
			}
		}
		working = append(working, d.balance(pool)...)
	}
	return append(working, resting...)
}

// balance ranks a pool by rendezvous hashing, so that every instance sends a
// conversation to the same member, and a member's failure moves only its own.
// A request with no cache to find passes over a member that is far busier than others.
func (d *delivery) balance(pool []*account) []*account {
	if len(pool) < 2 {
		return pool
	}
	var key [sha256.Size]byte
	converses := d.request.API.Task == dialect.Converse
	if converses || d.request.API.Task == dialect.Complete {
		key = d.conversation()
	} else {
		binary.BigEndian.PutUint64(key[:], rand.Uint64())
	}
	weights, least := map[*account][]byte{}, pool[0].health.running.Load()
	for _, a := range pool {
		weight := sha256.Sum256(append(key[:], a.BaseURL+" "+a.Name...))
		weights[a], least = weight[:], min(least, a.health.running.Load())
	}
	slices.SortFunc(pool, func(a, b *account) int { return bytes.Compare(weights[a], weights[b]) })
	if converses && d.fingerprinted().Continues() {
		return pool
	}
	at := max(slices.IndexFunc(pool, func(a *account) bool { return a.health.running.Load() <= least+least/4+2 }), 0)
	return slices.Concat(pool[at:], pool[:at])
}

// conversation returns what is the same on each of the conversation's turns.
func (d *delivery) conversation() [sha256.Size]byte {
	if d.caller.Conversation != "" {
		return sha256.Sum256([]byte(d.caller.Conversation))
	}
	return d.fingerprinted().Opening
}

func (d *delivery) fingerprinted() *dialect.Fingerprint {
	if d.fingerprint == nil {
		d.fingerprint = new(d.request.Fingerprint())
	}
	return d.fingerprint
}

// restFor returns how long to try other accounts first.
func restFor(got answer) time.Duration {
	if got.outcome != Overloaded {
		return longRest
	}
	asked, _ := time.ParseDuration(got.Header.Get("Retry-After") + "s")
	return min(cmp.Or(max(asked, 0), shortRest), longRest)
}
