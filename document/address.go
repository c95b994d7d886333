package document

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// webAddress splits an address by itself, since a stray "%" would fail url.Parse.
var webAddress = regexp.MustCompile(`^(?i:https?)://([^/?#\s]+)([^?#]*)\??([^#]*)#?((?s:.*))`)

// Host returns the host of a web address, in lower case and without "www.", or else "".
func Host(address string) string {
	parts := webAddress.FindStringSubmatch(address)
	if parts == nil {
		return ""
	}
	origin, err := url.Parse("//" + parts[1])
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(origin.Hostname()), "."), "www.")
}

// mainHost takes a site's edition for phones as the site itself.
func mainHost(host string) string {
	if edition, rest, _ := strings.Cut(host, "."); slices.Contains([]string{"m", "mobile", "amp"}, edition) && strings.Contains(rest, ".") {
		return rest
	}
	return host
}

// SiteName reduces an address to its host. A name such as "Daily Planet" only changes case.
func SiteName(site string) string {
	site = strings.ToLower(strings.TrimSpace(site))
	if host := Host(site); host != "" {
		return host
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(site, "/"), "*."), "www.")
}

var (
	trackingParameter = regexp.MustCompile(`(?i)^(utm_\w+|at_(medium|campaign|link\w*|bbc_team|ptr_name|format|custom\d)|ns_\w+|mc_[ce]id|` +
		`[dg]clid|fbclid|msclkid|yclid|[gw]braid|igshid|_ga|_gl|_hsenc|_hsmi|mkt_tok|ocid|cmpid|smid|ref_src|guccounter)(=|$)`)
	// postAnchor matches the fragments that name a post or a page, and not a place in one.
	postAnchor = regexp.MustCompile(`(?i)^([!/].|(comment|post|reply|answer|message|msg|entry|block|[pcmr])?[-_=]?\d+$|(comment|post|reply|answer|message|block)[-_=]\w*\d)`)
	otherPort  = regexp.MustCompile(`:\d+$`)
)

// Page returns the form that the spellings of a web address share, or "" for
// anything else. It disregards the scheme, "www.", a closing slash, tracking
// parameters, the order of the others, and a fragment that names no post.
func Page(address string) string {
	host := mainHost(Host(address))
	if host == "" {
		return ""
	}
	parts := webAddress.FindStringSubmatch(address)
	if port := otherPort.FindString(parts[1]); port != ":80" && port != ":443" {
		host += port
	}
	page := "https://" + host + strings.TrimRight(parts[2], "/")
	parameters := slices.DeleteFunc(strings.Split(parts[3], "&"), func(p string) bool { return p == "" || trackingParameter.MatchString(p) })
	if slices.Sort(parameters); len(parameters) > 0 {
		page += "?" + strings.Join(parameters, "&")
	}
	if postAnchor.MatchString(parts[4]) {
		page += "#" + parts[4]
	}
	return page
}
