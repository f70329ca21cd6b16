// Package anonymous tests anonymous mode from end to end: through a SOCKS5
// proxy of its own, and with the tor tag over a private Tor network.
package anonymous
