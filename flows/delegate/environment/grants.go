package environment

import (
	"cmp"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/isolate/sandbox"
)

// grants returns the mounts and variables that the user's own settings add.
func (e *Environment) grants() (mounts []sandbox.Mount, env []string, err error) {
	granted := e.settings.Sandbox
	for i, path := range append(slices.Clip(granted.Mounts), granted.Sockets...) {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, fault.Setup.Errorf("the settings share a path with the sandbox: %w", err).Next(next.Do("correct sandbox.mounts or sandbox.sockets"))
		}
		for _, private := range []string{settings.ConfigDir(), repo.StateDir()} {
			if a, b := realPath(private)+"/", strings.TrimSuffix(realPath(path), "/")+"/"; strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
				return nil, nil, fault.Setup.Errorf("sharing %s would show workers %s", path, private).Next(next.Do("name a narrower path in the sandbox settings"))
			}
		}
		mount := sandbox.Mount{Source: path, Target: path}
		if i < len(granted.Mounts) && info.IsDir() {
			mount.Kind = sandbox.CopyOnWrite
		}
		mounts = append(mounts, mount)
	}
	for _, variable := range granted.Env {
		name, _, hasValue := strings.Cut(variable, "=")
		for _, p := range e.settings.Providers {
			if name == p.KeyEnv && !hasValue {
				return nil, nil, fault.Setup.Errorf("%s holds the key for %s, which no sandbox may have", name, p.Name).Next(next.Do("remove it from sandbox.env"))
			}
		}
		if value, set := os.LookupEnv(name); hasValue {
			env = append(env, variable)
		} else if set {
			env = append(env, name+"="+value)
		}
	}
	return mounts, env, nil
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

// forwardPorts joins each granted port in the sandbox to the host's.
func (e *Environment) forwardPorts() {
	for _, port := range e.settings.Sandbox.Ports {
		listener := e.box.Listener(port)
		e.stopped = append(e.stopped, func() { listener.Close() })
		go func() {
			for {
				inside, err := listener.Accept()
				if err != nil {
					return
				}
				go forward(inside, net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
			}
		}()
	}
}

func forward(inside net.Conn, address string) {
	defer inside.Close()
	outside, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer outside.Close()
	go func() {
		_, _ = io.Copy(outside, inside)
		_ = outside.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(inside, outside)
}

func (e *Environment) startService(ctx context.Context) error {
	if e.settings.Sandbox.Service == "" {
		return nil
	}
	return e.runSetup(ctx, "sandbox.service", e.settings.Sandbox.Service)
}
