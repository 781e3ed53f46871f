package decode

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"unicode/utf8"
)

// Printable reports whether c can be part of decoded text.
func Printable(c byte) bool { return c >= '\t' && c <= '~' }

// decode returns what a segment says, or nothing if that is not text.
func decode(encoded []byte, e encoding) []byte {
	switch e {
	case percentRun:
		return fromPercent(encoded)
	case unicodeRun:
		return fromUnicode(encoded)
	case hexRun:
		if !bytes.ContainsAny(encoded, "0123456789") {
			return nil
		}
		return text(hex.AppendDecode(nil, encoded))
	default:
		return fromBase64(encoded)
	}
}

func text(plain []byte, err error) []byte {
	if err != nil || prefixOf(plain, Printable) < len(plain) {
		return nil
	}
	return plain
}

func fromBase64(encoded []byte) []byte {
	// Nearly every candidate is a long identifier. Text has the top bit of each
	// byte clear, which only some letters at the start of a group stand for.
	for i := 0; i+1 < len(encoded) && encoded[i] != '='; i += 4 {
		if encoded[i] < 'C' || encoded[i] > 'f' || encoded[i] == '_' {
			return nil
		}
	}
	if !bytes.ContainsAny(encoded, "0123456789+/-_") {
		return nil
	}
	if plain := text(base64.StdEncoding.AppendDecode(nil, encoded)); plain != nil {
		return plain
	}
	return text(base64.RawURLEncoding.AppendDecode(nil, encoded))
}

func fromPercent(encoded []byte) []byte {
	var plain []byte
	for i := 0; i < len(encoded); i++ {
		c := encoded[i]
		if percentLen(encoded[i:]) > 0 {
			if c = byte(number(encoded[i+1 : i+3])); !Printable(c) {
				return nil
			}
			i += 2
		}
		plain = append(plain, c)
	}
	return plain
}

func fromUnicode(encoded []byte) []byte {
	var plain []byte
	for len(encoded) > 0 {
		n := escapeLen(encoded)
		digits := n - 4
		if n == 0 {
			n, digits = pointLen(encoded), len("U+")
		}
		plain = utf8.AppendRune(plain, number(encoded[digits:digits+4]))
		encoded = encoded[n:]
	}
	return plain
}

func number(hexDigits []byte) (n rune) {
	for _, c := range hexDigits {
		n = n<<4 | rune(c&15+9*(c>>6))
	}
	return n
}
