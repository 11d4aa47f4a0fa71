package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"git-dst/flows/fault"
	"git-dst/isolate/sandbox"
)

const (
	installBubblewrap = "Install bubblewrap 0.8 or later"
	allowNamespaces   = "AppArmor restricts user namespaces. Run 'git dst sandbox install' to allow them for git dst"
)

// checkSandbox starts a sandbox as an attempt would.
func checkSandbox(ctx context.Context) Finding {
	box, err := sandbox.Start(ctx, sandbox.Spec{})
	if err != nil {
		return Finding{"sandbox", Failure, err.Error(), sandboxFix(err.Error())}
	}
	box.Close()
	version, _ := exec.CommandContext(ctx, "bwrap", "--version").Output() // it has just run
	return Finding{Name: "sandbox", Status: OK, Detail: strings.TrimSpace(string(version))}
}

func sandboxFix(problem string) string {
	switch {
	case runtime.GOOS != "linux":
		return "Use Linux, in a virtual machine or WSL 2"
	case !installed("bwrap"):
		return "Run 'git dst setup --with-sandbox', or install the package bubblewrap"
	case strings.Contains(problem, "Unknown option"):
		return installBubblewrap
	case strings.Contains(problem, "setuid mode"):
		return "Install a bubblewrap that is not setuid, and allow unprivileged user namespaces"
	case appArmorRestricts():
		return allowNamespaces
	}
	return "Allow unprivileged user namespaces: see the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone, or the container's security options"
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
	copies := Finding{Name: "workspace", Status: Note, Detail: "copies, which take more disk: " + err.Error()}
	if needsProfile() {
		copies.Fix = allowNamespaces
	}
	return copies
}

// Sandbox fails, with the fix, if no sandbox can start.
func Sandbox(ctx context.Context) error {
	if f := checkSandbox(ctx); f.Status != OK {
		return fault.Setup.Errorf("%s.\n%s", f.Detail, f.Fix)
	}
	return nil
}
