package elastic

import (
	"maps"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
)

// format is the version of the rows and mappings. Every index carries it.
const format = 2

// kind is a sort of row. All but notes, which lie among the documents, have an index.
type kind int

const (
	entities kind = iota
	relations
	events
	documents
	incidentRows
	reportRows
	notes
)

var (
	factKinds = [...]kind{entities, relations, events}
	// allKinds are what a document is written to. The mergeKinds follow from those, and no document waits for them.
	allKinds   = [...]kind{documents, entities, relations, events}
	mergeKinds = [...]kind{incidentRows, reportRows}
	everyKind  = slices.Concat(allKinds[:], mergeKinds[:])
)

func (k kind) String() string {
	return [...]string{"entities", "relations", "events", "documents", "incidents", "reports", "notes"}[k]
}

// field is the mapping of one field.
type field struct {
	Type        string           `json:"type,omitempty"`
	IgnoreAbove int              `json:"ignore_above,omitempty"`
	Enabled     *bool            `json:"enabled,omitempty"`
	DocValues   *bool            `json:"doc_values,omitempty"`
	Fields      map[string]field `json:"fields,omitempty"`
	Properties  map[string]field `json:"properties,omitempty"`
}

// fields are mappings by dotted path.
type fields map[string]field

var (
	// A longer keyword could pass Lucene's 32,766 bytes and fail its row.
	keywordField = field{Type: "keyword", IgnoreAbove: 8191}
	// A name is counted whole, and found by any of its words under NAME.text.
	nameField    = field{Type: "keyword", IgnoreAbove: 8191, Fields: fields{"text": textField}}
	titleField   = field{Type: "text", Fields: fields{"keyword": keywordField}}
	textField    = field{Type: "text"}
	dateField    = field{Type: "date"}
	booleanField = field{Type: "boolean"}
	integerField = field{Type: "integer"}
	longField    = field{Type: "long"}
	floatField   = field{Type: "float"}
	pointField   = field{Type: "geo_point"}
	storedField  = field{Type: "object", Enabled: new(false)}
)

var sharedFields = fields{
	"@timestamp": dateField, "document": keywordField, "id": keywordField, "url": keywordField,
	"title": titleField, "author": keywordField, "site": keywordField, "topic": keywordField,
	"domain": keywordField, "story": keywordField, "model": keywordField, "indexed_at": dateField,
}

var factFields = fields{
	"type": keywordField, "confidence": floatField, "quoted": booleanField,
	"evidence": textField, "evidence_start": integerField, "evidence_end": integerField,
}

var ownFields = map[kind]fields{
	documents: {
		"text": textField, "key": keywordField, "notes": keywordField, "foreign": booleanField,
		"input": storedField, "incident_reports": storedField, "sync.identity": keywordField,
		"sync.state": keywordField, "sync.version": longField, "sync.ahead": longField, "sync.key": keywordField,
		"sync.rows": storedField, "sync.highest": storedField, "sync.carried": booleanField, "sync.order": storedField,
		"sync.name": keywordField, "sync.shown": keywordField, "sync.earlier": keywordField, "sync.pages": keywordField,
		"sync.scope.kind": keywordField, "sync.scope.parent": keywordField, "sync.scope.host": keywordField,
		"sync.scope.label": keywordField, "sync.scope.page": keywordField,
	},
	entities: {
		"name": nameField, "kind": keywordField, "forms": keywordField, "mentions": integerField,
		"start": integerField, "end": integerField, "country": keywordField, "location": pointField,
	},
	relations: {
		"stage": keywordField, "factuality": keywordField, "former": booleanField,
		"head": nameField, "head_type": keywordField, "head_text": keywordField, "head_start": integerField, "head_end": integerField,
		"tail": nameField, "tail_type": keywordField, "tail_text": keywordField, "tail_start": integerField, "tail_end": integerField,
		"shares.context": floatField, "shares.structure": floatField, "shares.entities": floatField, "shares.label": floatField,
	},
	events: {
		"subtype": keywordField, "trigger": keywordField, "start": integerField, "end": integerField,
		"factuality": keywordField, "attributed": booleanField, "repeat": booleanField,
		"date": dateField, "date_precision": keywordField, "country": keywordField, "location": pointField,
		"participants": nameField, "actors": nameField, "places": nameField, "arguments": storedField, "incident": keywordField,
	},
	incidentRows: incidentFields,
	reportRows:   reportFields,
}

// layout holds the only field names that vary: the model's roles and the
// configured passed-through fields. Types of any sort are values.
type layout struct {
	// roles gives each role its name under "roles".
	roles  map[string]string
	passed []string
}

func newLayout(schema document.Schema, topics config.Topics) layout {
	l := layout{roles: map[string]string{}}
	for _, role := range schema.Roles() {
		l.roles[role] = roleField(role)
	}
	for _, topic := range topics {
		l.passed = slices.AppendSeq(l.passed, maps.Keys(topic.Fields))
	}
	return l
}

// roleField has no dot, which would open an object.
func roleField(role string) string { return strings.ReplaceAll(role, ".", "_") }

func (l layout) fields(k kind) fields {
	all := maps.Clone(ownFields[k])
	if slices.Contains(allKinds[:], k) {
		maps.Copy(all, sharedFields)
		for _, name := range l.passed {
			all["fields."+name] = keywordField
		}
	}
	if slices.Contains(factKinds[:], k) {
		maps.Copy(all, factFields)
	}
	if k == events || k == incidentRows {
		for _, name := range l.roles {
			all["roles."+name] = nameField
		}
	}
	return all
}

// mapping is an index's mapping, as sent and as returned.
type mapping struct {
	Meta struct {
		Format int `json:"factmill_format"`
	} `json:"_meta"`
	Dynamic    any    `json:"dynamic"`
	Properties fields `json:"properties"`
}

func (l layout) mapping(k kind) mapping {
	m := mapping{Dynamic: "strict", Properties: l.fields(k)}
	if slices.Contains(mergeKinds[:], k) {
		m.Dynamic = "false" // One incident's reports may come of several models, and a role that is not mapped must not stop the merging.
	}
	m.Meta.Format = format
	return m
}

// flattened gives the fields inside objects their dotted paths.
func (f fields) flattened() fields {
	flat := fields{}
	for name, definition := range f {
		if len(definition.Properties) == 0 {
			flat[name] = definition
		}
		for path, inner := range fields(definition.Properties).flattened() {
			flat[name+"."+path] = inner
		}
	}
	return flat
}
