package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/change"
)

// tallerOBJ is the tetrahedron with twice the volume.
var tallerOBJ = strings.Replace(solidOBJ, "v 0 0 4", "v 0 0 8", 1)

func TestDiffMeasures(t *testing.T) {
	workshop(t)
	write(t, "taller.obj", tallerOBJ)
	write(t, "solid.off", "OFF\n4 4 0\n0 0 4\n0 3 0\n2 0 0\n0 0 0\n3 2 1 0\n3 3 1 2\n3 3 2 0\n3 3 0 1\n")
	var got change.Summary
	if err := json.Unmarshal([]byte(succeed(t, "diff --json solid.obj taller.obj")), &got); err != nil {
		t.Fatal(err)
	}
	if math.Abs(*got.Added-4) > 1e-3 || *got.Removed != 0 || got.Distance != 4 || !got.Differs {
		t.Errorf("got %+v", got)
	}
	for line, want := range map[string]result{
		"diff --check solid.obj solid.off":      {status: success, stdout: "same shape"},
		"diff --check - solid.off":              {status: success, stdout: "same shape"},
		"diff --check taller.obj solid.obj":     {status: different, stdout: "added 0, removed 4, greatest distance 4\n"},
		"diff --check /dev/null solid.obj":      {status: different, stdout: "new file: added 4, removed 0\n"},
		"diff --json solid.obj open.obj":        {status: success, stdout: `"added":null,"removed":null`},
		"diff --json solid.obj /dev/null":       {status: success, stdout: `"removed":4,"distance":null`},
		"diff solid.obj broken.obj":             {status: failure, stderr: "termrast: broken.obj: "},
		"diff painted.obj open.obj -o skin.png": {status: failure, stderr: "one of the inputs"},
		"diff --check --only a - solid.off":     {status: success, stderr: "the whole models are compared"},
		"diff - taller.obj --time 1":            {status: success, stderr: "the poses that the files store"},
		"diff - taller.obj --section x=5":       {status: success, stderr: "the section misses"},
		"diff solid.obj":                        {status: wrongCall, stderr: "two files"},
		"diff --faults solid.obj open.obj":      {status: wrongCall, stderr: "--faults"},
		"diff - -":                              {status: wrongCall, stderr: "standard input"},
		"diff --json solid.obj open.obj -o -":   {status: wrongCall, stderr: "--json"},
	} {
		if r := termrast(t, line); r.status != want.status || !strings.Contains(r.stdout, want.stdout) ||
			!strings.Contains(r.stderr, want.stderr) {
			t.Errorf("termrast %s: %v", line, r)
		}
	}
}

func triangleObject(id int, side float64) string {
	return fmt.Sprintf(`<object id="%d"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="%[2]g" y="0" z="0"/>
		<vertex x="0" y="%[2]g" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>`, id, side)
}

func TestDiffComparesTheChosenPlate(t *testing.T) {
	t.Chdir(t.TempDir())
	const plate = `<plate><metadata key="plater_id" value="%d"/><model_instance><metadata key="object_id" value="%[1]d"/>
		<metadata key="instance_id" value="0"/></model_instance></plate>`
	for name, side := range map[string]float64{"old.3mf": 2, "new.3mf": 5} {
		write(t, name, zipOf(t, map[string]string{
			"3D/3dmodel.model": "<model><resources>" + triangleObject(1, 1) + triangleObject(2, side) +
				`</resources><build><item objectid="1"/><item objectid="2"/></build></model>`,
			"Metadata/model_settings.config": "<config>" + fmt.Sprintf(plate, 1) + fmt.Sprintf(plate, 2) + "</config>",
		}))
	}
	for flags, want := range map[string]result{
		"":                   {status: different, stdout: "distance 3 mm"},
		"--plate 1":          {status: success, stdout: "same shape"},
		"--plate 2 -o 2.png": {status: different, stdout: "distance 3 mm"},
		"--plate 3":          {status: failure, stderr: "old.3mf: no plate 3: it has 2 plates"},
	} {
		if r := termrast(t, "diff --check old.3mf new.3mf "+flags); r.status != want.status || !strings.Contains(r.stdout, want.stdout) ||
			!strings.Contains(r.stderr, want.stderr) {
			t.Errorf("%q: %v", flags, r)
		}
	}
}

