package viewer

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

// screenshots tracks the screenshots of a session. One is under way at a time.
type screenshots struct {
	// side is their longer side, in pixels.
	side  float64
	count int
	busy  bool
	// writing is held while a file is written, so that quitting leaves none half done.
	writing sync.Mutex
}

// screenshot saves the view that the camera is going to, while the viewer carries on. Quitting abandons it.
func (v *viewer) screenshot() {
	if v.vp == nil {
		v.notice = "nothing to save"
	}
	early := v.vp != nil && v.shown.isPreview
	if early {
		v.notice = "not saved: the textures are still loading"
	}
	if v.vp == nil || early || v.shots.busy {
		return
	}
	v.shots.busy = true
	v.shots.count++
	topic := fmt.Sprintf("\xffscreenshot %6d", v.shots.count) // it sorts after the files
	v.log.set(topic, "a screenshot was not finished, and so not saved")

	vp, aspect, stem, distance := v.vp.Clone(), v.camera.aspect, screenshotStem(v.shown.path), ""
	vp.Camera, vp.Ruler.Aiming, vp.Interrupted = v.camera.goal, false, v.quitting
	if vp.Ruler.Ends == 2 {
		distance, _ = v.measurement()
	}
	v.tasks.run(func() {
		picture := framebuffer.New(int(math.Ceil(v.shots.side*min(aspect, 1))), int(math.Ceil(v.shots.side/max(aspect, 1))))
		if vp.Measurement().Run(v.ctx) != nil {
			vp.Settings.Color.By = fields.None
		}
		model := export.WithLegend(picture, vp.Legend())
		if !vp.Draw(model, viewport.Final) {
			return
		}
		if distance != "" {
			x, y, _ := vp.Camera.Project(vp.Ruler.Points[0].Lerp(vp.Ruler.Points[1], 0.5), model.Aspect())
			export.Annotate(model, viewport.Point{X: x, Y: y}, distance)
		}
		data := export.PNG(picture)
		v.shots.writing.Lock()
		defer v.shots.writing.Unlock()
		path, err := export.SaveNew(stem, data)
		result := "saved " + path
		if err != nil {
			result = printable.Text(err.Error())
		}
		v.log.set(topic, result)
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
	stem = strings.TrimLeft(stem, "-.")
	if stem == "" {
		return "termrast"
	}
	return strings.ToValidUTF8(stem[:min(len(stem), 200)], "")
}
