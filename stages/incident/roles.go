package incident

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
)

const maxPerRole = 8

// addRoles lists who took part: in each role the names, or else the phrases.
func (r *report) addRoles(incident *document.Incident, g *group) {
	names, phrases := map[string][]string{}, map[string][]string{}
	for _, m := range g.mentions {
		for _, a := range m.Arguments {
			entity, role := m.in.Mentions[a.Mention], m.roleIn(incident.Type, a.Role)
			list, text := phrases, cmp.Or(entity.Phrase, r.Slice(m.in.SpanOf(entity.Words)))
			if entity.Canonical != "" || entity.Kind == document.Name {
				list, text = names, cmp.Or(entity.Canonical, text)
			} else if entity.Kind == document.Pronoun && entity.Phrase == "" {
				continue
			}
			if !strings.EqualFold(role, "place") {
				list[role] = withPhrase(list[role], text)
			}
		}
	}
	for role, list := range names {
		phrases[role] = list
	}
	incident.ClaimedBy = phrases[claimant]
	if delete(phrases, claimant); len(phrases) > 0 {
		incident.Roles = phrases
	}
}

// claimant is no role's name.
const claimant = ""

// roleIn gives a consequence's role the name that it has in the incident: a killer is the attacker.
func (m *mention) roleIn(incidentType, role string) string {
	switch attack := incidentType == "Attack" || incidentType == "Cyberattack"; {
	case m.Type == "Claim" && role == "agent":
		return claimant
	case attack && role == "agent":
		return "attacker"
	case attack && role == "artifact":
		return "target"
	}
	return role
}

// withPhrase adds a phrase to a list, where "five" and "five people" are one, and the longer stays.
func withPhrase(list []string, phrase string) []string {
	within := func(part, whole string) bool {
		return strings.Contains(" "+strings.ToLower(whole)+" ", " "+strings.ToLower(part)+" ")
	}
	if slices.ContainsFunc(list, func(known string) bool { return within(phrase, known) }) {
		return list
	}
	if i := slices.IndexFunc(list, func(known string) bool { return within(known, phrase) }); i >= 0 {
		list[i] = phrase
	} else if len(list) < maxPerRole {
		list = append(list, phrase)
	}
	return list
}
