//go:build browser

package brief_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"factmill/sinks/brief"
	"factmill/sinks/html/browsertest"
)

func TestThePageInABrowser(t *testing.T) {
	tab := browsertest.Open(t, written(t, brief.New(week(), 5, brief.Filter{}).WriteHTML))
	expectRows := func(ids string) {
		t.Helper()
		tab.Expect("[...document.querySelectorAll('tbody')].filter(e => e.checkVisibility()).map(e => e.id).join(' ')", ids)
	}
	reset := func() {
		t.Helper()
		tab.Click("#filters [type=reset]")
		expectRows("market convoy flood post")
	}
	expectRows("market convoy flood post")
	tab.ExpectText("#totals b", "4", "20", "37")
	tab.Expect("document.querySelectorAll('circle').length + ' ' + document.querySelectorAll('#bars button').length", "3 6")
	tab.Expect("land.isPointInFill({x: 670, y: -301}) + ' ' + land.isPointInFill({x: 1000, y: -620}) + ' ' + land.isPointInFill({x: -300, y: -300})", "true true false")

	tab.ExpectText("mark")
	tab.Press("#market .open", kb.Enter)
	tab.ExpectText("mark, h3 a", "Bomb at a market", "Bomb")
	tab.Click("#market .where")
	tab.ExpectText("mark")

	tab.ExpectText("#post .open", "Arrest "+hostile)
	tab.Expect("document.title + document.querySelectorAll('#post a, #post script').length", "Incidents · 5 documents0")

	tab.Click("[name=passing]")
	tab.ExpectText("#total-killed, #unit", "230,020", "year")
	reset()
	tab.Press("[name=search]", "sao")
	expectRows("flood")
	tab.Press("[name=search]", "x")
	tab.Click("#nothing button")
	expectRows("market convoy flood post")
	tab.Press(".chip [value=Attack]", " ")
	expectRows("market convoy")
	tab.LeaveAndComeBack()
	tab.Expect("document.querySelector('[value=Attack]').checked === document.getElementById('flood').hidden", "true")
	reset()

	// The dots are in order from west to east, and the bars in time.
	tab.Press("circle[tabindex='0']", kb.ArrowRight+kb.Enter)
	expectRows("convoy")
	tab.ExpectText("#spot b", "Gao, Mali")
	tab.Click("#spot button")
	tab.Press("#bars [tabindex='0']", kb.ArrowRight+kb.Enter)
	expectRows("flood")
	reset()

	tab.Press("[data-sort=day] button", kb.Enter)
	expectRows("convoy flood market post")
}
