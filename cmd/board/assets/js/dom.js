// Views are functions that describe elements; this module makes the page match
// them, changing only what differs so that focus, selection and scrolling stay.
// A string is always a text node: nothing here parses markup.

const SVG = 'http://www.w3.org/2000/svg';
const TYPED = ['value', 'checked']; // the user changes these too, so only the element knows what they are

// h describes an element, such as h('a.button', {href}, 'Open'). Besides
// attributes it takes onEVENT, style, value, checked, key (its identity among
// siblings) and after (called with the element once it is drawn).
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const props = children[0]?.constructor === Object ? children.shift() : {};
  return new Node(tag, {...props, class: [...classes, props.class].filter(Boolean).join(' ') || null}, children);
}

class Node {
  constructor(tag, props, children) {
    this.tag = tag;
    this.props = props;
    this.children = children.flat(Infinity).filter(child => child || child === 0);
  }
}

// visible spells out the characters that could hide or reorder text.
const visible = text => String(text).replace(
  /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
  c => c === '\r' ? '␍' : `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

const drawn = new WeakMap(); // what each DOM node last showed

function patchChildren(parent, children, afterwards) {
  const identity = (node, counts) => {
    const name = node instanceof Node ? `${node.tag} ${node.props.key ?? ''}` : '';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  };
  const before = new Map(), after = new Map();
  const spare = new Map([...parent.childNodes].map(dom => [identity(drawn.get(dom), before), dom]));
  const wanted = children.map(child => {
    const id = identity(child, after), dom = spare.get(id) ?? create(child, parent);
    spare.delete(id);
    return dom;
  });
  spare.forEach(dom => dom.remove());
  let place = parent.firstChild;
  wanted.forEach((dom, i) => {
    patch(dom, children[i], afterwards);
    if (dom === place) place = dom.nextSibling;
    else parent.insertBefore(dom, place);
  });
}

function create(node, parent) {
  if (!(node instanceof Node)) return document.createTextNode('');
  return document.createElementNS(node.tag === 'svg' ? SVG : parent.namespaceURI, node.tag);
}

function patch(dom, node, afterwards) {
  const old = drawn.get(dom);
  if (old === node) return;
  drawn.set(dom, node);
  if (!(node instanceof Node)) {
    dom.data = visible(node);
    return;
  }
  patchChildren(dom, node.children, afterwards);
  for (const name in {...old?.props, ...node.props}) {
    const value = node.props[name], was = old?.props[name];
    if (name === 'after') afterwards.push(() => value?.(dom, !old));
    else if (name === 'key' || value === (TYPED.includes(name) ? dom[name] : was)) continue;
    else if (TYPED.includes(name) || name.startsWith('on')) dom[name] = value;
    else if (name === 'style') for (const rule in {...was, ...value}) dom.style.setProperty(rule, value?.[rule] ?? '');
    else if (value == null || value === false && !name.startsWith('aria-')) dom.removeAttribute(name);
    else dom.setAttribute(name, value);
  }
}

let draw, due = false;

// mount keeps root showing view(), and calls done after each drawing.
export function mount(root, view, done) {
  draw = () => {
    const afterwards = [];
    due = false;
    patchChildren(root, h('div', view()).children, afterwards);
    afterwards.forEach(call => call());
    done();
  };
  draw();
}

// redraw draws the page again, once for all that changes together.
export function redraw() {
  if (!due) setTimeout(draw);
  due = true;
}

// set returns a handler that changes some state and redraws.
export const set = change => event => {
  change(event);
  redraw();
};

const remembered = new WeakMap();

// memo returns what build last gave for owner, while inputs are the same.
export function memo(owner, inputs, build) {
  const last = remembered.get(owner);
  if (!last || inputs.some((input, i) => input !== last.inputs[i])) remembered.set(owner, {inputs, node: build()});
  return remembered.get(owner).node;
}
