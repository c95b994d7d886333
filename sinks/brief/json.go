package brief

import (
	"encoding/json"
	"io"
)

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// WriteJSONL writes an incident on each line.
func (b Brief) WriteJSONL(w io.Writer) error {
	encoder := newEncoder(w)
	for _, e := range b.Entries {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

// WriteGeoJSON writes a feature for each incident, with the CSV's columns as its properties. One with no place has a null geometry.
func (b Brief) WriteGeoJSON(w io.Writer) error {
	type object = map[string]any
	features := make([]object, len(b.Entries))
	for i, e := range b.Entries {
		properties := object{}
		for _, c := range columns {
			if properties[c.name] = c.value(&e); properties[c.name] == "" {
				properties[c.name] = nil
			}
		}
		features[i] = object{"type": "Feature", "id": e.ID, "geometry": nil, "properties": properties}
		if at := e.Place.Location; at != nil {
			features[i]["geometry"] = object{"type": "Point", "coordinates": []float64{at.Lon, at.Lat}}
		}
	}
	return newEncoder(w).Encode(object{"type": "FeatureCollection", "features": features})
}
