package finding

import (
	"os/exec"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestVerdict(t *testing.T) {
	var report Report
	for _, step := range []struct {
		do   func()
		want Verdict
	}{
		{func() { report.Add(Finding{Severity: Off}) }, Passed},
		{func() { report.Skip("a", "unreadable") }, Warned},
		{func() { report.Add(Finding{Severity: Block}, Finding{Severity: Warn}) }, Blocked},
	} {
		if step.do(); report.Verdict() != step.want {
			t.Errorf("%+v is %s, want %s", report, report.Verdict(), step.want)
		}
	}
}

func TestPrintableLeavesNothingThatDrivesATerminal(t *testing.T) {
	if got, want := Printable("é \x1b[2J\n\u202e\xff"), `é \x1b[2J\n\u202e\xff`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		shown := Printable(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		if strings.ContainsFunc(shown, unicode.IsControl) || Printable(shown) != shown {
			t.Fatalf("%q", shown)
		}
	})
}

func TestShellWordStaysOneWord(t *testing.T) {
	words := []string{"", "plain/path.txt", "a b", "it's", `"$HOME"`, "`echo x`", "*", "~", "a=b", "#", "\\", "two\nlines", "é"}
	script := `printf '%s\0'`
	for _, word := range words {
		script += " " + ShellWord(word)
	}
	out, err := exec.Command("sh", "-c", script).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}
