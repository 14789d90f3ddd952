//go:build !unix

package demo

import "os"

// suspend does nothing: this system has no signal for it.
func suspend(*os.Process) {}
