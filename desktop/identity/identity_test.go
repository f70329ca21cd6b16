package identity

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/test/testenv"
)

func TestProjectWinsOverHome(t *testing.T) {
	testenv.Need(t, "git")
	home, project := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("USER", "zcanary")
	for _, args := range [][]string{
		{"init"}, {"config", "--global", "user.name", "Zed Canary"}, {"config", "--global", "user.email", "zed@home.example"},
		{"config", "user.email", "zed@work.example"}, {"remote", "add", "origin", "git@host.example:a/b.git"},
		{"remote", "set-url", "--push", "origin", "https://push.example/a/b"},
	} {
		if out, err := exec.Command("git", append([]string{"-C", project}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if id := Learn(t.Context(), ""); id.Login != "zcanary" || id.Home != home || id.Host == "" || id.GitEmail != "zed@home.example" {
		t.Errorf("at home: %+v", id)
	}
	if id := Learn(t.Context(), project); id.GitName != "Zed Canary" || id.GitEmail != "zed@work.example" ||
		!slices.Equal(id.Remotes, []string{"git@host.example:a/b.git", "https://push.example/a/b"}) {
		t.Errorf("in the project: %+v", id)
	}
	t.Setenv("PATH", "")
	if id := Learn(t.Context(), project); id.Login != "zcanary" {
		t.Errorf("without git: %+v", id)
	}
}

func TestVersion1OpensAndTheLongestUnusedGoesFirst(t *testing.T) {
	p, err := LoadProjects("testdata/projects-v1.yaml")
	if err != nil || !slices.Equal(p.Remotes, []string{"git@host.example:a/b.git"}) || !slices.Equal(p.Authors, []string{"Zed Canary"}) {
		t.Fatal(p, err)
	}
	daily := p
	for i := range MaxRemembered {
		p = p.Add(Projects{Remotes: []string{fmt.Sprint(i)}}).Add(daily)
	}
	if len(p.Remotes) != MaxRemembered || p.Remotes[0] != "1" || !slices.Contains(p.Remotes, daily.Remotes[0]) {
		t.Fatal(p.Remotes)
	}
}

func TestNoAuthorCanSpoilThePolicy(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Never = []string{"zed canary"}
	p := Project(detect.Identity{GitName: " Zed Canary", GitEmail: strings.Repeat("x", 5000)})
	config := p.Hide(guard.Config{Policy: policy})
	if _, err := guard.New(config, nil); err != nil || len(config.Terms) > 0 {
		t.Fatal(config.Terms, err)
	}
}
