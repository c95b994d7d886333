package config

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// decoder sets settings from YAML's syntax tree. The library's own decoding
// stops at the first fault and quotes the lines around it, secrets included.
type decoder struct {
	faults []error
	// origins says where each key was last set: "file:line", a variable or a flag.
	origins map[string]string
}

// yamlSource is a file, or the value of a variable.
type yamlSource struct {
	name     string
	numbered bool
	anchors  map[string]ast.Node
}

func (y yamlSource) at(line int) string {
	if y.numbered {
		return fmt.Sprintf("%s:%d", y.name, line)
	}
	return y.name
}

func (y yamlSource) of(node ast.Node) string { return y.at(node.GetToken().Position.Line) }

// report records where a setting came from, and its fault if there is one.
func (d *decoder) report(origin string, s setting, err error) {
	d.origins[s.key] = origin
	if err != nil {
		d.faults = append(d.faults, fmt.Errorf("%s: %w", strings.TrimSuffix(origin+": "+s.key, ": "), err))
	}
}

func (d *decoder) file(path, text string, target reflect.Value) {
	d.parse(yamlSource{name: path, numbered: true}, text, setting{"", target})
}

// quotedText matches what the parser quotes of the source: any value may be a secret.
var quotedText = regexp.MustCompile(`"[^"]{2,}"|'[^']{2,}'`)

func (d *decoder) parse(source yamlSource, text string, s setting) {
	file, err := parser.ParseBytes([]byte(strings.ReplaceAll(text, "\r\n", "\n")), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		origin, cause := source.name, "its syntax is faulty"
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			origin, cause = source.at(syntax.GetToken().Position.Line), quotedText.ReplaceAllString(syntax.GetMessage(), "…")
		}
		advice := "indent with spaces, and quote values that hold symbols"
		if before, _, found := strings.Cut(text, "\u00a0"); found { // pasted from a web page, and invisible
			advice = fmt.Sprintf("line %d has a no-break space: type a plain one", 1+strings.Count(before, "\n"))
		}
		d.report(origin, s, fmt.Errorf("not valid YAML: %s (%s)", cause, advice))
		return
	}
	source.anchors = map[string]ast.Node{}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); !directive {
			d.node(source, doc.Body, s)
		}
	}
}

// reference is a value that stands for an environment variable.
var reference = regexp.MustCompile(`^\$\{(\w+)\}$`)

// ownNames keep one installation apart from another. If a template leaves one
// empty, the default would share another installation's records or indices.
var ownNames = []string{"kafka.group", "kafka.dead_letter_topic", "search.prefix"}

func (d *decoder) node(source yamlSource, node ast.Node, s setting) {
	switch node := node.(type) {
	case nil: // an empty file
	case *ast.NullNode: // a key whose settings are all commented out keeps its defaults
		if slices.Contains(ownNames, s.key) {
			d.report(source.of(node), s, errors.New("is empty: give it a name, or remove the line"))
		}
	case *ast.AnchorNode:
		d.node(source, node.Value, s)
		source.anchors[node.Name.GetToken().Value] = node.Value
	case *ast.AliasNode:
		d.alias(source, node, s)
	case *ast.LiteralNode:
		d.node(source, node.Value, s)
	case *ast.MappingNode:
		d.mapping(source, node, s)
	case *ast.SequenceNode:
		d.sequence(source, node, s)
	case *ast.TagNode:
		d.report(source.of(node), s, errors.New(`a value that starts with "!" needs quotes`))
	default:
		text := node.GetToken().Value
		if name := reference.FindStringSubmatch(text); name != nil {
			if text = os.Getenv(name[1]); text == "" {
				d.report(source.of(node), s, fmt.Errorf("the variable %s is not set", name[1]))
				return
			}
		}
		d.report(source.of(node), s, setFromText(s.value, text))
	}
}

