// Package clients runs real AI tools and JavaScript SDKs through the private
// path. Its tests need the build tag "clients", Linux and root.
package clients
