// Package servers tests tunicd as operators run it: real processes, set up by
// its own commands.
package servers
