package record

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// ninjs is IPTC's news in JSON. Version 1 has "headline" and "body_text"; later ones have
// lists of "headlines" and "bodies", each entry with a role.

func isNinjs(row *object) bool {
	return row.member("versioncreated").Exists() || row.member("firstcreated").Exists() ||
		row.member("uri").Exists() && (row.member("bodies").IsArray() || row.member("pubstatus").Exists())
}

func fromNinjs(row *object) content {
	// Its "title" is a label for editors.
	row.set("title", cmp.Or(mainOf(row.member("headlines")), scalar(row.member("headline"))))
	if !row.hasText(fullTextPaths) {
		row.set("text", cmp.Or(mainOf(row.member("bodies")), scalar(row.member("body_xhtml")), mainOf(row.member("descriptions")),
			scalar(row.member("description_text")), scalar(row.member("description_html"))))
	}
	if row.first(publishedPaths, dateValue) == "" {
		row.set("published", scalar(row.member("firstcreated")))
	}
	row.set("updated", scalar(row.member("versioncreated")))
	// An agency kills a story by sending it again as canceled.
	status := strings.ToLower(row.member("pubstatus").Str)
	return content{row: row, deleted: status == "canceled" || status == "withheld"}
}

// mainOf returns the entry whose role is main, else the first. The others say the same in another length or markup.
func mainOf(list gjson.Result) string {
	return cmp.Or(list.Get(`#(role=="main").value`).Str, list.Get("0.value").Str)
}
