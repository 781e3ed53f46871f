package shell

import "strings"

// summarises reports whether a command shows no value of the text that it is given: only a count, a hash, or the names of NAME=value lines.
func summarises(words []string) bool {
	if len(words) == 0 {
		return false
	}
	switch name := programName(words[0]); {
	case among("grep egrep fgrep rg", name):
		o := optionSyntax{valued: searchOptions}.parse(words[1:])
		return o.has("-q -c -l --quiet --count --files-with-matches --files-without-match") ||
			o.has("-o --only-matching") && !o.has("-e -f -v -z -A -B -C --regexp --file") && matchesOnlyNames(at(o.operands, 0))
	case name == "cut":
		o := optionSyntax{valued: "-d -f"}.parse(words[1:])
		return o.value("-d") == "=" && o.value("-f") == "1"
	case name == "awk":
		o := optionSyntax{valued: "-F"}.parse(words[1:])
		return len(o.given) == 1 && o.value("-F") == "=" && strings.ReplaceAll(at(o.operands, 0), " ", "") == "{print$1}"
	case name == "sed":
		o := optionSyntax{}.parse(words[1:])
		replacement, blanks := strings.CutPrefix(at(o.operands, 0), "s/=.*/")
		return blanks && !o.has("-e -f --expression --file") && !strings.ContainsAny(replacement, `&\`)
	default:
		return among("wc md5sum sha1sum sha256sum sha512sum shasum cksum ssh-add", name)
	}
}

// matchesOnlyNames reports whether a pattern is anchored and cannot get past the first "=".
func matchesOnlyNames(pattern string) bool {
	rest, anchored := strings.CutPrefix(strings.TrimSuffix(pattern, "="), "^")
	rest = strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "", "A-Z", "", "a-z", "", "0-9", "", `\w`, "", `\+`, "").Replace(rest)
	return anchored && strings.Trim(rest, "[]_+*") == ""
}
