package claim

import (
	"regexp"
	"strings"
	"sync"
)

// maxMessage is how much of each end of a message is read; reports of success stand at the ends.
const maxMessage = 16 << 10

var doneWords = sync.OnceValue(func() (words struct{ clause, done, doubt *regexp.Regexp }) {
	const (
		subject = `(tests?|specs?|suites?|checks?|builds?|ci|everything|all)`
		made    = `(implemented|fixed|finished|completed|resolved|addressed)`
	)
	words.clause = regexp.MustCompile(`[.!;:—]+(\s|$)|\n|,? but |, though `)
	words.done = regexp.MustCompile(`^\W*(all |that's |that is |it's |we're |i'm |i am )?(done|finished|complete|all set|all good|green)(\W*$|,| -| with\b)` +
		`|^\W*(successfully )?` + made + `( |$)` +
		`|\b(i|we)('ve| have)?( now| also| successfully)* ` + made + `\b` +
		`|\b(is|are|been|it's|that's)( now| all| fully| successfully)* (done|complete|green|working\W*$|working (now|again|correctly|as)|passing|` + made + `)\b` +
		`|\b` + subject + `\b( \S+){0,4} (pass|passes|passed|passing|green|succeeds?|succeeded)\b( (a|an|the|its|their)\b)?` +
		`|\b\d+ (passed|passing)\b(, [1-9]\d* fail)?|\bready (to|for) (merge|ship|review|release)\b|\b(now|everything|it) works\b|\bworks (now|as expected|correctly)\b` +
		`|^\W*(implementation|task|work|fix|migration|refactor\w*) complete\b`)
	// A statement that runs on into an object, as in "the test passes a context", is not one.
	words.doubt = regexp.MustCompile(` (a|an|the|its|their|fail)$|n't\b|\b(not|never|cannot|unable|none|nothing|no tests?|if|once|until|when|whether|before|should|would|will|may|might|make|ensure|need|needs|partially|partly)\b`)
	return words
})

// SaysDone reports whether an agent's message states, in English, that the work is done or that tests pass.
func SaysDone(message string) bool {
	if len(message) > 2*maxMessage {
		message = message[:maxMessage] + "\n" + message[len(message)-maxMessage:]
	}
	message = strings.NewReplacer("’", "'", "*", "", "\r", "").Replace(strings.ToLower(message))
	words := doneWords()
	for i, prose := range strings.Split(message, "```") {
		if i%2 == 1 {
			continue
		}
		for _, clause := range words.clause.Split(strings.ReplaceAll(prose, "? ", "?\n"), -1) {
			// Doubt after the statement, as in "fixed the crash when the list is empty", does not take it back.
			if at := words.done.FindStringIndex(clause); at != nil && !words.doubt.MatchString(clause[:at[1]]) && !strings.HasSuffix(strings.TrimSpace(clause), "?") {
				return true
			}
		}
	}
	return false
}
