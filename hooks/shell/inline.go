package shell

import (
	"slices"
	"strconv"
	"strings"

	"guild/hooks/effect"
)

// inlineAction is what a function of a scripting language does with its arguments.
type inlineAction int

const (
	opens inlineAction = iota
	reads
	writes
	appends
	deletes
	deletesTree
	moves
	copies
	changesMode
	changesDir
	spawns
	requests
	evaluates
	queries
)

// inlineCall describes functions by their last name.
type inlineCall struct {
	names  string
	action inlineAction
	// owners lists what may stand before the dot, for a name that lists and strings have too. "-" is nothing.
	owners string
	// method means that the path is the receiver, as in Path("x").unlink().
	method bool
}

var inlineCalls = []inlineCall{
	{names: "open openSync fopen", action: opens, owners: "- io codecs os fs File promises"},
	{names: "open", action: opens, method: true},
	{names: "readFile readFileSync createReadStream readTextFile readTextFileSync file_get_contents readfile", action: reads},
	{names: "read readlines binread foreach", action: reads, owners: "File IO"},
	{names: "read_text read_bytes", action: reads, method: true},
	{names: "writeFile writeFileSync createWriteStream writeTextFile writeTextFileSync truncateSync file_put_contents outputFileSync", action: writes},
	{names: "write binwrite truncate", action: writes, owners: "File IO Bun os fs"},
	{names: "write_text write_bytes", action: writes, method: true},
	{names: "appendFile appendFileSync", action: appends},
	{names: "unlink", action: deletes, method: true},
	{names: "unlink unlinkSync rm_f", action: deletes},
	{names: "remove delete", action: deletes, owners: "- os File FileUtils Deno fs"},
	{names: "rmtree rm rmSync rm_rf rm_r remove_tree removeSync rmdirSync emptyDirSync remove_dir rimraf rimrafSync", action: deletesTree},
	{names: "rename", action: moves, method: true},
	{names: "rename renameSync moveSync mv", action: moves},
	{names: "move replace", action: moves, owners: "os shutil FileUtils fs"},
	{names: "copyfile copy2 copyFile copyFileSync cpSync copytree cp", action: copies},
	{names: "copy", action: copies, owners: "- shutil FileUtils fs"},
	{names: "chmod chmodSync", action: changesMode},
	{names: "chdir", action: changesDir},
	{names: "system popen Popen check_call check_output getoutput getstatusoutput execSync execFile execFileSync spawn spawnSync shell_exec passthru execvp execute_shell", action: spawns},
	{names: "run call", action: spawns, owners: "- subprocess sp"},
	{names: "exec", action: spawns, owners: "child_process node:child_process cp Kernel"},
	{names: "urlopen urlretrieve Request fetch", action: requests},
	{names: "get post put request", action: requests, owners: "- requests httpx http https axios HTTP"},
	{names: "exec eval Function runInThisContext instance_eval", action: evaluates, owners: "- vm builtins"},
	{names: "execute executescript", action: queries},
}

// program is inline code being read for evident calls: a known function with literal arguments.
type program struct {
	*analyzer
	language string
	tokens   []token
	args     []string
	// values holds the variables that were given a string or a path.
	values map[string]string
	// fetches and evaluates, both in one program, mean that it runs a download.
	fetches, evaluates bool
}

func (a *analyzer) inline(language *interpreter, code string, args []string) {
	a.inlineWith(language, code, args, nil)
}

func (a *analyzer) inlineWith(language *interpreter, code string, args []string, in stream) {
	if strings.HasPrefix(strings.TrimSpace(code), effect.Fetched) {
		a.hazard(effect.RunDownload, "runs a program from the network")
		return
	}
	if !a.spend(len(code)) {
		return
	}
	p := &program{analyzer: a, language: language.language, tokens: lex(language.language, code), args: args}
	a.subshell(func() stream {
		for i, t := range p.tokens {
			switch {
			case t.kind == commandToken:
				p.child(t.text, nil, nil)
			case t.kind == nameToken:
				p.name(i)
			case p.language == "awk" && t.is(">") && p.token(i+1).kind == stringToken && p.prints(i):
				p.touch(effect.Write, false, p.token(i+1).text)
			}
		}
		return nil
	})
	if p.evaluates && (p.fetches || a.pipesDownload(in)) {
		a.hazard(effect.RunDownload, "evaluates text from the network")
	}
}

// prints tells awk's redirection from its comparison.
func (p *program) prints(i int) bool {
	return slices.ContainsFunc(p.tokens[max(0, i-8):i], func(t token) bool { return t.kind == nameToken && among("print printf", t.text) })
}

func (p *program) token(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{kind: markToken, text: ";"}
	}
	return p.tokens[i]
}

