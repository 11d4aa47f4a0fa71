package transcript

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"git-dst/flows/repo"
	"git-dst/flows/task"
)

// Dir holds what belongs to an attempt while it runs.
func Dir(r *repo.Repo, id task.ID, name string, n int) string {
	return filepath.Join(r.AttemptsDir(), string(id)+"+"+name+"+"+strconv.Itoa(n))
}

// Place names an attempt that has a directory.
type Place struct {
	Task task.ID
	Name string
	N    int
}

// Dirs lists the attempts that have a directory.
func Dirs(r *repo.Repo) (places []Place) {
	entries, _ := os.ReadDir(r.AttemptsDir()) // no directory, no attempts
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "+"); len(parts) == 3 {
			if n, _ := strconv.Atoi(parts[2]); n > 0 {
				places = append(places, Place{task.ID(parts[0]), parts[1], n})
			}
		}
	}
	return places
}
