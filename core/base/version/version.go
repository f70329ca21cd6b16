// Package version names the release that a program was built from.
package version

// Number is what --version prints. Packaging reads it from here.
var Number = "0.2.0"