func (p *program) name(i int) {
	name, next := p.tokens[i].text, p.token(i+1)
	if next.is("=") && !p.token(i+2).is("=") && !p.token(i-1).is("(") && !p.token(i-1).is(",") {
		put(&p.values, name, p.value(i+2, p.endOf(i+2, ";\n,")))
		return
	}
	bare := among("perl ruby", p.language) && next.kind != markToken
	if !next.is("(") && !bare || among("def function sub", p.token(i-1).text) {
		if name == "eval" && p.token(i-1).is("(") {
			p.evaluates = true
		}
		return
	}
	owner, receiver := p.receiver(i)
	for _, c := range inlineCalls {
		if !among(c.names, name) || c.owners != "" && !among(c.owners, owner) || c.method && !isPath(receiver) {
			continue
		}
		start, end := i+2, next.partner
		if bare {
			start, end = i+1, p.endOf(i+1, ";\n")
		}
		args := p.arguments(start, end)
		if c.method {
			args = append([][]string{{receiver}}, args...)
		}
		p.perform(c.action, args)
		return
	}
}

func isPath(value string) bool {
	return value != "" && !strings.HasPrefix(value, effect.Unknown) && !among("fs node:fs fs/promises node:fs/promises fs-extra os", value)
}

// maxExpression is the most tokens that one expression is followed for, which keeps the reading linear.
const maxExpression = 200

// endOf returns where the expression that begins at start ends.
func (p *program) endOf(start int, stops string) int {
	i := start
	for ; i < min(len(p.tokens), start+maxExpression); i++ {
		t := p.tokens[i]
		if t.kind == markToken && strings.Contains(stops+")]}", t.text) || t.kind == nameToken && among("or and if unless for", t.text) {
			break
		}
		i = max(i, t.partner)
	}
	return min(i, len(p.tokens))
}

// receiver returns the name before the dot of the call at i, and the value of the whole expression there.
func (p *program) receiver(i int) (owner, value string) {
	if !p.token(i-1).is(".") || among("perl php", p.language) {
		return "-", ""
	}
	start := i - 1
	for start > 0 && i-start < maxExpression {
		t := p.tokens[start-1]
		if t.is(")") {
			opening := start - 2
			for opening > 0 && i-opening < maxExpression && p.tokens[opening].partner != start-1 {
				opening--
			}
			start = max(opening, 0)
		} else if t.is(".") || t.kind == nameToken && (p.tokens[start].is(".") || p.tokens[start].is("(")) {
			start--
		} else {
			break
		}
	}
	// require("fs").rm and __import__("os").remove name their owner in a string.
	if owner = p.token(i - 2).text; p.token(i - 2).is(")") {
		owner = p.token(i - 3).text
	} else if value, isSet := p.values[owner]; isSet && effect.Known(value) {
		owner = value
	}
	return strings.TrimPrefix(owner, "node:"), p.value(start, i-1)
}

// arguments evaluates a call's arguments. One that is a list has several values.
func (p *program) arguments(start, end int) [][]string {
	var args [][]string
	for end = min(end, start+maxExpression); start < end; {
		stop := min(p.endOf(start, ","), end)
		for p.token(start).is("\n") {
			start++
		}
		if first := p.token(start); first.is("[") {
			args = append(args, slices.Concat(p.arguments(start+1, min(first.partner, end))...))
		} else if start < stop {
			args = append(args, []string{p.value(start, stop)})
		}
		start = max(start, stop) + 1
	}
	return args
}

// pathHelpers are the names that build or pass on a path without changing what it means.
const pathHelpers = "os path Path PosixPath pathlib join joinpath resolve expanduser expandvars expand_path abspath realpath normpath str File Dir require __import__ " +
	"process env environ ENV $ENV getenv get mode file encoding split shlex URI parse new await sys argv"

// value evaluates an expression made of strings, known variables and path helpers.
func (p *program) value(start, end int) string {
	var value string
	joined := false
	add := func(part string) {
		if joined && value != "" && !strings.HasPrefix(part, "/") {
			value += "/"
		}
		value, joined = value+part, false
	}
	for i := start; i < min(end, start+maxExpression, len(p.tokens)) && p.spend(len(value)+1); i++ {
		t := p.tokens[i]
		known, isVariable := p.values[t.text]
		switch {
		case t.kind == markToken:
			joined = joined || t.text == "," || t.text == "/" || t.text == "." && among("joinpath", p.token(i+1).text)
		case among("HOME home homedir", t.text) && (t.kind == nameToken && !isVariable || t.text == "HOME"):
			add(p.Get("HOME").Str)
		case t.kind == nameToken && among("cwd getcwd pwd", t.text):
			add(".")
		case t.kind == stringToken && (p.token(i-2).text == "require" || p.token(i-2).text == "__import__") && i+2 < end:
		case t.kind == stringToken && among("environ getenv env ENV get", p.token(i-2).text):
			add(effect.Unknown)
		case t.kind == stringToken:
			add(p.tilde(strings.Replace(t.text, "$HOME", "~", 1)))
		case isVariable && !p.token(i+1).is("."), isVariable && !among(pathHelpers, t.text):
			add(known)
		case isNumber(t.text) && p.token(i-2).text == "argv":
			n, _ := strconv.Atoi(t.text)
			add(at(p.args, n-1))
		case !among(pathHelpers, t.text):
			add(effect.Unknown)
		}
	}
	return value
}
