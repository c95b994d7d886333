//go:build servers

package elastic

import (
	"net/http"
	"strings"
	"testing"

	et "factmill/sinks/elastic/elastictest"
)

// Only OpenSearch takes the setting. On Elasticsearch, this shows that no read asks for what it would refuse.
func TestReadsGoToThePrimariesWhereSegmentsAreReplicated(t *testing.T) {
	cluster, want := et.New(t), ""
	template := object{"index_patterns": []string{cluster.Search.Prefix + "-*"}, "template": object{"settings": object{"index.replication.type": "SEGMENT"}}}
	if status, _ := cluster.Try(http.MethodPut, "_index_template/~-segments", template); status == http.StatusOK {
		want = "_primary"
	}
	r, searches := attach(t, cluster), 0
	r.write(r.put("a", "k", 1, 2))
	r.proxy.set(func(e *exchange) bool {
		address := e.request.URL
		if strings.HasSuffix(address.Path, "/_search") {
			searches++
		} else if !strings.HasSuffix(address.Path, "/_mget") {
			return false
		}
		if got := address.Query().Get("preference"); got != want {
			t.Errorf("%s has the preference %q, want %q", address.Path, got, want)
		}
		return false
	})
	r.write(r.tombstone("k", 2))
	r.expect()
	if t.Logf("the preference is %q", want); searches == 0 {
		t.Error("the tombstone did not search")
	}
}
