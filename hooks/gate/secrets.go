package gate

import (
	"path/filepath"
	"strings"
	"sync"

	"guild/governance/wordlist"
	"guild/hooks/effect"
)

// openFiles are those in credential folders that hold no secret.
const openFiles = ".ssh/config .ssh/known_hosts .ssh/known_hosts.old .ssh/authorized_keys .ssh/allowed_signers .aws/config .gnupg/gpg.conf .gnupg/gpg-agent.conf .config/gh/config.yml"

const (
	hostCredentials   = ".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .local/share/opencode/auth.json .my.cnf .s3cfg .boto"
	systemCredentials = "/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private"
)

// secretReads asks before a private key or a stored credential is read.
func secretReads(k *Case) []Objection {
	stores := sync.OnceValue(k.credentialStores)
	return k.Each(func(e effect.Effect) *Objection {
		if e.Kind != effect.Read || e.Counted {
			return nil
		}
		for _, path := range e.Paths() {
			// Only a path outside the project can be one of the user's stores, unless the project is the home folder.
			outside := !effect.Within(path, k.Workspace.Root) || effect.Within(k.home, k.Workspace.Root)
			if isKeyName(path) && (outside || effect.Exists(path)) && !k.temporary(path) || outside && k.inStore(path, e.Recursive, stores()) {
				return &Objection{
					Rule: "secret-read", Verdict: Ask, Message: k.Describe(e) + ", which holds a private key or credential",
					Remedy: "Let the tool that needs it read it, as `ssh -i FILE` does. A public key (.pub) can be read.",
				}
			}
		}
		return nil
	})
}

func (k *Case) credentialStores() []string {
	stores := append(strings.Fields(systemCredentials), filepath.Join(k.Workspace.Home, "checkpoints"), filepath.Join(k.Workspace.Home, "custody"))
	for name := range strings.FieldsSeq(guardedPlaces[0].inHome + " " + hostCredentials) {
		stores = append(stores, filepath.Join(k.home, name))
	}
	return stores
}

func (k *Case) inStore(path string, recursive bool, stores []string) bool {
	if strings.HasSuffix(path, ".pub") || effect.Within(path, k.home) && wordlist.Has(openFiles, strings.TrimPrefix(filepath.ToSlash(path[len(k.home):]), "/")) {
		return false
	}
	for _, store := range stores {
		if effect.WithinFold(path, store) || recursive && effect.WithinFold(store, path) && effect.Within(store, k.home) && effect.Exists(store) {
			return true
		}
	}
	return false
}

func isKeyName(path string) bool {
	name := filepath.Base(path)
	if strings.Contains(filepath.ToSlash(path), "/testdata/") {
		return false
	}
	return wordlist.Has("id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk", name) || strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key")
}
