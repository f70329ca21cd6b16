package config

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/server/admit"
)

//go:embed templates
var templateFiles embed.FS

// variableName leaves out small letters, or many a key given by mistake would
// pass for a name, and be printed in every error about that variable.
var variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)?$`)

// Setup is what `init` is told.
type Setup struct {
	Listen, URL     string
	Redis, Metrics  string
	TLSCert, TLSKey string
	BehindProxy     bool
	BehindNAT       bool // an exit's
	Provider        string
	ProviderKeyEnv  string
	AllowPlainHTTP  bool
	Exit            string // a relay's link to its exit
}

// Init writes a new file, and a self-signed certificate beside it if the server
// needs TLS and has no other. It overwrites nothing, and after an error leaves
// no file behind.
func Init(role Role, path string, setup Setup) (_ File, err error) {
	var created []string
	defer func() {
		if err != nil {
			for _, name := range created {
				os.Remove(name)
			}
		}
	}()
	create := func(name string, data []byte) error {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists already, and init overwrites nothing", name)
		}
		if err != nil {
			return err
		}
		created = append(created, name)
		return errors.Join(file.Close(), conf.Write(name, data))
	}

	if err := cmp.Or(setup.complete(role), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return nil, err
	}
	selfSigned := setup.needsCertificate()
	if selfSigned {
		setup.TLSCert, setup.TLSKey = baseName(path)+".crt", baseName(path)+".key"
	}
	text, err := setup.render(role, path)
	if err != nil {
		return nil, err
	}
	if err := create(path, text); err != nil {
		return nil, err
	}
	if selfSigned {
		certPEM, keyPEM, err := NewCertificate(setup.hosts()...)
		if err != nil {
			return nil, err
		}
		folder := filepath.Dir(path)
		if err := cmp.Or(create(filepath.Join(folder, setup.TLSCert), certPEM), create(filepath.Join(folder, setup.TLSKey), keyPEM)); err != nil {
			return nil, err
		}
	}
	file, err := parse(role, path, text, func(name string) (string, bool) { return "", name == setup.ProviderKeyEnv })
	if located, ok := errors.AsType[*conf.Error](err); ok {
		located.File = "" // there is no file to look at
	}
	return file, err
}

// complete fills in what follows from the rest.
func (s *Setup) complete(role Role) (err error) {
	if s.BehindNAT {
		s.Listen = NoListener
	}
	s.Listen = cmp.Or(s.Listen, role.DefaultListen())
	if s.Listen != NoListener {
		if err := checkAddress(role, s.Listen); err != nil {
			return conf.At("listen", err)
		}
	}
	if !variableName.MatchString(s.ProviderKeyEnv) {
		return errors.New("--provider-key-env takes a variable's name in capitals, such as OPENAI_API_KEY, with no $ in front; it does not take the key")
	}
	s.URL = strings.TrimRight(s.URL, "/")
	if s.URL == "" && role != RoleGateway && s.Listen != NoListener {
		host, _, _ := net.SplitHostPort(s.Listen)
		switch {
		case s.BehindProxy || host == "" || net.ParseIP(host).IsUnspecified():
			return fmt.Errorf("--url is needed: the address at which others reach this %s, such as https://203.0.113.7:8443", role)
		case invite.Loopback(host) && s.TLSCert == "":
			s.URL = "http://" + s.Listen
		default:
			s.URL = "https://" + s.Listen
		}
	}
	if s.URL != "" {
		if err := invite.CheckURL(s.URL); err != nil {
			return conf.At("url", err)
		}
	}
	if role == RoleRelay {
		exit, err := invite.Parse(invite.ToExit, s.Exit)
		if err != nil {
			return conf.At("exit", err)
		}
		s.Exit = exit.Encode()
	}
	for _, name := range []*string{&s.TLSCert, &s.TLSKey} {
		if *name != "" && err == nil {
			*name, err = filepath.Abs(*name)
		}
	}
	return err
}

func (s *Setup) needsCertificate() bool {
	if s.BehindProxy || s.TLSCert != "" || s.Listen == NoListener {
		return false
	}
	return strings.HasPrefix(s.URL, "https://") || s.URL == "" && !OnLoopback(s.Listen)
}

// hosts lists the names under which callers may reach the server.
func (s *Setup) hosts() []string {
	if parsed, err := url.Parse(s.URL); s.URL != "" && err == nil {
		return []string{parsed.Hostname()}
	}
	host, _, _ := net.SplitHostPort(s.Listen)
	if host != "" && !net.ParseIP(host).IsUnspecified() {
		return []string{host}
	}
	hosts := []string{"localhost"}
	if name, _ := os.Hostname(); invite.FitsHeader(name) {
		hosts = append(hosts, name)
	}
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			hosts = append(hosts, network.IP.String())
		}
	}
	return hosts
}

func (s *Setup) render(role Role, path string) ([]byte, error) {
	identity, err := keyset.NewIdentity().MarshalText()
	if err != nil {
		return nil, err
	}
	// Go's quoting of text is also YAML's.
	quote := func(value string) string { return strconv.Quote(strings.ReplaceAll(value, "${", "$${")) }
	templates, err := template.New("").Funcs(template.FuncMap{"quote": quote}).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = templates.ExecuteTemplate(&text, string(role)+".yaml.tmpl", struct {
		*Setup
		Role     Role
		Identity string
		Defaults Server
		Limits   admit.Limits
	}{s, role, string(identity), defaults(role, path), admit.DefaultLimits()})
	return text.Bytes(), err
}
