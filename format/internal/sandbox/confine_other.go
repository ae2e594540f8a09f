//go:build !linux

package sandbox

import "errors"

// CanConfine reports whether this system can keep a program from files.
func CanConfine() bool { return false }

func confined(string, []string, func() error) error { return errors.ErrUnsupported }

func limitMemory(int, uint64) {}
