package faults_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/isolate/scripted"
)

func (p project) plan(name string) (id string) {
	file := filepath.Join("..", name)
	p.Write(file, fmt.Sprintf("[[deliverables]]\nbrief = '%s'\n", name))
	id, _, _ = strings.Cut(p.Run("dst", "plan", file), " ")
	return id
}

func TestADamagedRecordHidesNoOther(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) string{
		"cut short":        func(record string) string { return record[:len(record)/2] },
		"null":             func(string) string { return "null" },
		"null deliverable": func(string) string { return `{"deliverables": [null]}` },
		"no fields":        func(string) string { return `{"deliverables": [{}]}` },
		"null attempt":     func(record string) string { return strings.Replace(record, `"attempts": [`, `"attempts": [null,`, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, scripted.FromBrief)
			p.Run("dst", "run", "-w", change(1))
			bad := string(p.tasks()[0].ID)
			good := p.plan("sound")
			c := clone.Open(p.clones()[0], object.SHA1)
			defer c.Close()
			if err := c.Ledger.Update(func(tx *ledger.Tx) error {
				record, err := tx.Get("open/" + bad + "/task.json")
				tx.Put("open/"+bad+"/task.json", []byte(damage(string(record))))
				return err
			}); err != nil {
				t.Fatal(err)
			}
			out, _ := p.try("status")
			p.contains(out, good, bad, "damaged")
			p.fails([]string{"show", bad}, "damaged")
			p.Run("dst", "cancel", good)
			p.Run("dst", "run", "-w", change(2))
			p.Run("dst", "accept", "--commit")
			p.Run("dst", "gc")
			p.plan("another")
		})
	}
}

func TestSixtyFourProcessesWriteAtOnce(t *testing.T) {
	t.Parallel()
	const processes = 64
	p := newProject(t, scripted.FromBrief) // it has no state yet, so they race to make that too
	ids := make([]string, processes)
	var writers errgroup.Group
	for i := range processes {
		file := fmt.Sprintf("../plan-%d.toml", i)
		p.Write(file, fmt.Sprintf("[[deliverables]]\nbrief = 'Look at %d'\n", i))
		writers.Go(func() error {
			out, err := p.Command("dst", "plan", file).CombinedOutput()
			if ids[i], _, _ = strings.Cut(string(out), " "); err == nil {
				out, err = p.Command("dst", "cancel", ids[i]).CombinedOutput()
			}
			if err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	var closed []string
	for _, task := range p.tasks() {
		if !task.Closed.IsZero() {
			closed = append(closed, string(task.ID))
		}
	}
	if len(closed) != processes || len(p.clones()) != 1 {
		t.Errorf("%d tasks are closed, in %d clones", len(closed), len(p.clones()))
	}
	p.contains(strings.Join(closed, " "), ids...)
	p.fsck()
}
