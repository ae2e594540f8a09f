package export

import (
	"cmp"
	"math"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/framebuffer"
)

// turnSeconds is how long a turntable takes unless told.
const turnSeconds = 4

// Still frames the model and draws it as well as can be.
func Still(dst *framebuffer.Buffer, s *stage.Stage) {
	s.Frame(dst.Aspect())
	s.Draw(dst, stage.Final)
}

// Motion returns a loop of the model's animation or, if it has none or the
// settings fix a time, of one turn. With turn set it turns in any case, and the
// animation plays meanwhile only if the settings name it. With seconds 0 the pace is natural.
func Motion(s *stage.Stage, aspect float64, turn bool, seconds float64) Loop {
	clip := s.Duration()
	plays := clip > 0 && s.Settings.Time == nil && (!turn || s.Settings.Animation != "")
	turn = turn || !plays
	repeats := 1.0
	if plays {
		if turn {
			repeats = max(math.Round(cmp.Or(seconds, turnSeconds)/clip), 1)
		}
		seconds = cmp.Or(seconds, repeats*clip)
		s.Seek(s.Clip(), 0)
	}
	if turn {
		s.FrameTurn(aspect)
	} else {
		s.Frame(aspect)
	}
	start := s.Camera
	return Loop{Seconds: cmp.Or(seconds, turnSeconds), Opaque: s.Settings.Background.A == 0xff, Draw: func(dst *framebuffer.Buffer, phase float64) {
		if plays {
			s.Seek(s.Clip(), clip*math.Mod(phase*repeats, 1))
		}
		if turn {
			s.Camera = start.Orbit(-360*phase, 0)
		}
		s.Draw(dst, stage.Final)
	}}
}
