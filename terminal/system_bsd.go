//go:build unix && !linux

package terminal

// countInput is FIONREAD, which x/sys/unix lacks.
const countInput = 0x4004667f
