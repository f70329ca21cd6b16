package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tunic/test/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tunicd": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			for _, name := range []string{"MOCK", "EXIT", "RELAY", "GATEWAY"} {
				env.Setenv(name, testenv.FreeAddr(t))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"capture": capture, "await": await, "private": private},
	})
}

// capture NAME sets a variable to the last standard output, which must be one line.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	line := strings.TrimSuffix(ts.ReadFile("stdout"), "\n")
	if line == "" || strings.ContainsAny(line, " \n") {
		ts.Fatalf("standard output is not one word: %q", line)
	}
	ts.Setenv(args[0], line)
}

// private FILE... requires mode 0600.
func private(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		info, err := os.Stat(ts.MkAbs(file))
		if ts.Check(err); info.Mode().Perm() != 0o600 {
			ts.Fatalf("%s has mode %v", file, info.Mode())
		}
	}
}

// await STATUS URL [KEY [BODY-FILE]] asks until the answer has that status, and
// prints it. $CACERT names a certificate to trust.
func await(ts *testscript.TestScript, _ bool, args []string) {
	roots := x509.NewCertPool()
	if file := ts.Getenv("CACERT"); file != "" {
		roots.AppendCertsFromPEM([]byte(ts.ReadFile(file)))
	}
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	var last string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		method, body := http.MethodGet, ""
		if len(args) > 3 {
			method, body = http.MethodPost, ts.ReadFile(args[3])
		}
		request, err := http.NewRequest(method, args[1], strings.NewReader(body))
		if ts.Check(err); len(args) > 2 {
			request.Header = http.Header{"Authorization": {"Bearer " + args[2]}, "Content-Type": {"application/json"}}
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			last = err.Error()
			continue
		}
		answer, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if last = response.Status + " " + string(answer); strings.HasPrefix(last, args[0]) {
			fmt.Fprint(ts.Stdout(), string(answer))
			return
		}
	}
	ts.Fatalf("the last answer was %s", last)
}
