package main

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
)

// syntax is how values of one type are written in a flag.
type syntax[T any] struct {
	// name stands for the value in --help. A few words between bars are also what a shell completes.
	name   string
	parse  func(string) (T, error)
	format func(T) string
}

// oneOf returns the syntax of a few values that each have a word.
func oneOf[T comparable](word func(T) string, values ...T) syntax[T] {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = word(value)
	}
	return syntax[T]{strings.Join(words, "|"), func(text string) (value T, err error) {
		if i := slices.Index(words, strings.ToLower(text)); i >= 0 {
			return values[i], nil
		}
		return value, errors.New("want one of " + strings.Join(words, ", "))
	}, word}
}

var (
	views = oneOf(camera.View.String,
		camera.Front, camera.Back, camera.Left, camera.Right, camera.Top, camera.Bottom, camera.Iso, camera.ThreeQuarter)
	axes     = oneOf(geom.Axis.String, geom.X, geom.Y, geom.Z, geom.NegX, geom.NegY, geom.NegZ)
	modes    = oneOf(viewport.ModeName, rasterizer.Fill, rasterizer.Wire, rasterizer.Points)
	shadings = oneOf(viewport.Shading.String,
		viewport.Smooth, viewport.Flat, viewport.Unlit, viewport.Normals, viewport.Checker, viewport.Roughness, viewport.Metalness)
	culls     = oneOf(cullName, rasterizer.CullAuto, rasterizer.CullBack, rasterizer.CullNone)
	colormaps = oneOf(fields.Map.String, fields.AutoMap, fields.Ocean, fields.Heat, fields.Grey, fields.Diverging, fields.Rainbow)

	point      = syntax[geom.Vec3]{"x,y,z", parsePoint, formatPoint}
	lights     = syntax[viewport.Light]{"right,up", parseLight, formatLight}
	degrees    = syntax[float64]{"degrees", within(0.01, 179), unlessZero(printable.Exact)}
	seconds    = syntax[float64]{"seconds", within(0, 1e9), printable.Exact}
	samples    = syntax[int]{"N", parseSamples, unlessZero(strconv.Itoa)}
	hexColor   = syntax[color.RGBA]{"#rrggbb", parseColor, unlessZero(formatColor)}
	backdrops  = syntax[color.RGBA]{"#rrggbb", parseBackdrop, unlessZero(formatColor)}
	sections   = syntax[viewport.Section]{"axis[=place]", parseSection, viewport.Section.String}
	folders    = syntax[string]{"FOLDER", parseFolder, func(path string) string { return path }}
	ranges     = syntax[fields.Range]{"min,max", parseRange, unlessZero(formatRange)}
	stops      = syntax[float64]{"stops", within(-10, 10), unlessZero(printable.Exact)}
	pointSizes = syntax[float64]{"N", within(0.1, rasterizer.MaxPointSize), unlessZero(printable.Exact)}
	plates     = syntax[int]{"N", parsePlate, unlessZero(formatPlate)}
)

func cullName(c rasterizer.Cull) string {
	return [...]string{rasterizer.CullAuto: "auto", rasterizer.CullBack: "back", rasterizer.CullNone: "none"}[c]
}

// unlessZero writes the zero value, which stands for a flag not given, as nothing.
func unlessZero[T comparable](format func(T) string) func(T) string {
	return func(value T) string {
		if value == *new(T) {
			return ""
		}
		return format(value)
	}
}

// parseNumber takes what a mesh's coordinates can hold, so that no product of two overflows.
func parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(n) <= math.MaxFloat32) {
		return 0, fmt.Errorf("%q is not a number between -3e38 and 3e38", text)
	}
	return n, nil
}

func within(low, high float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		n, err := parseNumber(text)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a number from %s to %s", strconv.FormatFloat(low, 'f', -1, 64),
				strconv.FormatFloat(high, 'f', -1, 64))
		}
		return n, nil
	}
}

func parsePoint(text string) (geom.Vec3, error) {
	words := strings.Split(text, ",")
	if len(words) != 3 {
		return geom.Vec3{}, errors.New("want three numbers, as in 1,2.5,-3")
	}
	var n [3]float64
	for i, word := range words {
		coordinate, err := parseNumber(word)
		if err != nil {
			return geom.Vec3{}, err
		}
		n[i] = coordinate
	}
	return geom.V(n[0], n[1], n[2]), nil
}

