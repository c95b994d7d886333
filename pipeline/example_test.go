package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/pipeline"
)

func Example() {
	p, err := pipeline.Open(config.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	source := files.Source{Paths: []string{files.Stdin}, Stdin: strings.NewReader("Police arrested Ana Silva in Porto.")}
	err = p.Analyse(context.Background(), source.Documents, func(doc *document.Document) error {
		for _, sentence := range doc.Sentences {
			for _, event := range sentence.Events {
				fmt.Println(event.Type)
				for _, argument := range event.Arguments {
					fmt.Println(argument.Role+":", doc.Slice(sentence.SpanOf(sentence.Mentions[argument.Mention].Words)))
				}
			}
		}
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	// Output:
	// Arrest
	// agent: Police
	// person: Ana Silva
	// place: Porto
}
