package shell

import (
	"path/filepath"
	"strings"

	"guild/hooks/effect"
)

func transferSyntax(program string) optionSyntax {
	switch program {
	case "rsync":
		return optionSyntax{valued: "-e -f --rsh --exclude --include --filter --exclude-from --include-from --files-from --chmod --chown --port --link-dest"}
	case "scp":
		return optionSyntax{valued: "-i -P -o -F -J -c -l -S"}
	}
	return optionSyntax{valued: "-t -S -m -o -g --target-directory --suffix --mode --owner --group", abbreviates: true}
}

// transfer handles the programs that put sources at a destination.
func (a *analyzer) transfer(c command) stream {
	o := transferSyntax(c.name).parse(c.args)
	remote := among("rsync scp", c.name)
	sources, into := o.operands, ""
	if !remote {
		into = o.value("-t --target-directory")
	}
	switch {
	case c.name == "rsync" && o.has("-n --dry-run --list-only"):
		return nil
	case c.name == "install" && o.has("-d --directory"):
		return a.mkdir(command{args: o.operands})
	case into == "" && len(sources) == 1 && c.name == "ln":
		into = "."
	case into == "" && len(sources) < 2:
		return nil
	}
	destination := into
	if into == "" {
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
	}
	path := a.resolve(destination)
	isFolder := into != "" || len(sources) > 1 || strings.HasSuffix(destination, "/") || a.folders[path] || effect.IsDir(path)
	if !remote && o.has("-T --no-target-directory") || c.name == "ln" && o.has("-n") && a.on(effect.Delete, destination, false).Path != path {
		isFolder = false
	}
	for _, source := range sources {
		target := destination
		// "src/." and rsync's "src/" mean what is inside.
		if contents := c.name == "rsync" && strings.HasSuffix(source, "/"); isFolder && !contents {
			target = destination + "/" + filepath.Base(source[strings.LastIndexByte(source, ':')+1:])
		}
		a.transferOne(c.name, o, source, target)
	}
	return text("")
}

func (a *analyzer) transferOne(program string, o options, source, target string) {
	kind := effect.Write
	if program != "rsync" && (o.has("-n --no-clobber") && program != "ln" || o.value("--update") == "none") || o.exactly("--ignore-existing") {
		kind = effect.Create
	}
	content, downloaded := a.content(source), false
	switch host, isRemote := remoteHost(source); {
	case among("ln link", program):
		a.link(o, source, target)
		return
	case isRemote && among("rsync scp", program):
		a.connect("ssh://" + host)
		content, downloaded = text(effect.Fetched), true
	case among("mv gmv", program):
		e := a.on(effect.Delete, strings.TrimSuffix(source, "/"), true)
		e.Moved = true
		a.emit(e)
	default:
		_, sent := remoteHost(target)
		a.readFile(source, o.has("-r -R -a --recursive --archive"), !sent && !effect.IsStream(target))
		if o.exactly("--remove-source-files") {
			a.touch(effect.Delete, true, source)
		}
	}
	if host, isRemote := remoteHost(target); isRemote && among("rsync scp", program) {
		a.connect("ssh://" + host)
		return
	}
	if program == "rsync" && o.has("--delete --delete-after --delete-before --delete-during --delete-excluded --del") {
		a.mirror(source, target, o.values("--exclude"))
	}
	if origin := a.resolve(source); effect.IsDir(origin) {
		a.overlay(kind, origin, target)
	} else {
		a.writeFile(kind, target, content, downloaded)
		if copied := a.resolve(target); origin != "" && copied != "" {
			put(&a.origins, copied, origin)
		}
	}
}

func (a *analyzer) link(o options, source, target string) {
	e := a.on(effect.Delete, target, false)
	if e.Kind = effect.Create; o.has("-f --force -b") {
		e.Kind = effect.Write
	}
	a.emit(e)
	// A hard link shares its content, so it too leads to the source.
	if !o.has("-s --symbolic") || o.has("-r --relative") {
		source = a.resolve(source)
	}
	if e.Path != "" && (e.Kind == effect.Write || !effect.Exists(e.Path)) {
		a.paths.Link(e.Path, source)
	}
}

