package claim

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"guild/governance/journal"
	"guild/governance/record"
	"guild/governance/store"
)

func failurePath(site record.Site) string {
	return filepath.Join(site.GitDir, "guild", "last-failure"+record.Extension)
}

func lastFailure(site record.Site) (c Claim, err error) {
	err = store.Load(failurePath(site), &c)
	return c, err
}

// save seals a claim and records it.
func save(ctx context.Context, site record.Site, c *Claim) error {
	texts := []*string{&c.Command, &c.Reason}
	for i := range c.Review {
		texts = append(texts, &c.Review[i])
	}
	if err := site.Clean(texts...); err != nil {
		return err
	}
	c.ID, c.At = prefix(c.Tree)+record.Suffix(), time.Now().UTC()
	c.Seal = site.Sealer.Seal(c.unsealed())
	if c.Result == Failed {
		// A sandbox may keep .git read-only; the record below is then the only note.
		_ = store.File{Path: failurePath(site), Mode: store.Private}.Save(c)
	}
	if err := site.Save(c.Path(), c); err != nil {
		return err
	}
	kind, rule := journal.Note, string(c.Kind)
	if c.Result == Failed || c.Result == Void {
		kind, rule = journal.Deny, string(c.Result)
	}
	site.Log(journal.Entry{Kind: kind, Check: Check, Rule: rule, Subject: c.ID, Detail: c.Reason})
	prune(ctx, site, c)
	return nil
}

// prune removes the same author's untracked records of earlier content, so that
// twenty attempts do not put twenty files in a commit. The journal keeps them all.
func prune(ctx context.Context, site record.Site, latest *Claim) {
	untracked, _ := site.Git().Fields(ctx, "ls-files", "-z", "--others", "--", record.Claims+"*"+record.Extension)
	for _, path := range untracked {
		var c Claim
		if site.Load(path, &c) == nil && c.Tree != latest.Tree && c.By == latest.By && c.Goal == latest.Goal && c.Attested(site.Sealer) {
			_ = os.Remove(site.Path(path))
		}
	}
}
