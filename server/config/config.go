// Package config is the configuration files of relay, exit and gateway: what they
// may hold, how they are checked, and how `init`, `invite` and `revoke` write them.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"tunic/core/base/conf"
	"tunic/server/admit"
)

// Version is the format of the files. A file that names none has version 1.
const Version = 1

// File is an *Exit, a *Relay or a *Gateway.
type File interface {
	// Common returns the settings that every server has.
	Common() *Server
	// Callers returns who may call the server.
	Callers() []admit.Tenant
	// Check reports the first thing wrong, tied to its key.
	Check() error
}

// Load reads and checks the file of a server.
func Load(role Role, path string) (File, error) {
	text, err := conf.Read(path)
	if err != nil {
		return nil, missing(role, path, err)
	}
	return parse(role, path, text, os.LookupEnv)
}

// Inspect is Load for a command whose shell need not hold the provider's key or
// the certificate. If a variable is unset,
// its value stays empty and only the file's form is checked.
func Inspect(role Role, path string) (File, error) {
	text, err := conf.Read(path)
	if err != nil {
		return nil, missing(role, path, err)
	}
	return inspect(role, path, text)
}

func missing(role Role, path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; `tunicd %s init` writes it", path, role)
	}
	return err
}

func inspect(role Role, path string, text []byte) (File, error) {
	file := newFile(role, path)
	file.Common().inspecting = true
	err := conf.Parse(path, text, file, os.LookupEnv)
	if errors.Is(err, conf.ErrUnset) {
		file = newFile(role, path)
		err = conf.ParsePartly(path, text, file)
	}
	return file, err
}

func parse(role Role, path string, text []byte, lookup conf.Lookup) (File, error) {
	file := newFile(role, path)
	return file, conf.Parse(path, text, file, lookup)
}

func newFile(role Role, path string) File {
	switch common := defaults(role, path); role {
	case RoleExit:
		return &Exit{Server: common}
	case RoleRelay:
		return &Relay{Server: common}
	default:
		return &Gateway{Server: common}
	}
}

func itemKey(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

// valueOr returns a setting, or its default if the file leaves it out.
func valueOr[T any](setting *T, byDefault T) T {
	if setting == nil {
		return byDefault
	}
	return *setting
}

// AuditOf returns the audit settings of a server of any role, with the file's place resolved.
func AuditOf(path string) (Audit, error) {
	text, err := conf.Read(path)
	if err != nil {
		return Audit{}, err
	}
	var closest *conf.Error // the kind that understood most of the file
	for _, role := range []Role{RoleGateway, RoleRelay, RoleExit} {
		file, err := inspect(role, path, text)
		if err == nil && !file.Common().Audit.Enabled {
			return Audit{}, fmt.Errorf("%s keeps no audit log", path)
		}
		if err == nil {
			settings := file.Common().Audit
			settings.File = file.Common().Resolve(settings.File)
			return settings, nil
		}
		if located, _ := errors.AsType[*conf.Error](err); closest == nil || located.Line > closest.Line {
			closest = located
		}
	}
	return Audit{}, closest
}
