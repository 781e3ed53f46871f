package audit

import (
	"strings"
	"testing"
)

func FuzzChecksums(f *testing.F) {
	f.Add("---\nversion: 1\n---\n\n" + checksumHeading + "\n\n```\n" + strings.Repeat("a", 64) + " skill \"a/SKILL.md\"\n```\n")
	f.Fuzz(func(t *testing.T, report string) {
		if _, err := checksumsIn("report", report); err == nil && !strings.Contains(report, checksumHeading) {
			t.Error("a report without checksums is accepted")
		}
	})
}
