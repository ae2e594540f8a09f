package tty

import "golang.org/x/sys/unix"

const countInput, getTermios, setTermios = unix.TIOCINQ, unix.TCGETS, unix.TCSETS
