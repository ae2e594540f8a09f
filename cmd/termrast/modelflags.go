package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
)

// modelFlags are the flags that say what is read of a model and how it looks.
type modelFlags struct {
	viewport.Settings
	root string
	// whole is set by a command whose verdict must not leave out some of an archive's models.
	whole bool
	// gathered holds the arguments whose models are read as one, if there are several.
	gathered []string
}

// add gives cmd the flags of a command that draws.
func (m *modelFlags) add(cmd *cobra.Command) {
	addFlags(cmd, "Model", m.bindContent)
	addFlags(cmd, "View", m.bindView)
	sources := []string{fields.Height, fields.Part, fields.Overhang, fields.Thickness, fields.None}
	_ = cmd.RegisterFlagCompletionFunc("color-by", cobra.FixedCompletions(sources, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// read reads a model. Progress may be nil.
func (m *modelFlags) read(ctx context.Context, path string, progress func(fraction float64)) (*format.File, error) {
	return m.readWith(ctx, path, format.Options{Progress: progress})
}

// ordered sorts the sequences among some arguments, unless they are parts of one model, which all commands must number alike.
func (m *modelFlags) ordered(args []string) []string {
	if !m.Together {
		input.SortWildcardSteps(args)
	}
	return args
}

func (m *modelFlags) readWith(ctx context.Context, path string, options format.Options) (*format.File, error) {
	options.Root, options.Whole = m.root, m.whole
	if m.gathered == nil {
		return input.Read(ctx, path, options)
	}
	// The folders are listed anew, so that --watch sees files come and go.
	models := listModels(ctx, m.gathered)
	if len(models.files) == 0 {
		return nil, &fileError{path, errNoModels}
	}
	return input.ReadTogether(ctx, models.files, options)
}

// gather returns the paths to read, given the files that the arguments stand for. With --together that is one name for them all.
func (m *modelFlags) gather(args, files []string) []string {
	if !m.Together || len(files) == 0 || len(files) == 1 && !isFolder(args[0]) {
		return files
	}
	m.gathered = args
	if len(args) == 1 {
		return args
	}
	return []string{input.TogetherName(files)}
}

func (m *modelFlags) bindTogether(flags *pflag.FlagSet) {
	flags.BoolVar(&m.Together, "together", false, "take the files as one scene, each a part, in their own coordinates")
}

// bindContent adds the flags that choose a model's parts and companion files.
func (m *modelFlags) bindContent(flags *pflag.FlagSet) {
	flags.StringArrayVar(&m.Parts.Only, "only", nil, "keep only the parts that match a name, a `GLOB` or a number such as #12; repeatable")
	flags.StringArrayVar(&m.Parts.Hide, "hide", nil, "leave out the parts that match this `GLOB`; repeatable")
	flags.Var(required(&m.Parts.Plate, plates), "plate",
		"a slicer project's plate, from 1, or all (default: the first; for info and diff, all)")
	flags.Var(required(&m.root, folders), "root", "let textures and other companion files lie anywhere under this folder")
}

func (m *modelFlags) bindView(flags *pflag.FlagSet) {
	flags.Var(optional(&m.Eye, point), "eye",
		"where the camera is, in the file's axes and units (default: where the model fills the frame)")
	flags.Var(optional(&m.Target, point), "target", "the point that the camera looks at (default: the middle of the model)")
	flags.Var(required(&m.View, views), "view", "without --eye, where to look from")
	flags.StringVar(&m.Camera, "camera", "", "look through the file's camera with this `NAME`, or number from 0")
	flags.BoolVar(&m.Ortho, "ortho", false, "parallel projection")
	flags.Var(required(&m.FOV, degrees), "fov", fmt.Sprintf("vertical field of view (default %v)", camera.DefaultFOV))
	flags.Var(optional(&m.Up, axes), "up", "the axis that points up (default: the file's)")
	flags.Var(required(&m.Mode, modes), "mode", "what is drawn of each triangle")
	flags.Var(required(&m.Shading, shadings), "shading", "how surfaces get their colour")
	flags.Var(required(&m.Cull, culls), "cull", "the faces to leave out; auto leaves out the backs of single-sided materials")
	flags.Var(required(&m.AA, samples), "aa", "N by N samples a pixel; 1 also turns refinement off (default: by the picture's size)")
	flags.Var(required(&m.Background, backdrops), "background",
		"colour behind the model (default: the terminal's own; transparent in a PNG)")
	flags.Var(optional(&m.Light, lights), "light", "where the key light is, in degrees from the eye (default -36,38)")
	flags.BoolVar(&m.NoTextures, "no-textures", false, "draw materials without their textures")
	flags.Var(required(&m.PlainColor, hexColor), "color", "the colour of meshes that have none of their own")
	flags.Var(required(&m.Exposure, stops), "exposure", "brighten lit surfaces; each stop doubles the light")
	flags.StringVar(&m.Color.By, "color-by", "",
		"colour by the field with this `NAME`, a component such as U.x, or height, part, overhang, thickness or none "+
			"(default: the most telling field, if there are no colours)")
	flags.Var(required(&m.Color.Range, ranges), "range",
		"the values at the ends of the colour map; for overhang and thickness, min is the limit (default: all but outliers)")
	flags.Var(required(&m.Color.Map, colormaps), "colormap", "the colours of a range")
	flags.Var(required(&m.PointSize, pointSizes), "point-size", "draw points N times as wide as usual")
	flags.StringVar(&m.Animation, "animation", "", "the clip's `NAME`, or its number from 0 (default: the first)")
	flags.Var(optional(&m.Time, seconds), "time", "the moment in the clip (default: the pose that the file stores)")
	flags.Var(required(&m.Section, sections), "section",
		"cut the model, as z, z=12.5, -x=30% or none; a sign names the side to remove (default: the one facing the camera)")
	flags.BoolVar(&m.Edges, "edges", false, "draw creases and silhouettes over the fill")
	flags.BoolVar(&m.Grid, "grid", false, "draw a ground grid")
	flags.BoolVar(&m.Ground, "ground", false, "draw a shadow under the model")
	flags.BoolVar(&m.Axes, "axes", false, "draw an axis marker")
	flags.BoolVar(&m.Faults, "faults", false, "paint open (red), non-manifold (magenta) and wrongly wound (yellow) edges")
}

// check reports flags that contradict each other.
func (m *modelFlags) check() error {
	switch {
	case m.Eye != nil && m.Target != nil && *m.Eye == *m.Target:
		return usagef("--eye and --target are the same point")
	case m.Camera != "" && (m.Eye != nil || m.Target != nil):
		return usagef("--camera places the camera, so it goes with neither --eye nor --target")
	}
	return nil
}

// viewArgs returns the flags that give these settings, one argument each. Defaults are left out.
func viewArgs(settings viewport.Settings) []string {
	var bound modelFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	bound.bindView(flags)
	bound.bindContent(flags)
	bound.bindTogether(flags)
	bound.Settings = settings
	var args []string
	flags.VisitAll(func(flag *pflag.Flag) {
		list, repeatable := flag.Value.(pflag.SliceValue)
		switch {
		case repeatable:
			for _, value := range list.GetSlice() {
				args = append(args, "--"+flag.Name+"="+value)
			}
		case flag.Value.String() == flag.DefValue:
		case flag.NoOptDefVal != "":
			args = append(args, "--"+flag.Name)
		default:
			args = append(args, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return args
}

// shellLine joins flags as a POSIX shell reads them.
func shellLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if fields.Word(arg) != arg {
			name, value, _ := strings.Cut(arg, "=")
			words[i] = name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
