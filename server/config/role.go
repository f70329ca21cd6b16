package config

import "tunic/core/base/fault"

// Role is a kind of server, spelt as in `tunicd ROLE`.
type Role string

// The roles.
const (
	RoleExit    Role = "exit"
	RoleRelay   Role = "relay"
	RoleGateway Role = "gateway"
)

// Hop is how the role's errors name it.
func (r Role) Hop() fault.Hop { return fault.Hop(r) }

// DefaultListen returns the address of a server whose file names none.
func (r Role) DefaultListen() string {
	return map[Role]string{RoleExit: "127.0.0.1:8786", RoleRelay: "127.0.0.1:8787", RoleGateway: "127.0.0.1:8080"}[r]
}

// callersKey names the list in the role's file that `invite` and `revoke` edit.
func (r Role) callersKey() string {
	return map[Role]string{RoleExit: "relays", RoleRelay: "tenants", RoleGateway: "keys"}[r]
}
