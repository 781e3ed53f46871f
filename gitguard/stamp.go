package gitguard

import (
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

// indexStamp sums the whole file, because index.skipHash leaves git's own checksum blank.
func indexStamp(w *workspace.Workspace) string {
	index, err := os.Open(cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(w.GitDir, "index")))
	if err != nil {
		return ""
	}
	defer index.Close()
	sum := crc32.NewIEEE()
	size, copyErr := io.Copy(sum, index)
	info, statErr := index.Stat()
	if copyErr != nil || statErr != nil {
		return ""
	}
	return fmt.Sprintf("%d %d %08x\n", size, info.ModTime().UnixNano(), sum.Sum32())
}
