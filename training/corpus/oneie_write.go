package corpus

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
)

// FormatOneIE returns the line that ReadOneIE reads as the example. The format has no place for trees or judgements.
func FormatOneIE(e labelled.Example) ([]byte, error) {
	type object = map[string]any
	id := func(entity int) string { return "m" + strconv.Itoa(entity) }
	span := func(w document.Words) object {
		return object{"start": w.First, "end": w.End, "text": strings.Join(e.Words[w.First:w.End], " ")}
	}
	argument := func(role string, entity int) object { return object{"role": role, "entity_id": id(entity)} }
	line := struct {
		Document  string            `json:"doc_id"`
		Tokens    []string          `json:"tokens"`
		Entities  []object          `json:"entity_mentions,omitempty"`
		Relations []object          `json:"relation_mentions,omitempty"`
		Events    []object          `json:"event_mentions,omitempty"`
		Marked    labelled.Coverage `json:"marked"`
	}{Document: e.Document, Tokens: e.Words, Marked: e.Marked}
	for i, entity := range e.Entities {
		mention := span(entity.Words)
		if mention["id"] = id(i); len(entity.Types) == 1 {
			mention["entity_type"] = entity.Types[0]
		}
		for written, kind := range oneieKinds {
			if kind == entity.Kind {
				mention["mention_type"] = written
			}
		}
		line.Entities = append(line.Entities, mention)
	}
	for _, r := range e.Relations {
		line.Relations = append(line.Relations, object{"relation_type": r.Type, "arguments": []object{argument("Arg-1", r.Head), argument("Arg-2", r.Tail)}})
	}
	for _, event := range e.Events {
		arguments := []object{}
		for _, a := range event.Arguments {
			arguments = append(arguments, argument(a.Role, a.Entity))
		}
		line.Events = append(line.Events, object{"event_type": event.Type, "trigger": span(event.Trigger), "arguments": arguments})
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(line)
	return out.Bytes(), err
}
