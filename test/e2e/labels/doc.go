// Package labels tests that labels keep their meaning, and that restored values
// stay hidden, whatever a client does to its history and across restarts.
package labels
