// Package buffer keeps a bounded sample of a domain's sentences to adapt on. It needs no libtorch.
package buffer

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/clean"
	"factmill/stages/segment"
)

const (
	// streamDocument is the most that one document of a stream gives.
	streamDocument = 50
	// ageing is the age that makes a document e times less likely to be in the sample.
	ageing = 7 * 24 * time.Hour
)

// Limits are counts of sentences.
type Limits struct{ Sentences, Document, Author, Site int }

// Unlimited holds nothing back.
var Unlimited = Limits{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}

// StreamLimits keep any one document, author or site from filling a buffer.
func StreamLimits(b config.AdaptBuffer) Limits {
	part := func(share float64) int { return max(1, int(share*float64(b.Sentences))) }
	author, site := part(b.AuthorShare), part(b.SiteShare)
	return Limits{b.Sentences, min(streamDocument, author, site), author, site}
}

// Entry is what a buffer holds of a document.
type Entry struct {
	Topic   string    `json:"topic"`
	ID      string    `json:"id"`
	Key     string    `json:"key,omitempty"`
	Author  string    `json:"author,omitempty"`
	Site    string    `json:"site,omitempty"`
	Version time.Time `json:"version"`
	// Checksum is the document's, and is missing in the files of the first release.
	Checksum string    `json:"checksum,omitempty"`
	Added    time.Time `json:"added"`
	// Priority decides which documents stay.
	Priority float64 `json:"priority"`
	// Sentences have a space between tokens.
	Sentences []string `json:"sentences"`
}

// Examples returns the sentences, without labels.
func (e Entry) Examples() []labelled.Example {
	examples := make([]labelled.Example, len(e.Sentences))
	for i, sentence := range e.Sentences {
		examples[i].Words = strings.Split(sentence, " ")
	}
	return examples
}

type identity struct{ topic, id string }

// group is the documents of a site, or of an author. Names that differ in case are one.
type group struct{ site, author string }

func (e Entry) site() group   { return group{site: strings.ToLower(e.Site)} }
func (e Entry) author() group { return group{author: strings.ToLower(e.Author)} }

// Buffer is a weighted random sample that favours recent documents. A document's priority
// follows from its id and time, so reading a record again changes nothing. It is safe for concurrent use.
type Buffer struct {
	limits Limits

	mu sync.Mutex
	// entries are in falling order of priority.
	entries []*Entry
	byID    map[identity]*Entry
	seen    map[fingerprint]bool
	// sizes counts the sentences of each group. The zero group has no limit.
	sizes     map[group]int
	sentences int
	offsets   map[string]map[int]int64
}

// New returns an empty buffer.
func New(limits Limits) *Buffer {
	return &Buffer{limits: limits, byID: map[identity]*Entry{}, seen: map[fingerprint]bool{}, sizes: map[group]int{}, offsets: map[string]map[int]int64{}}
}

// Offer takes in a document, its edit or its deletion. It cleans and segments only
// the documents that have a chance, so that a busy stream costs little.
func (b *Buffer) Offer(doc *document.Document) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if doc.Deleted && doc.ByKey {
		b.dropIf(func(e Entry) bool { return e.Topic == doc.Topic && cmp.Or(e.Key, e.ID) == cmp.Or(doc.Key, doc.ID) })
		return
	}
	e := &Entry{Topic: doc.Topic, ID: doc.ID, Key: doc.Key, Author: doc.Author, Site: doc.Site, Version: doc.Version(), Checksum: doc.Checksum, Added: time.Now(), Priority: priority(doc)}
	if old := b.byID[identity{e.Topic, e.ID}]; old != nil {
		if !doc.Deleted && e.Version.Before(old.Version) {
			return
		}
		e.Added = old.Added
		b.drop(old)
	}
	if doc.Deleted || !b.hasChance(e) {
		return
	}
	clean.Document(doc)
	segment.Document(doc)
	e.Sentences = b.choose(doc.Sentences)
	b.add(e)
}

