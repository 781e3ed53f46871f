package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTableMatchesItsSources(t *testing.T) {
	want, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../table.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Fatal("table.go has drifted from gitleaks' default config or added.toml: run go generate ./governance/secrets/...")
	}
}
