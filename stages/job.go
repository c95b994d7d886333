package stages

import (
	"sync/atomic"
	"time"

	"factmill/document"
	"factmill/stages/reuse"
)

// job is a document on its way through a run.
type job struct {
	document *document.Document
	ack      any
	model    Model
	epoch    reuse.Epoch
	admitted time.Time
	// waiting is when the document began to wait for its next text stage, or for the output.
	waiting time.Time
	// unannotated counts the sentences that have not left the model yet.
	unannotated atomic.Int64
	failure     atomic.Pointer[error]

	// The window's lock guards these.
	bytes, weight int
	keys          []string
	// obstacles counts what keeps the job from leaving: its own analysis, and the job before it under each key.
	obstacles int
	followers []*job
}

// fail keeps the first error.
func (j *job) fail(err error) {
	if err != nil {
		j.failure.CompareAndSwap(nil, &err)
	}
}

func (j *job) err() error {
	if err := j.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// outcome labels a finished job in the metrics.
func (j *job) outcome() string {
	switch {
	case j.err() != nil:
		return "failed"
	case j.document == nil:
		return "skipped"
	case j.document.Deleted:
		return "deleted"
	case j.document.Foreign:
		return "foreign"
	default:
		return "analysed"
	}
}

// sentence is one of a job's sentences, waiting for the model.
type sentence struct {
	job   *job
	index int
	key   reuse.Key
}
