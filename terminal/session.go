package terminal

import "time"

// session is one stretch of owning the screen: until the app quits or is suspended.
type session struct {
	device     *device
	leaveModes string
	releases   []func()
	asked      time.Time // when the open round of questions went out, or zero
}

// enter takes the terminal over.
func (l *loop) enter() error {
	if l.app.Tty == nil {
		awaitForeground()
	}
	inbox := &l.app.inbox
	d, err := openDevice(l.ctx, l.app.Tty, func() { inbox.push(true, l.onResize) })
	if err != nil {
		return err
	}
	enter, leave := modes(l.probe.env, l.app.Mouse != nil)
	l.session = &session{device: d, leaveModes: leave}
	l.presenter.restart(l.probe.env, l.probe.answers.heard())
	d.onClose(leave)
	d.write([]byte(enter), nil)
	d.listen(l.ctx, listener{
		key:   func(key Key) { inbox.push(true, func() { l.onKey(key) }) },
		mouse: func(m Mouse) { inbox.push(true, func() { l.onMouse(m) }) },
		reply: func(reply string) {
			arrived := time.Now()
			inbox.push(false, func() { l.onReply(reply, arrived) })
		},
	}, nil, func() { l.app.Quit(errGone) })
	l.releases = []func(){d.close}
	if l.app.Tty == nil {
		l.releases = append(l.releases, watchContinue(func() { l.app.Post(func() { l.reenter(func() {}) }) }))
	}
	l.wantFrame()
	return nil
}

// leave gives the terminal back.
func (l *loop) leave() {
	for _, release := range l.releases {
		release()
	}
	l.releases = nil
}

// reenter gives the terminal back for the duration of a call.
func (l *loop) reenter(meanwhile func()) {
	l.leave()
	meanwhile()
	if err := l.enter(); err != nil {
		l.quit(err)
		return
	}
	l.lastFrame = time.Time{}
	l.onResize()
}

func (l *loop) askNext() {
	l.asked = time.Time{}
	q := l.probe.next()
	if l.probe.done {
		l.presenter.link.trustReplies()
		l.nextTick = time.Time{}
		return
	}
	l.asked = time.Now()
	l.device.ask(q)
	if q.outer {
		round := l.probe.round
		time.AfterFunc(q.wait, func() {
			l.app.inbox.push(false, func() {
				if l.probe.round == round {
					l.askNext()
				}
			})
		})
	}
}

func (l *loop) onReply(reply string, arrived time.Time) {
	l.probe.answers.learn(reply)
	switch {
	case reply == focusGained:
		if screen := &l.frame.Screen; screen.Format == Sixel && screen.sixelPastTmux {
			l.onResize() // tmux may have wiped the picture, or moved the pane
		}
	case !isAttributes(reply):
		if l.probe.done {
			l.reconsider()
		}
	case l.probe.done:
		l.presenter.link.acknowledged(arrived)
	default:
		if !l.asked.IsZero() {
			l.presenter.link.observeRoundTrip(arrived.Sub(l.asked))
		}
		l.askNext()
		l.reconsider()
	}
}

func (l *loop) onResize() {
	l.presenter.questions = l.probe.afterResize()
	l.reconsider()
	l.presenter.forget() // terminals reflow or drop what they showed
	l.wantFrame()
}

// reconsider brings the capabilities up to date, and the picture with them.
func (l *loop) reconsider() {
	l.capabilities = l.probe.conclude(l.device.size(), noAnswer).forApps()
	if l.layout() != l.frame.Screen {
		l.wantFrame()
	}
}
