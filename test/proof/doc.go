// Package proof checks the protocol's claims in two ways: the ProVerif model in
// model/, which `make prove` runs, and a state machine that drives the real
// sidecar, relay and exit.
package proof
