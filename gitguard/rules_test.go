package gitguard

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guild/governance/finding"
	"guild/governance/policy"
)

func TestSensitiveFiles(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	private, privateErr := x509.MarshalPKCS8PrivateKey(key)
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
	if err := errors.Join(privateErr, certificateErr); err != nil {
		t.Fatal(err)
	}
	armour := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	for _, c := range []struct {
		names, content string
		want           sensitiveKind
	}{
		{".env a/.ENV .env.local .env.production.local prod.env secrets.env", "PORT=1", envFile},
		{".env.example .env.local.sample example.env .envrc .env.test go.env environment.go local.go .env.d.ts", "PORT=1", ""},
		{".env.test docker.env", "API_SECRET=" + rand.Text(), envFile},
		{"id_rsa .ssh/id_ed25519 ssh_host_rsa_key putty.ppk config/master.key", "x", privateKeyFile},
		{"a.pem a.key a.p8 pub.key", armour("PRIVATE KEY", private), privateKeyFile},
		{"a.der a.pk8", string(private), privateKeyFile},
		{"a.pem a.key a.crt", armour("CERTIFICATE", certificate), ""},
		{"a.der", string(certificate), ""},
		{"talk.key", "PK\x03\x04", ""},
		{"a.p12 A.PFX a.jks release.keystore vault.kdbx", "x", keystoreFile},
		{"id_rsa.pub ssh_host_rsa_key.pub debug.keystore truststore.jks keystore.go credentials docs/netrc.md", "x", ""},
		{".netrc .aws/credentials infra/terraform.tfstate", "x", credentialFile},
	} {
		for name := range strings.FieldsSeq(c.names) {
			if got := sensitiveKindOf(name, []byte(c.content)); got != c.want {
				t.Errorf("%s is %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestHomePaths(t *testing.T) {
	home := homePaths{[]byte("/home/pat")}
	for text, want := range map[string][]homeLine{
		"/home/pat":                           {{1, "/home/pat"}},
		"a\n\"/home/pat/x.y\" and /home/pat.": {{2, "/home/pat/x.y"}, {2, "/home/pat"}},
		"file:///home/pat -L/home/pat/lib":    {{1, "/home/pat"}, {1, "/home/pat/lib"}},
		`"\n/home/pat" ${DIR:-/home/pat}`:     {{1, "/home/pat"}, {1, "/home/pat"}},
		"/home/patrick /home/pat.lee /var/home/pat example.com/home/pat ./home/pat": nil,
		"\x00 binary /home/pat": nil,
	} {
		if diff := cmp.Diff(want, home.linesIn([]byte(text)), cmp.AllowUnexported(homeLine{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestVagueMessages(t *testing.T) {
	rules := policy.Commit{VagueMessage: finding.Warn}
	for _, message := range []string{"wip", "WIP!", ".", "x", "aaa", "fix", "Update", "more changes", "fix: stuff", "test\n\nSigned-off-by: A <a@example.com>"} {
		if len(judgeMessage(message, rules, nil)) != 1 {
			t.Errorf("%q is not vague", message)
		}
	}
	for _, message := range []string{
		"Fix typo", "Initial commit", "Update README", "v1.2.0", "1.1.1", "fix #11", "Add test", "Fix test", "Исправить вход", "wip\n\nThe parser is half done.",
		"fixup! wip", `Revert "wip"`, "Merge branch 'wip'",
	} {
		if found := judgeMessage(message, rules, nil); len(found) > 0 {
			t.Errorf("%q: %v", message, found)
		}
	}
}

func FuzzContentReaders(f *testing.F) {
	f.Add([]byte("version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 1\n"))
	f.Add([]byte("0\x82\x00\x00\x02\x01\x00 -I/home/pat/x\n/home/pat........."))
	f.Fuzz(func(t *testing.T, content []byte) {
		if oid := lfsObjectID(content); strings.ContainsAny(oid, `/\.`) {
			t.Fatalf("object id %q could leave the LFS store", oid)
		}
		isPrivateKey(content)
		judgeMessage(string(content), policy.Commit{RequireBody: true, Conventional: true}, nil)
		for _, line := range (homePaths{[]byte("/home/pat")}).linesIn(content) {
			if line.number < 1 || !strings.HasPrefix(line.key, "/home/pat") {
				t.Fatalf("%+v", line)
			}
		}
	})
}
