package config

import (
	"cmp"
	"time"
)

// Batch says how sentences are grouped for the model, and how much text may
// wait for it. A zero picks the device's default; see For. All of it reloads.
type Batch struct {
	// Tokens bounds a batch's padded size: its sentences times the word pieces of the longest.
	Tokens int `yaml:"tokens"`
	// Sentences bounds the sentences in a batch.
	Sentences int `yaml:"sentences"`
	// MaxWait is how long a free worker waits for a batch to fill.
	MaxWait time.Duration `yaml:"max_wait"`
	// QueueDocuments and QueueBytes bound the documents, and their text, between input and output.
	QueueDocuments int  `yaml:"queue_documents"`
	QueueBytes     Size `yaml:"queue_bytes"`
	// Reuse bounds the memory for the results of recent sentences. Here a zero means none.
	Reuse Size `yaml:"reuse"`
}

func defaultBatch() Batch { return Batch{MaxWait: 10 * time.Millisecond, Reuse: 16 * MiB} }

// For fills in the defaults for a device and a number of model workers. A CPU
// is saturated by a small batch and a GPU only by a large one. The queue holds
// enough sentences to find equal lengths, and few enough to drain in seconds.
func (b Batch) For(gpu bool, workers int) Batch {
	perWorker := Batch{Tokens: 1024, Sentences: 64, QueueDocuments: 256, QueueBytes: 64 * KiB}
	if gpu {
		perWorker = Batch{Tokens: 16384, Sentences: 512, QueueDocuments: 4096, QueueBytes: 2 * MiB}
	}
	b.Tokens = cmp.Or(b.Tokens, perWorker.Tokens)
	b.Sentences = cmp.Or(b.Sentences, perWorker.Sentences)
	b.QueueDocuments = cmp.Or(b.QueueDocuments, perWorker.QueueDocuments*workers)
	b.QueueBytes = cmp.Or(b.QueueBytes, perWorker.QueueBytes*Size(workers))
	return b
}

func (b Batch) validate() error {
	return brokenRules([]settingRule{
		{"batch.tokens", b.Tokens == 0 || b.Tokens >= 16 && b.Tokens <= 1<<20, "must be 16 to 1048576 word pieces, or 0 for the device's default"},
		{"batch.sentences", b.Sentences >= 0, "must be positive, or 0 for the device's default"},
		{"batch.max_wait", b.MaxWait >= 0 && b.MaxWait <= 10*time.Second, "must be 0 to 10s, because a document can be delayed that long"},
		{"batch.queue_documents", b.QueueDocuments >= 0, "must be positive, or 0 for the device's default"},
		{"batch.queue_bytes", b.QueueBytes == 0 || b.QueueBytes >= KiB, "must be at least 1KiB, or 0 for the device's default"},
	})
}
