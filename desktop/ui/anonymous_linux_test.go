package ui

import (
	"strings"
	"testing"

	"tunic/test/keychaintest"
	"tunic/test/rig"
)

func TestJoiningAnonymously(t *testing.T) {
	keychaintest.Use(t)
	crowd := rig.NewCrowd(t)
	member := crowd.Join().Config
	r := start(t, notInDemo)
	r.Press("Join a relay anonymously")
	r.Field("Paste the invite").SetText(member.Invite.Encode())
	r.Field("Paste the exit key").SetText(member.ExitKey.String())
	r.Press("Test and save")
	r.See("fingerprint is missing")
	r.Field("127.0.0.1:9050").SetText(member.Socks)
	r.Field("Paste the fingerprint").SetText(crowd.NewIssuer().Card.Fingerprint().String())
	r.Press("Test and save")
	r.See("is not the one that you joined with", "Nothing was changed")
	r.Field("Paste the fingerprint").SetText(member.Card.String())
	r.Press("At once")
	r.Shoot("welcome-anonymous")
	r.Press("Test and save")
	r.See("passes left, more on", "1 tenant drew today's passes", "and Tor, with no name")
	r.wantHidden("Testing…")
	r.Shoot("connect-anonymous")
	r.Await("the masked icon", func() bool { return strings.HasPrefix(r.tray.icon, "anonymous") })

	r.say("mail ada@example.org")
	r.Press("Traces")
	r.See("one of today's tenants", "this holds if the proxy is Tor")
	r.Shoot("trace-anonymous")
}
