//go:build unix && !linux

package tty

import "golang.org/x/sys/unix"

const (
	countInput             = 0x4004667f // FIONREAD, which x/sys/unix lacks
	getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA
)
