package android

import (
	"archive/zip"
	"encoding/binary"
	"io"
	"unicode/utf16"
)

// A manifest is an APK's AndroidManifest.xml, in Android's binary form. Reading
// past its end gives zeros.
type manifest []byte

func (m manifest) number(at, bytes int) int {
	var word [4]byte
	if at >= 0 && at < len(m) {
		copy(word[:bytes], m[at:])
	}
	return int(binary.LittleEndian.Uint32(word[:]))
}

// packageOf returns the package that an APK holds, or "" if that cannot be read.
func packageOf(path string) string {
	apk, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer apk.Close()
	file, err := apk.Open("AndroidManifest.xml")
	if err != nil {
		return ""
	}
	data, _ := io.ReadAll(io.LimitReader(file, longestText)) // the phone says what is wrong with it
	return manifest(data).packageName()
}

// packageName reads the attribute of the first element.
func (m manifest) packageName() string {
	const stringPool, element = 0x0001, 0x0102
	pool := 0
	for at := 8; m.number(at+4, 4) > 0; at += m.number(at+4, 4) {
		switch body := at + m.number(at+2, 2); m.number(at, 2) {
		case stringPool:
			pool = at
		case element:
			for i := range m.number(body+12, 2) {
				if attribute := body + m.number(body+8, 2) + i*m.number(body+10, 2); m.text(pool, m.number(attribute+4, 4)) == "package" {
					return m.text(pool, m.number(attribute+16, 4))
				}
			}
			return ""
		}
	}
	return ""
}

// text returns a string of the pool, if it is shorter than 128 characters.
func (m manifest) text(pool, index int) string {
	const inUTF8 = 0x100
	at, width := pool+m.number(pool+20, 4)+m.number(pool+m.number(pool+2, 2)+4*index, 4), 2
	if m.number(pool+16, 4)&inUTF8 != 0 {
		width = 1
	}
	var units []uint16
	for i, n := 0, m.number(at, width); i < n && n < 128; i++ {
		units = append(units, uint16(m.number(at+2+i*width, width)))
	}
	return string(utf16.Decode(units))
}
