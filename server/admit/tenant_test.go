package admit

import (
	"testing"
	"testing/synctest"
)

func TestReplaceRevokesOnlyTheTokensThatLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := NewTenants(Tenant{Name: "ada", Hash: HashOf("a")}, Tenant{Name: "bo", Hash: HashOf("b")})
		revoked := make(chan string, 2)
		for _, token := range []string{"a", "b"} {
			who, _ := set.Lookup(token)
			who.OnRevoke(func() { revoked <- who.Name })
		}
		set.Replace([]Tenant{{Name: "ada", Hash: HashOf("a"), Limits: Limits{RPM: 5}}, {Name: "bo", Hash: HashOf("new")}})
		if synctest.Wait(); len(revoked) != 1 || <-revoked != "bo" {
			t.Fatal("want only bo's old token revoked")
		}
		if who, ok := set.Lookup("a"); !ok || who.Limits.RPM != 5 {
			t.Errorf("ada is %+v", who)
		}
		set.Replace(nil)
		if name := <-revoked; name != "ada" {
			t.Error(name)
		}
	})
}

func TestOnlyTheTokenItselfOpens(t *testing.T) {
	set := NewTenants(Tenant{Hash: HashOf("token")}, Tenant{Hash: HashOf("")})
	for _, wrong := range []string{"", "toke", "Token", "token ", HashOf("token").String()} {
		if _, ok := set.Lookup(wrong); ok {
			t.Errorf("%q was accepted", wrong)
		}
	}
}
