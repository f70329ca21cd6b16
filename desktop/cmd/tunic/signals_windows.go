package main

import (
	"os"
	"syscall"
)

var passedOn = []os.Signal{os.Interrupt, syscall.SIGTERM}

// toolHasIt is always true, since a console signals every process that uses it.
func toolHasIt(os.Signal) bool { return true }
