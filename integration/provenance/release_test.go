package provenance_test

import (
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// released returns a project with its GitHub: v1, whose policy forbids workers
// the directory secure; a prerelease; and v2, an annotated tag with assets.
func released(t *testing.T) (repo, *gitHub) {
	r := newRepo(t)
	r.Write(".dst.toml", "[verify]\nforbid = ['secure']\n")
	r.Sh(`git add .; git commit -qm base; git tag v1; git init -q --bare -b main ../site/o/r; git remote add origin ../site/o/r; git dst hooks install --git`)
	r.insert("a.go", 0, function("first"), "--commit")
	r.Sh(`git tag v2-rc1; git commit -q --allow-empty -m more; git tag -am v2 v2; git push -q origin main --tags`)
	g := serve(r.stranger("site/o/r"))
	g.releases = []release{
		{tag: "v2", assets: map[string]string{
			"a.tgz": "A", "b.zip": "B", "c.deb": "C", "checksums.txt.sig": "signature",
			"checksums.txt": fmt.Sprintf("\uFEFF%X *./a.tgz\r\nSHA256 (b.zip) = %x\r\n", sha256.Sum256([]byte("A")), sha256.Sum256([]byte("B"))),
			"c.deb.sha512":  fmt.Sprintf("%x\n", sha512.Sum512([]byte("C"))),
		}},
		{tag: "v2-rc1", prerelease: true},
		{tag: "v1"},
	}
	return r.with("GITHUB_API_URL="+g.url, "GITHUB_TOKEN="+token), g
}

func TestReleaseVerify(t *testing.T) {
	t.Parallel()
	r, g := released(t)
	const verify = `git dst release verify --repo o/r `
	r.Contains(r.Sh(verify+`v2`), "Release v2 of o/r, since v1", "✓ tag v2", "✓ a.tgz", "✓ b.zip", "✓ c.deb", "intact, 8 of 8 lines", "2 checked")
	r.Contains(r.Sh(verify+`v2-rc1`), "Prerelease v2-rc1 of o/r, since v1")
	r.Contains(r.Sh(verify+`v1 --json`), `"ok": true`, `"commits_total": 1`)
	r.Contains(r.Sh(`git -c remote.a.url=git@example.com:o/r.git -c branch.main.pushRemote=a dst release verify --offline v1`), "of o/r, the first")
	r.Contains(r.Sh(`git dst release verify --repo o/old v2`), "✓ a.tgz")
	g.change(func() { g.releases = append(g.releases, slices.Repeat([]release{{tag: "v1"}}, 10)...) })
	r.Contains(r.Exits(66, verify+`v3`), "no release")
	r.Contains(r.Exits(66, `git dst release verify --repo o/other v2`), "does not show o/other")
	r.Contains(r.Exits(64, `git dst release verify --repo ../x v2`), "--repo OWNER/NAME")
	r.Contains(r.with("GITHUB_TOKEN=wrong").Exits(78, verify+`v2`), "Bad credentials")

	sound := g.releases[0].assets
	for want, spoil := range map[string]func(map[string]string){
		"✗ a.tgz: its checksum is":        func(assets map[string]string) { assets["a.tgz"] = "evil" },
		"✗ c.deb: its checksum is":        func(assets map[string]string) { assets["c.deb"] = "" },
		"✗ extra: no checksum":            func(assets map[string]string) { assets["extra"] = "evil" },
		"✗ b.zip: it has a checksum, but": func(assets map[string]string) { delete(assets, "b.zip") },
		"✗ checksums.txt: line 1":         func(assets map[string]string) { assets["checksums.txt"] = "<html>" },
	} {
		assets := maps.Clone(sound)
		spoil(assets)
		g.change(func() { g.releases[0].assets = assets })
		r.Contains(r.Exits(65, verify+`v2`), want)
	}

	g.change(func() { g.releases[0] = release{tag: "v2", draft: true} })
	r.Contains(r.Sh(verify+`v2`), "Draft v2")
	r.Contains(r.with("GITHUB_TOKEN=").Exits(66, verify+`v2`), "to see a draft")
	r.Contains(r.Exits(65, `git tag -f v2 HEAD^;`+verify+`v2`), "✗ tag v2: is ")
	r.Contains(r.Exits(78, `git tag -d v1;`+verify+`v2`), "git fetch --tags")
}

func TestReleaseVerifyWaitsOutRateLimits(t *testing.T) {
	t.Parallel()
	r, g := released(t)
	primary := func(wait time.Duration) func(http.ResponseWriter) {
		return func(w http.ResponseWriter) {
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", fmt.Sprint(time.Now().Add(wait).Unix()))
			refuse(w, http.StatusForbidden, "API rate limit exceeded")
		}
	}
	secondary := func(w http.ResponseWriter) {
		w.Header().Set("Retry-After", "0")
		refuse(w, http.StatusTooManyRequests, "You have exceeded a secondary rate limit")
	}
	outage := func(w http.ResponseWriter) { refuse(w, http.StatusBadGateway, "Server Error") }
	g.change(func() { g.refusals = append(g.refusals, primary(0), secondary, outage) })
	r.Sh(`git dst release verify --repo o/r v2`)
	g.change(func() { g.refusals = append(g.refusals, primary(time.Hour)) })
	r.Contains(r.Exits(75, `git dst release verify --repo o/r v2`), "rate limit lifts in")
}

func TestReleaseVerifyTracesASquashThroughItsPullRequest(t *testing.T) {
	t.Parallel()
	r, g := released(t)
	r.Sh(`git checkout -qb topic; mkdir secure; touch secure/keep; git add .; git commit -qm one; git commit -q --allow-empty -m two`)
	r.insert("secure/b.go", 0, function("second"), "--commit")
	// So little is left of the worker's lines that content alone would not find them.
	r.Sh(`sed -i '/"second"/d' secure/b.go; git commit -qam rewrite; git push -q --no-verify origin topic:refs/pull/1/head
		git checkout -q main; git merge -q --squash topic; git -c core.hooksPath=/dev/null commit -qm 'Squashed (#1)'
		git tag v3; git push -q --no-verify origin main v3; git clone -q ../site/o/r ../ci`)
	g.change(func() {
		g.releases = append([]release{{tag: "v3"}}, g.releases...)
		g.pulls = []pull{{"v2..refs/pull/1/head", r.Sh(`git rev-parse HEAD`)}}
	})
	const verify = `git dst fetch; git dst release verify --repo o/r v3`
	ci := r.stranger("ci")
	r.Contains(ci.Exits(65, verify), "since v2", "missing-receipt")
	r.Sh(`git push -q origin topic`)
	r.Sh(`git push -q origin :topic`)
	if out := ci.Exits(65, verify); !strings.Contains(out, "forbidden-path") || strings.Contains(out, "missing-receipt") {
		t.Error(out)
	}
	r.Contains(ci.Sh(`git dst verify --waive HEAD --reason 'Read by hand';`+verify), "waived by")
}
