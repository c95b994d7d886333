package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

var (
	incidentTag   = regexp.MustCompile(`^i[1-9]\d*$`)
	incidentField = regexp.MustCompile(`\w+="[^"]*"|\S+`)
	countForm     = regexp.MustCompile(`^\d+[-+~]?$`)
	dateForm      = regexp.MustCompile(`^\d{4}(-\d\d){0,2}$`)
	countryForm   = regexp.MustCompile(`^[A-Z]{2}$`)
	starterTypes  = []string{"founded", "acquired", "owns", "born_in", "educated_at", "sponsors", "sued"}
)

// eventType reads "Attack" or "Attack:bombing".
func eventType(field string) (known document.EventType, subtype string, err error) {
	name, subtype, _ := strings.Cut(field, ":")
	at := slices.IndexFunc(labels.Schema.Events, func(e document.EventType) bool { return e.Name == name })
	if at < 0 || subtype != "" && !slices.Contains(labels.Schema.Events[at].Subtypes, subtype) {
		return known, "", fmt.Errorf("there is no event type %q", field)
	}
	return labels.Schema.Events[at], subtype, nil
}

func (a *answer) addEvent(sentence int, fields []string) error {
	if len(fields) < 2 {
		return errors.New("write the trigger and then its type")
	}
	trigger, unfound := a.find(sentence, fields[:1])
	known, subtype, unknown := eventType(fields[1])
	if err := cmp.Or(unknown, unfound); err != nil {
		return err
	}
	event := labels.Event{At: a.bytes(sentence, trigger), Type: known.Name, Subtype: subtype, Roles: map[string][]int{}}
	if slices.ContainsFunc(a.labels.Events, func(other labels.Event) bool { return other.At == event.At }) {
		return errors.New("that word is a trigger already; write word#2 for its second occurrence")
	}
	for _, field := range fields[2:] {
		switch key, value, _ := strings.Cut(field, "="); {
		case corpus.FactualityOf(field) != "":
			event.Factuality = corpus.FactualityOf(field)
		case incidentTag.MatchString(field):
			event.Incident, _ = strconv.Atoi(field[1:])
			if !slices.ContainsFunc(a.labels.Incidents, func(i labels.Incident) bool { return i.ID == event.Incident }) {
				return fmt.Errorf("no line describes %s", field)
			}
		case key == "n" && countForm.MatchString(value):
			event.Count = value
		case key == labelled.TimeRole || slices.Contains(known.Roles, key):
			for id := range strings.SplitSeq(value, ",") {
				index, err := a.mention(sentence, id)
				if err != nil {
					return err
				} else if (a.labels.Mentions[index].Type == "TIME") != (key == labelled.TimeRole) {
					return errors.New("time= takes a TIME mention, and no other role does")
				}
				event.Roles[key] = append(event.Roles[key], index)
			}
		default:
			return fmt.Errorf("%s takes no %q (its roles are %s)", known.Name, field, strings.Join(known.Roles, ", "))
		}
	}
	a.labels.Events = append(a.labels.Events, event)
	return nil
}

func (a *answer) addRelation(sentence int, fields []string) error {
	if len(fields) < 3 || !slices.Contains(slices.Concat(labels.Schema.Relations, starterTypes), fields[0]) || fields[1] == fields[2] {
		return errors.New("write a relation's type, head and tail")
	}
	head, noHead := a.mention(sentence, fields[1])
	tail, noTail := a.mention(sentence, fields[2])
	status, unread := corpus.StatusOf(fields[3:])
	relation := labels.Relation{Type: fields[0], Head: head, Tail: tail, Former: status.Former}
	if status.Factuality != document.Asserted {
		relation.Factuality = status.Factuality
	}
	a.labels.Relations = append(a.labels.Relations, relation)
	return cmp.Or(noHead, noTail, unread)
}

func (a *answer) addIncident(line string) error {
	fields := incidentField.FindAllString(line, -1)
	if len(fields) < 2 {
		return errors.New("it has no type")
	}
	known, subtype, err := eventType(fields[1])
	incident := labels.Incident{Type: known.Name, Subtype: subtype}
	incident.ID, _ = strconv.Atoi(fields[0][1:])
	for _, field := range fields[2:] {
		key, value, _ := strings.Cut(field, "=")
		value = strings.Trim(value, `"`)
		switch start := strings.Index(a.Text.Body, value); {
		case field == "main":
			incident.Main = true
		case key == "date" && dateForm.MatchString(value):
			incident.Date = value
		case key == "at" && value != "" && start >= 0:
			incident.Place = labels.Bytes{start, start + len(value)}
		case key == "country" && countryForm.MatchString(value):
			incident.Country = value
		case key == "killed" && countForm.MatchString(value):
			incident.Killed = value
		case key == "injured" && countForm.MatchString(value):
			incident.Injured = value
		default:
			err = cmp.Or(err, fmt.Errorf("%s is no field, is of the wrong form, or names words that the text lacks", field))
		}
	}
	a.labels.Incidents = append(a.labels.Incidents, incident)
	return err
}
