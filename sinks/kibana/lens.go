package kibana

import (
	"maps"
	"slices"
	"strconv"
)

// layer is the id of the one layer that each chart has.
const layer = "data"

// column is a grouping or a measure of a Lens chart.
type column struct {
	Label       string `json:"label"`
	CustomLabel bool   `json:"customLabel"`
	Operation   string `json:"operationType"`
	Field       string `json:"sourceField"`
	DataType    string `json:"dataType"`
	Scale       string `json:"scale"`
	IsBucketed  bool   `json:"isBucketed"`
	Params      object `json:"params"`
}

func count(label string) column {
	return column{label, true, "count", "___records___", "number", "ratio", false, object{"emptyAsNull": false}}
}

func distinct(label, field string) column {
	return column{label, true, "unique_count", field, "number", "ratio", false, object{"emptyAsNull": false}}
}

func sum(label, field string) column {
	return column{label, true, "sum", field, "number", "ratio", false, object{"emptyAsNull": false}}
}

// top groups by a field's values, ranked by the chart's first measure.
func top(label, field string, size int) column {
	params := object{"size": size, "orderDirection": "desc", "otherBucket": false, "missingBucket": false}
	return column{label, true, "terms", field, "string", "ordinal", true, params}
}

func overTime(label string) column {
	return column{label, true, "date_histogram", timeField, "date", "interval", true, object{"interval": "auto", "includeEmptyRows": true}}
}

// chart lays out columns, given by their ids with the groupings first.
type chart func(ids []string) (kind string, state object)

func metric(ids []string) (string, object) {
	return "lnsMetric", object{"layerId": layer, "layerType": "data", "metricAccessor": ids[0]}
}

func bars(ids []string) (string, object) {
	return "lnsXY", object{
		"preferredSeriesType": "bar_stacked", "valueLabels": "hide", "legend": object{"isVisible": true, "position": "right"},
		"layers": []object{{
			"layerId": layer, "layerType": "data", "seriesType": "bar_stacked",
			"splitAccessor": ids[0], "xAccessor": ids[1], "accessors": ids[2:],
		}},
	}
}

func table(ids []string) (string, object) {
	var columns []object
	for _, id := range ids {
		columns = append(columns, object{"columnId": id})
	}
	return "lnsDatatable", object{"layerId": layer, "layerType": "data", "columns": columns}
}

func worldMap(ids []string) (string, object) {
	return "lnsChoropleth", object{
		"layerId": layer, "layerType": "data", "emsLayerId": "world_countries", "emsField": "iso2",
		"regionAccessor": ids[0], "valueAccessor": ids[1],
	}
}

func (n names) lens(id, title string, at cell, index string, draw chart, columns ...column) panel {
	columnID := func(i int) string { return id + "-" + strconv.Itoa(i) }
	firstMeasure := slices.IndexFunc(columns, func(c column) bool { return !c.IsBucketed })
	var ids []string
	byID := object{}
	for i, c := range columns {
		if c.Operation == "terms" {
			c.Params = maps.Clone(c.Params)
			c.Params["orderBy"] = object{"type": "column", "columnId": columnID(firstMeasure)}
		}
		ids, byID[columnID(i)] = append(ids, columnID(i)), c
	}
	kind, visualization := draw(ids)
	dataView := reference{dataViewType, n.alias(index), "indexpattern-datasource-layer-" + layer}
	layers := object{layer: object{"columnOrder": ids, "columns": byID, "incompleteColumns": object{}}}
	p := newPanel(id, "lens", title, at, object{
		"enhancements": object{},
		"attributes": object{
			"type": "lens", "title": title, "visualizationType": kind, "references": []reference{dataView},
			"state": object{
				"visualization": visualization, "query": emptyQuery, "filters": []object{},
				"datasourceStates": object{"formBased": object{"layers": layers}},
			},
		},
	})
	p.references = []reference{{dataView.Type, dataView.ID, id + ":" + dataView.Name}}
	return p
}
