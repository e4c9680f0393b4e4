package archive

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Stamp describes a folder or file by names, sizes and times, without reading it. It changes when the files do.
func Stamp(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	var stamp strings.Builder
	note := func(relative string, info fs.FileInfo) {
		fmt.Fprintf(&stamp, "%q %d %d\n", path.Join(name, relative), info.Size(), info.ModTime().UnixNano())
	}
	if info.IsDir() {
		err = walk(name, note)
	} else {
		note("", info)
	}
	return stamp.String(), err
}

// walk visits the regular files under root in name order. It follows links, which people use to share large files.
func walk(root string, visit func(relative string, info fs.FileInfo)) error {
	seen := 0
	var descend func(folder string, depth int) error
	descend = func(folder string, depth int) error {
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			return err
		}
		if seen += len(entries); seen > maxEntries {
			return fmt.Errorf("it has more than %d files; name the data set's own folder", maxEntries)
		}
		for _, entry := range entries {
			relative := path.Join(folder, entry.Name())
			info, err := os.Stat(filepath.Join(root, relative))
			switch {
			case err != nil || clutter(entry.Name()): // a broken link holds no data
			case info.Mode().IsRegular():
				visit(relative, info)
			case info.IsDir() && depth < maxFolderDepth:
				if err := descend(relative, depth+1); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return descend("", 1)
}
