// Package detect finds out what a terminal can do. It makes the questions and reads the replies, and the caller carries them.
//
// There are three sources: the environment, the terminal's answers, and the table of known terminals in terminals.go.
// [Probe.Resolve] weighs them at any time, so a picture need not wait for a slow terminal.
// The queries are those of xterm's "Control Sequences" and of kitty's graphics protocol.
package detect

import (
	"cmp"
	"time"

	"example.com/termrast/terminal/internal/input"
)

const (
	testColor    = "47;115;195" // far from any palette entry, as mlterm rounds those that are near
	kittyQueryID = "31"

	askModel      = "\x1b[>c"
	askName       = "\x1b[>q"
	askCell       = "\x1b[16t\x1b[14t"
	askBackground = "\x1b]11;?\x1b\\"
	askColor      = "\x1b[48;2;" + testColor + "m\x1bP$qm\x1b\\\x1b[m"
	askKitty      = "\x1b_Gi=" + kittyQueryID + ",s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
	askSixel      = "\x1b[?1;1;0S\x1b[?2;1;0S" // the colours, and the size that the window now allows
	askSixelMost  = "\x1b[?1;1;0S\x1b[?2;4;0S" // the colours, and the size that any window would
)

const (
	// FirstWait is how long the first picture waits for answers.
	FirstWait = 75 * time.Millisecond
	// SilenceTimeout is how long a terminal that has never answered may still do so.
	SilenceTimeout = 600 * time.Millisecond
	// tmuxTimeout is the same for a question that tmux most likely drops.
	tmuxTimeout = 250 * time.Millisecond
)

// Probe questions the terminal in rounds. The first round is harmless everywhere;
// its answers show which further questions would not be printed as garbage.
type Probe struct {
	Env     Environment
	answers answers
	tmux    *tmuxFacts // nil unless the tmux server could be asked
	// Round counts the calls to Next, and Done says that there is nothing more to ask.
	Round int
	Done  bool
}

// Question is a round's bytes. They end in DA1, whose reply ends the round.
type Question struct {
	Text string
	Wait time.Duration // how long the reply may take
	// Outer says that it is for the terminal around tmux or GNU screen, and that the probe goes on without a reply.
	Outer bool
	// Device is the path of the terminal to ask, if it is not ours. The reply comes to ours.
	Device string
}

// Learn takes in one reply, and ignores those that it does not know.
func (p *Probe) Learn(reply string) { p.answers.learn(reply) }

// Heard reports whether the terminal has ever answered.
func (p *Probe) Heard() bool { return p.answers.heard() }

// HoldsEscape reports whether the Esc key works only while the mouse is not reported.
func (p *Probe) HoldsEscape() bool { return p.profile().holdsEscape }

// profile returns what is known of the terminal that the program talks to.
func (p *Probe) profile() profile { return profileOf(p.answers.name, p.answers.model, p.Env.program) }

// Next returns the next round, or sets Done.
func (p *Probe) Next() Question {
	p.Round++
	a := &p.answers
	switch {
	case p.Round == 1 && p.Env.Primitive():
		return Question{Text: input.AskAttributes, Wait: SilenceTimeout}
	case p.Round == 1:
		return Question{Text: askName + askModel + askCell + askBackground + input.AskAttributes, Wait: SilenceTimeout}
	case p.Round == 2 && a.inTmux():
		p.tmux = askTmux(p.Env)
		if q := p.outerQuestion(); q.Text != "" {
			return q
		}
	case p.Round == 2 && a.inScreen() && a.background.A == 0:
		// GNU screen hands a DCS string to its terminal, up to the first string terminator.
		return Question{Text: "\x1bP\x1b]11;?\a" + input.AskAttributes + "\x1b\\", Wait: SilenceTimeout, Outer: true}
	case p.Round == 2 && p.readsStrings():
		return Question{Text: askColor + askKitty + p.sixelQuestions() + input.AskAttributes, Wait: input.ReplyTimeout}
	case p.Round == 3 && a.outer.name != "" && a.outer.hasSixel():
		// This is not asked again after a resize, when the reply could go to another pane.
		return Question{Text: ThroughTmux(askSixelMost + input.AskAttributes), Wait: SilenceTimeout, Outer: true}
	}
	p.Done = true
	return Question{}
}

// outerQuestion returns what to ask the terminal around tmux, if anything. tmux takes its replies for typing.
func (p *Probe) outerQuestion() Question {
	// tmux tells the background itself from 3.4 on, or for a pane that has its own.
	background := either(p.answers.background.A == 0, askBackground, "")
	passed := ThroughTmux(askName + background + input.AskAttributes)
	switch {
	case p.tmux == nil:
		return Question{Text: passed, Wait: tmuxTimeout, Outer: true}
	case p.tmux.hearing && p.tmux.passthrough:
		return Question{Text: passed, Wait: SilenceTimeout, Outer: true}
	case p.tmux.hearing && p.tmux.outerDevice != "" && background != "":
		return Question{Text: background + input.AskAttributes, Wait: SilenceTimeout, Outer: true, Device: p.tmux.outerDevice}
	}
	return Question{}
}

// readsStrings reports whether DCS and APC strings are safe to send. They are not
// trusted to a terminal that has no name and claims to be a VT100.
func (p *Probe) readsStrings() bool {
	const vt220 = 62
	a := &p.answers
	if !a.heard() || p.Env.Primitive() || p.profile().printsStrings {
		return false
	}
	return a.name != "" || a.attributes[0] >= vt220-1 // VTE and Windows Terminal say 61
}

func (p *Probe) sixelQuestions() string { return either(p.answers.hasSixel(), askSixel, "") }

// AfterResize refreshes what depends on the window, and returns the questions that do the rest.
func (p *Probe) AfterResize() string {
	switch {
	case p.tmux != nil:
		p.tmux = cmp.Or(askTmux(p.Env), p.tmux)
	case p.Done && p.readsStrings() && !p.answers.inTmux():
		return askCell + p.sixelQuestions()
	}
	return ""
}
