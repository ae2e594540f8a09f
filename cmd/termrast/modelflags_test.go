package main

import (
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/viewport"
)

func parseView(args ...string) (viewport.Settings, error) {
	var model modelFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	model.bindView(flags)
	model.bindContent(flags)
	model.bindTogether(flags)
	if err := flags.Parse(args); err != nil {
		return model.Settings, err
	}
	return model.Settings, model.check()
}

var everyFlag = []string{
	"--eye=1,-2.5,3e+30", "--target=0,5400005.6,0", "--view=left", "--camera=2", "--ortho", "--fov=40", "--up=-y",
	"--mode=wire", "--shading=normals",
	"--cull=back", "--aa=3", "--background=#000000", "--light=40,-12.5", "--no-textures",
	"--color=#102030", "--exposure=-0.5",
	"--color-by=U.x", "--range=-1,2.5", "--colormap=heat", "--point-size=1.5", "--animation=it's $(a) \"walk\"", "--time=0",
	"--section=-x=30%", "--edges", "--grid", "--ground", "--axes", "--faults", "--only=a,b", "--only=#3", "--hide=c*", "--plate=all",
	"--together",
}

func TestEverySettingHasAFlagThatPrintsAsGiven(t *testing.T) {
	s, err := parseView(everyFlag...)
	if !strings.Contains(fmt.Sprint(err), "neither --eye") || !slices.Equal(viewArgs(s), everyFlag) {
		t.Errorf("got %q, %v", viewArgs(s), err)
	}
	for field, value := range reflect.ValueOf(s).Fields() {
		if value.IsZero() {
			t.Errorf("no flag sets %s", field.Name)
		}
	}
	if args := viewArgs(viewport.Settings{}); args != nil {
		t.Errorf("the defaults print as %q", args)
	}
}

func TestAShellReadsThePrintedFlagsBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	s, _ := parseView(everyFlag...)
	out, err := exec.Command("sh", "-c", `printf '%s\n' `+shellLine(viewArgs(s))).Output()
	if want := strings.Join(everyFlag, "\n") + "\n"; err != nil || string(out) != want {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestWrongValuesSayWhatIsWanted(t *testing.T) {
	for args, want := range map[string]string{
		"--eye=1,2":                  "three numbers",
		"--eye=1,2,nan":              `"nan" is not a number`,
		"--target=1,1e300,0":         `"1e300" is not a number`,
		"--eye=1,2,3 --target=1,2,3": "same point",
		"--view=side":                "front, back, left",
		"--fov=0":                    "from 0.01 to 179",
		"--fov=180":                  "from 0.01 to 179",
		"--up=w":                     "x, y, z",
		"--aa=0":                     "from 1 to 8",
		"--aa=9":                     "from 1 to 8",
		"--color=transparent":        "white or black",
		"--background=red":           "#1e1e2e",
		"--background=#+12345":       "#1e1e2e",
		"--plate=0":                  "from 1",
		"--section=+-x":              "z=12.5",
		"--time=-1":                  "from 0",
		"--section=":                 "z=12.5",
		"--section=z=":               "not a number",
		"--section=z=101%":           "from 0 to 100",
	} {
		if _, err := parseView(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", args, err, want)
		}
	}
}

func FuzzFlags(f *testing.F) {
	for _, arg := range everyFlag {
		f.Add(arg)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		if s, err := parseView(arg); err == nil {
			if again, err := parseView(viewArgs(s)...); err != nil || !reflect.DeepEqual(s, again) {
				t.Errorf("%q prints as %q, which reads as %q, %v", arg, viewArgs(s), viewArgs(again), err)
			}
		}
	})
}

func TestASectionPrintsASurveyCoordinateInFull(t *testing.T) {
	const arg = "--section=-y=5400005.6"
	if s, err := parseView(arg); err != nil || viewArgs(s)[0] != arg {
		t.Errorf("got %q, %v", viewArgs(s), err)
	}
}
