package stage

import (
	"errors"
	"fmt"
	"image/color"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Settings hold the view flags. The zero value is the default view, and a nil pointer a flag that was not given.
type Settings struct {
	Eye, Target *geom.Vec3
	View        camera.View
	Ortho       bool
	// FOV is the vertical field of view in degrees. Zero means camera.DefaultFOV.
	FOV float64
	Up  *geom.Axis

	Mode     rasterizer.Mode
	Shading  rasterizer.Shading
	CullBack bool
	// AA fixes the samples along each side of a pixel. Zero leaves them to the Quality.
	AA         int
	Background color.RGBA
	NoTextures bool

	// Animation is a clip's name or its number, from 0.
	Animation string
	Time      *float64

	Section                   Section
	Edges, Grid, Axes, Faults bool
}

// Bind adds the view flags to flags, to be parsed into s.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	flags.Var(optional(&s.Eye, point), "eye", "where the camera is, in the file's axes and units (default: where the model fills the frame)")
	flags.Var(optional(&s.Target, point), "target", "the point that the camera looks at (default: the middle of the model)")
	flags.Var(required(&s.View, views), "view", "without --eye, where to look from")
	flags.BoolVar(&s.Ortho, "ortho", s.Ortho, "parallel projection")
	flags.Var(required(&s.FOV, degrees), "fov", fmt.Sprintf("vertical field of view (default %v)", camera.DefaultFOV))
	flags.Var(optional(&s.Up, axes), "up", "the axis that points up (default: z for STL and 3MF, otherwise y)")
	flags.Var(required(&s.Mode, modes), "mode", "what is drawn of each triangle")
	flags.Var(required(&s.Shading, shadings), "shading", "how surfaces get their colour")
	flags.Var(required(&s.CullBack, culls), "cull", "the faces to leave out")
	flags.Var(required(&s.AA, samples), "aa", "N by N samples a pixel; 1 also turns refinement off (default: by the picture's size)")
	flags.Var(required(&s.Background, hexColor), "background", "colour behind the model (default: the terminal's own; transparent in a PNG)")
	flags.BoolVar(&s.NoTextures, "no-textures", s.NoTextures, "draw materials without their textures")
	flags.StringVar(&s.Animation, "animation", s.Animation, "the clip's `NAME`, or its number from 0 (default: the first)")
	flags.Var(optional(&s.Time, seconds), "time", "the moment in the clip (default: the pose that the file stores)")
	flags.Var(required(&s.Section, sections), "section", "cut the model, as z, z=12.5 or -x=30%; a sign names the side to remove (default: the one facing the camera)")
	flags.BoolVar(&s.Edges, "edges", s.Edges, "draw creases and silhouettes over the fill")
	flags.BoolVar(&s.Grid, "grid", s.Grid, "draw a ground grid")
	flags.BoolVar(&s.Axes, "axes", s.Axes, "draw an axis marker")
	flags.BoolVar(&s.Faults, "faults", s.Faults, "paint open (red), non-manifold (magenta) and wrongly wound (yellow) edges")
}

// Check reports flags that contradict each other.
func (s Settings) Check() error {
	if s.Eye != nil && s.Target != nil && *s.Eye == *s.Target {
		return errors.New("--eye and --target are the same point")
	}
	return nil
}

// Args returns the flags that differ from the defaults, one argument each.
func (s Settings) Args() []string {
	var bound Settings
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	bound.Bind(flags)
	bound = s
	var args []string
	flags.VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case value == flag.DefValue:
		case flag.NoOptDefVal != "":
			args = append(args, "--"+flag.Name)
		default:
			args = append(args, "--"+flag.Name+"="+value)
		}
	})
	return args
}

// String returns [Settings.Args] as a POSIX shell reads them.
func (s Settings) String() string {
	args, plain := s.Args(), regexp.MustCompile(`^[\w%+,./:=@#-]*$`)
	for i, arg := range args {
		if !plain.MatchString(arg) {
			name, value, _ := strings.Cut(arg, "=")
			args[i] = name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
	}
	return strings.Join(args, " ")
}
