// A task's dependency graph. Selecting a node, or pointing at one, lights its chain.

import {h, redraw, set} from '../dom.js';
import {list} from '../format.js';
import {t} from '../i18n.js';
import {chain, layOut} from '../layout.js';
import {badge} from '../parts.js';

const ROOMY = {least: 156, most: 300, height: 80};
const DENSE = {least: 104, most: 200, height: 50};
const DIRECTIONS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

let width = 1000, pointed = null, revealed = null;

// graph draws nodes, which are {name, title, needs, tone, label}, each after those it needs.
export function graph(nodes, selected, select) {
  const dense = nodes.length > (width < 600 ? 5 : 20);
  const {boxes, edges, height} = layOut(nodes, width, dense ? DENSE : ROOMY);
  const focus = [pointed, selected].find(name => boxes.has(name)), sides = focus && chain(nodes, focus);
  const light = (...names) => sides && (sides.some(side => names.every(name => side.has(name))) ? 'lit' : 'dim');
  const stop = boxes.has(selected) ? selected : nodes[0].name; // Tab stops once; arrows move within

  const node = n => {
    const box = boxes.get(n.name);
    return h(`button.node.${n.tone}`, {
      key: n.name, name: n.name, type: 'button', class: light(n.name), title: `${n.name}: ${n.title}`, tabindex: n.name === stop ? 0 : -1,
      'aria-pressed': n.name === selected, 'aria-description': n.needs.length ? t('Needs {0}', list(n.needs)) : null,
      style: {left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px`},
      onclick: () => select(n.name === selected ? null : n.name),
      onpointerenter: set(e => { pointed = e.pointerType === 'mouse' ? n.name : null; }),
      onpointerleave: set(() => { pointed = null; }),
    }, h('b', n.name), badge(n.tone, n.label), !dense && h('span.title', n.title));
  };
  const arrow = id => h('marker', {id, viewBox: '0 0 6 6', refX: 1, refY: 3, markerWidth: 7, markerHeight: 7, markerUnits: 'userSpaceOnUse', orient: 'auto'},
    h('path', {d: 'M0 0L6 3L0 6z'}));
  const lit = edge => light(edge.from, edge.to);

  return h('div.graph.card', {key: 'graph', class: dense && 'dense', role: 'group', 'aria-label': t('Dependency graph'), onkeydown: e => move(e, boxes, select)},
    h('div.canvas', {style: {height: `${height}px`}, after: canvas => fit(canvas, boxes.get(selected), selected)},
      h('svg', {'aria-hidden': true}, arrow('arrow'), arrow('lit-arrow'),
        edges.toSorted((a, b) => Number(lit(a) === 'lit') - Number(lit(b) === 'lit')).map(edge => h('path.edge', {class: lit(edge), d: edge.path}))),
      nodes.map(node)));
}

// fit lays the graph out again if its width has changed, and scrolls to a new selection.
function fit(canvas, box, selected) {
  const frame = canvas.parentNode;
  if (canvas.clientWidth !== width) {
    width = canvas.clientWidth;
    redraw();
  } else if (selected !== revealed) {
    revealed = selected;
    if (box && (box.y < frame.scrollTop || box.y + 2 * box.height > frame.scrollTop + frame.clientHeight)) frame.scrollTop = box.y - frame.clientHeight / 2 + box.height;
  }
}

// move takes the focus to the nearest node in an arrow key's direction.
function move(event, boxes, select) {
  if (event.key === 'Escape') select(null);
  const direction = DIRECTIONS[event.key], from = boxes.get(event.target.name);
  if (!direction || !from || event.altKey) return;
  event.preventDefault();
  const [dx, dy] = direction;
  const ahead = box => (box.x - from.x) * dx + (box.y - from.y) * dy;
  const distance = box => ahead(box) + 2 * Math.abs((box.x - from.x) * dy + (box.y - from.y) * dx);
  const [nearest] = [...boxes].filter(([, box]) => ahead(box) > 1).sort(([, a], [, b]) => distance(a) - distance(b));
  [...event.currentTarget.querySelectorAll('.node')].find(node => node.name === nearest?.[0])?.focus();
}
