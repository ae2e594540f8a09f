package ptytest

import (
	"errors"
	"fmt"
	"os"
)

// Keys, as a terminal sends them.
const (
	Up         = "\x1b[A"
	Down       = "\x1b[B"
	Right      = "\x1b[C"
	Left       = "\x1b[D"
	ShiftUp    = "\x1b[1;2A"
	ShiftDown  = "\x1b[1;2B"
	ShiftRight = "\x1b[1;2C"
	ShiftLeft  = "\x1b[1;2D"
	Enter      = "\r"
	Esc        = "\x1b"
	CtrlC      = "\x03"
	CtrlZ      = "\x1a"
)

// Send types the text.
func (p *Terminal) Send(text string) {
	p.t.Helper()
	if _, err := p.master.WriteString(text); err != nil {
		p.t.Fatal(err)
	}
}

func mouse(button, column, row int, final byte) string {
	return fmt.Sprintf("\x1b[<%d;%d;%d%c", button, column+1, row+1, final)
}

// Click clicks the left button on a cell. Cells count from 0.
func (p *Terminal) Click(column, row int) {
	p.t.Helper()
	p.Send(mouse(0, column, row, 'M') + mouse(0, column, row, 'm'))
}

// Drag drags with the left button from one cell to another.
func (p *Terminal) Drag(column, row, toColumn, toRow int) {
	p.t.Helper()
	p.Send(mouse(0, column, row, 'M') + mouse(32, toColumn, toRow, 'M') + mouse(0, toColumn, toRow, 'm'))
}

// Wheel turns the wheel over a cell: up for positive steps.
func (p *Terminal) Wheel(column, row, steps int) {
	p.t.Helper()
	button := 64
	if steps < 0 {
		button, steps = 65, -steps
	}
	for range steps {
		p.Send(mouse(button, column, row, 'M'))
	}
}

// Resize changes the terminal's size.
func (p *Terminal) Resize(columns, rows int) {
	p.t.Helper()
	p.mutex.Lock()
	p.emulator.Resize(columns, rows)
	p.mutex.Unlock()
	p.control(func(fd int) error { return setSize(fd, columns, rows) })
}

// Signal sends the program a signal, unless it has ended.
func (p *Terminal) Signal(s os.Signal) {
	p.t.Helper()
	if err := p.command.Process.Signal(s); err != nil && !errors.Is(err, os.ErrProcessDone) {
		p.t.Fatal(err)
	}
}

// HangUp makes the terminal go away.
func (p *Terminal) HangUp() { p.master.Close() }
