package secrets

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/joho/godotenv"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// Known is a secret value of a local file.
type Known struct{ Source, Key, Value string }

// KnownIn returns the secret-looking values of a local file.
func KnownIn(source string, content []byte) (known []Known) {
	values, _ := godotenv.UnmarshalBytes(Text(content))
	for key, value := range values {
		if len(value) >= 12 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "/ ") {
			known = append(known, Known{source, key, value})
		}
	}
	return known
}

// Scanner finds secrets. It is safe for concurrent use.
type Scanner struct{ known []Known }

var stock = sync.OnceValues(detect.NewDetectorDefaultConfig)

// New returns a Scanner.
func New(o Options) (*Scanner, error) {
	_, err := stock()
	return &Scanner{o.Known}, err
}

// Scan reports the secrets in the input.
func (s *Scanner) Scan(in Input) (r Result) {
	d, _ := stock()
	text := Text(in.Content)
	for _, f := range d.Detect(detect.Fragment{Raw: string(text), FilePath: in.Path}) {
		r.Matches = append(r.Matches, Match{Rule: f.RuleID, Description: f.Description, Line: f.StartLine + 1, Secret: f.Secret})
	}
	for _, k := range s.known {
		if i := bytes.Index(text, []byte(k.Value)); i >= 0 {
			r.Matches = append(r.Matches, Match{"local-value", "A value from a registered local file.", 1 + bytes.Count(text[:i], []byte("\n")), k.Value, fmt.Sprintf("%s (%s)", k.Source, k.Key)})
		}
	}
	return r
}

// RedactOptions configures a Redactor.
type RedactOptions struct {
	Known    []Known
	Home     string
	Patterns []string
}

// Redactor removes secrets from text.
type Redactor struct {
	scanner  Scanner
	home     string
	patterns []*regexp.Regexp
}

// NewRedactor returns a Redactor, and an error for each pattern that it skips.
func NewRedactor(o RedactOptions) (r *Redactor, errs []error) {
	r = &Redactor{scanner: Scanner{o.Known}, home: o.Home}
	for _, p := range o.Patterns {
		if re, err := regexp.Compile(p); err != nil {
			errs = append(errs, err)
		} else {
			r.patterns = append(r.patterns, re)
		}
	}
	return r, errs
}

// Redact returns the text without its secrets.
func (r *Redactor) Redact(text string) string {
	for _, m := range r.scanner.Scan(Input{Content: []byte(text)}).Matches {
		text = strings.ReplaceAll(text, m.Secret, "[REDACTED]")
	}
	for _, re := range r.patterns {
		text = re.ReplaceAllString(text, "[REDACTED]")
	}
	if len(r.home) > 1 {
		text = strings.ReplaceAll(text, r.home, "~")
	}
	return text
}

// Writer redacts what is written to it. Close writes what it still holds.
func (r *Redactor) Writer(w io.Writer) io.WriteCloser { return &stream{r: r, w: w} }

type stream struct {
	bytes.Buffer
	r *Redactor
	w io.Writer
}

func (s *stream) Close() error {
	_, err := io.WriteString(s.w, s.r.Redact(s.String()))
	return err
}
