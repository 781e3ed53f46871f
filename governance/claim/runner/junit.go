package runner

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"guild/governance/finding"
	"guild/governance/secrets"
)

// maxReport is the largest JUnit file that is read.
const maxReport = 256 << 20

// Reports watches the places where a command may write JUnit XML.
type Reports struct {
	root     fs.FS
	patterns []string
	before   map[string]time.Time
}

// WatchReports notes the reports that exist before a command runs, since an old one proves nothing.
// It looks at the patterns, at Maven's and Gradle's folders, and at XML files that the command names.
func WatchReports(root string, patterns []string, command string) Reports {
	r := Reports{root: os.DirFS(root), patterns: slices.Clone(patterns)}
	for _, usual := range []string{"junit.xml", "target/surefire-reports/TEST-*.xml", "target/failsafe-reports/TEST-*.xml", "build/test-results/*/*.xml"} {
		r.patterns = append(r.patterns, usual, "*/"+usual)
	}
	for _, word := range words(command) {
		if strings.HasSuffix(word, ".xml") {
			r.patterns = append(r.patterns, word)
		}
	}
	r.before = r.find()
	return r
}

// words splits a command roughly, to find the files that it names.
func words(command string) []string {
	return strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n=;&|<>()'\"", r) })
}

func (r Reports) find() map[string]time.Time {
	found := map[string]time.Time{}
	for _, pattern := range r.patterns {
		names, _ := fs.Glob(r.root, strings.TrimPrefix(path.Clean(pattern), "/"))
		for _, name := range names {
			if info, err := fs.Stat(r.root, name); err == nil && info.Mode().IsRegular() {
				found[name] = info.ModTime()
			}
		}
	}
	return found
}

// Counts adds up the reports written since WatchReports, and is nil if there is none.
func (r Reports) Counts() (*Counts, []finding.Skipped) {
	var counts Counts
	var unread []finding.Skipped
	now := r.find()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if now[name].Equal(r.before[name]) {
			continue
		}
		if err := r.read(name, &counts); err != nil {
			unread = append(unread, finding.Skipped{Path: name, Reason: "its tests were not all counted: " + err.Error()})
		}
	}
	if len(counts.Runners) == 0 {
		return nil, unread
	}
	return &counts, unread
}

func (r Reports) read(name string, counts *Counts) error {
	if info, err := fs.Stat(r.root, name); err == nil && info.Size() > maxReport {
		return errors.New("it is past the limit of 256 MiB")
	}
	content, err := fs.ReadFile(r.root, name)
	if err != nil {
		return err
	}
	return counts.addJUnit(content)
}

// addJUnit counts test cases, because writers disagree on what a suite's totals include. Other XML adds nothing.
func (c *Counts) addJUnit(content []byte) error {
	// Only element names matter, and those are ASCII whatever encoding the file declares.
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(secrets.Text(content), nil)))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var outcome *int
	for root := true; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch name := element.Name.Local; {
			case root && name != "testsuites" && name != "testsuite":
				return nil
			case root:
				root = false
				c.saw("junit")
			case name == "testcase":
				outcome = &c.Passed
			case name == "failure" || name == "error":
				if outcome == nil {
					c.Failed++
				} else {
					outcome = &c.Failed
				}
			case name == "skipped" && outcome == &c.Passed:
				outcome = &c.Skipped
			}
		case xml.EndElement:
			if element.Name.Local == "testcase" && outcome != nil {
				*outcome++
				outcome = nil
			}
		}
	}
}
