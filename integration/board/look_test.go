package board

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// illegible lays out graphs of many shapes and sizes, and lists what is wrong with them.
const illegible = `import('/assets/js/layout.js').then(({layOut}) => {
	let seed = 1;
	const random = n => (seed = seed * 48271 % 2147483647) % n;
	const shapes = {
		apart: i => [], chain: i => [i - 1], tree: i => [i - 1 >> 1],
		fan: (i, n) => i < n - 1 ? [0] : [...Array(i).keys()],
		tangle: i => Array.from({length: random(3)}, () => random(i)),
	};
	const faults = [], path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
	const within = (b, x, y) => x > b.x + 1 && x < b.x + b.width - 1 && y > b.y + 1 && y < b.y + b.height - 1;
	for (const [shape, needs] of Object.entries(shapes)) for (const n of [1, 2, 7, 30, 100]) for (const width of [330, 1130]) {
		const nodes = Array.from({length: n}, (_, i) => ({name: i, needs: i ? [...new Set(needs(i, n))] : []}));
		const {boxes, edges, height} = layOut(nodes, width, {least: 104, most: 200, height: 50}), all = [...boxes.values()];
		const check = (ok, fault) => ok || faults.push([shape, n, width, fault].join(' '));
		check(all.length === n && edges.length === nodes.flatMap(node => node.needs).length, 'is incomplete');
		check(all.every(b => b.width >= 104 && b.x > -.1 && b.x + b.width < width + .1 && b.y >= 0 && b.y + b.height <= height), 'does not fit');
		check(all.every(a => all.every(b => a === b || Math.abs(a.x - b.x) >= a.width || Math.abs(a.y - b.y) >= a.height)), 'overlaps');
		check(edges.every(e => boxes.get(e.to).x > boxes.get(e.from).x || boxes.get(e.to).y > boxes.get(e.from).y), 'runs backwards');
		check(edges.every(e => {
			path.setAttribute('d', e.path);
			const length = path.getTotalLength();
			return [.1, .3, .5, .7, .9].map(part => path.getPointAtLength(part * length)).every(({x, y}) => !all.some(b => within(b, x, y)));
		}), 'has an edge behind a node');
	}
	return faults.join('\n');
})`

func TestGraphs(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	var tree strings.Builder
	for i := range 100 {
		if fmt.Fprintf(&tree, "[[deliverables]]\nid = 'n%d'\nbrief = 'Study it'\n", i); i > 0 {
			fmt.Fprintf(&tree, "needs = 'n%d'\n", (i-1)/2)
		}
	}
	id := u.register(tree.String())
	p := u.open()
	equal(t, "faults of layout", eval[string](p, illegible), "")

	p.visit("/task/" + id)
	p.count(".node", 100)
	p.click(".node[name=n20]")
	p.sees(".deliverable h2", "n20")
	lit := "[...document.querySelectorAll('.node.lit')].map(node => node.name).sort().join(' ')"
	equal(t, "the chain", eval[string](p, lit), "n0 n1 n20 n4 n41 n42 n83 n84 n85 n86 n9")
	p.count(".edge.lit", 10)
	p.press(kb.ArrowUp + kb.Enter)
	p.until("document.activeElement.matches('.node[aria-pressed=true]:not([name=n20])')")
	p.press(kb.Escape)
	p.count(".row.part", 100)
}

func TestHistoryAndCharts(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	u.closeTask()
	p := u.open()
	p.visit("/routing")
	p.sees("li.family", "1 of 1 accepted")
	p.until("document.querySelector('.range').offsetWidth > 100") // one case says little

	u.RepeatLatestTask(24)
	p.visit("/")
	p.do(chromedp.Reload())
	p.sees("#closed li:first-child", "Chore number 23")
	p.count("#closed .row", 10)
	p.click("[name=older]")
	p.sees("#closed li:first-child", "Chore number 13")
	p.click("[name=older]")
	p.sees("#closed li:last-child", "Change the greeting")
	p.count("#closed .row", 5)
	p.fill("[type=search]", " number  CHORE 17")
	p.sees("#closed .rows", "Chore number 17") // an ID may have those digits too
	p.count(".pager", 0)

	p.click("nav [href='#/routing']")
	p.sees("li.family", "25 of 25 accepted")
	p.sees(".total", "$0.21") // 25 tasks at $0.0084
	p.count(".columns li", 30)
}

func TestLanguagesThemesAndNarrowScreens(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	long := strings.Repeat("unbroken", 30)
	id := u.run("--scope", long, "--check", "echo "+long, long+"\n$ echo "+long+" | tee "+long)
	plan := u.register(staged)
	p := u.open()
	p.do(chromedp.EmulateViewport(390, 800))

	p.visit("/plan/" + plan)
	p.fill("h1 input", "Typed before the switch")
	background := "getComputedStyle(document.documentElement).backgroundColor"
	light := eval[string](p, background)
	for _, language := range []struct{ tag, save string }{{"zh-CN", "保存"}, {"en", "Save"}} {
		p.click("[name=language]")
		p.click("[name=theme]")
		p.sees("html[lang="+language.tag+"] [name=save]", language.save)
		p.sees("h1 input", "Typed before the switch")
		p.until("(%s === %q) === %t", background, light, language.tag == "en")

		for _, view := range []struct{ address, tab, shown string }{
			{"/", "", "#open .row"}, {"/routing", "", ".chart"}, {"/task/" + plan, "", ".row.part"},
			{"/task/" + id, "changes", ".code"}, {"/task/" + id, "transcript", ".say"}, {"/task/" + id, "checks", ".output"}, {"/task/" + id, "brief", ".terms"},
			{"/plan/" + plan, "", ".form"},
		} {
			if p.visit(view.address); view.tab != "" {
				p.click("#tab-" + view.tab)
			}
			p.until("document.querySelector(%q)", view.shown)
			p.until("(root => root.scrollWidth <= root.clientWidth)(document.documentElement)")
		}
	}
}
