// Package e2e tests Tunic as its users meet it: through sockets, official SDKs
// and real processes. Its harness is package rig.
package e2e
