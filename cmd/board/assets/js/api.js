// What the page knows of the server. A view reads what it needs as it is drawn;
// whatever is on show is read again when the server says that the ledger changed.

import {redraw} from './dom.js';
import {t} from './i18n.js';

// Refusal is why something was not read or changed.
export class Refusal extends Error {
  /** @param {import('./advice.js').Problem} report */
  constructor({kind, problem, actions = []}) {
    super(problem);
    this.kind = kind;
    this.problem = problem;
    this.actions = actions;
  }
}

async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal({problem: t('The board does not answer. Run git dst board, and open the URL that it prints.')});
  });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

// post asks for a change. It throws a Refusal if that is not made.
export const post = (path, body = {}) =>
  request(path, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)}).finally(refresh);

const held = new Map(); // by path
const used = new Set(); // in this drawing

function hold(path, start) {
  used.add(path);
  if (!held.has(path)) held.set(path, start());
  return held.get(path);
}

// release forgets what the latest drawing did not use.
export function release() {
  for (const [path, thing] of held) {
    if (used.has(path)) continue;
    thing.close?.();
    held.delete(path);
  }
  used.clear();
}

// read returns {value, error, load}, with no value or error until the first answer. What is fixed is read once.
export const read = (path, {fixed = false} = {}) => hold(path, () => {
  const resource = {fixed};
  let latest = Promise.resolve(), waiting = false;
  // Loads take turns, and all that are asked for during one share the next.
  resource.load = () => {
    if (waiting) return latest;
    waiting = true;
    return latest = latest.then(() => {
      waiting = false;
      return request(path);
    }).then(value => Object.assign(resource, {value, error: null}), error => Object.assign(resource, {error})).then(redraw);
  };
  resource.load();
  return resource;
});

function refresh() {
  for (const thing of held.values()) {
    if (!thing.fixed || thing.error) thing.load?.();
  }
}

// follow returns {entries, ended, error} of a transcript, which grows while its worker runs.
export function follow(id) {
  if (document.hidden) return {entries: []};
  return hold(`transcript/${id}`, () => {
    const source = new EventSource(`/api/transcript/${id}`);
    const log = {entries: /** @type {object[]} */ ([]), close: () => source.close()};
    source.onopen = () => { log.entries = []; }; // each connection starts from the top
    listen(source, 'entry', entry => log.entries.push(entry));
    listen(source, 'end', error => {
      Object.assign(log, {ended: true, error});
      source.close();
    });
    return log;
  });
}

function listen(source, name, handle) {
  source.addEventListener(name, event => {
    handle(JSON.parse(event.data));
    redraw();
  });
}

// live has the state of the connection, and what each running worker is doing, by ID.
export const live = {lost: false, activity: {}};

let events;

// connect listens for changes while the page can be seen: a browser allows a
// server only six connections, among all its tabs.
export function connect() {
  events?.close();
  redraw();
  if (document.hidden) return;
  events = new EventSource('/api/events');
  listen(events, 'ledger', refresh);
  listen(events, 'activity', activity => { live.activity = activity; });
  events.onopen = events.onerror = event => {
    live.lost = event.type === 'error';
    redraw();
  };
}
