package studio

import (
	"crypto/subtle"
	"net/http"
	"slices"
)

// guard lets through only what comes from the studio's own page. The Host check
// stops a foreign name that resolves to loopback; the Origin check, another page.
func guard(token, port string, next http.Handler) http.Handler {
	hosts := []string{"127.0.0.1:" + port, "localhost:" + port}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		origin := r.Header.Get("Origin")
		switch {
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(token)) != 1:
			http.Error(w, "Open the whole address that `midwatch studio` printed, with its token.", http.StatusUnauthorized)
		case !slices.Contains(hosts, r.Host), origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The studio answers only its own page, at the address that it printed.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