// overlay emits what copying a folder onto target replaces. It descends only where both have a folder.
func (a *analyzer) overlay(kind effect.Kind, origin, target string) {
	if !effect.IsDir(a.resolve(target)) {
		a.emit(a.on(effect.Create, target, false))
		return
	}
	entries, _ := a.readDir(origin)
	for _, entry := range entries {
		if name := target + "/" + entry.Name(); entry.IsDir() && entry.Name() != "node_modules" {
			a.overlay(kind, filepath.Join(origin, entry.Name()), name)
		} else {
			a.emit(a.on(kind, name, false))
		}
	}
}

// mirror emits what rsync --delete removes: whatever the target has and the source lacks.
func (a *analyzer) mirror(source, target string, excluded []string) {
	entries, _ := a.readDir(a.resolve(target))
	for _, entry := range entries {
		kept := false
		for _, pattern := range excluded {
			kept = kept || matches(strings.Trim(pattern, "/"), entry.Name())
		}
		counterpart, name := source+"/"+entry.Name(), target+"/"+entry.Name()
		switch {
		case kept:
		case !effect.Exists(a.resolve(counterpart)):
			if !effect.Exists(a.resolve(source)) || a.isEmpty(source) {
				put(&a.swept, name, true)
			}
			a.touch(effect.Delete, true, name)
		case entry.IsDir() && entry.Name() != "node_modules":
			a.mirror(counterpart, name, excluded)
		}
	}
}

func (a *analyzer) isEmpty(name string) bool {
	entries, _ := a.readDir(a.resolve(name))
	return len(entries) == 0
}

// remoteHost reads the host of "host:path", as scp, rsync and git spell it.
func remoteHost(word string) (string, bool) {
	host, _, found := strings.Cut(strings.TrimPrefix(word, "rsync://"), ":")
	return host, found && len(host) > 1 && !strings.Contains(host, "/")
}

func (a *analyzer) tar(c command) stream {
	args := c.args
	if first := at(args, 0); first != "" && first[0] != '-' {
		// In the old form the values follow the whole cluster.
		letters := strings.ReplaceAll(first, "f", "")
		if letters != first {
			letters += "f"
		}
		args = append([]string{"-" + letters}, args[1:]...)
	}
	o := optionSyntax{valued: "-f -C -T -X -I --file --directory --exclude --files-from --exclude-from --strip-components"}.parse(args)
	archive, base := o.value("-f --file"), o.value("-C --directory")
	under := func(name string) string {
		if base == "" || filepath.IsAbs(name) {
			return name
		}
		return base + "/" + name
	}
	switch {
	case o.has("-c -r -u --create --append --update"):
		for _, name := range o.operands {
			a.readFile(under(name), true, archive != "" && archive != "-")
			if o.has("--remove-files") {
				a.touch(effect.Delete, true, under(name))
			}
		}
		a.touch(effect.Write, false, archive)
	case o.has("-x --extract --get") && !o.has("-O --to-stdout"):
		a.unpack(under("."), a.pipesDownload(c.in) || a.pipesDownload(a.content(archive)))
		for _, name := range o.operands {
			a.touch(effect.Write, false, under(name))
		}
	}
	return filtered(c.in)
}

// unpack emits the files that an archive puts in dir, whose names are not known.
func (a *analyzer) unpack(dir string, downloaded bool) {
	a.opaque = true
	e := a.on(effect.Write, dir+"/"+effect.Unknown, false)
	e.Downloaded = downloaded
	a.emit(e)
}

func (a *analyzer) zip(c command) stream {
	if c.name == "unzip" {
		o := optionSyntax{valued: "-d -P -x"}.parse(c.args)
		if dir := at(append(o.values("-d"), "."), 0); !o.has("-l -t -p -v -Z") {
			a.unpack(dir, a.pipesDownload(a.content(at(o.operands, 0))))
			for _, name := range from(o.operands, 1) {
				a.touch(effect.Write, false, dir+"/"+name)
			}
		}
		return nil
	}
	args := c.args
	for i, arg := range args {
		if arg == "-x" || arg == "--exclude" {
			args = args[:i]
			break
		}
	}
	o := optionSyntax{valued: "-P"}.parse(args)
	a.touch(effect.Write, false, at(o.operands, 0))
	for _, name := range from(o.operands, 1) {
		a.readFile(name, o.has("-r"), o.operands[0] != "-")
		if o.has("-m --move") {
			a.touch(effect.Delete, o.has("-r"), name)
		}
	}
	return nil
}
