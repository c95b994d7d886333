package elastic

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// action is one item of a bulk request and, once sent, its result.
type action struct {
	kind   kind
	target target
	// row is the source to store, in parts that are joined into one object. A delete has none.
	row [][]byte

	done bool
	// conflict is set when our own version check turned the action down.
	conflict bool
	// These are the row's after a successful write.
	version, seqNo, term int64
	// rejected is the server's objection to this row's content.
	rejected error
}

// target is the metadata line of a bulk item.
type target struct {
	Index       string `json:"_index"`
	ID          string `json:"_id"`
	Version     int64  `json:"version,omitempty"`
	VersionType string `json:"version_type,omitempty"`
	IfSeqNo     *int64 `json:"if_seq_no,omitempty"`
	IfTerm      int64  `json:"if_primary_term,omitempty"`
}

func (a *action) verb() string {
	switch {
	case a.row == nil:
		return "delete"
	case a.target.VersionType == "" && a.target.IfSeqNo == nil:
		return "create"
	}
	return "index"
}

func (a *action) writeTo(out *bytes.Buffer) {
	out.Write(encode(map[string]target{a.verb(): a.target}))
	out.WriteByte('\n')
	separator := byte('{')
	for _, part := range a.row {
		if members := part[1 : len(part)-1]; len(members) > 0 {
			out.WriteByte(separator)
			out.Write(members)
			separator = ','
		}
	}
	if a.row != nil {
		out.WriteString("}\n")
	}
}

func (a *action) size() int {
	const metadata = 150
	size := metadata + len(a.target.Index)
	for _, part := range a.row {
		size += len(part)
	}
	return size
}

// send carries out the actions in requests of bounded size. It fails when
// a failure is not temporary, or when the client's retry limit has passed.
func (w *writer) send(ctx context.Context, actions []*action) error {
	for len(actions) > 0 {
		count, size := 1, actions[0].size()
		for ; count < len(actions) && size+actions[count].size() <= w.requestSize; count++ {
			size += actions[count].size()
		}
		if err := w.sendHalving(ctx, actions[:count]); err != nil {
			return err
		}
		actions = actions[count:]
	}
	return nil
}

// tooLargeAttempts is how often a row by itself is too large before that is taken as its own fault.
const tooLargeAttempts = 5

func (w *writer) sendHalving(ctx context.Context, actions []*action) error {
	for tooLarge := 0; ; {
		actions = slices.DeleteFunc(slices.Clone(actions), func(a *action) bool { return a.done })
		if len(actions) == 0 {
			return nil
		}
		// The delay grows only while no item gets through.
		err := w.client.retry(ctx, func() error { return w.sendOnce(ctx, actions) })
		switch {
		case err == nil:
			if err := w.pauseIfBusy(ctx, actions); err != nil {
				return err
			}
		case refused(err).status != http.StatusRequestEntityTooLarge:
			return err
		case len(actions) > 1:
			w.client.count(err)
			if err := w.sendHalving(ctx, actions[:len(actions)/2]); err != nil {
				return err
			}
			actions = actions[len(actions)/2:]
		case tooLarge+1 < tooLargeAttempts:
			tooLarge++
			if err := sleep(ctx, firstDelay<<tooLarge); err != nil {
				return err
			}
		case actions[0].row == nil:
			return err
		default:
			actions[0].done, actions[0].rejected = true, err
		}
	}
}

// pauseIfBusy gives a server that turned some items away a moment before they come again.
func (w *writer) pauseIfBusy(ctx context.Context, actions []*action) error {
	if !slices.ContainsFunc(actions, func(a *action) bool { return !a.done }) {
		return nil
	}
	return sleep(ctx, w.client.backOff().NextBackOff())
}

type itemReply struct {
	Status  int   `json:"status"`
	Version int64 `json:"_version"`
	SeqNo   int64 `json:"_seq_no"`
	Term    int64 `json:"_primary_term"`
	Error   cause `json:"error"`
}

// sendOnce judges each item. A temporary failure is an error only if no item was settled.
func (w *writer) sendOnce(ctx context.Context, actions []*action) error {
	var request bytes.Buffer
	for _, a := range actions {
		a.writeTo(&request)
	}
	var reply struct{ Items []map[string]itemReply }
	// Without RequireAlias, a write to a deleted index would create it anew, unmapped.
	if err := w.client.once(ctx, esapi.BulkRequest{Body: &request, RequireAlias: new(true)}, &reply); err != nil {
		return err
	}
	if len(reply.Items) != len(actions) {
		return w.client.unreadable(fmt.Sprintf("%d results for %d rows", len(reply.Items), len(actions)))
	}
	var temporary *refusal
	for i, a := range actions {
		switch r := w.judge(a, reply.Items[i][a.verb()]); {
		case r == nil:
			a.done = true
		case r.temporary():
			temporary = r
		default:
			return r
		}
	}
	if temporary == nil {
		return nil
	}
	if !slices.ContainsFunc(actions, func(a *action) bool { return a.done }) {
		return temporary
	}
	w.client.count(temporary)
	return nil
}

// judge records an item's result, or returns why it has none yet.
func (w *writer) judge(a *action, item itemReply) *refusal {
	switch {
	case item.Status == noReply:
		return w.client.unreadable("a row has no status")
	case item.Status < http.StatusMultipleChoices:
		a.version, a.seqNo, a.term = item.Version, item.SeqNo, item.Term
		if a.row != nil {
			w.client.metrics.rows.WithLabelValues(a.kind.String()).Inc()
		}
	case item.Status == http.StatusConflict:
		a.conflict = true
	case item.Status == http.StatusNotFound && a.row == nil && item.Error.Type == "":
	default:
		r := w.client.refusal(item.Status, item.Error)
		if a.row == nil || !r.mayBeRowsFault() {
			return r
		}
		a.rejected = r
	}
	return nil
}
