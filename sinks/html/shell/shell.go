// Package shell is what every page that factmill writes has in common: the look,
// and a <head> that lets the page run its own script and fetch nothing.
package shell

import (
	"crypto/sha256"
	_ "embed" // for the style sheet
	"encoding/base64"
	"fmt"
	"html/template"
	"net/url"
)

//go:embed base.css
var baseStyle string

// Head returns a page up to the end of its <head>. The style follows base.css. It and the
// script are written as they are, so neither may hold users' text. The policy also
// forbids style attributes and event handlers in the markup.
func Head(title, style, script string) template.HTML {
	style = baseStyle + style
	return template.HTML(fmt.Sprintf(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>%s</title>
<style>%s</style>
<script>%s</script>
</head>`, digest(style), digest(script), template.HTMLEscapeString(title), style, script))
}

// WebLink refuses javascript:, file: and every other scheme but the web's.
func WebLink(address string) string {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" {
		return address
	}
	return ""
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
