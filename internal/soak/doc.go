// Package soak holds only tests: whole nights with faults, on real processes and
// on a simulated clock. docs/performance.md tells how to run them at full length.
package soak
