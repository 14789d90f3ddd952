package lab_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) || errors.Is(err, lab.ErrAway) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestWhoIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plain := serve(t, "127.0.0.1:0", dir).URL()
	secure := strings.Replace(serve(t, "0.0.0.0:0", t.TempDir()).URL(), "0.0.0.0", "127.0.0.1", 1)
	dial(t, secure)
	for want, access := range map[string]lab.Access{
		"refused the token": {URL: plain, Token: token + "x"},
		"sent it no token":  {URL: secure, Token: token + "x"},
		"is not set":        {URL: plain},
		"put the token in":  {URL: strings.Replace(plain, "//", "//"+token+"@", 1), Token: token},
	} {
		_, err := lab.Dial(t.Context(), access)
		refused(t, err, want)
	}
	for want, config := range map[string]hub.Config{
		"too short":     {Listen: "0.0.0.0:0", Dir: t.TempDir(), Token: "short"},
		"is not set":    {Listen: "127.0.0.1:0", Dir: t.TempDir()},
		"HOST:PORT":     {Listen: "4222", Dir: t.TempDir(), Token: token},
		"another hub":   {Listen: "127.0.0.1:0", Dir: dir, Token: token},
		"did not start": {Listen: strings.TrimPrefix(plain, "nats://"), Dir: t.TempDir(), Token: token},
	} {
		_, err := hub.Start(t.Context(), config)
		refused(t, err, want)
	}
}

func TestNoTokenGoesToAPlainHubBeyondLoopback(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	heard := make(chan []byte, 1)
	go func() {
		defer close(heard)
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, `INFO {"auth_required":true}`+"\r\n")
			all, _ := io.ReadAll(conn)
			heard <- all
		}
	}()
	// This name reaches the listener, and is not one that is known to be loopback.
	_, err = lab.Dial(t.Context(), lab.Access{URL: "nats://" + strings.Replace(listener.Addr().String(), "127.0.0.1", "LocalHost", 1), Token: token})
	refused(t, err, "it has no TLS")
	listener.Close()
	if all := <-heard; bytes.Contains(all, []byte(token)) {
		t.Errorf("it heard %s", all)
	}
}

func TestAStudiosOwnCertificate(t *testing.T) {
	t.Parallel()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	self := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, self, self, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	file := filepath.Join(t.TempDir(), "hub.pem")
	must(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	h, err := hub.Start(t.Context(), hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: token, Cert: file, Key: file})
	must(t, err)
	defer h.Close()
	c, err := lab.Dial(t.Context(), lab.Access{URL: h.URL(), Token: token, CA: file})
	must(t, err)
	c.Close()
	_, err = lab.Dial(t.Context(), lab.Access{URL: h.URL(), Token: token})
	refused(t, err, "--tls-ca")
	_, err = lab.Dial(t.Context(), lab.Access{URL: strings.Replace(h.URL(), "127.0.0.1", "localhost", 1), Token: token, CA: file})
	refused(t, err, "localhost")
}
