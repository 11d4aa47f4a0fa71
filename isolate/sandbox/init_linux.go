package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func init() {
	// Orphans are handed to the main thread. Keeping it for reap alone lets
	// os/exec wait for its own children undisturbed.
	if os.Args[0] == initPath {
		runtime.LockOSThread()
	}
}

// Main must be the first call of any program that starts boxes. In a process
// that was started as part of a box it does that job and exits; otherwise it
// returns at once. Commands with Self set run self, inside the box's PID 1.
func Main(self func(ctx context.Context, stdin io.Reader, stdout io.Writer) error) {
	switch os.Args[0] {
	case mounterName:
		fmt.Fprintln(os.Stderr, mountAndExec(os.Args[1:]))
		os.Exit(exitNoOverlay)
	case initPath:
		if os.Getpid() != 1 {
			os.Exit(1)
		}
		// With every signal caught, nothing in the box can end its PID 1.
		signals := make(chan os.Signal, 1)
		signal.Notify(signals)
		go func() {
			if err := serve(self); !errors.Is(err, io.EOF) {
				fmt.Fprintln(os.Stderr, err)
			}
			syscall.Exit(0)
		}()
		reap(signals)
	}
}

func reap(signals <-chan os.Signal) {
	for range signals {
		for pid := 1; pid > 0; {
			pid, _ = unix.Wait4(-1, nil, unix.WNOHANG|unix.WNOTHREAD, nil)
		}
	}
}

// serve sets the box up, and then obeys the host.
func serve(self func(context.Context, io.Reader, io.Writer) error) error {
	host, err := newChannel(os.NewFile(firstExtraFD, "host"))
	if err != nil {
		return err
	}
	if err := setUp(host); err != nil {
		return err
	}
	return obey(host, self, func(signal unix.Signal) {
		_ = unix.Kill(-1, signal) // it fails if there is no other process
	})
}

// obey carries out the host's orders until it hangs up.
func obey(host *channel, self func(context.Context, io.Reader, io.Writer) error, signalAll func(unix.Signal)) error {
	cancel := func() {}
	for {
		var o order
		files, err := host.receive(&o)
		if o.Signal != 0 {
			signalAll(o.Signal)
			continue
		}
		cancel()
		if err != nil {
			return err
		}
		if o.Cancel {
			continue
		}
		ctx, stop := context.WithCancel(context.Background())
		cancel = stop
		go func() {
			var a answer
			var err error
			if o.Self {
				err = self(ctx, files[0], files[1])
			} else {
				a.Exit, err = execute(ctx, o, files)
			}
			if err != nil {
				a = answer{Exit: 1, Error: err.Error()}
			}
			closeAll(files)
			_ = host.send(a) // if the host is gone, receive ends us
		}()
	}
}

func setUp(host *channel) error {
	var o order
	if _, err := host.receive(&o); err != nil {
		return err
	}
	for _, variable := range o.Env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("set %q: %w", name, err)
		}
	}
	disk := freeSpace(".").bytes
	if err := confine(o.Limits, disk); err != nil {
		return err
	}
	var listeners []*os.File
	for _, port := range o.Ports {
		l, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			return err
		}
		f, err := l.File()
		l.Close()
		if err != nil {
			return err
		}
		listeners = append(listeners, f)
	}
	defer closeAll(listeners)
	go func() {
		_ = host.send(answer{Limit: watch(o.Limits, disk)})
		syscall.Exit(1)
	}()
	return host.send(answer{}, listeners...)
}

func execute(ctx context.Context, o order, files []*os.File) (int, error) {
	cmd := exec.CommandContext(ctx, o.Args[0], o.Args[1:]...)
	cmd.Env = append(os.Environ(), o.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = files[0], files[1], files[2]
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: o.Terminal}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
