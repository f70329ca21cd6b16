package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tunic/core/base/conf"
	"tunic/core/base/fault"
	"tunic/desktop/keychain"
)

// Store is one user's folder and keychain entries. Several processes may use
// it at once.
type Store struct {
	Dir      string
	Keychain keychain.Keychain
}

// Default returns the Store in TUNIC_HOME, or else in the system's folder for
// a user's settings. It makes no file.
func Default() (*Store, error) {
	if home := env(EnvHome); home != "" {
		dir, err := filepath.Abs(home)
		return At(dir), err
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, fault.WithRemedy(fmt.Errorf("there is no folder for settings: %w", err), "Set "+EnvHome+" to one.")
	}
	return &Store{Dir: filepath.Join(dir, "tunic"), Keychain: keychain.Keychain{Service: "Tunic"}}, nil
}

// At returns the Store in dir, which has keychain entries of its own.
func At(dir string) *Store {
	return &Store{Dir: dir, Keychain: keychain.Keychain{Service: "Tunic in " + dir}}
}

// Path returns the settings file.
func (s *Store) Path() string { return filepath.Join(s.Dir, "settings.yaml") }

// LogDir returns the folder of the metadata log.
func (s *Store) LogDir() string { return filepath.Join(s.Dir, "log") }

// ContainerSocket returns the socket that dev containers reach the sidecar by.
func (s *Store) ContainerSocket() string { return filepath.Join(s.Dir, "containers", "tunic.sock") }

// ProjectsPath returns the file of identity.Projects.
func (s *Store) ProjectsPath() string { return filepath.Join(s.Dir, "projects.yaml") }

// Load reads the settings. With no file they are the Defaults.
func (s *Store) Load() (Settings, error) {
	settings := Defaults()
	settings.Version = 0 // an empty or cut-off file must not pass for a wish to hide less
	switch err := conf.Load(s.Path(), &settings); {
	case errors.Is(err, fs.ErrNotExist):
		return Defaults(), nil
	case err != nil:
		return Defaults(), fault.WithRemedy(err, "Mend the file, or delete it to begin again.")
	}
	return settings, nil
}

// Update saves what edit makes of the settings, unless either fails. Comments
// in the file stay with their keys.
func (s *Store) Update(edit func(*Settings) error) (Settings, error) {
	unlock, err := s.lock("settings.lock")
	if err != nil {
		return Settings{}, err
	}
	defer unlock()
	settings, err := s.Load()
	if err != nil {
		return Settings{}, err
	}
	if err := edit(&settings); err != nil {
		return Settings{}, err
	}
	if err := settings.Check(); err != nil {
		return Settings{}, err
	}
	text, err := s.YAML(settings)
	if err != nil {
		return Settings{}, err
	}
	return settings, conf.Write(s.Path(), text)
}

func (s *Store) lock(name string) (unlock func(), err error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.Dir, name))
	return func() { lock.Close() }, lock.Lock()
}

// Stamp differs whenever the settings file or the floor has been written.
type Stamp struct{ settings, floor fileStamp }

type fileStamp struct{ size, modified int64 }

// Stamp is cheap enough to poll.
func (s *Store) Stamp() Stamp { return Stamp{stampOf(s.Path()), stampOf(FloorPath)} }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// Create writes the Defaults if there is no settings file, for the user to edit.
func (s *Store) Create() error {
	if stampOf(s.Path()) != (fileStamp{}) {
		return nil
	}
	_, err := s.Update(func(*Settings) error { return nil })
	return err
}
