package attempt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route/models"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// updater changes an attempt's task in the ledger.
type updater func(change func(*ledger.Tx, *task.Task) error) error

// record is an attempt's entry in the ledger, and its logs, as they are being made. Only the methods in this file change it.
type record struct {
	task.Attempt
	logs   transcript.Files // that are not saved yet
	of     *attempt
	update updater
}

// setModel records the runtime, model and effort. None is ever replaced by another.
func (r *record) setModel(b models.Binding) {
	r.Runtime, r.Provider, r.Model, r.Effort = b.Runtime, b.Provider.Name, b.Model, b.Effort
}

func (r *record) setStart(from start) {
	r.Baseline, r.Conflicts = from.baseline, from.conflicts
	r.setLeftovers(from.leftovers)
}

func (r *record) leftovers() leftovers {
	return leftovers{ignored: r.IgnoredFiles, dropped: r.Dropped, kept: r.Kept}
}

func (r *record) setLeftovers(l leftovers) {
	r.IgnoredFiles, r.Dropped, r.Kept = l.ignored, l.dropped, l.kept
	for file, content := range l.salvage {
		r.logs[transcript.DroppedDir+file] = content
	}
}

func (r *record) setProgress(p progress) {
	r.Children, r.Heard = p.children, p.heard
	r.setLeftovers(p.leftovers)
}

// setWork records how the worker's run ended.
func (r *record) setWork(w work, err error) {
	r.setProgress(w.progress)
	r.Spend, r.Masked, r.Review = w.spend, w.masked, w.review
	if err != nil {
		r.fail(task.Work, "", fault.Worker.Wrap(err))
	} else if w.Missing != "" {
		r.fail(task.Work, task.Environment, r.of.missingDependency(w.Missing))
		r.Failure.Missing = w.Missing
	}
	r.Worked = r.Failure == nil
	if err := errors.Join(r.addLog(transcript.Report, []byte(w.Report)), r.addLog(transcript.Conversation, w.Conversation)); err != nil {
		r.fail(task.Capture, "", err)
	}
}

// setResult records what was captured, which after a failure is only a part.
func (r *record) setResult(c result) {
	r.Tree, r.Result, r.Stat, r.OutOfScope = c.tree, c.commit, c.stat, c.outOfScope
	r.Conflicts, r.Placeholders = c.conflicts, c.placeholders
	r.setLeftovers(c.leftovers)
	if c.tree != "" {
		r.logs.SetIgnored(r.IgnoredTree)
	}
}

// setChecks records how the checks came out, or why they could not run.
func (r *record) setChecks(checks *task.Checks, output []byte, err error) {
	r.Checks = checks
	logErr := r.addLog(transcript.CheckOutput, output)
	if err := cmp.Or(err, logErr); err != nil {
		r.fail(task.Checking, "", err)
	}
}

// restore takes the record back to what a process that has died knew of it, and what it had spent.
func (r *record) restore(saved task.Attempt, spent relay.Spend) {
	r.Attempt, r.Spend = saved, spent
}

func (r *record) addLog(file string, data []byte) error { return r.logs.Add(r.of.repo, file, data) }

// fail records the attempt's first failure.
func (r *record) fail(stage task.Stage, cause task.PreparationCause, err error) {
	if r.Failure != nil {
		return
	}
	f := task.NewFailure(stage, cause, err)
	f.Stuck = errors.Is(err, worker.ErrStuck)
	if e, ok := errors.AsType[environment.CommandError](err); ok {
		f.Problem, f.Output = e.Problem, e.Output
	}
	if e, ok := errors.AsType[*provider.StatusError](err); ok {
		f.BadAccount = e.Status == http.StatusUnauthorized || e.Status == http.StatusPaymentRequired
	}
	r.Failure = f
}

// failUnresolved records that the worker, although it says that it has finished, left conflicts.
func (r *record) failUnresolved() {
	ref, files := r.of.ref(), slices.Sorted(maps.Keys(r.Conflicts))
	r.Worked = false
	r.fail(task.Work, "", fault.Conflict.Errorf("the worker left the conflicts with your changes to %s unresolved", fault.Some(files)).
		Next(next.Diff.On(ref).Saying("to see them"), next.Rework.On(ref).Asking(next.Feedback).Then()))
}

// failKeeping records that the worker's files could not be captured, and stay where they are.
// That takes the place of any earlier failure, as the user must learn where they are.
func (r *record) failKeeping(location string, err error) {
	if r.Failure != nil { // it may be why there is no result
		err = fmt.Errorf("%s, and %w", r.Failure.Problem, err)
	}
	r.Failure, r.Worked, r.Kept = nil, false, location
	r.fail(task.Capture, "", fault.Worker.Errorf("%w; what the worker wrote is kept in %s", err, location).
		Next(next.GC.On(r.of.ref()).Saying("to remove it")))
}

// save writes the record, result and logs so far to the ledger. The deliverable stays running.
func (r *record) save() error {
	return r.write(func(tx *ledger.Tx, t *task.Task, d *task.Deliverable) error {
		tx.Say("%s: captured", t.Ref(d))
		return nil
	})
}

// end is save for the last time: the deliverable becomes ready, failed or halted.
func (r *record) end() error {
	event := task.Finish
	if r.Failure != nil {
		if event = task.Fail; r.Failure.Kind.Stopped() {
			event = task.Halt
		}
	}
	r.Ended = time.Now().UTC()
	return r.write(func(tx *ledger.Tx, t *task.Task, d *task.Deliverable) error {
		if err := t.Apply(d, event); err != nil {
			return err
		}
		tx.Say("%s: %s", t.Ref(d), d.State)
		return t.FollowUp(d)
	})
}

// write stores the record, and calls then in the same transaction.
func (r *record) write(then func(*ledger.Tx, *task.Task, *task.Deliverable) error) error {
	a := r.of
	err := r.update(func(tx *ledger.Tx, t *task.Task) error {
		d := t.Get(a.deliverable.Name)
		*d.Attempts[a.n-1] = r.Attempt
		if _, heard := r.logs[transcript.Conversation]; heard && r.Spend.Requests > 0 && r.Result != "" {
			d.Feedback = ""
		}
		if err := r.logs.Save(a.repo, tx, a.path()); err != nil {
			return err
		}
		if err := Publish(a.repo, tx, t, d, &r.Attempt); err != nil {
			return err
		}
		return then(tx, t, d)
	})
	if r.logs = (transcript.Files{}); err != nil {
		return fmt.Errorf("record %s: %w", a.path(), err)
	}
	return nil
}
