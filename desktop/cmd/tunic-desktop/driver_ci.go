//go:build ci

package main

import "errors"

func onTrayClick(func()) {}

func checkDisplay() error {
	return errors.New("this program was built with the ci tag, and has no display")
}
