package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/land"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

func (a *accepter) planLanding(ctx context.Context, today, combined object.ID) (*land.Plan, error) {
	plan, err := a.repo.Site().Plan(ctx, today, combined)
	if err != nil {
		return nil, unready(err)
	}
	if len(plan.Obstacles) > 0 {
		return nil, fault.Conflict.Errorf("%s is in the way of %s, which needs another kind of file there; nothing was changed", fault.Some(plan.Obstacles), a.incoming[0].Ref()).
			Next(next.Do("move it, and accept again"))
	}
	return plan, a.conflict(a.incoming, uncommittedWork, plan.Conflicts)
}

// unready is a refusal for want of something in the project, such as a filter's program or a permission.
func unready(err error) error {
	return fault.WithNext(fault.Setup.Wrap(fmt.Errorf("%w; nothing was changed", err)), next.Do("remove the cause, and accept again"))
}

// land writes the files, records the verdicts and commits. Once the journal is
// saved nothing interrupts it, and after a crash the next command completes it.
func (a *accepter) land(ctx context.Context, plan *land.Plan) error {
	unlock, err := a.repo.LockVerdicts()
	if err != nil {
		return err
	}
	defer unlock()
	if err := a.checkUnchanged(ctx); err != nil {
		return err
	}
	j := &land.Journal{}
	if a.Commit {
		j.Head = a.head.Tree
	}
	var fresh []journalEntry
	for _, in := range a.incoming {
		if a.done.Landed = append(a.done.Landed, in.Landed); in.deliverable.State != task.Accepted || in.Again {
			fresh = append(fresh, journalEntry{in.Landed, a.Options})
		}
	}
	if j.Payload, err = json.Marshal(fresh); err != nil {
		return err
	}
	site := a.repo.Site()
	if err := site.Begin(ctx, plan, j); errors.Is(err, land.ErrChanged) {
		return fault.Conflict.Errorf("%w; nothing was changed", err).Next(next.Do("accept again"))
	} else if err != nil {
		return unready(err)
	}
	outcome, err := complete(a.repo, j)
	if err != nil {
		return err
	}
	unlock() // before the user's hooks run
	a.done.Kept = outcome.Kept
	var unfinished error
	if len(outcome.Spared) > 0 {
		unfinished = spared(outcome, a.retry(Options{}, refsOf(a.done.Landed)...))
	} else {
		unfinished = a.commitAll(ctx)
	}
	if err := site.Finish(context.WithoutCancel(ctx), j); err != nil {
		return fault.WithNext(fmt.Errorf("the result is accepted, but the index is not up to date: %w", err), next.Status.On().Saying("or any other command to try again"))
	}
	a.done.Task, err = store.Current(a.repo.Ledger, a.task.ID)
	return cmp.Or(unfinished, err)
}

// checkUnchanged fails if HEAD or a result moved while the checks ran.
func (a *accepter) checkUnchanged(ctx context.Context) error {
	head, err := a.repo.Project.Head(ctx)
	if err != nil {
		return err
	}
	now, err := store.Current(a.repo.Ledger, a.task.ID)
	if err != nil {
		return err
	}
	if err := a.repo.CheckIdle(); err != nil {
		return err
	}
	moved := head.Tree != a.head.Tree
	for _, in := range a.incoming {
		d := now.Get(in.Name)
		moved = moved || d.State != in.deliverable.State || len(d.Attempts) != len(in.deliverable.Attempts)
	}
	if moved {
		return fault.Conflict.Errorf("HEAD or %s changed while it was being accepted; nothing was changed", a.task.ID).Next(next.Do("accept again"))
	}
	return nil
}

// complete does the part of a landing that may be repeated: the files and, if every one was written, the verdicts.
func complete(r *repo.Repo, j *land.Journal) (land.Outcome, error) {
	outcome, err := r.Site().Write(j)
	if err != nil {
		return outcome, fault.WithNext(fmt.Errorf("the result is only partly written: %w%s", err, keptSentence(outcome.Kept)),
			next.Do("remove the cause"), next.Status.On().Saying("or any other command to complete it").Then())
	}
	landed, _, err := readJournal(j)
	if err != nil || len(outcome.Spared) > 0 {
		return outcome, err
	}
	if len(landed) > 0 {
		_, err = store.Update(r.Ledger, landed[0].Task, func(tx *ledger.Tx, t *task.Task) error {
			return record(r, tx, t, landed)
		})
	}
	if err == nil && j.Head != "" {
		err = r.Site().Written(j)
	}
	return outcome, err
}

// journalEntry is a result that a landing has yet to record.
type journalEntry struct {
	Landed
	Options Options `json:"options,omitzero"` // for the advice after a crash; older journals have none
}

// readJournal returns the results that j has yet to record, and how they were being accepted.
func readJournal(j *land.Journal) (landed []Landed, o Options, err error) {
	var entries []journalEntry
	if len(j.Payload) > 0 {
		err = json.Unmarshal(j.Payload, &entries)
	}
	for _, entry := range entries {
		landed, o = append(landed, entry.Landed), entry.Options
	}
	o.Commit = j.Head != ""
	return landed, o, err
}

func refsOf(landed []Landed) (refs []string) {
	for _, l := range landed {
		refs = append(refs, l.Ref())
	}
	return refs
}

// spared is the error of a landing that left some files as someone had saved them.
func spared(outcome land.Outcome, retry next.Action) error {
	return fault.Conflict.Errorf("%s is not accepted yet: %s changed meanwhile, and stays as you saved it. The result's other files are written%s",
		fault.Some(retry.Refs), fault.Some(outcome.Spared), keptSentence(outcome.Kept)).Next(retry.Saying("to merge the rest with your edits"))
}

const keptSaves = "Another version was saved meanwhile, and is kept in "

// keptSentence ends an error with the names of any files in which saves were kept.
func keptSentence(kept []string) string {
	if len(kept) == 0 {
		return ""
	}
	return ". " + keptSaves + fault.Some(kept)
}

func record(r *repo.Repo, tx *ledger.Tx, t *task.Task, landed []Landed) error {
	var pending []baseline.Pending
	for _, l := range landed {
		d := t.Get(l.Name)
		switch {
		case l.Again:
			if err := commit.Forget(tx, l.Ref()); err != nil {
				return err
			}
			tx.Say("%s: accepted again", l.Ref())
		case d.Can(task.Accept):
			if err := t.Judge(d, l.Verdict); err != nil {
				return err
			}
			tx.Say("%s: accepted", l.Ref())
			l.Verdict = d.Verdicts[len(d.Verdicts)-1]
		default: // recorded before the crash
			continue
		}
		if l.Amendment != nil {
			if err := recordAmendment(r, tx, t, l); err != nil {
				return err
			}
		}
		if len(l.Files) == 0 {
			continue
		}
		if err := keep(r, tx, t, l); err != nil {
			return err
		}
		tx.SetRef(task.AcceptedRefs+task.Path(t.ID, l.Name, l.Attempt)+"-head", l.Head) // the pending record compares with it
		pending = append(pending, baseline.Pending{
			Ref: l.Ref(), Base: l.Base, Result: l.Result, Head: l.Head, At: l.Verdict.At,
			Conflicted: slices.Contains(l.Verdict.Overrides, receipt.OverrideConflicts),
		})
	}
	return baseline.ChangePending(tx, r.Project.Worktree(), nil, pending...)
}
