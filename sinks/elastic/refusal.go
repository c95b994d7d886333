package elastic

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// noReply is the status of a request that timed out, broke off or got an unreadable reply.
const noReply = 0

const maxReasonLength = 400

// cause is the server's account of an error.
type cause struct {
	Type     string `json:"type"`
	Reason   string `json:"reason"`
	CausedBy *cause `json:"caused_by"`
}

func (c cause) String() string {
	if c.CausedBy == nil {
		return c.Reason
	}
	return c.Reason + ": " + c.CausedBy.String()
}

// refusal is a request, or one item of it, that did not succeed.
type refusal struct {
	server string
	status int
	kind   string
	reason string
}

func (c *client) refusal(status int, why cause) *refusal {
	reason := strings.Join(strings.Fields(c.hide.Replace(why.String())), " ")
	return &refusal{c.server, status, c.hide.Replace(why.Type), clip(reason, maxReasonLength)}
}

func (c *client) unreadable(why string) *refusal {
	return c.refusal(noReply, cause{Reason: "unreadable reply: " + why})
}

func (r *refusal) Error() string {
	if r.status == noReply {
		return fmt.Sprintf("no answer from the search server at %s: %s%s", r.server, r.reason, r.remedy())
	}
	status := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, r.kind))
	return fmt.Sprintf("the search server at %s answered %s: %s%s", r.server, status, r.reason, r.remedy())
}

func (r *refusal) remedy() string {
	switch {
	case r.status == noReply && strings.Contains(r.reason, "x509"):
		return " (set search.ca_file to the cluster's CA certificate)"
	case r.status == noReply:
		return " (check search.addresses, http or https, and that the server runs; `make up` starts a local one)"
	case r.kind == "cluster_block_exception":
		return " (free disk space, or lift the block on the index)"
	case r.kind == "index_not_found_exception":
		return " (`factmill setup` creates what is missing)"
	case r.status == http.StatusUnauthorized:
		return " (check search.api_key, or search.username and search.password)"
	case r.status == http.StatusForbidden:
		return " (grant the privileges that docs/indices.md lists)"
	case r.status == http.StatusRequestEntityTooLarge:
		return " (raise the request size limit of the server, or of the proxy before it)"
	}
	return ""
}

// temporary reports whether the same request is likely to succeed soon.
func (r *refusal) temporary() bool {
	if r.kind == "cluster_block_exception" { // a full disk comes as a 429
		return false
	}
	return r.status == noReply || r.status == http.StatusRequestTimeout ||
		r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
}

// mayBeRowsFault reports whether an item's own content may be at fault. An unmapped
// field never is, because input supplies no field names.
func (r *refusal) mayBeRowsFault() bool {
	return r.status == http.StatusBadRequest &&
		r.kind != "strict_dynamic_mapping_exception" && r.kind != "index_closed_exception"
}

// refused returns the refusal behind an error; its status is -1 if there is none.
func refused(err error) *refusal {
	r := &refusal{status: -1}
	errors.As(err, &r)
	return r
}
