package rig

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"midwatch/internal/suite"
)

// A claim is something that only one run may use at a time.
type claim struct {
	Kind claimKind `json:"kind"`
	Name string    `json:"name"`
}

type claimKind string

const (
	displayClaim claimKind = "display"
	phoneClaim   claimKind = "phone"
	portClaim    claimKind = "port"
	// With one log, each run would take the other's lines for its anchors.
	logClaim  claimKind = "log"
	homeClaim claimKind = "home folder"
	// Two runs of one entry under `devices` would share its account.
	instanceClaim claimKind = "instance"
)

func (k claimKind) remedy() string {
	switch k {
	case displayClaim:
		return "on Linux set `headless: WxH` for a private display"
	case phoneClaim, instanceClaim:
		return "name another with --device"
	case portClaim:
		return "give the bridge another port"
	case logClaim:
		return "give each run a log of its own: `output`, or a file under ~ with `home:` set"
	case homeClaim:
		return "set `home:`, which gives each run a copy"
	}
	return "use another"
}

// pathClaims lists the platform's files that are not the run's own. The user's
// home folder as a whole is not among them: every game shares that.
func pathClaims(s *suite.Suite, p suite.Platform) (claims []claim) {
	add := func(kind claimKind, path string) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.Dir, path)
		}
		claims = append(claims, claim{Kind: kind, Name: s.Secrets.Mask(RealPath(path))})
	}
	copied := p.Program().Home != ""
	dir, chosen := standingHome(p.Program())
	if chosen && !copied {
		add(homeClaim, dir)
	}
	for _, name := range p.Logs {
		if own := name == suite.Output || copied && strings.HasPrefix(name, "~/"); !own {
			add(logClaim, inHome(dir, name))
		}
	}
	return claims
}

func (c claim) clashes(other claim) bool {
	if c.Kind != logClaim || other.Kind != logClaim {
		return c == other
	}
	parts := func(path string) []string {
		if runtime.GOOS != "linux" {
			path = strings.ToLower(path)
		}
		return strings.Split(path, string(filepath.Separator))
	}
	return slices.EqualFunc(parts(c.Name), parts(other.Name), mayNameOneFile)
}

// mayNameOneFile reports whether some name could match both patterns. Where
// both have wildcards it goes by their plain ends, and errs toward yes.
func mayNameOneFile(a, b string) bool {
	const wild = "*?[]"
	if a == b {
		return true
	}
	if !strings.ContainsAny(a, wild) {
		a, b = b, a
	}
	if !strings.ContainsAny(b, wild) {
		matched, _ := filepath.Match(a, b)
		return matched
	}
	ends := func(p string) (head, tail string) {
		return p[:strings.IndexAny(p, wild)], p[strings.LastIndexAny(p, wild)+1:]
	}
	headA, tailA := ends(a)
	headB, tailB := ends(b)
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) &&
		(strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}
