package terminal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
)

func TestButtonReportsBecomeActions(t *testing.T) {
	var (
		tracker mouseTracker
		got     []string
	)
	for _, event := range []*tcell.EventMouse{
		tcell.NewEventMouse(2, 3, tcell.ButtonSecondary, 0), tcell.NewEventMouse(2, 3, tcell.ButtonNone, 0),
		tcell.NewEventMouse(80, 0, tcell.ButtonPrimary, 0), tcell.NewEventMouse(81, 0, tcell.ButtonPrimary, 0),
		tcell.NewEventMouse(81, 0, tcell.ButtonNone, 0), tcell.NewEventMouse(399, 149, tcell.WheelUp, 0),
	} {
		tracker.track(event, func(m Mouse) { got = append(got, fmt.Sprintf("%d/%d@%d,%d", m.Action, m.Button, m.Column, m.Row)) })
	}
	if want := "0/3@2,3 2/3@2,3 3/3@2,3 0/1@80,0 1/1@81,0 2/1@81,0 4/0@399,149"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
