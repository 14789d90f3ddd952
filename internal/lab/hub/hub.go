// Package hub is the NATS server of a lab, embedded.
package hub

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"midwatch/internal/lab"
)

const (
	// startTime bounds the start, in which the server reads all that it has stored.
	startTime = 2 * time.Minute
	// greetTime bounds a client's handshake. The server's own 2 s are too few for a busy host.
	greetTime = 10 * time.Second
)

// Config is all that a hub needs.
type Config struct {
	Listen string // HOST:PORT; port 0 takes any that is free
	Dir    string
	Token  string
	// Cert and Key are PEM files. Without them, a hub beyond loopback derives its key from the token.
	Cert, Key string
	// Log, unless nil, is told of refused connections and of trouble.
	Log io.Writer
}

// A Hub is a running server.
type Hub struct {
	server *server.Server
	lock   *flock.Flock
	host   string
	secure bool
}

// Start returns once the hub takes connections.
func Start(ctx context.Context, c Config) (*Hub, error) {
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose another folder with --data", err)
	}
	h := &Hub{lock: flock.New(filepath.Join(c.Dir, "hub.lock")), host: options.Host, secure: options.TLSConfig != nil}
	if mine, err := h.lock.TryLock(); !mine {
		return nil, cmp.Or(err, fmt.Errorf("another hub is using %s; stop it, or choose another folder with --data", c.Dir))
	}
	if h.server, err = server.NewServer(options); err != nil {
		return nil, errors.Join(err, h.lock.Unlock())
	}
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	h.server.SetLogger(newLogger(c.Log, c.Token, fail), false, false)
	h.server.Start()
	for !h.server.ReadyForConnections(50 * time.Millisecond) {
		if ctx.Err() != nil {
			h.Close()
			return nil, fmt.Errorf("the hub did not start: %w; check --listen and --data", context.Cause(ctx))
		}
	}
	return h, nil
}

func (c Config) options() (*server.Options, error) {
	host, number, err := net.SplitHostPort(c.Listen)
	port, bad := strconv.ParseUint(number, 10, 16)
	if err != nil || bad != nil {
		return nil, fmt.Errorf("cannot listen on %q; write it as HOST:PORT, such as 0.0.0.0:4222", c.Listen)
	}
	if c.Token == "" {
		return nil, lab.ErrNoToken
	}
	o := &server.Options{
		ServerName: "midwatch", Host: cmp.Or(host, "0.0.0.0"), Port: cmp.Or(int(port), server.RANDOM_PORT), NoSigs: true,
		Authorization: c.Token, AuthTimeout: greetTime.Seconds(), TLSTimeout: greetTime.Seconds(),
		JetStream: true, StoreDir: c.Dir, SyncAlways: true,
	}
	var cert tls.Certificate
	switch {
	case c.Cert != "" || c.Key != "":
		if cert, err = tls.LoadX509KeyPair(c.Cert, c.Key); err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	case lab.Loopback(host):
		return o, nil
	default:
		if cert, err = certificate(c.Token); err != nil {
			return nil, err
		}
	}
	o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS13}
	return o, nil
}

// certificate wraps the token's key. Clients look at that key alone, so no name or date can be wrong.
func certificate(token string) (tls.Certificate, error) {
	key, err := lab.HubKey(token)
	if err != nil {
		return tls.Certificate{}, err
	}
	self := &x509.Certificate{Subject: pkix.Name{CommonName: "midwatch hub"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(100, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

// URL is where the hub listens.
func (h *Hub) URL() string {
	_, port, _ := net.SplitHostPort(h.server.Addr().String())
	return "nats://" + net.JoinHostPort(h.host, port)
}

// Secure reports whether the hub insists on TLS.
func (h *Hub) Secure() bool { return h.secure }

// Close stops the hub. What it stored is there at the next start.
func (h *Hub) Close() {
	h.server.Shutdown()
	h.server.WaitForShutdown()
	_ = h.lock.Unlock()
}