func TestDiffComparesPhysicalSizesWhereBothFilesStateAUnit(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, c := range map[string]struct {
		unit string
		side float64
	}{"1in.3mf": {"inch", 1}, "1mm.3mf": {"millimeter", 1}, "25mm.3mf": {"millimeter", 25.4}, "1m.3mf": {"meter", 1}} {
		write(t, name, zipOf(t, map[string]string{"3D/3dmodel.model": `<model unit="` + c.unit + `"><resources>` + triangleObject(1, c.side) +
			`</resources><build><item objectid="1"/></build></model>`}))
	}
	const zero, one = "\x00\x00\x00\x00", "\x00\x00\x80\x3f"
	write(t, "1.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	write(t, "1.gltf", `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
		"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,`+
		base64.StdEncoding.EncodeToString([]byte(zero+zero+zero+one+zero+zero+zero+one+zero))+`"}]}`)
	for files, want := range map[string]result{
		"1in.3mf 1mm.3mf":  {status: different, stdout: "distance 0.9606 in"},
		"1mm.3mf 1in.3mf":  {status: different, stdout: "distance 24.4 mm"},
		"1mm.3mf 1m.3mf":   {status: different, stdout: "distance 999 mm"},
		"1in.3mf 25mm.3mf": {status: success},
		"1in.3mf 1.obj":    {status: success},
		"1mm.3mf 1.gltf":   {status: success},
		"1.gltf 1mm.3mf":   {status: success},
	} {
		if r := termrast(t, "diff --check "+files); r.status != want.status || !strings.Contains(r.stdout, want.stdout) {
			t.Errorf("%s: %v", files, r)
		}
	}
}

func TestDiffPaintsAdditionsGreenAndRemovalsRed(t *testing.T) {
	workshop(t)
	write(t, "taller.obj", tallerOBJ)
	// The second change is a thousandth of the model's size, and shows only by its mark.
	write(t, "speck.obj", solidOBJ+"v 1 1 3\nv 1.005 1 3\nv 1 1.005 3\nf 5 6 7\n")
	for files, wantGreen := range map[string]bool{"solid.obj taller.obj": true, "taller.obj solid.obj": false,
		"solid.obj speck.obj": true} {
		picture, err := png.Decode(strings.NewReader(succeed(t, "diff --size 80x46 -o - "+files)))
		if err != nil {
			t.Fatal(err)
		}
		count := map[bool]int{}
		for i := range 80 * 46 {
			if r, g, _, _ := picture.At(i%80, i/80).RGBA(); max(r, g) > min(r, g)+0x2000 {
				count[g > r]++
			}
		}
		if count[wantGreen] < 8 || count[!wantGreen] > 0 {
			t.Errorf("%s: %d green and %d red pixels", files, count[true], count[false])
		}
	}
}

func TestDiffAsGitsDriver(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Chdir(t.TempDir())
	git := func(args ...string) string {
		cmd := command("git", append([]string{"-c", "diff.termrast.command='" + binary + "' diff --git --size 20x8 --"}, args...)...)
		cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"))
		r := finish(t, cmd)
		if r.status != success {
			t.Fatalf("git %v: %v", args, r)
		}
		return r.stdout + r.stderr
	}
	git("init", "-q")
	write(t, ".gitattributes", "*.obj diff=termrast\n")
	for _, name := range []string{"-a.obj", "b.obj", "c.obj"} {
		write(t, name, solidOBJ)
	}
	git("add", ".")
	write(t, "-a.obj", "f 1 2 9\n")
	write(t, "b.obj", tallerOBJ)
	write(t, "d.obj", openOBJ)
	if err := os.Remove("c.obj"); err != nil {
		t.Fatal(err)
	}
	git("add", "--intent-to-add", "d.obj")
	out := git("diff", "--no-renames")
	for _, want := range []string{"b/-a.obj: ", "diff a/b.obj b/b.obj\n", "▀", "added 4, removed 0",
		"deleted file: added 0, removed 4", "new file\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}

func TestDiffPageNamesEveryJSONField(t *testing.T) {
	for field := range reflect.TypeFor[change.Summary]().Fields() {
		if name := field.Tag.Get("json"); !strings.Contains(read(t, "../../docs/diff.md"), "`"+name+"`") {
			t.Errorf("the page does not name %s", name)
		}
	}
}
