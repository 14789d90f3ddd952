// Package web is the studio's page: one document that holds all of its style and scripts.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"midwatch/internal/report"
)

var (
	//go:embed *.css *.js
	files embed.FS
	//go:embed index.html
	index string
)

// Page serves the document, whatever the path. The page sends the token in its own address with every request.
// Style sheets and scripts stand in the order of their names, so every script can use app.js.
func Page() http.Handler {
	styles, styleHashes := inline("style", append([]string{report.Look}, texts("*.css")...))
	scripts, scriptHashes := inline("script", texts("*.js"))
	document := strings.NewReplacer("<!-- styles -->", styles, "<!-- scripts -->", scripts).Replace(index)
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		h := w.Header()
		h.Set("Content-Type", "text/html; charset=utf-8")
		h.Set("Content-Security-Policy", "default-src 'none'; img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; "+
			"form-action 'none'; frame-ancestors 'none'; style-src"+styleHashes+"; script-src"+scriptHashes)
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, document) // A browser that has left needs no answer.
	})
}

// texts reads the embedded files that match, which cannot fail.
func texts(pattern string) (all []string) {
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		text, _ := files.ReadFile(name)
		all = append(all, string(text))
	}
	return all
}

// inline puts each text in an element, and lists the hashes by which a content security policy allows them.
func inline(tag string, texts []string) (elements, hashes string) {
	for _, text := range texts {
		text = strings.ReplaceAll(text, "\r", "") // A browser hashes with the line endings made plain.
		sum := sha256.Sum256([]byte(text))
		elements += "<" + tag + ">" + text + "</" + tag + ">\n"
		hashes += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return elements, hashes
}
