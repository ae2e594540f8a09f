package input

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestStepsAreInTheOrderOfTheirNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sorted := range []string{
		"s1.stl s2.stl s10.stl",
		"t_0.0.vtk t_0.05.vtk t_0.1.vtk t_0.15.vtk t_9.5.vtk t_10.0.vtk",
		"t0.vtk t5e-05.vtk t0.001.vtk t0.5.vtk t1.vtk t1.5.vtk",
		"f5.00e-02.vtk f1.00e+00.vtk f2.00e+01.vtk",
		"a_-10.ply a_-5.ply a_0.ply a_5.ply",
		"scan-1.ply scan-2.ply scan-10.ply",
		"v1.1.obj v1.9.obj v1.10.obj v1.11.obj v2.obj",
		"v1.1.obj v1.2.obj v1.11.obj",
		"out.0.1.vtu out.0.2.vtu out.0.10.vtu",
		"t0.05.vtk t0.1.vtk t0.15.vtk t0.20.vtk",
		"layer0.10.stl layer0.15.stl layer0.2.stl layer1.00.stl",
		"p0.25.3mf p0.5.3mf p1.3mf p2.3mf",
		"v1.10/0.25/cut.vtk v1.10/0.5/cut.vtk v1.10/1/cut.vtk",
		"r1_2.vtu r1_10.vtu r2_1.vtu",
	} {
		want := strings.Fields(sorted)
		for range 5 {
			got := slices.Clone(want)
			random.Shuffle(len(got), func(i, j int) { got[i], got[j] = got[j], got[i] })
			if SortSteps(got); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestOnlyAWildcardsOrderIsChanged(t *testing.T) {
	for given, want := range map[string]string{
		"s1.stl s10.stl s2.stl":              "s1.stl s2.stl s10.stl",
		"s10.stl s1.stl s2.stl":              "s1.stl s2.stl s10.stl", // as in the locale en_US
		"s1.vtp s1.vtu s10.vtp s2.vtp z.stl": "s1.vtp s1.vtu s2.vtp s10.vtp z.stl",
		"t0.5.stl t1.5.stl t1.stl":           "t0.5.stl t1.stl t1.5.stl",
		"s1.stl s1.stl s10.stl s2.stl":       "s1.stl s1.stl s2.stl s10.stl",
		"s#.stl s10.stl s2.stl":              "s#.stl s2.stl s10.stl",
		"s10.stl s2.stl s1.stl":              "s10.stl s2.stl s1.stl",
		"s1.stl s2.stl s3.stl s2.stl":        "s1.stl s2.stl s3.stl s2.stl",
		"s10.stl s2.stl":                     "s10.stl s2.stl",
	} {
		got := strings.Fields(given)
		if SortWildcardSteps(got); strings.Join(got, " ") != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}
