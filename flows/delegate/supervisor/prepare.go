package supervisor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/isolate/relay"
	"git-dst/isolate/toolchain"
)

// prepare does all that can fail without spending. The key is read last.
func (s *supervisor) prepare(ctx context.Context, a *attempt, log *transcript.Writer) (c *crew, err error) {
	if c, err = a.choose(); err != nil {
		return c, err
	}
	if notice, _ := c.Unpriced(); notice != "" {
		s.notify(notice)
	}
	// 'git status' is the slowest step on a large tree, so it runs beside the others.
	var uncommitted []string
	var listing sync.WaitGroup
	defer listing.Wait()
	if !c.Advisory() && !a.settings.Dirty {
		listing.Go(func() { uncommitted = s.edits.concerning(ctx, a) })
	}
	if a.record.Baseline, err = baseline.For(ctx, a.repo, a.head, a.settings, a.task, a.deliverable); err != nil {
		return c, err
	}
	req := environment.Request{
		Tree: a.record.Baseline.Tree, Known: a.record.Baseline.Known, Commands: a.deliverable.Plan.Checks, Dir: a.workspaceDir(),
		ReadOnly: c.job.ReadOnly, Mounts: c.program.Mounts(), Ports: []int{relay.Port},
	}
	for _, dep := range a.deliverable.Plan.Dependencies {
		if dep.Kind == toolchain.KindCommand {
			req.Commands = append(slices.Clip(req.Commands), dep.Value)
		}
	}
	if err := a.brief(ctx, c, &req); err != nil {
		return c, err
	}
	if c.site = req; c.Advisory() {
		if err := a.saveManifest(); err != nil {
			return c, err
		}
		return c, c.Confirm(ctx)
	}
	if a.env, err = environment.Open(ctx, a.repo, a.settings, req); err != nil {
		return c, err
	}
	s.warnOfRules(ctx, a)
	if withheld := a.env.View.Withheld; len(withheld) > 0 {
		c.job.Context += "\nThese tracked files are withheld from you; do not create them: " + fault.Some(withheld) + ".\n"
	}
	if pointers := a.env.View.Pointers; len(pointers) > 0 {
		c.job.Context += "\nThese are Git LFS pointers, whose content is not available; leave them as they are: " + fault.Some(pointers) + ".\n"
		s.notify(a.task.Ref(a.deliverable)+" sees only LFS pointers for "+fault.Some(pointers), next.Do("run 'git lfs pull' to fetch their content"))
	}
	if _, err := c.program.Probe(ctx, a.env.Box); err != nil {
		return c, err
	}
	if err := cmp.Or(toolchain.Probe(ctx, a.env.Box, a.deliverable.Plan.Checks, a.deliverable.Plan.Dependencies), a.saveManifest()); err != nil {
		return c, err
	}
	listing.Wait()
	if notice := unseenNotice(ctx, a.repo, a.task.Ref(a.deliverable), a.head, a.record.Baseline, uncommitted); notice != "" {
		log.Note(notice)
		s.notify(notice)
	}
	return c, c.Confirm(ctx)
}