// priority is the time, in units of ageing, plus Gumbel noise: the highest ones are a weighted sample.
func priority(doc *document.Document) float64 {
	sum := sha256.Sum256([]byte(doc.Topic + "\x00" + doc.ID))
	uniform := (float64(binary.BigEndian.Uint64(sum[:])>>12) + 0.5) / (1 << 52)
	// A time in the future would hold its place for ever.
	seconds := max(0, min(doc.Received.Unix(), time.Now().Unix()))
	return float64(seconds)/ageing.Seconds() - math.Log(-math.Log(uniform))
}

// bound is a limit on the entries that match.
type bound struct {
	excess  func() int
	matches func(*Entry) bool
}

// bounds lists the limits that bear on an entry, the narrowest first.
func (b *Buffer) bounds(e *Entry) (bounds []bound) {
	within := func(of func(Entry) group, limit int) {
		if own := of(*e); own != (group{}) {
			bounds = append(bounds, bound{func() int { return b.sizes[own] - limit }, func(other *Entry) bool { return of(*other) == own }})
		}
	}
	within(Entry.author, b.limits.Author)
	within(Entry.site, b.limits.Site)
	return append(bounds, bound{func() int { return b.sentences - b.limits.Sentences }, func(*Entry) bool { return true }})
}

func (b *Buffer) lowest(limit bound) *Entry {
	for _, e := range slices.Backward(b.entries) {
		if limit.matches(e) {
			return e
		}
	}
	return nil
}

// hasChance tries the widest limit first, which is the quickest and turns most documents away.
func (b *Buffer) hasChance(e *Entry) bool {
	for _, limit := range slices.Backward(b.bounds(e)) {
		if limit.excess() >= 0 && b.lowest(limit).Priority > e.Priority {
			return false
		}
	}
	return true
}

func (b *Buffer) add(e *Entry) {
	if len(e.Sentences) == 0 {
		return
	}
	at, _ := slices.BinarySearchFunc(b.entries, e, func(a, b *Entry) int { return cmp.Compare(b.Priority, a.Priority) })
	b.entries, b.byID[identity{e.Topic, e.ID}] = slices.Insert(b.entries, at, e), e
	b.count(e, 1)
	for _, sentence := range e.Sentences {
		b.seen[fingerprintOf(sentence)] = true
	}
	// The lowest document gives up only the sentences that are too many, so that a full buffer stays full.
	for _, limit := range b.bounds(e) {
		for limit.excess() > 0 {
			lowest := b.lowest(limit)
			b.shorten(lowest, max(0, len(lowest.Sentences)-limit.excess()))
		}
	}
}

func (b *Buffer) drop(e *Entry) { b.shorten(e, 0) }

func (b *Buffer) shorten(e *Entry, keep int) {
	b.count(e, -1)
	for _, sentence := range e.Sentences[keep:] {
		delete(b.seen, fingerprintOf(sentence))
	}
	if e.Sentences = slices.Clone(e.Sentences[:keep]); keep > 0 {
		b.count(e, 1)
		return
	}
	delete(b.byID, identity{e.Topic, e.ID})
	b.entries = slices.DeleteFunc(b.entries, func(other *Entry) bool { return other == e })
}

func (b *Buffer) count(e *Entry, sign int) {
	b.sentences += sign * len(e.Sentences)
	for _, g := range []group{e.author(), e.site()} {
		if b.sizes[g] += sign * len(e.Sentences); b.sizes[g] == 0 {
			delete(b.sizes, g)
		}
	}
}

// DropIf removes the documents that match.
func (b *Buffer) DropIf(matches func(Entry) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.dropIf(matches)
}

func (b *Buffer) dropIf(matches func(Entry) bool) {
	var unwanted []*Entry
	for _, e := range b.entries {
		if matches(*e) {
			unwanted = append(unwanted, e)
		}
	}
	for _, e := range unwanted {
		b.drop(e)
	}
}

// Entries returns the documents, in an order that is as good as random.
func (b *Buffer) Entries() []Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.copyEntries()
}

func (b *Buffer) copyEntries() []Entry {
	entries := make([]Entry, len(b.entries))
	for i, e := range b.entries {
		entries[i] = *e
	}
	return entries
}

// Count returns how many sentences were added after a time. The zero time counts all.
func (b *Buffer) Count(after time.Time) (sentences int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		if e.Added.After(after) {
			sentences += len(e.Sentences)
		}
	}
	return sentences
}
