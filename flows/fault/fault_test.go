package fault_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/land"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/project"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
)

func TestReportsHaveAKindAndAdvice(t *testing.T) {
	inner := fault.Conflict.Errorf("it moved").Next(next.Status.On())
	for _, tt := range []struct {
		err    error
		kind   fault.Kind
		advice string
	}{
		{errors.New("odd"), fault.Internal, ""},
		{fault.Setup.Wrap(context.Canceled), fault.Interrupted, ""},
		{fault.Setup.Wrap(inner), fault.Conflict, "Run 'git dst status'"},
		{fault.Setup.Errorf("launch: %w", inner), fault.Setup, "Run 'git dst status'"},
		{fault.WithNext(inner, next.Doctor.On()), fault.Conflict, "Run 'git dst doctor'"},

		{project.ErrNoCommits, fault.Setup, "Run 'git add' and 'git commit' first"},
		{ledger.ErrVersion, fault.Setup, "Upgrade git dst"},
		{fault.WithNext(ledger.ErrVersion, next.Do("wait")), fault.Setup, "Wait"},
		{fault.Setup.Wrap(sandbox.ErrLinkInTheWay), fault.Setup, "Remove the link, or share the path that it leads to"},
		{&clone.PackError{Dir: "/c", Err: errors.New("bad object")}, fault.Internal, "Run 'git -C /c fsck' to see whether it is damaged"},
		{&land.JournalError{File: "/d/j", Edits: "/d/e", Dir: "/d"}, fault.Internal, "Take any edits that your files lack from /d/e, and remove /d"},
		{&toolchain.MissingError{}, fault.Internal, "Install what is missing.\n" +
			"If it is installed, run 'git dst config set sandbox.mounts DIR' to share its directory, and name it by its full path"},

		{fault.Worker.Wrap(syscall.ENOSPC), fault.Setup, "Make room on that disk, and try again"},
		{fs.ErrPermission, fault.Setup, "Make that path readable and writable, and try again"},
		{fault.BadInput.Wrap(fs.ErrPermission), fault.BadInput, ""},
	} {
		err := fmt.Errorf("step: %w", tt.err)
		want := err.Error()
		if tt.advice != "" {
			want += ".\n" + tt.advice
		}
		if got := fault.ReportOf(err); got.Kind != tt.kind || got.Problem != err.Error() || got.Message != want {
			t.Errorf("got  %s: %q\nwant %s: %q", got.Kind, got.Message, tt.kind, want)
		}
	}
}

func TestALongListIsCut(t *testing.T) {
	if got, want := fault.Some([]string{"a", "b", "c", "d", "e", "f", "g"}), "a, b, c, d, e and 2 more"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
