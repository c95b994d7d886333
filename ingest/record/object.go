package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// object is a JSON object whose members can be found under any spelling of their names.
type object struct {
	names []string
	exact map[string]gjson.Result
	// spellings gives the names that fold alike.
	spellings map[string][]string
	// envelope is the object that this one was unwrapped from, if any.
	envelope *object
	children map[string]*object
}

// newObject indexes a value's members; anything but an object has none.
func newObject(value gjson.Result, envelope *object) *object {
	o := &object{exact: map[string]gjson.Result{}, spellings: map[string][]string{}, envelope: envelope}
	if !value.IsObject() {
		return o
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if _, repeated := o.exact[key.Str]; !repeated {
			folded := fold(key.Str)
			o.names = append(o.names, key.Str)
			o.spellings[folded] = append(o.spellings[folded], key.Str)
		}
		o.exact[key.Str] = member
		return true
	})
	return o
}

// fold makes "published_at", "publishedAt" and "Published At" the same name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// member prefers the name as written to its other spellings.
func (o *object) member(name string) gjson.Result {
	if value, found := o.exact[name]; found {
		return value
	}
	if spellings := o.spellings[fold(name)]; spellings != nil {
		return o.exact[spellings[0]]
	}
	return gjson.Result{}
}

// at follows a dotted path. A flat name such as the CSV column "source.name" matches too.
func (o *object) at(path string) gjson.Result {
	name, rest, nested := strings.Cut(path, ".")
	if flat := o.member(path); flat.Exists() || !nested {
		return flat
	}
	value := o.member(name)
	if value.IsArray() {
		step, after, _ := strings.Cut(rest, ".")
		if _, err := strconv.Atoi(step); err != nil {
			step, after = "0", rest
		}
		if value = value.Get(step); after == "" {
			return value
		}
		return newObject(value, nil).at(after)
	}
	if !value.IsObject() {
		return gjson.Result{}
	}
	if o.children[name] == nil {
		if o.children == nil {
			o.children = map[string]*object{}
		}
		o.children[name] = newObject(value, o)
	}
	return o.children[name].at(rest)
}

var pathSyntax = strings.NewReplacer("$.", "", "[", ".", "]", "")

// mapped follows a user's path, which may start at the row or at any envelope around it.
func (o *object) mapped(path string) gjson.Result {
	path = pathSyntax.Replace(path)
	for scope := o; scope != nil; scope = scope.envelope {
		if value := scope.at(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// first returns the first value that read finds at any of the paths.
func (o *object) first(paths []string, read func(gjson.Result) string) string {
	for _, path := range paths {
		if text := read(o.at(path)); !isBlank(text) {
			return text
		}
	}
	return ""
}

// blanks are how exports spell a missing value.
var blanks = []string{"", "None", "null", "NULL", "NaN", "nan", "NaT", "NA", "N/A", "n/a", "#N/A", `\N`}

func isBlank(text string) bool { return slices.Contains(blanks, strings.TrimSpace(text)) }

// scalar spells a string, number or truth value. Numbers keep every digit.
func scalar(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Number, gjson.True, gjson.False:
		return value.Raw
	case gjson.Null, gjson.JSON:
	}
	return ""
}

// holders are the members in which feeds and XML converters keep an element's value.
var holders = strings.Fields(`rendered value #text $t _ __text __cdata #cdata-section text main content
	href @href @_href acct username handle screen_name name display_name $oid $date $numberLong string long`)

// valuesOf lists the values in a scalar, in an array or in an object that holds one.
func valuesOf(value gjson.Result, depth int) []string {
	const deepest = 3
	switch {
	case value.Type != gjson.JSON:
		if text := scalar(value); !isBlank(text) {
			return []string{text}
		}
	case depth == deepest:
	case value.IsArray():
		var values []string
		value.ForEach(func(_, item gjson.Result) bool {
			values = append(values, valuesOf(item, depth+1)...)
			return true
		})
		return values
	default:
		return heldBy(newObject(value, nil), depth)
	}
	return nil
}

func heldBy(holder *object, depth int) []string {
	// An Atom entry also links to its comments and enclosures.
	if rel := holder.member("rel").Str; rel != "" && rel != "alternate" {
		return nil
	}
	for _, name := range holders {
		value := holder.exact[name]
		if fold(name) != "" {
			value = holder.member(name)
		}
		if values := valuesOf(value, depth+1); values != nil {
			return values
		}
	}
	return nil
}

func firstValue(value gjson.Result) string {
	if values := valuesOf(value, 0); values != nil {
		return strings.TrimSpace(values[0])
	}
	return ""
}

func paragraphs(value gjson.Result) string { return strings.Join(valuesOf(value, 0), "\n\n") }