func (d *decoder) alias(source yamlSource, node *ast.AliasNode, s setting) {
	name := node.Value.GetToken().Value
	anchored, known := source.anchors[name]
	if !known {
		d.report(source.of(node), s, errors.New(`a value that starts with "*" needs quotes, or an anchor above it`))
		return
	}
	// Hiding the anchor meanwhile keeps one that contains itself from looping.
	delete(source.anchors, name)
	d.node(source, anchored, s)
	source.anchors[name] = anchored
}

func (d *decoder) sequence(source yamlSource, node *ast.SequenceNode, s setting) {
	if s.value.Kind() != reflect.Slice {
		d.report(source.of(node), s, errors.New("expected no list here"))
		return
	}
	d.report(source.of(node), s, nil)
	s.value.SetZero()
	for i, item := range node.Values {
		element := reflect.New(s.value.Type().Elem()).Elem()
		entry := setting{fmt.Sprintf("%s[%d]", s.key, i), element}
		d.report(source.of(item), entry, nil)
		d.node(source, item, entry)
		s.value.Set(reflect.Append(s.value, element))
	}
}

func (d *decoder) mapping(source yamlSource, node *ast.MappingNode, s setting) {
	seen := map[string]bool{}
	for _, pair := range node.Values {
		name, origin := pair.Key.GetToken().Value, source.of(pair.Key)
		switch {
		case seen[name]:
			d.report(origin, s, fmt.Errorf("%q is given twice: keep one", name))
		case pair.Key.IsMergeKey():
			d.node(source, pair.Value, s)
		case isSection(s.value.Type()):
			d.field(source, pair, s)
		case s.value.Kind() == reflect.Map:
			d.entry(source, pair, s)
		case s.value.Type() == secretType && name == "file":
			var path string
			d.node(source, pair.Value, setting{s.child(name), reflect.ValueOf(&path).Elem()})
			d.report(origin, s, readSecret(path, s.value))
		default:
			d.report(origin, s, errors.New(shapeOf(s.value.Type())))
			return
		}
		seen[name] = true
	}
}

func shapeOf(t reflect.Type) string {
	switch {
	case t == secretType:
		return "expected ${VARIABLE}, {file: PATH} or a quoted value"
	case t.Kind() == reflect.Slice:
		return `expected a list: start each item with "- "`
	default:
		return "expected a single value"
	}
}

func (d *decoder) entry(source yamlSource, pair *ast.MappingValueNode, s setting) {
	name := pair.Key.GetToken().Value
	element := reflect.New(s.value.Type().Elem()).Elem()
	d.node(source, pair.Value, setting{s.child(name), element})
	if s.value.IsNil() {
		s.value.Set(reflect.MakeMap(s.value.Type()))
	}
	s.value.SetMapIndex(reflect.ValueOf(name).Convert(s.value.Type().Key()), element)
}

func (d *decoder) field(source yamlSource, pair *ast.MappingValueNode, section setting) {
	name := pair.Key.GetToken().Value
	children := section.children()
	if i := slices.IndexFunc(children, func(child setting) bool { return child.name() == name }); i >= 0 {
		d.node(source, pair.Value, children[i])
		return
	}
	// "password:hunter2", without the space, is all key to YAML.
	name, _, _ = strings.Cut(name, ":")
	d.report(source.of(pair.Key), section, fmt.Errorf("unknown key %q: %s", name, suggestion(name, children)))
}

// suggestion names the nearest key of the section or, failing a near one, the
// section that has this key: the usual mistakes are spelling and indentation.
func suggestion(name string, siblings []setting) string {
	names := make([]string, len(siblings))
	for i, sibling := range siblings {
		names[i] = sibling.name()
	}
	meant, edits := nearest(name, names)
	if edits <= max(typoEdits, len(name)/3) {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	for _, s := range new(Config).settings() {
		if section, _, nested := strings.Cut(s.key, "."+s.name()); nested && (s.name() == name || s.key == name) {
			return fmt.Sprintf("indent %q under %q", s.name(), section)
		}
	}
	return fmt.Sprintf("the nearest is %q (keys here: %s)", meant, strings.Join(names, ", "))
}
