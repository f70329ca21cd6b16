// Package faults tries real Tunic processes under kills, stalls, lost networks,
// wrong clocks, full disks and input past the limits. Its tests need Linux; the
// soak needs the build tag "soak" too.
package faults
