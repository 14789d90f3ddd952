package tally

import "strings"

const blank = "<*>"

// Template is what all the lines of one kind have in common.
func Template(line string) string { return string(appendTemplate(nil, line)) }

// appendTemplate appends a message with blanks for its values: numbers, ids,
// addresses, dates and paths. Words stay, and so do error codes.
func appendTemplate(to []byte, s string) []byte {
	m := masker{out: to, blanked: -1}
	var before string // the word before
	for i := 0; i < len(s); {
		c := class[s[i]]
		if c&inWord == 0 || c&wide != 0 {
			if c&wide != 0 {
				before = ""
			}
			if c&space == 0 {
				if m.out = append(m.out, s[i]); s[i] == ')' {
					m.dropAside()
				}
			} else if n := len(m.out); n > 0 && m.out[n-1] != ' ' {
				m.out = append(m.out, ' ')
			}
			i++
			continue
		}
		start, has := i, set(0)
		for ; i < len(s); i++ {
			c := class[s[i]]
			if (c&inWord == 0 || c&wide != 0 && has&slash == 0) && (c&colon == 0 || i+1 == len(s) || class[s[i+1]]&slash == 0) {
				break
			}
			has |= c
		}
		end := i
		for i > start+1 && s[i-1] == '.' {
			i--
		}
		word := s[start:i]
		switch {
		case has&slash != 0 && (before == "GET" || before == "POST" || i < len(s) && s[i] == '?'): // an address, with any query
			for i < len(s) && strings.IndexByte(` "')]`, s[i]) < 0 {
				i++
			}
			m.blank()
		case len(before) >= 4 && isName(before, s[:start], s[i:]):
			m.blank()
		case has&(digit|slash|dot) != 0:
			m.value(word, has, before, s[:start], s[i:])
		case m.isValue(word, s[i:]):
			m.blank()
		default:
			m.out = append(m.out, word...)
		}
		if before = word; word == "." && i < end { // or a row of dots would be read again for each
			m.out, i = append(m.out, s[i:end-1]...), end-1
		}
	}
	if n := len(m.out); n > 0 && m.out[n-1] == ' ' {
		return m.out[:n-1]
	}
	return m.out
}

type masker struct {
	out     []byte
	blanked int // where the last blank ends
}

// blank adds one. Values with only marks between them, as in a list or a time, share it.
func (m *masker) blank() {
	if n := len(m.out); n > 1 && m.out[n-1] == '<' && m.out[n-2] == ' ' {
		m.out = m.out[:n-1] // as in "<1 ms"
	}
	if m.adjoins() {
		m.out = m.out[:m.blanked]
		return
	}
	m.out = append(m.out, blank...)
	m.blanked = len(m.out)
}

// dropAside removes brackets that only give a value again, as in "2048 bytes (2 KB)".
func (m *masker) dropAside() {
	for _, aside := range []string{blank + " (" + blank + ")", blank + " ()"} {
		if n := len(m.out) - len(aside); n >= 0 && string(m.out[n:]) == aside {
			m.blanked = n + len(blank)
			m.out = m.out[:m.blanked]
			return
		}
	}
}

func (m *masker) adjoins() bool {
	if m.blanked < 0 || len(m.out)-m.blanked > 3 {
		return false
	}
	for _, c := range m.out[m.blanked:] {
		if class[c]&(space|dot|colon|joiner|underscore|slash) == 0 && c != ',' {
			return false
		}
	}
	return true
}

// isValue reports whether a word of letters alone is a value.
func (m *masker) isValue(word, right string) bool {
	switch word {
	case "B", "bytes", "KB", "MB", "GB", "kB", "KiB", "MiB", "GiB", "ms", "sec", "AM", "PM", "UTC", "GMT":
		return m.adjoins()
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec":
		return len(right) > 2 && class[right[span(right[:2], space)]]&digit != 0
	case "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		return len(right) > 6 && class[right[1]]&upper != 0 && class[right[5]]&(digit|space) != 0
	}
	return len(word) >= 8 && only(word, hexLetter)
}

// value adds a word that has a digit, a dot or a slash.
func (m *masker) value(word string, has set, before, left, rest string) {
	if has&(letter|underscore|slash) == 0 && has&digit != 0 && !isCode(word, before, left, rest) {
		m.blank() // a plain number, the commonest by far
		return
	}
	name, extension := cutExtension(word, has)
	port := len(rest) > 1 && rest[0] == ':' && class[rest[1]]&digit != 0
	switch {
	case sourceFile(extension):
		// It says where the fault is.
		m.out = append(m.out, word[strings.LastIndexAny(word, `/\`)+1:]...)
	case has&slash != 0 && isPath(word, extension), assetFile(extension) && !strings.HasPrefix(rest, "("):
		m.blank()
		if extension != "" && !strings.HasSuffix(name, extension) && !topDomain(extension) { // Unreal repeats an asset's name there
			m.out = append(append(m.out, '.'), extension...)
		}
	case isHost(name, extension, has), has&digit != 0 && has&joiner != 0 && strings.ContainsAny(word, "~@"), port && has&upper == 0 && has&(dot|joiner) != 0:
		m.blank()
	case has&digit == 0, isCode(word, before, left, rest), class[word[0]]&letter != 0 && (strings.HasPrefix(rest, "()") || thrown(word)):
		m.out = append(m.out, word...)
	case only(word, digit|hexLetter|joiner|dot):
		m.blank()
	default:
		m.parts(word)
	}
}

// parts blanks the numbers in a name, such as Enemy_12.
func (m *masker) parts(word string) {
	for word != "" {
		n := span(word, letter|digit)
		part := word[:max(n, 1)]
		word = word[len(part):]
		stem := span(part, letter)
		tail := part[stem+span(part[stem:], digit):]
		switch {
		case n == 0:
			if part != "-" && part != "+" || word == "" || class[word[0]]&digit == 0 || len(m.out) > 0 && class[m.out[len(m.out)-1]]&letter != 0 {
				m.out = append(m.out, part...)
			}
		case stem == n:
			m.out = append(m.out, part...)
		case stem < 2 || only(part, digit|hexLetter) || !only(tail, letter):
			m.blank()
		case tail != "" && n-stem-len(tail) <= 2, sizedType(part):
			m.out = append(m.out, part...) // Texture2D, Int32
		default:
			m.out = append(m.out, part[:stem]...)
			m.blank()
			m.out = append(m.out, tail...)
		}
	}
}
