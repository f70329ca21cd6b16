package identity

import (
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"tunic/core/base/conf"
	"tunic/core/detect"
	"tunic/core/guard"
)

const (
	projectsVersion = 1
	// MaxRemembered bounds each list in Projects. The longest unused goes first.
	MaxRemembered = 256
)

// Projects is what git knew in the folders where tools were started. It is
// kept in a file because a tool can outlive its sidecar, and the next sidecar
// must hide the same things. It holds no credential.
type Projects struct {
	Version int      `yaml:"version"`
	Remotes []string `yaml:"remotes,omitempty"`
	Authors []string `yaml:"authors,omitempty"` // names and e-mail addresses
}

// LoadProjects reads a file that Save wrote. A missing one holds nothing.
func LoadProjects(path string) (Projects, error) {
	p := Projects{Version: projectsVersion}
	if err := conf.Load(path, &p); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Projects{}, err
	}
	return p, nil
}

// Check reports a file from a newer release.
func (p Projects) Check() error {
	if p.Version != projectsVersion {
		return conf.Atf("version", "this Tunic reads version %d", projectsVersion)
	}
	return nil
}

// Save adds p to what the file at path holds.
func (p Projects) Save(path string) error {
	stored, err := LoadProjects(path)
	if err != nil {
		return err
	}
	return conf.Save(path, stored.Add(p))
}

// Project returns what is worth remembering of an identity learnt in a project's folder.
func Project(id detect.Identity) Projects {
	var p Projects
	for _, remote := range id.Remotes {
		if strings.Contains(remote, "://") {
			address, err := url.Parse(remote)
			if err != nil {
				continue
			}
			remote = (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
		}
		p.Remotes = append(p.Remotes, remote)
	}
	for _, author := range []string{strings.TrimSpace(id.GitName), strings.TrimSpace(id.GitEmail)} {
		// One that is no valid term would stop every later sidecar.
		if _, err := detect.New(detect.Options{Always: []string{author}}); err == nil && !detect.Ordinary(author) {
			p.Authors = append(p.Authors, author)
		}
	}
	return p
}

// Add returns the projects of both, with more as the most recently used.
func (p Projects) Add(more Projects) Projects {
	return Projects{projectsVersion, renew(p.Remotes, more.Remotes), renew(p.Authors, more.Authors)}
}

func renew(old, more []string) []string {
	list := slices.DeleteFunc(slices.Clone(old), func(item string) bool { return slices.Contains(more, item) })
	list = append(list, more...)
	return list[max(len(list)-MaxRemembered, 0):]
}

// Hide returns config with the projects among what it hides. An Identity has
// room for one author, so the others become terms.
func (p Projects) Hide(config guard.Config) guard.Config {
	id := &config.Identity
	id.Remotes = slices.Concat(id.Remotes, slices.Sorted(slices.Values(p.Remotes)))
	settled := append([]string{id.GitName, id.GitEmail}, config.Policy.Never...)
	terms := slices.DeleteFunc(slices.Sorted(slices.Values(p.Authors)), func(author string) bool {
		return slices.ContainsFunc(settled, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), author) })
	})
	config.Terms = slices.Concat(config.Terms, terms)
	return config
}
