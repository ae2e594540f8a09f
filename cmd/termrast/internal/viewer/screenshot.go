package viewer

import (
	"math"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

// screenshotSide is the longer side of a screenshot, in pixels. The soak test lowers it.
var screenshotSide = 2560.0

// screenshots tracks the one screenshot that may be under way.
type screenshots struct {
	busy    bool
	running sync.WaitGroup
	// results belongs to the goroutine that saves, while there is one.
	results []string
}

// wait lets a screenshot finish, and returns what became of each.
func (s *screenshots) wait() []string {
	s.running.Wait()
	return s.results
}

// screenshot draws the present view on a stage of its own, so that the viewer carries on meanwhile.
func (v *viewer) screenshot() {
	if v.stage == nil {
		v.notice = "nothing to save"
		return
	}
	if v.notice = "saving..."; v.shots.busy {
		return
	}
	twin, view, aspect := v.stage.Twin(), v.rig.goal, v.rig.aspect
	stem := screenshotStem(v.shelf.paths[v.shown.index])
	v.shots.busy = true
	v.shots.running.Add(1)
	v.app.Go(func() {
		defer v.shots.running.Done()
		s := twin()
		s.Camera, s.Ruler.Aiming = view, false
		picture := framebuffer.New(int(math.Ceil(screenshotSide*min(aspect, 1))), int(math.Ceil(screenshotSide/max(aspect, 1))))
		s.Draw(picture, stage.Final)
		path, err := export.SaveNew(stem, export.PNG(picture))
		result := "saved " + path
		if err != nil {
			result = printable.Text(err.Error())
		}
		v.shots.results = append(v.shots.results, result)
		v.post(func() { v.shots.busy, v.notice = false, result })
	})
}

// screenshotStem returns the start of a name in the working folder that tells of the model and is easy to type.
func screenshotStem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	stem := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, strings.TrimSuffix(name, filepath.Ext(name)))
	if stem = strings.TrimLeft(stem, "-."); stem == "" {
		return "termrast"
	}
	return strings.ToValidUTF8(stem[:min(len(stem), 200)], "")
}
