package document

import "slices"

// OrderKeys returns every name by which an edit or a deletion could mean this document.
// Records that share one must be stored in the order in which they came. Others may pass each other.
func (d *Document) OrderKeys() (keys []string) {
	for _, name := range append([]string{d.ID, d.CanonicalID, d.Key, Page(d.URL)}, d.EarlierIDs...) {
		if key := d.Topic + "\x00" + name; name != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