func formatPoint(p geom.Vec3) string {
	return printable.Exact(p.X) + "," + printable.Exact(p.Y) + "," + printable.Exact(p.Z)
}

func parseLight(text string) (viewport.Light, error) {
	first, second, _ := strings.Cut(text, ",")
	azimuth, badAzimuth := within(-360, 360)(first)
	elevation, badElevation := within(-90, 90)(second)
	if badAzimuth != nil || badElevation != nil {
		return viewport.Light{}, errors.New("want degrees to the right of the eye and degrees up, from -90 to 90, as in -36,38")
	}
	return viewport.Light{Azimuth: azimuth, Elevation: elevation}, nil
}

func formatLight(l viewport.Light) string {
	return printable.Exact(l.Azimuth) + "," + printable.Exact(l.Elevation)
}

func parseRange(text string) (fields.Range, error) {
	first, second, _ := strings.Cut(text, ",")
	low, badLow := parseNumber(first)
	high, badHigh := parseNumber(second)
	if badLow != nil || badHigh != nil || low >= high {
		return fields.Range{}, errors.New("want two numbers, the lesser first, as in -1,2.5")
	}
	return fields.Range{Low: low, High: high}, nil
}

func formatRange(r fields.Range) string {
	return printable.Exact(r.Low) + "," + printable.Exact(r.High)
}

func parseSamples(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > rasterizer.MaxSamples {
		return 0, fmt.Errorf("want a whole number from 1 to %d", rasterizer.MaxSamples)
	}
	return n, nil
}

// parseColor also takes the digits alone, as a shell reads an unquoted # as a comment.
func parseColor(text string) (color.RGBA, error) {
	if c, ok := map[string]color.RGBA{"white": {255, 255, 255, 255}, "black": {A: 255}}[text]; ok {
		return c, nil
	}
	digits := strings.TrimPrefix(text, "#")
	n, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 6 {
		return color.RGBA{}, errors.New("want a colour such as #1e1e2e, or white or black")
	}
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255}, nil
}

func parseBackdrop(text string) (color.RGBA, error) {
	c, err := parseColor(text)
	if err != nil && text != "transparent" {
		return c, fmt.Errorf("%w, or transparent", err)
	}
	return c, nil
}

func formatColor(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func parseSection(text string) (viewport.Section, error) {
	if text == "none" {
		return viewport.Section{Never: true}, nil
	}
	c := viewport.Section{On: true, At: 50, Percent: true}
	name, place, placed := strings.Cut(text, "=")
	unsigned, above := strings.CutPrefix(name, "+")
	axis, err := axes.parse(unsigned)
	c.Axis = axis.Abs()
	switch {
	case err != nil || above && axis != c.Axis:
		return c, errors.New("want an axis and perhaps a place, as in z, z=12.5 or -x=30%")
	case above:
		c.Side = viewport.Above
	case axis != c.Axis:
		c.Side = viewport.Below
	}
	if !placed {
		return c, nil
	}
	place, c.Percent = strings.CutSuffix(place, "%")
	if c.Percent {
		c.At, err = within(0, 100)(place)
	} else {
		c.At, err = parseNumber(place)
	}
	return c, err
}

func parseFolder(path string) (string, error) {
	if !isFolder(path) {
		return "", errors.New("want a folder that exists")
	}
	return path, nil
}

func parsePlate(text string) (int, error) {
	if text == "all" {
		return parts.AllPlates, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("want a number from 1, or all")
	}
	return n, nil
}

func formatPlate(n int) string {
	if n == parts.AllPlates {
		return "all"
	}
	return strconv.Itoa(n)
}

// flagValue joins a syntax to the place where its value is kept.
type flagValue[T any] struct {
	syntax[T]
	load  func() *T
	store func(T)
}

// required keeps a flag's value in *field.
func required[T any](field *T, x syntax[T]) pflag.Value {
	return flagValue[T]{x, func() *T { return field }, func(value T) { *field = value }}
}

// optional leaves *field nil until the flag is given.
func optional[T any](field **T, x syntax[T]) pflag.Value {
	return flagValue[T]{x, func() *T { return *field }, func(value T) { *field = &value }}
}

func (f flagValue[T]) Type() string { return f.name }

func (f flagValue[T]) String() string {
	if value := f.load(); value != nil {
		return f.format(*value)
	}
	return ""
}

func (f flagValue[T]) Set(text string) error {
	value, err := f.parse(text)
	if err == nil {
		f.store(value)
	}
	return err
}
