package input

import (
	"strings"
	"time"
)

const (
	// AskAttributes is DA1, which every terminal since the VT100 answers. Replies come in order,
	// so its reply marks the end of a round of questions, or of a frame.
	AskAttributes = "\x1b[c"
	// ReplyTimeout is how long a terminal that has answered before may take.
	ReplyTimeout = 3 * time.Second
	// FocusGained is the report that the window or pane has the focus.
	FocusGained = "\x1b[I"
)

// IsAttributes reports whether a reply is that to [AskAttributes].
func IsAttributes(reply string) bool {
	return strings.HasPrefix(reply, "\x1b[?") && strings.HasSuffix(reply, "c")
}
