package shell

import (
	"path/filepath"
	"strings"

	"guild/hooks/effect"
)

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
		a.unpackCommit(under("."))
		a.unpack(under("."), a.pipesDownload(c.in) || a.pipesDownload(a.content(archive)))
		for _, name := range o.operands {
			a.touch(effect.Write, false, under(name))
		}
	}
	return filtered(c.in)
}

// unpack emits the files that an archive puts in dir, whose names are not known.
func (a *analyzer) unpack(dir string, downloaded bool) {
	a.unseen()
	e := a.on(effect.Write, dir+"/"+effect.Unknown, false)
	if e.Downloaded = downloaded; downloaded {
		a.unpacked = append(a.unpacked, a.resolve(dir))
	}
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
