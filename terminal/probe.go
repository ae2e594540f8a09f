package terminal

import "time"

const (
	testColor    = "47;115;195" // far from any palette entry, as mlterm rounds those that are near
	kittyQueryID = "31"

	askAttributes = "\x1b[c"
	askModel      = "\x1b[>c"
	askName       = "\x1b[>q"
	askCell       = "\x1b[16t\x1b[14t"
	askBackground = "\x1b]11;?\x1b\\"
	askColor      = "\x1b[48;2;" + testColor + "m\x1bP$qm\x1b\\\x1b[m"
	askKitty      = "\x1b_Gi=" + kittyQueryID + ",s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
	askSixel      = "\x1b[?1;1;0S\x1b[?2;1;0S"
)

const (
	// silence is how long the first picture waits for answers.
	silence = 75 * time.Millisecond
	// lateness is how long a terminal that has never answered may still do so.
	lateness = 600 * time.Millisecond
	// doubtfulLateness is the same for a question that tmux most likely drops.
	doubtfulLateness = 250 * time.Millisecond
	// patience is how long a terminal that has answered before may take.
	patience = 3 * time.Second
)

// probe questions the terminal in rounds. The first round is harmless everywhere;
// its answers show which further questions would not be printed as garbage.
type probe struct {
	env     environment
	answers answers
	tmux    *tmuxFacts // nil unless the tmux server could be asked
	round   int
	done    bool
}

// question is a round's bytes. They end in DA1, whose reply ends the round.
type question struct {
	text string
	wait time.Duration // how long the reply may take
	// outer says that it is for the terminal around tmux or GNU screen, and that the probe goes on without a reply.
	outer bool
	// device is the path of the terminal to ask, if it is not ours. The reply comes to ours.
	device string
}

// next returns the next round, or sets done.
func (p *probe) next() question {
	p.round++
	a := &p.answers
	switch {
	case p.round == 1 && p.env.primitive():
		return question{text: askAttributes, wait: lateness}
	case p.round == 1:
		return question{text: askName + askModel + askCell + askBackground + askAttributes, wait: lateness}
	case p.round == 2 && a.inTmux():
		p.tmux = askTmux(p.env)
		if q := p.outerQuestion(); q.text != "" {
			return q
		}
	case p.round == 2 && a.model == modelScreen && a.background.A == 0:
		// GNU screen hands a DCS string to its terminal, up to the first string terminator.
		return question{text: "\x1bP\x1b]11;?\a" + askAttributes + "\x1b\\", wait: lateness, outer: true}
	case p.round == 2 && p.readsStrings():
		return question{text: askColor + askKitty + p.sixelQuestions() + askAttributes, wait: patience}
	case p.round == 3 && a.outer.name != "" && a.outer.hasSixel():
		return question{text: throughTmux(askSixel + askAttributes), wait: lateness, outer: true}
	}
	p.done = true
	return question{}
}

// outerQuestion returns what to ask the terminal around tmux, if anything. tmux takes its replies for typing.
func (p *probe) outerQuestion() question {
	// tmux tells the background itself from 3.4 on, or for a pane that has its own.
	background := either(p.answers.background.A == 0, askBackground, "")
	passed := throughTmux(askName + background + askAttributes)
	switch {
	case p.tmux == nil:
		return question{text: passed, wait: doubtfulLateness, outer: true}
	case p.tmux.hearing && p.tmux.passthrough:
		return question{text: passed, wait: lateness, outer: true}
	case p.tmux.hearing && p.tmux.outerDevice != "" && background != "":
		return question{text: background + askAttributes, wait: lateness, outer: true, device: p.tmux.outerDevice}
	}
	return question{}
}

// readsStrings reports whether DCS and APC strings are safe to send. Terminal.app prints
// them and GNU screen takes them for a title; both are nameless and claim to be a VT100.
func (p *probe) readsStrings() bool {
	const vt220 = 62
	a := &p.answers
	if !a.heard() || p.env.primitive() || p.env.program == "Apple_Terminal" || a.model == modelScreen {
		return false
	}
	return a.name != "" || a.attributes[0] >= vt220-1 // VTE and Windows Terminal say 61
}

func (p *probe) sixelQuestions() string { return either(p.answers.hasSixel(), askSixel, "") }

// afterResize refreshes what depends on the window, and returns the questions that do the rest.
func (p *probe) afterResize() string {
	switch {
	case p.tmux != nil:
		p.tmux = askTmux(p.env)
	case p.done && p.readsStrings() && !p.answers.inTmux():
		return askCell + p.sixelQuestions()
	}
	return ""
}
