package localenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"guild/governance/secrets"
)

// maxValueFileSize separates configuration from data: a local database holds no setting to paste.
const maxValueFileSize = 1 << 20

// Values returns the secret-looking values of the registered files, which exist
// in memory only. With an error it still returns those of the files that it could read.
func (r Registry) Values() ([]secrets.Known, error) {
	known, err := r.ownValues()
	// A linked work tree seldom has the local files, and the main one is a `cat` away.
	if p := r.project; p.GitDir != p.CommonDir && filepath.Base(p.CommonDir) == ".git" {
		r.project.Root = filepath.Dir(p.CommonDir)
		more, mainErr := r.ownValues()
		return append(known, more...), errors.Join(err, mainErr)
	}
	return known, err
}

func (r Registry) ownValues() ([]secrets.Known, error) {
	files, failure := r.Files()
	listed := len(files)
	var known []secrets.Known
	for i := 0; i < len(files); i++ {
		name := files[i]
		info, err := os.Stat(r.absolute(name))
		if err == nil && info.IsDir() && i < listed {
			behind, err := r.behindLink(name)
			files, failure = append(files, behind...), errors.Join(failure, err)
		}
		if isAbsent(err) || err == nil && (!info.Mode().IsRegular() || info.Size() > maxValueFileSize) {
			continue
		}
		content, err := os.ReadFile(r.absolute(name))
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("could not read the registered local file %s: %w", name, errors.Unwrap(err)))
		}
		known = append(known, secrets.KnownIn(name, content)...)
	}
	return known, failure
}

// behindLink lists the files of the folder that a registered link leads to.
func (r Registry) behindLink(link string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(r.absolute(link)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("could not list the registered local folder %s: %w", link, err)
		case !entry.IsDir():
			files = append(files, link+"/"+name)
		case isForeign(name):
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}
