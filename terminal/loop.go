package terminal

type loop struct{ capabilities Capabilities }

func newLoop(*App) (*loop, error) { return nil, ErrNoTerminal }
func (*loop) run() error          { return nil }
func (*loop) quit(error)          {}
func (*loop) wantFrame()          {}
func (*loop) layout() Screen      { return Screen{} }
func restoreOnPanic()             {}
