package claim

import "testing"

func TestSaysDone(t *testing.T) {
	for _, message := range []string{
		"Done.", "All done!", "**Done** — the flag is wired up.", "All tests pass.", "The tests are now passing.", "42 passed, 0 failed",
		"I've implemented the retry logic. Want me to open a PR?", "Fixed the crash when the list is empty.", "The bug has been fixed.",
		"✅ Implementation complete", "The build succeeds and lint is clean.", "It’s done, but I could not update the docs.",
		"This is ready for review.", "Uploads now work; everything is green.", "Summary:\r\n- Implemented retries\r\n",
	} {
		if !SaysDone(message) {
			t.Errorf("missed %q", message)
		}
	}
	for _, message := range []string{
		"", "Which name do you prefer?", "The tests do not pass yet.", "I haven't finished the migration.", "It isn't done.",
		"Once the tests pass I will commit.", "Are the tests passing?", "Should I make the tests pass first?", "Two tests still fail.",
		"The function passes its argument on.", "You can pass --force.", "Here is the log:\n```\n3 passed\n```\nWhat next?",
		"Fixed-width fonts are used in the header.", "The test passes a nil context to the handler.", "I am working on the parser.",
		"3 passed, 2 failed. I need your input.", "Complete the form to get a key.", "The server is working on port 80 only if you ask.",
	} {
		if SaysDone(message) {
			t.Errorf("flagged %q", message)
		}
	}
}
