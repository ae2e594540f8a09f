package printable

import "testing"

func TestRound(t *testing.T) {
	for _, c := range [][3]float64{{1.23456, 0.01, 1.23}, {0.1 + 0.2, 1e-5, 0.3}, {-1e-9, 1e-3, 0},
		{123456, 200, 123500}, {0, 0, 0}, {1.5, 0, 1.5}} {
		if got := Round(c[0], c[1]); got != c[2] {
			t.Errorf("Round(%g, %g) = %g, want %g", c[0], c[1], got, c[2])
		}
	}
}

func TestNumberIsShort(t *testing.T) {
	for want, n := range map[string][2]float64{
		"0": {-1e-9, 1e-3}, "0.25": {0.2504, 0.01}, "-145000": {-145362, 1000}, "8.11e6": {8107770, 1e4},
		"2.8e-6": {2.79e-6, 1e-7}, "83177420.5": {83177420.534, 0.1},
	} {
		if got := Number(n[0], n[1]); got != want {
			t.Errorf("Number(%g, %g) = %s, want %s", n[0], n[1], got, want)
		}
	}
}

func TestExactSpellsOutCoordinates(t *testing.T) {
	for want, n := range map[string]float64{"0": 0, "5400005.6": 5400005.6, "-20000000": -2e7, "3e+30": 3e30, "1e-09": 1e-9} {
		if got := Exact(n); got != want {
			t.Errorf("Exact(%g) = %s, want %s", n, got, want)
		}
	}
}
