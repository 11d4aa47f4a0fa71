package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

const crowd = 64

// BenchmarkCrowd compares 64 workers at once with one. Each gets two replies, of 2 s each.
func BenchmarkCrowd(b *testing.B) {
	u := harness.NewUser(b, scripted.FromBrief)
	u.Large()
	timeRun(u)
	run := func(workers int) []string {
		var plan strings.Builder
		for i := range workers {
			fmt.Fprintf(&plan, "[[deliverables]]\nscope = 'notes/%d'\nbrief = '''Add a note\n@sleep 2s\n$ mkdir -p notes; echo note >notes/%[1]d'''\n", i)
		}
		u.Write("../plan.toml", plan.String())
		return []string{"run", "-w", "--max-workers", strconv.Itoa(crowd), "--plan", "../plan.toml"}
	}
	samples := map[int][]time.Duration{}
	for range 3 {
		for _, workers := range []int{1, crowd} {
			samples[workers] = append(samples[workers], u.Time("dst", run(workers)...))
			u.Run("dst", "cancel")
		}
	}
	one, all := harness.Median(samples[1]), harness.Median(samples[crowd])
	ratio := float64(all) / float64(one)
	harness.Goal(b, "64 workers at once", fmt.Sprintf("%s, %.2f x one worker (%s)", ms(all), ratio, ms(one)), "1.5 x", ratio <= 1.5)

	// Memory and disk are read in a run of their own, once every worker has written its file.
	state := filepath.Join(u.Home, ".local", "state")
	idle, asked := diskKiB(u, state), len(u.Provider.Requests())
	cmd := u.Start(u.Command("dst", run(crowd)...))
	for deadline := time.Now().Add(time.Minute); len(u.Provider.Requests()) < asked+2*crowd && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	memory, sandboxes := treeMemoryKiB(cmd.Process.Pid)
	disk := diskKiB(u, state) - idle
	if err := cmd.Wait(); err != nil || sandboxes != crowd {
		b.Fatalf("%d sandboxes were measured; the run ended with %v", sandboxes, err)
	}
	each := float64(memory) / 1024 / crowd
	harness.Goal(b, "64 workers, memory", fmt.Sprintf("%.1f MiB each (PSS, with the supervisor's share)", each), "10 MiB", each <= 10)
	harness.Goal(b, "64 workers, disk", fmt.Sprintf("%d KiB each, where the tree has %d MiB", disk/crowd, diskKiB(u, u.Dir)>>10), "not the tree", disk/crowd < 1024)
	b.ReportMetric(float64(all), "ns/op")
}

func diskKiB(u harness.User, dir string) int {
	n, _ := strconv.Atoi(u.Run("sh", "-c", `du -sk "$0" 2>/dev/null | cut -f1`, dir))
	return n
}

// treeMemoryKiB adds up the proportional set sizes of a process and its descendants.
func treeMemoryKiB(pid int) (total, sandboxes int) {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if _, rest, ok := strings.Cut(string(rollup), "\nPss:"); ok {
		total, _ = strconv.Atoi(strings.Fields(rest)[0])
	}
	if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "init\n" && total > 0 {
		sandboxes++
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			n, _ := strconv.Atoi(child)
			memory, more := treeMemoryKiB(n)
			total, sandboxes = total+memory, sandboxes+more
		}
	}
	return total, sandboxes
}
