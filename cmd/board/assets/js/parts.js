// Small parts that several views share.

import {explain} from './advice.js';
import {live} from './api.js';
import {h} from './dom.js';
import {cost, duration, secondsSince} from './format.js';
import {count, t, word} from './i18n.js';
import {label, spent, tone} from './standing.js';

export const badge = (look, text) => h(`span.badge.${look}`, text);

export const state = d => badge(tone(d), label(d));

export const facts = (...items) => h('div.facts', items.flat().filter(Boolean).map(item => h('span', item)));

export const lines = (added, removed) => h('span.lines', h('span.plus', `+${added}`), ' ', h('span.minus', `−${removed}`));

export const alert = (message, look = 'bad') => message && h(`div.alert.${look}`, {role: 'alert'}, message);

export const empty = (...content) => h('div.empty', content);

// loaded shows a resource through view once it has come, and any error beside what it last held.
export const loaded = ({value, error}, view) =>
  [alert(explain(error)), value ? view(value) : !error && h('div.empty.loading', t('Loading…'))];

// choice is a row of buttons of which one is pressed. Options are [value, text].
export const choice = (name, options, current, choose) => h('div.choice', {role: 'group', 'aria-label': name},
  options.map(([value, text]) => h('button', {type: 'button', 'aria-pressed': value === current, onclick: () => choose(value)}, text)));

// progress shows a task's deliverables by state, in words and, while it is open, as a bar.
export function progress(task) {
  const order = ['good', 'ready', 'busy', 'bad', 'warn', 'idle'];
  const sorted = task.deliverables.toSorted((a, b) => order.indexOf(tone(a)) - order.indexOf(tone(b)));
  const groups = [...Map.groupBy(sorted, label)];
  const words = (text, all) => sorted.length > 1 ? `${all.length} ${text}` : text;
  if (task.closed) return facts(groups.map(([text, all]) => badge(tone(all[0]), words(text, all))));
  return h('div.progress',
    h('div.bar', {'aria-hidden': true}, groups.map(([, all]) => h(`span.${tone(all[0])}`, {style: {'flex-grow': all.length}}))),
    facts(groups.map(([text, all]) => words(text, all))));
}

// measures lists what is known of a deliverable's size, checks, time and cost.
export function measures(d) {
  const started = d.state === 'running' && live.activity[d.id]?.started, spend = spent([d]);
  return [
    d.stat && [count(d.stat.files, '{0} file', '{0} files'), ' ', lines(d.stat.added, d.stat.removed)],
    d.checks === 'passed' && h('span.plus', t('checks passed')),
    d.checks === 'unchecked' && d.stat && t('unchecked'),
    d.out_of_scope && h('span.minus', t('{0} outside the scope', d.out_of_scope)),
    d.attempts > 1 && t('{0} attempts', d.attempts),
    d.attempts && duration(started ? secondsSince(started) : d.seconds),
    spend.requests && cost(spend),
  ].filter(Boolean).map(item => h('span', item));
}

// doing is a worker's latest step, while it has one.
export function doing(d) {
  const now = live.activity[d.id];
  return now && tone(d) === 'busy' && h('span.doing', word(now.action));
}

// findings lists what a reviewer found wrong.
export const findings = all => all && h('ul.items', all.map(f => h('li',
  badge(['high', 'blocker'].includes(f.severity) ? 'bad' : 'warn', word(f.severity)),
  h('div.what', h('div.prose', f.problem), facts(h('code', f.deliverable), f.file && h('code', f.line ? `${f.file}:${f.line}` : f.file), f.fix && t('Fix: {0}', f.fix))))));
