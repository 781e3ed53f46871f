package gitguard

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"guild/governance/finding"
	"guild/governance/store"
	"guild/registry/workspace"
)

// Another pre-commit hook can stage files after guild's has run, so commit-msg
// checks the index too. The stamp spares it that when the index is the one that
// just passed. Losing a stamp costs time and nothing else.

func stampPath(w *workspace.Workspace) string { return w.State("checked", w.WorktreeKey()) }

func checkAndStamp(ctx context.Context, w *workspace.Workspace, commit Commit) (finding.Report, error) {
	_ = os.Remove(stampPath(w))
	// Taken first, so that it can never stand for content newer than what was checked.
	stamp := indexStamp(w)
	report, err := Staged(ctx, w, commit)
	if err == nil && stamp != "" && report.Verdict() != finding.Blocked {
		_ = store.File{Path: stampPath(w), Mode: store.Private, Volatile: true}.Write([]byte(stamp))
	}
	return report, err
}

func consumeStamp(w *workspace.Workspace) bool {
	stamp, err := store.Read(stampPath(w))
	return err == nil && os.Remove(stampPath(w)) == nil && len(stamp) > 0 && string(stamp) == indexStamp(w)
}

// indexStamp is the index's size, time and checksum.
func indexStamp(w *workspace.Workspace) string {
	index, err := os.Open(cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(w.GitDir, "index")))
	if err != nil {
		return ""
	}
	defer index.Close()
	info, err := index.Stat()
	if err != nil {
		return ""
	}
	sum := make([]byte, 20)
	if _, err := index.ReadAt(sum, info.Size()-int64(len(sum))); err != nil {
		return ""
	}
	// index.skipHash leaves git's own checksum blank.
	if len(bytes.Trim(sum, "\x00")) == 0 {
		whole := crc32.NewIEEE()
		if _, err := io.Copy(whole, index); err != nil {
			return ""
		}
		sum = whole.Sum(nil)
	}
	return fmt.Sprintf("%d %d %x\n", info.Size(), info.ModTime().UnixNano(), sum)
}
