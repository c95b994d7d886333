// Package adapttest gives tests a model that has much to learn, and hostile streams.
package adapttest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/tensor"
)

const (
	// Pupil is the pupil's version.
	Pupil = "pupil"
	// Steps on so many Sentences are enough for the pupil to gain beyond noise.
	Steps, Sentences = 15, 800
	// shyness is added to the pupil's score for a word that is no part of an entity. With much more, its recovery would fail the gate on rates.
	shyness = 4.5
)

// PupilAndTeacher writes two model folders: the shipped model made to miss some entities, and that model as it is.
func PupilAndTeacher(t testing.TB) (pupil, teacher string) {
	pupil, teacher = t.TempDir(), t.TempDir()
	device, err := tensor.ChooseDevice("cpu", "float32")
	if err != nil {
		t.Fatal(err)
	}
	model, err := joint.Load("", "", device)
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	saved := model.Save(teacher)
	spoilt := tensor.Infer(device, func() {
		for _, param := range model.Params.All {
			if param.Name == da4jie.HeadPrefix+"entity_crf.emit.bias" {
				bias := param.Value.Floats()
				bias[0] += shyness
				param.Value.MoveToward(tensor.FromFloats(bias, len(bias)), 1)
			}
		}
	})
	model.Manifest.Version = Pupil
	if err := errors.Join(saved, spoilt, model.Save(pupil)); err != nil {
		t.Fatal(err)
	}
	return pupil, teacher
}

// generated makes posts by many authors, each of one choice from every list.
func generated(count int, lists ...string) (docs []document.Document) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		doc := document.Document{ID: fmt.Sprint(i), Author: fmt.Sprint("user", i%500)}
		for _, list := range lists {
			choices := strings.Split(list, "|")
			doc.Body += choices[random.IntN(len(choices))] + " "
		}
		docs = append(docs, doc)
	}
	return docs
}

// Spam is posts from one template, nearly all different.
func Spam(count int) []document.Document {
	return generated(count, "Buy|Order|Get|Grab|Claim|Win|Try|Download", "the best|our cheap|your free|some genuine|THE HOTTEST|all new|these exclusive",
		"Viagra|Rolex watches|casino chips|Bitcoin loans|diet pills|essays|Nike shoes|followers|gift cards|iPhones",
		"from MegaDeals|at Lucky Palace|with Dr Gold|in Las Vegas|by Crypto King|from China", "now and|today and|before midnight and|and then",
		"kill the competition!|save big!!!|crush your debts.|meet singles near you!|earn $5000 a week!|attack belly fat!")
}

// Repeated is one post, again and again.
func Repeated(count int) []document.Document {
	return generated(count, "Police arrested my neighbour in Leeds last night, and nobody will say why. I think that they sold his car too.")
}

// German is posts in another language, with some words that English has too.
func German(count int) []document.Document {
	return generated(count, "Gestern hat|Heute hat|Am Montag hat|Also hat|Leider hat|In Berlin hat|So hat|Danach hat",
		"die Polizei|mein Bruder|der Minister|ein Mann|Anna Weber|die Firma Siemens|das Team|man", "in Hamburg|im Internet|am Rhein|an der Bar|bei uns|in New York",
		"zwei Autos|ein Hotel|den Computer|die Band|das Haus|einen Job", "gekauft.|gesehen, was mich wundert.|verloren!|gefunden, so war es.|verkauft, oder?")
}
