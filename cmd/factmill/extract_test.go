package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"

	"factmill/bench"
)

// These tests run the shipped weights. They check the contract, and leave accuracy to eval.

var sampleFiles = []string{"../../samples/news.jsonl", "../../samples/forum.jsonl"}

// invoke runs a command line in this process.
func invoke(t *testing.T, stdin string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	defer slog.SetDefault(slog.Default())
	var out, logs strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&logs)
	err = root.ExecuteContext(t.Context())
	return out.String(), logs.String(), err
}

func outputOf(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	stdout, stderr, err := invoke(t, stdin, args...)
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, stderr)
	}
	return stdout
}

type extractedSpan struct {
	Text       string
	Start, End int
}

type extractedLine struct {
	ID, Text, Model string
	Fields          map[string]string
	Entities        []struct {
		extractedSpan
		ID, Kind string
	}
	Relations []struct{ Head, Tail string }
	Events    []struct {
		Trigger    extractedSpan
		Factuality string
		Arguments  []struct{ Entity string }
	}
}

func extractedLines(t *testing.T, stdout string) (lines []extractedLine, ids []string) {
	t.Helper()
	for text := range strings.Lines(stdout) {
		var line extractedLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		lines, ids = append(lines, line), append(ids, line.ID)
	}
	return lines, ids
}

func TestExtractKeepsTheOutputContract(t *testing.T) {
	const prose = "😀 Zoë Müller said that police in 北京 arrested José Álvarez in São Paulo on Monday."
	stdout := outputOf(t, fmt.Sprintf(`{"id": "last", "text": %q}`, prose), append([]string{"extract"}, append(sampleFiles, "-")...)...)
	lines, ids := extractedLines(t, stdout)
	if want := []string{"news-1", "news-2", "news-3", "forum-1", "forum-2", "forum-3", "last"}; !slices.Equal(ids, want) {
		t.Fatalf("got documents %q", ids)
	}
	if last := lines[len(lines)-1]; last.Text != prose || len(last.Entities) == 0 {
		t.Errorf("plain prose became %+v", last)
	}

	events := 0
	for _, line := range lines {
		var spans []extractedSpan
		var known, named []string
		for i, entity := range line.Entities {
			if entity.ID != "e"+strconv.Itoa(i) || !slices.Contains([]string{"name", "nominal", "pronoun"}, entity.Kind) {
				t.Errorf("%s: entity %d is %+v", line.ID, i, entity)
			}
			spans, known = append(spans, entity.extractedSpan), append(known, entity.ID)
		}
		for _, relation := range line.Relations {
			named = append(named, relation.Head, relation.Tail)
		}
		for _, event := range line.Events {
			events++
			spans = append(spans, event.Trigger)
			for _, argument := range event.Arguments {
				named = append(named, argument.Entity)
			}
			if !slices.Contains([]string{"asserted", "negated", "hypothetical", "future", "generic"}, event.Factuality) {
				t.Errorf("%s: an event is %+v", line.ID, event)
			}
		}
		for _, span := range spans {
			if got := string([]rune(line.Text)[span.Start:span.End]); got != span.Text || got == "" {
				t.Errorf("%s: the offsets of %q give %q", line.ID, span.Text, got)
			}
		}
		if line.Model == "" || slices.ContainsFunc(named, func(id string) bool { return !slices.Contains(known, id) }) {
			t.Errorf("%s: model %q names %q among %q", line.ID, line.Model, named, known)
		}
	}
	if events == 0 {
		t.Error("the samples gave no event")
	}
}

func TestExtractGoesOnAfterABadRecordAndUsesATopicsMapping(t *testing.T) {
	t.Setenv("FACTMILL_TOPICS", "[{name: wire, mapping: {text: story.copy}, fields: {desk: meta.desk}}]")
	input := `{"id": "a", "story": {"copy": "It rained."}, "meta": {"desk": "weather"}}
{"id": "b", "story": 
{"id": "c", "story": {"copy": "It snowed."}}
`
	stdout, stderr, err := invoke(t, input, "extract", "--topic", "wire")
	lines, ids := extractedLines(t, stdout)
	if !slices.Equal(ids, []string{"a", "c"}) || lines[0].Text != "It rained." || lines[0].Fields["desk"] != "weather" {
		t.Errorf("got %s", stdout)
	}
	if err == nil || !strings.Contains(err.Error(), "1 of 3 records") || !strings.Contains(stderr, "stdin:2: ") {
		t.Errorf("got %v after\n%s", err, stderr)
	}
}

