// Package wordlist searches lists that are written as one string of words with
// a space between them. Such a list is a constant, so it costs nothing at start-up.
package wordlist

import "strings"

// Has reports whether word is one of the list's words.
func Has(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
}
