// Package queue hands out worker slots across all of a user's processes and projects.
//
// A ticket passes two lines: its project's, and then the machine's. Only the head of
// a project's line stands in the machine's, so projects take turns however much each
// has asked for, and one that is at its own limit holds up no other.
package queue

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Limits say how many workers may run at once.
type Limits struct {
	Project int
	Machine int // 0 if the user has set none
	Default int // for such a machine, unless a project at work there allows more
}

// Ticket is a place in the queue, and then a slot.
type Ticket struct {
	dir              string
	project, machine *place // the second is nil until the ticket heads its project's line
}

// ProjectDir is where the queue kept in dir has a project's line.
func ProjectDir(dir, project string) string { return filepath.Join(dir, "projects", project) }

// Join takes a project's last place in the queue kept in dir.
func Join(dir, project string) (*Ticket, error) {
	p, err := join(ProjectDir(dir, project))
	if err != nil {
		return nil, err
	}
	return &Ticket{dir: dir, project: p}, nil
}

// Wait returns once the ticket has a slot. Before it waits for one, it tells
// heldUp what it waits for; an error from there ends the waiting.
func (t *Ticket) Wait(ctx context.Context, limits Limits, heldUp func(reason string) error) (err error) {
	if t.machine == nil {
		// The head of the project's line may itself be waiting for the machine.
		if err := t.project.pass(ctx, limits.projectFull, limits.machineFull(occupied(t.dir)), heldUp); err != nil {
			return err
		}
		if t.machine, err = join(t.dir); err != nil {
			return err
		}
		// The size of a slot's file tells other tickets what its project allows.
		if err := os.Truncate(t.machine.slot.Path(), int64(limits.Project)); err != nil {
			return err
		}
	}
	return t.machine.pass(ctx, limits.machineFull, "", heldUp)
}

// pass waits for p's turn. Given the holders ahead, full says why its line has no
// room, or nothing; beyond says the same of the line that comes next.
func (p *place) pass(ctx context.Context, full func(holders []string) string, beyond string, heldUp func(reason string) error) error {
	const patience = time.Second // for earlier places that are only just starting
	isFull := func(holders []string) bool { return full(holders) != "" }
	holders, err := p.holders()
	if err != nil {
		return err
	}
	reason := cmp.Or(full(holders), beyond)
	if reason == "" {
		briefly, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if err := p.wait(briefly, isFull); err == nil || briefly.Err() == nil || ctx.Err() != nil {
			return err
		}
	}
	reason = cmp.Or(reason, "earlier work is waiting for a slot")
	if err := heldUp(reason); err != nil {
		return err
	}
	slog.LogAttrs(ctx, slog.LevelDebug, "queue wait", slog.String("reason", reason))
	began := time.Now()
	err = p.wait(ctx, isFull)
	slog.LogAttrs(ctx, slog.LevelDebug, "queue wait over", slog.Duration("took", time.Since(began)), slog.Bool("ok", err == nil))
	return err
}

func (l Limits) projectFull(holders []string) string {
	if len(holders) < l.Project {
		return ""
	}
	return fmt.Sprintf("no worker slot is free in this project (its max_workers is %d)", l.Project)
}

func (l Limits) machineFull(holders []string) string {
	slots := l.Machine
	if slots == 0 {
		slots = max(l.Default, l.Project)
		for _, file := range holders {
			if info, err := os.Stat(file); err == nil {
				slots = max(slots, int(info.Size()))
			}
		}
	}
	if len(holders) < slots {
		return ""
	}
	return fmt.Sprintf("no worker slot is free on this machine (max_workers is %d for all projects together)", slots)
}

// Try is Wait, but fails instead of queueing.
func (t *Ticket) Try(ctx context.Context, limits Limits) error {
	return t.Wait(ctx, limits, func(reason string) error {
		return fault.NoCapacity.Errorf("%s", reason).Next(next.Do("run it without --no-wait to queue"))
	})
}

// Started lets the next ticket start.
func (t *Ticket) Started() {
	if t.machine != nil {
		t.machine.started()
	}
	t.project.started()
}

// Leave gives up the place or the slot.
func (t *Ticket) Leave() {
	if t.machine != nil {
		t.machine.leave()
	}
	t.project.leave()
}
