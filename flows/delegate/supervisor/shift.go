package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route/models"
	"git-dst/isolate/relay"
	"git-dst/isolate/secret"
	"git-dst/isolate/worker"
)

// maxCorrections is how often a report that cannot be used goes back to its author.
const maxCorrections = 3

// shift is the paid part of an attempt: its worker, and every role that the
// worker calls on. They work one at a time, on one slot, within the same caps.
type shift struct {
	*attempt
	supervisor *supervisor
	log        *transcript.Writer
	mail       *mailbox
	budgets    []*relay.Budget
	masker     *secret.Masker

	spending sync.Mutex // a sandbox can still spend while an advisor is asked
	spend    relay.Spend
	requests int          // that workers have made of the host
	relay    *relay.Relay // of the sandbox that runs now
	server   *http.Server
}

func (s *supervisor) newShift(a *attempt, log *transcript.Writer) *shift {
	return &shift{attempt: a, supervisor: s, log: log, mail: s.mailbox(a.deliverable), masker: a.newMasker(), budgets: []*relay.Budget{
		relay.NewBudget("attempt", models.AttemptLimit(a.settings), relay.Spend{}),
		s.budget,
	}}
}

// payer is how a relay for b is paid for. What it charges is added to own, too.
func (s *shift) payer(b models.Binding, own *relay.Spend) relay.Config {
	return relay.Config{
		Budgets: s.budgets,
		Masker:  s.masker,
		Pacer:   s.supervisor.pacer(b.Provider.Name, b.Provider.Concurrency),
		OnSpend: func(delta relay.Spend) {
			s.spending.Lock()
			defer s.spending.Unlock()
			s.spend, *own = s.spend.Add(delta), own.Add(delta)
		},
		OnSend: s.log.Owe,
		OnRetry: func(cause error, pause time.Duration) {
			s.log.Note(fmt.Sprintf("waiting %s: %v", pause.Round(time.Second), cause))
		},
	}
}

// perform takes c's job to its report, and stops its sandbox.
func (s *shift) perform(ctx context.Context, c *crew) (outcome worker.Outcome, err error) {
	if !c.Advisory() {
		s.connect(c)
		defer s.disconnect()
	}
	for corrections := 0; ; {
		if outcome, err = s.turn(ctx, c); err != nil {
			return outcome, err
		}
		if request := outcome.Request; request != nil {
			if c.job, err = s.serve(ctx, c, *request); err != nil {
				return outcome, err
			}
			continue
		}
		if c.take == nil || outcome.Missing != "" {
			return outcome, nil
		}
		if err = c.take(ctx, outcome.Report); err == nil || fault.KindOf(err) != fault.BadInput {
			return outcome, err
		}
		if corrections++; corrections > maxCorrections {
			return outcome, fault.Worker.Errorf("its report could not be used, after %d corrections: %s", maxCorrections, err.Error()).
				Next(next.Show.On(s.ref()).Saying("to read it"), next.Rework.On(s.ref()).Asking(next.Feedback))
		}
		c.job = c.job.Continuing(outcome, "Your report cannot be used: "+err.Error()+"\nGive the whole of it again, corrected.")
	}
}

// turn runs c's job until it reports, or asks something of the host.
func (s *shift) turn(ctx context.Context, c *crew) (worker.Outcome, error) {
	if c.Advisory() {
		outcome, _, err := c.Advise(ctx, s.payer(c.Binding, &c.spend), c.job, s.log.Event)
		return outcome, err
	}
	job, on := c.job, s.log.Event
	job.PlaceholderKey = s.masker.Key
	if c.depth == 1 {
		job.Messages = s.mail.open()
		on = func(e worker.Event) {
			s.record.Heard = s.mail.observe(e)
			s.log.Event(e)
		}
	}
	outcome, err := c.program.Run(ctx, s.env.Box, job, on)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), s.relay.Err(), err)
	}
	return outcome, err
}

// connect gives the sandbox a relay to c's model.
func (s *shift) connect(c *crew) {
	s.relay = c.Relay(s.payer(c.Binding, &c.spend))
	server := &http.Server{Handler: s.relay, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	listener := s.env.Box.Listener(relay.Port)
	go func() { _ = server.Serve(listener) }()
	s.server = server
}

// disconnect stops the sandbox, and returns once all that it asked for is charged.
func (s *shift) disconnect() {
	s.env.Stop()
	s.server.Close()
	s.relay.Close()
}

func (s *supervisor) pacer(name string, concurrency int) *relay.Pacer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pacers[name] == nil {
		s.pacers[name] = relay.NewPacer(filepath.Join(queueDir(), "pause-"+name), concurrency)
	}
	return s.pacers[name]
}
