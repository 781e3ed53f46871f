package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestEnvironment(t *testing.T) {
	for entry, passes := range map[string]bool{
		"PATH=/opt/node@20/bin:/usr/bin": true, "PATH=/bin:/opt/node@20/bin": true, "GIT_AUTHOR_EMAIL=ann@example.com": true, "LC_TIME=C": true,
		"HTTPS_PROXY=http://proxy.test:3128": true, "CODEX_THREAD_ID=1": true, "APP_URL=https://ann:pw@db.test": true, "EXACT=1": true,
		"HTTPS_PROXY=ann:pw@proxy.test": false, "GOPROXY=direct,https://token@proxy.test": false, "EXACTLY=1": false, "GOOGLE_API_KEY=x": false,
		"SSH_AUTH_SOCK=/s": false, "DBUS_SESSION_BUS_ADDRESS=x": false, "LD_PRELOAD=x": false, "CARGO_REGISTRY_TOKEN=x": false, "path=x": false,
	} {
		if passed, dropped := splitEnvironment([]string{entry}, []string{"APP_*", "EXACT"}); (len(passed) == 1) != passes || len(passed)+len(dropped) != 1 {
			t.Errorf("%s: passed %v, dropped %v", entry, passed, dropped)
		}
	}
}

func TestProfile(t *testing.T) {
	places := Places{Writable: []string{`/p/a") (allow default) ("\`}, Guarded: []string{"/p/.guild"}, Hidden: []string{"/h/.ssh"}}
	profile := places.Profile(true)
	var order []int
	for _, rule := range []string{
		"(deny file-write*)",
		"(allow file-write*\n  " + `(subpath "/p/a\") (allow default) (\"\\"))`,
		"(deny file-write*\n  (subpath \"/p/.guild\"))",
		"(deny file-read* file-write*\n  (subpath \"/h/.ssh\"))",
		"(deny network*)",
	} {
		order = append(order, strings.Index(profile, rule))
	}
	if order[0] < 0 || !slices.IsSorted(order) || strings.Contains(profile, "remote ip") || !strings.Contains(places.Profile(false), "remote ip") {
		t.Errorf("rules at %v in:\n%s", order, profile)
	}
	if bare := (Places{}).Profile(true); strings.Contains(bare, "(allow network*") || strings.Contains(bare, "(allow file-write*)") {
		t.Errorf("a rule with no path allows everything:\n%s", bare)
	}
}