func TestExtractWritesATreeForEverySentenceInCoNLLU(t *testing.T) {
	stdout := outputOf(t, "", append([]string{"extract", "--format", "conllu"}, sampleFiles...)...)
	if documents := strings.Count(stdout, "# newdoc"); documents != 6 {
		t.Errorf("got %d documents", documents)
	}
	for block := range strings.SplitSeq(strings.TrimSuffix(stdout, "\n\n"), "\n\n") {
		_, rest, _ := strings.Cut(block, "# text = ")
		rows := strings.Split(rest, "\n")
		heads, rebuilt, roots := map[string]string{}, "", 0
		for _, row := range rows[1:] {
			columns := strings.Split(row, "\t")
			if len(columns) != 10 || columns[3] == "_" || (columns[6] == "0") != (columns[7] == "root") {
				t.Fatalf("got the row %q", row)
			}
			heads[columns[0]], rebuilt = columns[6], rebuilt+columns[1]
			if columns[9] != "SpaceAfter=No" {
				rebuilt += " "
			}
			if columns[6] == "0" {
				roots++
			}
		}
		for id := range heads {
			for steps := 0; id != "0"; steps++ {
				if id = heads[id]; steps > len(heads) {
					t.Fatalf("this is no tree:\n%s", block)
				}
			}
		}
		if roots != 1 || strings.TrimSpace(rebuilt) != rows[0] {
			t.Errorf("got %d roots and the text %q in\n%s", roots, rebuilt, block)
		}
	}
}

func TestExtractWritesTextAndHTML(t *testing.T) {
	const prose = "Police arrested Ana Silva in Porto on Monday."
	if text := outputOf(t, prose, "extract", "--format", "text"); !strings.Contains(text, prose+"\n    entities  ") || strings.Contains(text, "\x1b") {
		t.Errorf("got\n%q", text)
	}
	if page := outputOf(t, prose, "extract", "--format", "html"); !strings.Contains(page, "Porto") || !strings.Contains(page, "</html>") {
		t.Errorf("got\n%s", page)
	}
}

func TestBenchReportsOnTheSamples(t *testing.T) {
	var report bench.Report
	if err := json.Unmarshal([]byte(outputOf(t, "", append([]string{"bench", "--json", "--device", "cpu", "--alone", "2"}, sampleFiles...)...)), &report); err != nil {
		t.Fatal(err)
	}
	if report.Documents != 6 || report.Alone.Documents != 2 || report.Device != "cpu" || report.Model == "" || report.WordsPerSecond <= 0 {
		t.Errorf("got %+v", report)
	}
}

func TestAMistakeOnTheCommandLineIsNamedWithoutTheUsage(t *testing.T) {
	for args, want := range map[string]string{
		"extrat":                       "extract",
		"extract --fromat text":        "unknown flag: --fromat (see factmill extract --help)",
		"extract --format xml":         `there is no format "xml": use text, jsonl, html or conllu`,
		"extract absent.jsonl":         "absent.jsonl: no such file",
		"extract ../../samples":        "is a folder",
		"extract --topic nwes":         `no topic "nwes" (topics there: news, forum)`,
		"extract --device gpu":         "--device: model.device must be auto, cpu or cuda:N",
		"extract --device cuda:99":     "cuda:99",
		"extract --model absent":       "absent",
		"extract --config absent.yaml": "absent.yaml: no such file",
		"bench":                        "bench needs a file",
	} {
		if stdout, stderr, err := invoke(t, "", strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) || stdout+stderr != "" {
			t.Errorf("%s: got %v after %q, want %s", args, err, stdout+stderr, want)
		}
	}
}
