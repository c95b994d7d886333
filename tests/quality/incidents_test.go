package quality

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"factmill/document"
)

// facts lists what an incident tells, in words such as "Attack", "main" and "killed=at_least:40".
func facts(i document.Incident) []string {
	all := []string{i.Type, "date=" + i.Date, "place=" + i.PlaceName, "country=", "killed=", "injured="}
	if i.Place != nil {
		all[3] += i.Place.Country
	}
	for n, toll := range []*document.Toll{i.Killed, i.Injured} {
		if toll != nil {
			all[4+n] += strings.TrimPrefix(fmt.Sprintf("%s:%d", toll.Bound, toll.Count), ":")
		}
	}
	if i.Main {
		all = append(all, "main")
	}
	return all
}

// The texts are of Wednesday, 2024-06-12. Each wants these incidents and no others; "killed=" wants no toll.
var incidentCases = []struct {
	text string
	want []string
}{
	{"Gunmen kill five in Kano\n\nGunmen killed five people in Kano on Monday.", []string{"Attack main date=2024-06-10 place=Kano country=NG killed=5 injured="}},
	{"A landslide killed nine people in Nepal on Monday. The death toll was confirmed by police.", []string{"Disaster main country=NP killed=9"}},
	{"A car bomb killed 20 people in Kabul on Monday. The Taliban claimed responsibility for the attack.", []string{"Attack date=2024-06-10 country=AF killed=20"}},
	{"Bombs kill at least 40 at market in Peshawar", []string{"Attack date= place=Peshawar country=PK killed=at_least:40"}},
	{"All but two of the thirty passengers died.", []string{"killed=28 date= place="}},
	{"A fire killed a woman and her two sons in Leeds on Sunday.", []string{"Disaster killed=3 place=Leeds"}},
	{"A bomb killed a journalist and at least four others in Beirut.", []string{"Attack killed=at_least:5"}},
	{"A 9-year-old girl was killed in a crash in Perth on Sunday.", []string{"Disaster killed=1 injured="}},
	{"The road death rate is 21 deaths per 100,000 people.", nil},
	{"An explosion killed 12 people and injured dozens in Lagos on Tuesday.", []string{"killed=12 injured=at_least:24"}},
	{"The death toll from Monday's earthquake in Peru has risen to 31.", []string{"Disaster date=2024-06-10 country=PE killed=31"}},
	{"Seven people were shot in Chicago on Sunday. Two of them died.", []string{"Attack killed=2 injured=5"}},
	{"Four people were shot in Dayton, Ohio. It happened on Sunday night.", []string{"Attack date=2024-06-09 place=Dayton killed= injured=4"}},
	{"Clashes killed four people in Tripoli in northern Lebanon on Monday.", []string{"Attack place=Tripoli country=LB killed=4"}},
	{"A bomb killed three people in Mosul on Monday. Police arrested two men in Erbil on Tuesday.",
		[]string{"Attack main date=2024-06-10 place=Mosul killed=3", "Arrest date=2024-06-11 place=Erbil killed="}},
	{"Earthquake kills 14 in Indonesia\n\nAn earthquake killed 14 people in Padang on Monday. The quake destroyed a school.\n\nIn 2004, an earthquake killed 170,000 people in Aceh.",
		[]string{"Disaster main date=2024-06-10 place=Padang killed=14", "Disaster date=2004 killed=170000"}},
	{"Police arrested Ana Silva in Porto on Monday. Police also arrested Rui Costa in Lisbon on Tuesday.",
		[]string{"Arrest date=2024-06-10 place=Porto", "Arrest date=2024-06-11 place=Lisbon"}},
	{"Three soldiers and two civilians were killed by a bomb in Kunduz on Monday.", []string{"Attack killed=5"}},
	{"A mine collapsed in Shanxi on Monday. Of the 45 miners underground, 12 died.", []string{"Disaster killed=12"}},
	{"An airstrike killed two people in Kharkiv on Monday. Another airstrike injured six in Odesa.",
		[]string{"Attack place=Kharkiv killed=2 injured=", "Attack place=Odesa killed= injured=6"}},
	{"A flood hit Fiji on Saturday, killing at least 12 according to officials on Monday.", []string{"Disaster date=2024-06-08 killed=at_least:12"}},
	{"Nobody disputes that the guards killed the prisoners.", []string{"Attack killed="}},
	{"Police called Monday's bombing the worst since an attack in Kirkuk in 2016.", []string{"Attack date=2024-06-10 place=", "Attack date=2016 place=Kirkuk"}},
	{"Storm injures 12 people in southern Chile\n\nOn Monday a storm struck Osorno.", []string{"Disaster date=2024-06-10 country=CL injured=12"}},
	{"Silva named coach\n\nAna Silva has been appointed coach of Norvik. Silva, who rowed at the 2000 and 2004 Olympics, takes over from Rui Costa.",
		[]string{"StartPosition main date="}},
	{"Rebels may attack Kidal on Friday.", nil},
}

func TestIncidents(t *testing.T) {
	var texts []string
	for _, c := range incidentCases {
		texts = append(texts, c.text)
	}
	for n, doc := range analyse(t, texts) {
		var got [][]string
		want := incidentCases[n].want
		right := len(doc.Incidents) == len(want)
		for i, incident := range doc.Incidents {
			got = append(got, facts(incident))
			right = right && !slices.ContainsFunc(strings.Fields(want[i]), func(fact string) bool { return !slices.Contains(got[i], fact) })
		}
		if !right {
			t.Errorf("%q\n\twant %q\n\tgot %v from %s", doc.Text, want, got, describe(doc))
		}
	}
}

func TestAHeadlineRepeatsItsLeadAndTakesItsDayAndPlace(t *testing.T) {
	doc := analyse(t, []string{"Police arrest banker\n\nPolice arrested the banker Ana Silva in Porto on Monday."})[0]
	events := eventsOf(doc)
	if len(events) != 2 {
		t.Fatalf("got %s", describe(doc))
	}
	headline, lead := events[0], events[1]
	countries, _ := headline.sentence.Locate(headline.Event)
	if !headline.Repeat || lead.Repeat || headline.Incident != "i0" || headline.Date != "2024-06-10" || !slices.Equal(countries, []string{"PT"}) {
		t.Errorf("got %+v in %v, and %+v", headline.Event, countries, lead.Event)
	}
}
