package prose

import "regexp"

var reserved = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\pN|lpt\pN)(\.|$)`)

// Reserved reports whether Windows keeps a file's name for a device, whatever follows a dot.
func Reserved(name string) bool { return reserved.MatchString(name) }
