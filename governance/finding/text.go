package finding

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Place is where the finding is, as editors and terminals link it: path:line.
func (f Finding) Place() string {
	place := f.Path
	if f.Line > 0 && place != "" {
		place += ":" + strconv.Itoa(f.Line)
	}
	if f.Commit != "" {
		place = strings.TrimSpace(fmt.Sprintf("%s in commit %.10s", place, f.Commit))
	}
	return place
}

// Printable escapes whatever could move a terminal's cursor, start a new line
// or hide text, so that a file name or an excerpt stays text.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteRune(r)
		} else {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// ShellWord quotes text as one word of a POSIX shell command, for remedies and hook scripts.
func ShellWord(text string) string {
	plain := func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:@%+,", r))
	}
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !plain(r) }) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// PasteWord is ShellWord for a remedy. What Printable would escape is spelt with
// printf, so that the word still means the same when it is pasted from a terminal.
func PasteWord(text string) string {
	if Printable(text) == text {
		return ShellWord(text)
	}
	var format strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '%' || b == '\\' || b == '-' && format.Len() == 0 {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return `"$(printf ` + ShellWord(format.String()) + `)"`
}

// Plural counts a regular noun: "1 file", "2 files".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// Some lists the first of the names and counts the rest: "a, b and 3 more".
func Some(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
