package wiki

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"guild/governance/finding"
)

// Hit is a page that holds every word of a query, and its best line.
type Hit struct {
	Page
	Line    int    `json:"line"`
	Excerpt string `json:"excerpt"`

	score float64
}

// Results are the best hits, and how many there were in all.
type Results struct {
	Version int               `json:"version"`
	Total   int               `json:"total"`
	Hits    []Hit             `json:"hits"`
	Skipped []finding.Skipped `json:"skipped"`
}

// Search returns at most limit pages, never a candidate. A word matches in any letter case, also inside a longer one.
func (w Wiki) Search(query string, limit int) (Results, error) {
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(query))))
	if len(words) == 0 || limit < 1 {
		return Results{}, errors.New("a search needs at least one word and a limit above zero")
	}
	listing, err := w.read()
	if err != nil {
		return Results{}, err
	}
	hits := []Hit{}
	for _, page := range listing.Pages {
		if score := score(page, words); score > 0 && !page.Candidate {
			hits = append(hits, Hit{Page: page, score: score})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	results := Results{Version: 1, Total: len(hits), Hits: hits[:min(len(hits), limit)], Skipped: listing.Skipped}
	for i := range results.Hits {
		hit := &results.Hits[i]
		w.present(&hit.Page)
		// The excerpt is cut from the safe text and the line is counted in the file's, since redaction can join lines.
		_, hit.Excerpt = bestLine(w.safe(hit.body), words)
		line, _ := bestLine(hit.body, words)
		hit.Line = hit.bodyLine + line
	}
	return results, nil
}

// score is zero unless every word occurs. A word in the title outweighs any number in the text.
func score(page Page, words []string) (score float64) {
	title, body := strings.ToLower(page.Title), strings.ToLower(page.body)
	for _, word := range words {
		count := float64(strings.Count(body, word))
		if strings.Contains(title, word) {
			score++
		} else if count == 0 {
			return 0
		}
		score += count / (count + 1 + math.Log1p(float64(len(body))/1000))
	}
	return score
}

// bestLine returns the first line with the most words, from 0, cut to the part around one of them.
func bestLine(text string, words []string) (number int, excerpt string) {
	const width, lead = 200, 60
	most := -1
	for i, line := range strings.Split(text, "\n") {
		lower, count, first := strings.ToLower(line), 0, 0
		for _, word := range words {
			if at := strings.Index(lower, word); at >= 0 {
				count, first = count+1, at
			}
		}
		if count <= most || strings.TrimSpace(line) == "" {
			continue
		}
		most, number, excerpt = count, i, line
		if len(line) > width {
			start := min(max(0, first-lead), len(line)-width)
			excerpt = "…" + strings.ToValidUTF8(line[start:start+width], "") + "…"
		}
	}
	return number, strings.TrimSpace(excerpt)
}
