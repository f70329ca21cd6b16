// Package files tests attachments along the whole path, in each API.
package files
