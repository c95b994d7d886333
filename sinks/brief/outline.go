package brief

import (
	_ "embed" // for the outlines: see NOTICE
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

//go:embed countries-110m.json
var topology []byte

// outline returns the countries as one SVG path, in tenths of a degree east and south.
func outline() (string, error) {
	var world struct {
		Transform struct{ Scale, Translate [2]float64 }
		Arcs      [][][2]float64
		Objects   struct {
			Countries struct {
				Geometries []struct {
					Type, ID string
					Arcs     json.RawMessage
				}
			}
		}
	}
	if err := json.Unmarshal(topology, &world); err != nil {
		return "", err
	}
	// In TopoJSON an arc is a run of steps, and a ring lists arcs, with ^i for arc i backwards.
	scale, shift := world.Transform.Scale, world.Transform.Translate
	for _, arc := range world.Arcs {
		var x, y float64
		for i, step := range arc {
			x, y = x+step[0], y+step[1]
			arc[i] = [2]float64{math.Round(10 * (x*scale[0] + shift[0])), -math.Round(10 * (y*scale[1] + shift[1]))}
		}
	}
	var path strings.Builder
	for _, country := range world.Objects.Countries.Geometries {
		const antarctica = "010"
		if country.ID == antarctica {
			continue
		}
		if country.Type == "Polygon" {
			country.Arcs = fmt.Appendf(nil, "[%s]", country.Arcs)
		}
		var polygons [][][]int
		if err := json.Unmarshal(country.Arcs, &polygons); err != nil {
			return "", err
		}
		for _, ring := range slices.Concat(polygons...) {
			drawRing(&path, ring, world.Arcs)
		}
	}
	return path.String(), nil
}

func drawRing(path *strings.Builder, ring []int, arcs [][][2]float64) {
	var points [][2]float64
	for _, i := range ring {
		arc := slices.Clone(arcs[max(i, ^i)])
		if i < 0 {
			slices.Reverse(arc)
		}
		points = append(points, arc...)
	}
	points = slices.Compact(points)
	// A ring that crosses the date line starts in the east, and steps across it.
	const wholeTurn = 3600
	start := points[0]
	if start[0] < 0 && slices.ContainsFunc(points, func(p [2]float64) bool { return p[0]-start[0] > wholeTurn*0.9 }) {
		start[0] += wholeTurn
	}
	fmt.Fprintf(path, "M%g %gl", start[0], start[1])
	for i, p := range points[1:] {
		fmt.Fprintf(path, "%g %g ", math.Remainder(p[0]-points[i][0], wholeTurn), p[1]-points[i][1])
	}
	path.WriteString("0 0z")
}
