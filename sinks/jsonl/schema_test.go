package jsonl

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/incidents"
)

type schema struct {
	Ref                         string             `json:"$ref"`
	Defs                        map[string]*schema `json:"$defs"`
	Required                    []string
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
}

// compare wants every field that a type can write in its schema, and required unless it can be left out.
func (root *schema) compare(t *testing.T, path string, s *schema, of reflect.Type) {
	if s == nil {
		t.Errorf("the schema lacks %s", path)
		return
	}
	if name, is := strings.CutPrefix(s.Ref, "#/$defs/"); is {
		s = root.Defs[name]
	}
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		root.compare(t, path, s, of.Elem())
	case kind == reflect.Slice:
		root.compare(t, path+"[]", s.Items, of.Elem())
	case kind == reflect.Map:
		root.compare(t, path+".*", s.AdditionalProperties, of.Elem())
	case kind == reflect.Struct && of != reflect.TypeFor[time.Time]():
		for _, field := range reflect.VisibleFields(of) {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous || name == "-" {
				continue
			}
			if root.compare(t, path+"."+name, s.Properties[name], field.Type); slices.Contains(s.Required, name) != (options == "") {
				t.Errorf("the schema is wrong about whether %s.%s is always there", path, name)
			}
		}
	}
}

// Real output, which sinks/topic validates, may happen to lack an optional field.
func TestThePublishedSchemasHaveEveryField(t *testing.T) {
	for name, of := range map[string]reflect.Type{"document": reflect.TypeFor[line](), "incident": reflect.TypeFor[incidents.Incident]()} {
		text, err := os.ReadFile("../../docs/schemas/" + name + ".schema.json")
		if err != nil {
			t.Fatal(err)
		}
		root := &schema{}
		if err := json.Unmarshal(text, root); err != nil {
			t.Fatal(err)
		}
		root.compare(t, name, root, of)
	}
}
