package record

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// deletedRow returns the row that a record flags as deleted, or nil. The flag
// may be on the document or on a wrapper around it. It is not looked for inside
// the document, where it would be that of a quoted post or of the author.
func (d *Decoder) deletedRow(row *object) *object {
	const deepest = 2
	flagged := d.isFlagged(row)
	for range deepest {
		inner := d.wrapped(row, flagged)
		if inner == nil {
			break
		}
		row, flagged = inner, flagged || d.isFlagged(inner)
	}
	if !flagged {
		return nil
	}
	return row
}

// wrapped returns what a wrapper holds: a text or, where a record has none, a flag or the name of what is deleted.
func (d *Decoder) wrapped(row *object, flagged bool) *object {
	if inner := d.innerText(row); inner != nil || d.hasOwnText(row) || row.hasText(textPaths) {
		return inner
	}
	for _, name := range wrapperNames {
		inner := newObject(row.member(name), row)
		names := d.sourceID(inner, idPaths).value != "" || inner.hasText(urlPaths)
		// {"id": 7, "deleted": true, "post": {"id": 3}} deletes 7.
		if d.isFlagged(inner) || flagged && names && (d.sourceID(row, idPaths).value == "" || name == "data" || name == "payload") {
			return inner
		}
	}
	return nil
}

func (d *Decoder) isFlagged(row *object) bool {
	for _, name := range deletedPaths {
		if slices.ContainsFunc(row.spellings[fold(name)], func(spelled string) bool { return d.saysDeleted(row.exact[spelled]) }) {
			return true
		}
	}
	// With a text, these may tell of something else, as a wiki's log does.
	return slices.ContainsFunc(actionPaths, func(name string) bool {
		action := strings.ToLower(row.member(name).Str)
		return (action == "delete" || action == "deleted") && (name == "status" || !row.hasText(textPaths) && !row.hasText(titlePaths))
	})
}

// saysDeleted reads a flag: some spelling of true, or the time of the deletion.
func (d *Decoder) saysDeleted(value gjson.Result) bool {
	if slices.Contains([]string{"true", "t", "yes", "y", "1", "1.0"}, strings.ToLower(firstValue(value))) {
		return true
	}
	// Go's database/sql writes {"Time": ..., "Valid": true}.
	spelled := cmp.Or(dateValue(value), dateValue(value.Get("Time")))
	when, err := d.readDate(spelled)
	if err != nil {
		return errors.Is(err, errAmbiguous)
	}
	// Tables that allow no null write 1970 or a far future for "never". A day covers any time zone.
	const day = 24 * time.Hour
	return when.Unix() > int64(day.Seconds()) && time.Until(when) < day
}
