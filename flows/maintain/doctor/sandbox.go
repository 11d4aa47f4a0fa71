package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/isolate/sandbox"
)

const installBubblewrap = "install bubblewrap 0.8 or later"

func allowNamespaces() next.Action {
	return next.SandboxInstall.On().Saying("to allow user namespaces for this program, since AppArmor restricts them")
}

// checkSandbox starts a sandbox as an attempt would.
func checkSandbox(ctx context.Context) Finding {
	box, err := sandbox.Start(ctx, sandbox.Spec{})
	if err != nil {
		return found("sandbox", Failure, err.Error(), sandboxFix(err.Error())...)
	}
	box.Close()
	version, _ := exec.CommandContext(ctx, "bwrap", "--version").Output() // it has just run
	return Finding{Name: "sandbox", Status: OK, Detail: strings.TrimSpace(string(version))}
}

// sandboxFix says what to do about a sandbox that does not start. Bubblewrap tells its reasons apart only in its words.
func sandboxFix(problem string) []next.Action {
	switch {
	case runtime.GOOS != "linux":
		return []next.Action{next.Do("use Linux, in a virtual machine or WSL 2")}
	case !installed("bwrap"):
		return []next.Action{next.Setup.On().With(next.WithSandbox), next.Do("install the package bubblewrap")}
	case strings.Contains(problem, "Unknown option"):
		return []next.Action{next.Do(installBubblewrap)}
	case strings.Contains(problem, "setuid mode"):
		return []next.Action{next.Do("install a bubblewrap that is not setuid, and allow unprivileged user namespaces")}
	case appArmorRestricts():
		return []next.Action{allowNamespaces()}
	}
	return []next.Action{next.Do("allow unprivileged user namespaces: see the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone, or the container's security options")}
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func checkOverlay(ctx context.Context, scratch string) Finding {
	layer := filepath.Join(scratch, "layer")
	err := os.Mkdir(layer, 0o700)
	if err == nil {
		var box *sandbox.Box
		mount := sandbox.Mount{Kind: sandbox.Overlay, Layers: []string{layer}, Source: filepath.Join(scratch, "overlay"), Target: "/probe"}
		if box, err = sandbox.Start(ctx, sandbox.Spec{Mounts: []sandbox.Mount{mount}}); err == nil {
			box.Close()
			return Finding{Name: "workspace", Status: OK, Detail: "overlays"}
		}
	}
	var fix []next.Action
	if needsProfile() {
		fix = append(fix, allowNamespaces())
	}
	return found("workspace", Note, "copies, which take more disk: "+err.Error(), fix...)
}

// Sandbox fails, with the fix, if no sandbox can start.
func Sandbox(ctx context.Context) error {
	if f := checkSandbox(ctx); f.Status != OK {
		return fault.Setup.Errorf("%s", f.Detail).Next(f.Actions...)
	}
	return nil
}
