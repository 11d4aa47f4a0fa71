// Where a dependency graph's nodes and edges go. Nodes sit on a grid, in ranks,
// each after all that it needs; edges keep to the gaps, so none passes behind a
// node. Ranks run left to right if they fit the width, and otherwise downwards.

const LANE = 14; // between the nodes of a rank

// layOut places nodes, which are {name, needs} with each after those it needs.
// It returns {height, boxes: Map(name → {x, y, width, height}), edges: [{from, to, path}]}.
export function layOut(nodes, width, {least, most, height}) {
  const needed = new Set(nodes.flatMap(node => node.needs));
  const linked = node => node.needs.length > 0 || needed.has(node.name);
  const perRow = Math.max(1, Math.floor((width + LANE) / (least + LANE)));
  const ranks = inRanks(nodes.filter(linked));
  const rows = Math.min(8, Math.max(0, ...ranks.map(rank => rank.length)));

  const gap = 48, lineCount = slots => ranks.reduce((sum, rank) => sum + Math.ceil(rank.length / slots), 0);
  const across = lineCount(rows) * (least + gap) - gap <= width;
  const slots = across ? rows : Math.min(perRow, Math.max(...ranks.map(rank => rank.length)));
  const lines = lineCount(slots);
  const nodeWidth = Math.min(most, across ? (width + gap) / lines - gap : (width + LANE) / slots - LANE);

  // "Along" is the direction of the edges, and "aside" is the other.
  const [along, aside] = across ? [nodeWidth, height] : [height, nodeWidth];
  const step = along + (across ? gap : 36), pitch = aside + LANE;
  const margin = Math.max(0, (width - (across ? lines * step - gap : slots * pitch - LANE)) / 2);
  const point = (a, b) => across ? [margin + a, b] : [margin + b, a];

  const cells = place(ranks, slots), boxes = new Map(), edges = [];
  for (const node of ranks.flat()) {
    const to = cells.get(node.name), [x, y] = point(to.line * step, to.slot * pitch);
    boxes.set(node.name, {x, y, width: nodeWidth, height});
    for (const need of node.needs) {
      edges.push({from: need, to: node.name, path: route(cells.get(need), to, {along, aside, step, pitch, point})});
    }
  }

  const loners = nodes.filter(node => !linked(node)), perLine = Math.min(perRow, loners.length);
  const top = Math.max(-2 * LANE, ...[...boxes.values()].map(box => box.y + height)) + 2 * LANE;
  const lonerWidth = Math.min(most, (width + LANE) / perLine - LANE), left = (width + LANE - perLine * (lonerWidth + LANE)) / 2;
  loners.forEach((node, i) => boxes.set(node.name, {
    x: left + i % perLine * (lonerWidth + LANE), y: top + Math.floor(i / perLine) * (height + LANE), width: lonerWidth, height,
  }));
  return {boxes, edges, height: Math.max(...[...boxes.values()].map(box => box.y + height))};
}

// inRanks groups nodes by the length of the longest chain that leads to them.
function inRanks(nodes) {
  const depth = new Map(), ranks = [];
  for (const node of nodes) {
    depth.set(node.name, Math.max(-1, ...node.needs.map(need => depth.get(need))) + 1);
    (ranks[depth.get(node.name)] ??= []).push(node);
  }
  return ranks;
}

// place gives each node a slot near those it needs, which keeps edges short and
// uncrossed. A rank with too many nodes is dealt out over several lines.
function place(ranks, slots) {
  const cells = new Map();
  const wish = node => node.needs.length ? node.needs.reduce((sum, need) => sum + cells.get(need).slot, 0) / node.needs.length : (slots - 1) / 2;
  let line = 0;
  for (const rank of ranks) {
    const sorted = rank.toSorted((a, b) => wish(a) - wish(b)), lines = Math.ceil(rank.length / slots);
    for (let hand = 0; hand < lines; hand++, line++) {
      let free = 0;
      sorted.filter((_, i) => i % lines === hand).forEach((node, i, nodes) => {
        const rivals = nodes.slice(i).filter(other => wish(other) === wish(node)).length;
        const slot = Math.min(Math.max(free, Math.floor(wish(node) - (rivals - 1) / 2)), slots - (nodes.length - i));
        cells.set(node.name, {line, slot});
        free = slot + 1;
      });
    }
  }
  return cells;
}

// route draws an edge: a curve to the next line, or through a lane past the lines between.
function route(from, to, {along, aside, step, pitch, point}) {
  const curve = (a0, b0, a1, b1) => `C${point((a0 + a1) / 2, b0)} ${point((a0 + a1) / 2, b1)} ${point(a1, b1)}`;
  const start = [from.line * step + along, from.slot * pitch + aside / 2], end = [to.line * step - 6, to.slot * pitch + aside / 2];
  const tip = `L${point(end[0] + 1, end[1])}`;
  if (to.line === from.line + 1) return `M${point(...start)}${curve(...start, ...end)}${tip}`;
  const lane = (to.slot + (from.slot < to.slot ? 0 : 1)) * pitch - LANE / 2;
  const enter = [(from.line + 1) * step, lane], leave = [(to.line - 1) * step + along, lane];
  return `M${point(...start)}${curve(...start, ...enter)}L${point(...leave)}${curve(...leave, ...end)}${tip}`;
}

// chain returns a node's name with all that it needs, and all that need it, as two sets.
export function chain(nodes, name) {
  const before = new Set([name]), after = new Set([name]);
  for (const node of nodes.toReversed()) if (before.has(node.name)) node.needs.forEach(need => before.add(need));
  for (const node of nodes) if (node.needs.some(need => after.has(need))) after.add(node.name);
  return [before, after];
}
