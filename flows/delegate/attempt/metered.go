package attempt

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route/models"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
	"git-dst/isolate/secret"
	"git-dst/isolate/worker"
)

// maxCorrections is how often a report that cannot be used goes back to its author.
const maxCorrections = 3

// meteredRun is the paid part of an attempt: its worker, and every role that the
// worker calls on. They work one at a time, on one slot, within the same caps.
type meteredRun struct {
	*attempt
	baseline   task.Baseline
	supervisor Supervisor
	log        *transcript.Writer
	mail       *mailbox
	budgets    []*relay.Budget
	masker     *secret.Masker
	moved      func(workplace, progress) error // called whenever place changes

	place    workplace
	progress progress
	requests int          // that workers have made of the host
	relay    *relay.Relay // of the sandbox that runs now

	spending sync.Mutex // a sandbox can still spend while an advisor is asked
	spend    relay.Spend
}

// progress is what a metered run has to show so far, besides its files.
type progress struct {
	children  []task.Child
	heard     int // how many of the user's messages reached the worker
	leftovers leftovers
}

// work is what a metered run has to show at its end.
type work struct {
	worker.Outcome
	progress progress
	spend    relay.Spend
	masked   []task.Masked
	review   *task.Review
}

// run takes the deliverable's worker to its report, and stops its sandbox. The work is valid even with an error.
func (m *meteredRun) run(ctx context.Context, role *roleRun) (work, error) {
	outcome, err := m.perform(ctx, role)
	masked := m.locateMasked(context.WithoutCancel(ctx), m.baseline.Tree, m.masker.Masked())
	return work{Outcome: outcome, progress: m.progress, spend: m.spend, masked: masked, review: role.review}, m.withRemedy(err, role)
}

// payer is how a relay for b is paid for. What it charges is added to own, too.
func (m *meteredRun) payer(b models.Binding, own *relay.Spend) relay.Config {
	return relay.Config{
		Budgets: m.budgets,
		Masker:  m.masker,
		Pacer:   m.supervisor.Pacer(b.Provider.Name, b.Provider.Concurrency),
		OnSpend: func(delta relay.Spend) {
			m.spending.Lock()
			defer m.spending.Unlock()
			m.spend, *own = m.spend.Add(delta), own.Add(delta)
		},
		OnSend: m.log.Owe,
		OnRetry: func(cause error, pause time.Duration) {
			m.log.Note(fmt.Sprintf("waiting %s: %v", pause.Round(time.Second), cause))
		},
	}
}

// perform takes a role's job to its report, and stops its sandbox.
func (m *meteredRun) perform(ctx context.Context, role *roleRun) (outcome worker.Outcome, err error) {
	if !role.Advisory() {
		m.connect(role)
		defer m.disconnect()
	}
	for corrections := 0; ; {
		if outcome, err = m.runJob(ctx, role); err != nil {
			return outcome, err
		}
		if request := outcome.Request; request != nil {
			if role.job, err = m.serve(ctx, role, *request); err != nil {
				return outcome, err
			}
			continue
		}
		if role.take == nil || outcome.Missing != "" {
			return outcome, nil
		}
		if role.review, err = role.take(ctx, outcome.Report); err == nil || fault.KindOf(err) != fault.BadInput {
			return outcome, err
		}
		if corrections++; corrections > maxCorrections {
			return outcome, fault.Worker.Errorf("its report could not be used, after %d corrections: %s", maxCorrections, err.Error()).
				Next(next.Show.On(m.ref()).Saying("to read it"), next.Rework.On(m.ref()).Asking(next.Feedback))
		}
		role.job = role.job.Continuing(outcome, "Your report cannot be used: "+err.Error()+"\nGive the whole of it again, corrected.")
	}
}

// runJob runs a role's job until it reports, or asks something of the host.
func (m *meteredRun) runJob(ctx context.Context, role *roleRun) (worker.Outcome, error) {
	if role.Advisory() {
		outcome, _, err := role.Advise(ctx, m.payer(role.Binding, &role.spend), role.job, m.log.Event)
		return outcome, err
	}
	job, on := role.job, m.log.Event
	job.PlaceholderKey = m.masker.Key
	if role.depth == 1 {
		job.Messages = m.mail.open()
		on = func(e worker.Event) {
			m.progress.heard = m.mail.observe(e)
			m.log.Event(e)
		}
	}
	outcome, err := m.place.env.RunWorker(ctx, job, on)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), m.relay.Err(), err)
	}
	return outcome, err
}

// connect gives the sandbox a relay to a role's model.
func (m *meteredRun) connect(role *roleRun) {
	m.relay = role.Relay(m.payer(role.Binding, &role.spend))
	m.place.env.ServeRelay(m.relay)
}

// disconnect stops the sandbox, and returns once all that it asked for is charged.
func (m *meteredRun) disconnect() {
	m.place.env.Stop()
	m.relay.Close()
}
