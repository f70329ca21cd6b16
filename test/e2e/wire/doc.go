// Package wire tests the sealed path alone: tunnel, relay and exit in one
// process, with stand-ins for a hop that is dishonest, slow or gone.
package wire
