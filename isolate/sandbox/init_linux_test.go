package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// inProcess is a box's init without the box: it runs a test's own commands, and only reports signals.
type inProcess struct {
	*testing.T
	host    *channel
	signals chan unix.Signal
	ended   chan error
}

func startInit(t *testing.T, self func(context.Context, io.Reader, io.Writer) error) inProcess {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	var ends [2]*channel
	for i, fd := range pair {
		if ends[i], err = newChannel(os.NewFile(uintptr(fd), "end")); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { ends[i].Close() })
	}
	p := inProcess{t, ends[0], make(chan unix.Signal, 1), make(chan error, 1)}
	go func() { p.ended <- obey(ends[1], self, func(signal unix.Signal) { p.signals <- signal }) }()
	return p
}

// order gives an order that starts a command, and returns the command's output.
func (p inProcess) order(o order) io.Reader {
	p.Helper()
	output, inside, err := os.Pipe()
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { output.Close() })
	if err := errors.Join(p.host.send(o, inside, inside, inside), inside.Close()); err != nil {
		p.Fatal(err)
	}
	return output
}

func (p inProcess) answer() (a answer) {
	p.Helper()
	if _, err := p.host.receive(&a); err != nil {
		p.Fatal(err)
	}
	return a
}

func TestInitAnswersHowACommandEnded(t *testing.T) {
	p := startInit(t, func(context.Context, io.Reader, io.Writer) error { return errors.New("no job") })
	shell := func(script string) order {
		return order{Args: []string{"sh", "-c", script}, Env: []string{"GIVEN=yes"}}
	}
	for _, test := range []struct {
		order  order
		output string
		want   answer
	}{
		{shell("echo $GIVEN; echo also >&2; exit 3"), "yes\nalso\n", answer{Exit: 3}},
		{shell("kill -TERM $$"), "", answer{Exit: 128 + 15}},
		{order{Args: []string{"/absent"}}, "", answer{Exit: 1, Error: "fork/exec /absent: no such file or directory"}},
		{order{Self: true}, "", answer{Exit: 1, Error: "no job"}},
	} {
		output, _ := io.ReadAll(p.order(test.order))
		if got := p.answer(); got != test.want || string(output) != test.output {
			t.Errorf("%q printed %q and ended %+v", test.order.Args, output, got)
		}
	}
}

func TestCancellingEndsACommandWithItsChildren(t *testing.T) {
	p := startInit(t, nil)
	output := p.order(order{Args: []string{"sh", "-c", "sleep 600 & echo; wait"}})
	_, err := output.Read(make([]byte, 1))
	if err := errors.Join(err, p.host.send(order{Cancel: true})); err != nil {
		t.Fatal(err)
	}
	// The output ends only when the child, which has it open too, is gone.
	if _, err := io.ReadAll(output); err != nil || p.answer().Exit != 128+9 {
		t.Errorf("it was not killed: %v", err)
	}
}

func TestASignalLeavesTheCommandRunningAndHangingUpDoesNot(t *testing.T) {
	running := make(chan context.Context)
	p := startInit(t, func(ctx context.Context, _ io.Reader, _ io.Writer) error {
		running <- ctx
		<-ctx.Done()
		return nil
	})
	p.order(order{Self: true})
	command := <-running
	if err := p.host.send(order{Signal: unix.SIGSTOP}); err != nil {
		t.Fatal(err)
	}
	if signal := <-p.signals; signal != unix.SIGSTOP || command.Err() != nil {
		t.Errorf("signal %v, and the command: %v", signal, command.Err())
	}
	p.host.Close()
	if err := <-p.ended; !errors.Is(err, io.EOF) || command.Err() == nil {
		t.Errorf("init ended with %v, and the command with %v", err, command.Err())
	}
}

func TestAnOrderThatIsTooLargeIsNotSent(t *testing.T) {
	err := startInit(t, nil).host.send(order{Args: []string{strings.Repeat("x", maxMessage)}})
	if err == nil || !strings.Contains(err.Error(), "128 KiB") {
		t.Errorf("got %v", err)
	}
}

// This process alone has several threads and more than a MiB.
func TestWatchNamesTheLimitThatWasPassed(t *testing.T) {
	for want, limits := range map[string]Limits{
		"it ran more than 1 processes and threads": {Processes: 1, Memory: 1 << 60},
		"it used more than 1 MiB of memory":        {Processes: 1 << 30, Memory: 1 << 20},
	} {
		if got := watch(limits, 0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
