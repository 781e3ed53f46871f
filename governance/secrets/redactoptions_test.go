package secrets

import (
	"strings"
	"testing"
)

func TestPasswordsInCommandsAreMasked(t *testing.T) {
	for _, command := range []string{
		"mysql -uroot -p% -e 'drop database a'", "redis-cli -h db -a % flushall", "sshpass -p % ssh db", "echo % | sudo -S ls",
		"mongosh -u a -p % db", "docker login -u a -p % && sudo ls", "sqlcmd -P % -Q x",
	} {
		for _, value := range []string{"word", "'two words'", `"two words"`} {
			if got, want := plainRedactor().Redact(strings.ReplaceAll(command, "%", value)), strings.ReplaceAll(command, "%", "[REDACTED]"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	for _, command := range []string{
		"mysql -p app", "mysql app; mkdir -pv a", "redis-cli -p 6379", `sshpass -p "$(cat a)" ssh db`, "echo a | sudo -n tee b",
		"find mysql -print", "docker run --name mysql -p3306:3306 db", "mysql -p[REDACTED] app", "notmysql -pv",
	} {
		if got := plainRedactor().Redact(command); got != command {
			t.Errorf("%q became %q", command, got)
		}
	}
}
