package elastic

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

const (
	modelsFormat = 1
	// partBytes keeps a request, in base64, under the 1 MB that proxies commonly allow.
	partBytes = 512 << 10
	// maxFileBytes is more than any model has, and bounds what a faulty row can make a replica fetch.
	maxFileBytes = 4 << 30
)

var modelFields = fields{
	"domain": keywordField, "state": storedField, "indexed_at": dateField,
	"file": keywordField, "part": keywordField, "data": {Type: "binary"},
}

// ErrDamagedFile says that a file of a model lacks a part, or fails its hash.
var ErrDamagedFile = errors.New("is incomplete or damaged")

// Models is the index through which replicas share adapted models. Each domain has a row
// with its state, and rows with the parts of its files. It holds no word of any document.
type Models struct{ *standalone }

// Models does not contact the server. Its methods give up on one that stays in trouble.
func (x *Indices) Models() *Models { return &Models{x.standalone("models", modelsFormat, modelFields)} }

// Check tests the permission to create the index, or else to read and write it, changes nothing, and says what it found.
func (m *Models) Check(ctx context.Context) (string, error) {
	found, err := m.found(ctx)
	if err != nil {
		return "", err
	}
	if !found {
		return m.checkCreation(ctx)
	}
	if _, err := m.State(ctx, probeID); err != nil {
		return "", err
	}
	if err := m.writeState(ctx, probeID, nil, fetched{Found: true, Term: math.MaxInt32}); !errors.Is(err, ErrConflict) {
		return "", err
	}
	return fmt.Sprintf("index %s takes writes", m.alias()), nil
}

func stateID(domain string) string { return "state:" + domain }

// State returns a domain's state, which is nil if there is none. It sees every write.
func (m *Models) State(ctx context.Context, domain string) (json.RawMessage, error) {
	state, _, err := m.readState(ctx, domain)
	return state, err
}

func (m *Models) readState(ctx context.Context, domain string) (json.RawMessage, fetched, error) {
	rows, err := m.x.client.fetch(ctx, m.alias(), []string{stateID(domain)})
	if refused(err).kind == "index_not_found_exception" {
		m.exists.Store(false)
		return nil, fetched{}, nil
	} else if err != nil || !rows[0].Found {
		return nil, fetched{}, m.failed(err)
	}
	var row struct{ State json.RawMessage }
	err = json.Unmarshal(rows[0].Source, &row)
	return row.State, rows[0], m.failed(err)
}

// UpdateState replaces a domain's state by what change makes of it. If another writer comes between, change is called again.
func (m *Models) UpdateState(ctx context.Context, domain string, change func(json.RawMessage) (any, error)) error {
	for {
		old, row, err := m.readState(ctx, domain)
		if err != nil {
			return err
		}
		state, err := change(old)
		if err == nil {
			err = m.Ensure(ctx)
		}
		if err == nil {
			err = m.writeState(ctx, domain, state, row)
		}
		if !errors.Is(err, ErrConflict) {
			return err
		}
	}
}

// writeState does not try again, since a change whose reply was lost would be made twice.
func (m *Models) writeState(ctx context.Context, domain string, state any, old fetched) error {
	row := object{"domain": domain, "state": state, "indexed_at": indexedNow()}
	request := esapi.IndexRequest{Index: m.alias(), DocumentID: stateID(domain), Body: body(row), RequireAlias: new(true), OpType: "create"}
	if old.Found {
		request.OpType, request.IfSeqNo, request.IfPrimaryTerm = "", new(int(old.SeqNo)), new(int(old.Term))
	}
	return m.failed(m.x.client.once(ctx, request, nil))
}

// File names a file of a model by its content.
type File struct {
	SHA256 string `json:"sha256"`
	Bytes  int    `json:"bytes"`
}

// FileOf names data.
func FileOf(data []byte) File { return File{fmt.Sprintf("%x", sha256.Sum256(data)), len(data)} }

func (f File) partID(domain string, offset int) string {
	return fmt.Sprintf("%s:%s:%d", domain, f.SHA256, offset/partBytes)
}

// PutFile stores data in parts. Nothing reads them until a state names the File, so a broken upload harms nothing.
func (m *Models) PutFile(ctx context.Context, domain string, data []byte) (File, error) {
	file := FileOf(data)
	if err := m.Ensure(ctx); err != nil {
		return file, err
	}
	for offset := 0; offset < len(data); offset += partBytes {
		id := file.partID(domain, offset)
		row := object{"domain": domain, "file": file.SHA256, "part": id, "data": data[offset:min(offset+partBytes, len(data))], "indexed_at": indexedNow()}
		err := m.x.client.call(ctx, func() esapi.Request {
			return esapi.IndexRequest{Index: m.alias(), DocumentID: id, Body: body(row), RequireAlias: new(true)}
		}, nil)
		if err != nil {
			return file, m.failed(err)
		}
	}
	return file, nil
}

// File returns what PutFile stored, or fails with ErrDamagedFile.
func (m *Models) File(ctx context.Context, domain string, file File) (data []byte, err error) {
	for len(data) < min(file.Bytes, maxFileBytes) {
		rows, err := m.x.client.fetch(ctx, m.alias(), []string{file.partID(domain, len(data))}, "data")
		if err != nil {
			return nil, m.failed(err)
		}
		var part struct{ Data []byte }
		if json.Unmarshal(rows[0].Source, &part) != nil || len(part.Data) != min(partBytes, file.Bytes-len(data)) {
			break
		}
		data = append(data, part.Data...)
	}
	if FileOf(data) != file {
		return nil, fmt.Errorf("its copy in the index %s %w", m.alias(), ErrDamagedFile)
	}
	return data, nil
}

// DropFiles deletes the parts of a domain's files that are unwanted, going by the file's hash and when the part was written.
func (m *Models) DropFiles(ctx context.Context, domain string, unwanted func(hash string, written time.Time) bool) error {
	if err := m.x.client.refresh(ctx, m.alias()); err != nil {
		return m.failed(err)
	}
	parts := allOf(term("domain", domain), object{"exists": object{"field": "part"}})
	return m.failed(m.x.client.pageBy(ctx, m.alias(), "part", parts, []string{"file", "indexed_at"}, func(hits []hit) error {
		for _, h := range hits {
			var part struct {
				File    string
				Written time.Time `json:"indexed_at"`
			}
			if json.Unmarshal(h.Source, &part) != nil || !unwanted(part.File, part.Written) {
				continue
			}
			err := m.x.client.call(ctx, func() esapi.Request { return esapi.DeleteRequest{Index: m.alias(), DocumentID: h.ID} }, nil)
			if err != nil && refused(err).status != http.StatusNotFound {
				return err
			}
		}
		return nil
	}))
}
