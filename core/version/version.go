// Package version names the release that a program was built from.
package version

// Number is what --version prints. Release builds set it with -ldflags -X.
var Number = "0.1.0"
