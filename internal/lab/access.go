package lab

import (
	"crypto/ed25519"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
)

const (
	// TokenVariable is the only place that the token comes from.
	TokenVariable = "MIDWATCH_LAB_TOKEN"
	// ShortestToken is the fewest characters that a key is derived from. Whoever
	// reaches the hub sees its public key, and can try guesses at leisure.
	ShortestToken = 24
	// keyRounds makes each such guess cost tens of milliseconds.
	keyRounds = 200_000
)

var (
	// ErrAway means that no hub answered at first; one may later. Other errors of Dial will not mend.
	ErrAway = errors.New("the hub is out of reach")
	// ErrNoToken says that the token is missing, and how to make one.
	ErrNoToken = errors.New(TokenVariable + " is not set; give every host of the lab the same secret in it, such as the output of `openssl rand -hex 16`")

	errStranger = errors.New("its certificate is neither made from this token nor signed by a trusted authority")
)

// Access is how to reach a hub.
type Access struct {
	URL   string // nats://HOST:PORT; those of a cluster are joined by commas
	Token string
	// CA is a PEM file of those who may sign the hub's certificate; empty means the system's.
	CA string
	// Cert and Key are PEM files, for a cluster that asks who its clients are.
	Cert, Key string
	// Replicas is how many servers of a cluster keep what this link sets up; zero means one.
	Replicas int
}

// Loopback reports whether a host's name can only mean this machine.
func Loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// HubKey derives the key of a hub that has no certificate of its own.
func HubKey(token string) (ed25519.PrivateKey, error) {
	if len(token) < ShortestToken {
		return nil, fmt.Errorf("%s is too short to protect a hub beyond loopback; use %d or more random characters, such as the output of `openssl rand -hex 16`", TokenVariable, ShortestToken)
	}
	seed, err := pbkdf2.Key(sha256.New, token, []byte("midwatch lab hub key 1"), keyRounds, ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

// connect sees that the token leaves the machine only for a verified hub.
func (a Access) connect(options ...nats.Option) (*nats.Conn, error) {
	var hosts []string
	local := true
	for address := range strings.SplitSeq(a.URL, ",") {
		u, err := url.Parse(strings.TrimSpace(address))
		if err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" || u.User != nil {
			// The address is not repeated, as it may hold the token.
			return nil, errors.New("write the hub's address as nats://HOST:PORT, and put the token in " + TokenVariable)
		}
		hosts, local = append(hosts, u.Hostname()), local && Loopback(u.Hostname())
	}
	if a.Token == "" {
		return nil, ErrNoToken
	}
	config, err := a.trust(hosts)
	if err != nil {
		return nil, err
	}
	options = append(options, nats.Token(a.Token))
	nc, err := nats.Connect(a.URL, append(options, nats.Secure(config))...)
	if local && a.CA == "" && errors.Is(err, nats.ErrSecureConnWanted) {
		nc, err = nats.Connect(a.URL, append(options, nats.IgnoreDiscoveredServers())...)
	}
	if err != nil {
		return nil, a.explain(err)
	}
	return nc, nil
}

// trust accepts a hub that has the token's key, or a signed certificate for one of the hosts.
func (a Access) trust(hosts []string) (*tls.Config, error) {
	var roots *x509.CertPool
	if a.CA != "" {
		pem, err := os.ReadFile(a.CA)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
		if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--tls-ca: %s holds no certificate in PEM form", a.CA)
		}
	}
	derived := sync.OnceValues(func() (ed25519.PrivateKey, error) { return HubKey(a.Token) })
	if roots == nil && !Loopback(hosts[0]) {
		_, _ = derived() // now, since on a busy host it could use up the handshake's time
	}
	config := &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection does it instead
		VerifyConnection: func(s tls.ConnectionState) error {
			leaf, chain := s.PeerCertificates[0], x509.NewCertPool()
			if public, ok := leaf.PublicKey.(ed25519.PublicKey); ok && roots == nil {
				if key, err := derived(); err == nil && public.Equal(key.Public()) {
					return nil
				}
			}
			for _, cert := range s.PeerCertificates[1:] {
				chain.AddCert(cert)
			}
			var err error
			for _, host := range hosts {
				if _, err = leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots, Intermediates: chain}); err == nil {
					return nil
				}
			}
			if roots == nil {
				return errStranger
			}
			return fmt.Errorf("%w (%w)", errStranger, err)
		},
	}
	if a.Cert != "" || a.Key != "" {
		pair, err := tls.LoadX509KeyPair(a.Cert, a.Key)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// explain gives a failure to connect its remedy.
func (a Access) explain(err error) error {
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("the hub at %s refused the token; set %s as it is on the hub", a.URL, TokenVariable)
	case errors.Is(err, errStranger):
		return fmt.Errorf("refused the hub at %s, and sent it no token: %w; set %s as it is on the hub, or name its authority with --tls-ca", a.URL, err, TokenVariable)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("refused the hub at %s, and sent it no token: it has no TLS; turn that on there", a.URL)
	}
	return fmt.Errorf("%w at %s: %w; start it with `midwatch lab serve`, or check the address", ErrAway, a.URL, err)
}
