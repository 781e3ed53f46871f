package gitguard

import "testing"

func TestLargeFilesTakeTurns(t *testing.T) {
	shared := &largeBuffer{}
	reader := buffer{shared: shared}
	if len(reader.take(largeFile+1)) != largeFile+1 || shared.TryLock() {
		t.Fatal("a large file does not hold the shared buffer")
	}
	if len(reader.take(10)) != 10 || !shared.TryLock() {
		t.Fatal("the next file did not give the shared buffer back")
	}
}
