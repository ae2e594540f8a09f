package terminal

import "golang.org/x/sys/unix"

const countInput = unix.TIOCINQ
