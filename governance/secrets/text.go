package secrets

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"

	"guild/governance/secrets/internal/decode"
)

// Text returns the content as UTF-8 when it is UTF-16, and otherwise unchanged.
func Text(content []byte) []byte {
	order, ok := utf16Order(content)
	if !ok {
		return content
	}
	text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content)
	if err != nil {
		return content
	}
	return text
}

// utf16Order recognises UTF-16 by its mark, or by the zero half of ASCII
// characters falling on one side of the byte pairs.
func utf16Order(content []byte) (order unicode.Endianness, ok bool) {
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(content, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	}
	head := content[:min(len(content), 4096)]
	if bytes.IndexByte(head, 0) < 0 {
		return order, false
	}
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch {
		case head[i+1] == 0 && decode.Printable(head[i]):
			little++
		case head[i] == 0 && decode.Printable(head[i+1]):
			big++
		}
	}
	enough := max(len(head)/6, 2)
	if little >= enough && little > 8*big {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, big >= enough && big > 8*little
}

// hasWideText reports whether a stretch of the content is UTF-16 or UTF-32, as in a
// binary's strings or a log that two tools appended to.
func hasWideText(content []byte) bool {
	const enough = 16
	for {
		i := bytes.IndexByte(content, 0)
		if i < 0 {
			return false
		}
		for i < len(content) && content[i] == 0 {
			i++
		}
		content = content[i:]
		width := 2
		if len(content) > 3 && content[2]|content[3] == 0 {
			width = 4
		}
		for n := 1; len(content) >= width && decode.Printable(content[0]) && string(content[1:width]) == "\x00\x00\x00"[:width-1]; n, content = n+1, content[width:] {
			if n == enough {
				return true
			}
		}
	}
}
