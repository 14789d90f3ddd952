package tally

import (
	"slices"
	"strings"
)

func cutExtension(word string, has set) (name, extension string) {
	if has&dot == 0 {
		return word, ""
	}
	i := strings.LastIndexByte(word, '.')
	if e := word[i+1:]; i > 0 && e != "" && len(e) <= len("controller") && class[e[0]]&letter != 0 && only(e[:len(e)-1], letter) && only(e, letter|digit) {
		return word[:i], e
	}
	return word, ""
}

// isPath tells a path or an address from words such as "read/write".
func isPath(word, extension string) bool {
	return len(word) > 1 && (extension != "" || class[word[0]]&(slash|dot) != 0 || strings.Contains(word, ":") ||
		strings.Count(word, "/")+strings.Count(word, `\`) > 1)
}

func sourceFile(extension string) bool {
	switch extension {
	case "c", "cc", "cpp", "h", "hpp", "cs", "gd", "lua", "js", "ts", "java", "kt", "py", "go", "rs", "dll", "so":
		return true
	}
	return false
}

func assetFile(extension string) bool {
	switch extension {
	case "png", "jpg", "jpeg", "webp", "tga", "dds", "ktx", "wav", "ogg", "mp3", "mp4", "fbx", "glb", "gltf", "ttf", "otf",
		"prefab", "uasset", "umap", "tscn", "tres", "pak", "txt", "tmp", "sav":
		return true
	}
	return false
}

func topDomain(extension string) bool {
	switch extension {
	case "com", "net", "org", "edu", "gov", "cn", "jp", "kr", "uk", "de":
		return true
	}
	return false
}

// isHost tells a host's name from a function's or a package's.
func isHost(name, extension string, has set) bool {
	if extension == "" || topDomain(extension) {
		return extension != ""
	}
	_, second := cutExtension(name, has)
	return has&(upper|underscore) == 0 && (len(extension) == 2 && topDomain(second) || has&digit != 0 && strings.Count(name, ".") > 1)
}

// isName reports whether the text on its left and right shows a word to name a person or a host.
func isName(before, left, right string) bool {
	if strings.HasSuffix(left, "=") {
		return before == "user" || before == "username" || before == "player" || strings.HasSuffix(before, "host")
	}
	if before != "user" && before != "player" || !strings.HasSuffix(left, before+" ") {
		return false
	}
	// Elsewhere it may be a fault, as in "player died" or "invalid user input".
	return strings.HasSuffix(left, "for "+before+" ") && (right == "" || strings.HasPrefix(right, " by "))
}

func sizedType(word string) bool {
	switch word {
	case "Vector2", "Vector3", "Vector4", "Int16", "Int32", "Int64", "UInt16", "UInt32", "UInt64", "Win32", "D3D11", "D3D12":
		return true
	}
	return false
}

// isCode reports whether a word with digits names an error: CS0168, or the number in "status 404".
func isCode(word, before, left, rest string) bool {
	if n := span(word, upper); n > 0 {
		number := strings.TrimPrefix(word[n:], "-")
		return n <= 4 && len(number) >= 3 && len(number) <= 5 && only(number, digit) && (n == 1 || !only(word[:n], hexLetter)) ||
			(strings.HasPrefix(word, "ERR") || strings.HasPrefix(word, "E_")) && only(word, upper|digit|underscore)
	}
	if len(word) == 3 && (word[0] == '4' || word[0] == '5') && only(word, digit) && slices.Contains(replyWords[:], before) {
		return true
	}
	if !namesCode(before) {
		return false
	}
	hex, prefixed := strings.CutPrefix(word, "0x")
	if number := strings.TrimPrefix(word, "-"); (len(number) > 5 || !only(number, digit)) && (!prefixed || len(hex) > 8) {
		return false
	}
	// In "ERROR: 12 textures are missing" it is a count.
	counts := len(rest) > 1 && rest[0] == ' ' && class[rest[1]]&lower != 0 && levelNamed(before) != unstated
	return !counts || strings.HasSuffix(left, before+" ") || strings.HasSuffix(left, "=")
}

// replyWords announce a server's refusal, as in "request failed (403)".
var replyWords = [...]string{"failed", "said", "returned", "responded", "answered", "response"}

var codeWords = [...]string{"error", "code", "status", "errno", "hresult", "signal", "signo", "http", "err"}

// namesCode reports whether a word, such as GetLastError, announces an error's number.
func namesCode(before string) bool {
	if len(before) < len("err") {
		return false
	}
	for _, ending := range &codeWords {
		if n := len(before) - len(ending); n >= 0 && before[n]|0x20 == ending[0] && strings.EqualFold(before[n:], ending) &&
			(n == 0 || class[before[n]]&upper != 0 || before[n-1] == '_') {
			return true
		}
	}
	return false
}
