package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// stopGrace is how long a cancelled command has to end before its box is killed.
const stopGrace = 2 * time.Second

// Box is a running sandbox.
type Box struct {
	bwrap     *exec.Cmd
	stderr    bytes.Buffer // bubblewrap's and init's own; commands cannot reach it
	init      *channel
	listeners map[int]net.Listener
	closing   sync.Once
	life      context.Context // ends when the box closes, with the reason as its cause
	end       context.CancelCauseFunc
}

// Start starts a box and returns once it can run commands. The box dies with this process.
func Start(ctx context.Context, spec Spec) (*Box, error) {
	began := time.Now()
	b, err := start(ctx, spec)
	slog.LogAttrs(ctx, slog.LevelDebug, "sandbox start", slog.String("dir", spec.Dir), slog.Int("mounts", len(spec.Mounts)),
		slog.Int("ports", len(spec.Ports)), slog.Bool("ok", err == nil), slog.Duration("took", time.Since(began)))
	return b, err
}

func start(ctx context.Context, spec Spec) (*Box, error) {
	spec.Limits.Processes = cmp.Or(spec.Limits.Processes, DefaultProcesses)
	spec.Limits.Memory = cmp.Or(spec.Limits.Memory, DefaultMemory)
	b := &Box{listeners: map[int]net.Listener{}}
	b.life, b.end = context.WithCancelCause(context.Background())
	writable, err := b.launch(spec)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, b.Close)()
	if err := b.setUp(spec); err != nil {
		b.Close()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		cause := ErrUnavailable
		if b.bwrap.ProcessState.ExitCode() == exitNoOverlay {
			cause = ErrNoOverlay
		}
		return nil, fmt.Errorf("%w: %s", cause, b.lastWords(err))
	}
	if len(writable) > 0 {
		go b.guardDisk(writable, time.Now(), freeSpace(writable[0]))
	}
	return b, nil
}

// launch starts bubblewrap, and returns the host directories that the box can add to.
func (b *Box) launch(spec Spec) ([]string, error) {
	if auditArch() == 0 {
		return nil, fmt.Errorf("%w: %s processors are not supported", ErrUnavailable, runtime.GOARCH)
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf("%w: bubblewrap (bwrap) is not installed", ErrUnavailable)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	l := launch{args: []string{bwrap}, files: []*os.File{os.NewFile(uintptr(pair[1]), "init")}}
	defer func() { closeAll(l.files) }()
	if b.init, err = newChannel(os.NewFile(uintptr(pair[0]), "host")); err != nil {
		return nil, err
	}
	if err = l.describe(spec, self); err == nil {
		err = b.spawn(l, self)
	}
	if err != nil {
		b.init.Close()
	}
	return l.writable, err
}

func (b *Box) spawn(l launch, self string) error {
	cause := ErrUnavailable
	b.bwrap = &exec.Cmd{Path: l.args[0], Args: l.args, SysProcAttr: &syscall.SysProcAttr{}}
	if len(l.overlays) > 0 {
		b.bwrap, cause = mounterCommand(self, l.overlays, l.args), ErrNoOverlay
	}
	b.bwrap.SysProcAttr.Setpgid = true // Ctrl-C is for the host to handle
	b.bwrap.Env, b.bwrap.ExtraFiles, b.bwrap.Stderr = []string{}, l.files, &b.stderr
	if err := sealInherited(); err != nil {
		return err
	}
	if err := b.bwrap.Start(); err != nil {
		return fmt.Errorf("%w: %w", cause, err)
	}
	return nil
}

// sealInherited keeps the descriptors that our own parent left open out of every box.
var sealInherited = sync.OnceValue(func() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd >= firstExtraFD {
			unix.CloseOnExec(fd)
		}
	}
	return err
})

func (b *Box) setUp(spec Spec) error {
	env := append([]string{"HOME=" + Home, "PATH=" + SystemPath, "USER=worker", "LOGNAME=worker", "LANG=C.UTF-8"}, spec.Env...)
	if err := b.init.send(order{Env: env, Ports: spec.Ports, Limits: spec.Limits}); err != nil {
		return err
	}
	files, err := b.init.receive(new(answer))
	if err != nil {
		return err
	}
	defer closeAll(files)
	for i, f := range files {
		if b.listeners[spec.Ports[i]], err = net.FileListener(f); err != nil {
			return err
		}
	}
	return nil
}

// Listener accepts the connections made to one of Spec.Ports inside the box.
// Whoever serves it closes it.
func (b *Box) Listener(port int) net.Listener { return b.listeners[port] }

// Run runs c to its end and returns its exit status: 128 plus the signal if one
// killed it. Processes that c leaves behind live until the box closes.
func (b *Box) Run(ctx context.Context, c Command) (int, error) {
	s, err := connect(c)
	if err != nil {
		return 0, err
	}
	defer s.finish()
	err = b.init.send(order{Args: c.Args, Env: c.Env, Self: c.Self, Terminal: c.Terminal != nil}, s.inside...)
	s.handedOver()
	var a answer
	// If init has ended, it may have said why; that is still there to be read.
	if err == nil || errors.Is(err, syscall.EPIPE) {
		a, err = b.await(ctx)
	}
	switch {
	case a.Limit != "":
		return 0, fmt.Errorf("%w: %s", ErrLimit, a.Limit)
	case errors.Is(context.Cause(b.life), ErrLimit):
		return 0, context.Cause(b.life)
	case ctx.Err() != nil:
		return a.Exit, context.Cause(ctx)
	case err != nil:
		b.Close()
		return 0, fmt.Errorf("the sandbox ended early: %s", b.lastWords(err))
	case a.Error != "":
		return a.Exit, errors.New(a.Error)
	}
	return a.Exit, nil
}

// await reads the running command's answer, and hurries it along once ctx ends.
func (b *Box) await(ctx context.Context) (a answer, err error) {
	answered := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-answered:
			return
		case <-ctx.Done():
			_ = b.init.send(order{Cancel: true}) // on failure the box is gone, as wanted
		}
		select {
		case <-answered:
		case <-time.After(stopGrace):
			b.Close()
		}
	})
	_, err = b.init.receive(&a)
	close(answered)
	watcher.Wait()
	return a, err
}

// Close ends every process in the box, and returns when none can write any more.
func (b *Box) Close() { b.stop(nil) }

func (b *Box) stop(cause error) {
	b.closing.Do(func() {
		b.end(cause)
		b.init.Close()
		kill := time.AfterFunc(stopGrace, func() { _ = b.bwrap.Process.Kill() })
		defer kill.Stop()
		_ = b.bwrap.Wait() // how it ended matters only to callers that have seen a failure
	})
}

// lastWords is what bubblewrap or init printed before it ended, or else err.
func (b *Box) lastWords(err error) string {
	first, _, _ := strings.Cut(strings.TrimSpace(b.stderr.String()), "\n")
	return cmp.Or(first, err.Error())
}
