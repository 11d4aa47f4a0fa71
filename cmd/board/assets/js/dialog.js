// Asking before a change, and telling what came of it.

import {explain} from './advice.js';
import {post} from './api.js';
import {h, redraw, set} from './dom.js';
import {t} from './i18n.js';
import {alert} from './parts.js';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} verb what the button that confirms says
 * @property {boolean} [danger]
 * @property {Record<string, any>} [values] what has been typed and ticked
 * @property {(values: Record<string, any>) => unknown} content the fields that edit the values
 * @property {(values: Record<string, any>) => Promise<unknown>} submit
 * @property {import('./advice.js').Offer} [offer] the controls for the advice in a refusal
 */

/** @type {Question & {key: number} | null} */
let asking = null;
let asked = 0;
let notices = [];

// tell shows a notice, which is what view returns. Good news goes by itself.
export function tell(view, tone = 'good') {
  const notice = {view, tone};
  notices.push(notice);
  if (tone === 'good') setTimeout(dismiss(notice), 5000);
  redraw();
}

const dismiss = notice => set(() => { notices = notices.filter(other => other !== notice); });

// change posts a change, and tells of its success and its warnings.
export async function change(path, body, success) {
  const outcome = await post(path, body);
  tell(() => success);
  outcome.warnings?.forEach(warning => tell(() => explain(warning), 'warn'));
  return outcome;
}

/**
 * Opens a dialog. If submitting it is refused, the refusal is shown there, with all that was typed.
 * @param {Question} question
 */
export function ask(question) {
  asking = {key: ++asked, values: {}, ...question};
  redraw();
}

export const checkbox = (values, name, text) => h('label.check', {key: name},
  h('input', {type: 'checkbox', name, checked: !!values[name], onchange: set(e => { values[name] = e.target.checked; })}), text);

export const textField = (values, name, text, tag = 'input', props = {}) => h('label.field', {key: name}, h('span', text),
  h(tag, {name, value: values[name] ?? '', oninput: e => { values[name] = e.target.value; }, ...props}));

async function send(q, event) {
  event.preventDefault();
  if (q.busy) return;
  const box = event.target.closest('dialog');
  Object.assign(q, {busy: true, error: null});
  redraw();
  await q.submit(q.values).then(() => box.close(), error => {
    q.error = error;
    if (!box.open) tell(() => explain(error), 'bad');
  });
  q.busy = false;
  redraw();
}

const dialog = q => h('dialog', {
  key: q.key, 'aria-labelledby': 'question',
  after: (box, fresh) => fresh && box.showModal(),
  onclose: set(() => { if (asking === q) asking = null; }),
  onkeydown: e => e.key === 'Enter' && (e.ctrlKey || e.metaKey) ? e.currentTarget.firstChild.requestSubmit() : undefined,
}, h('form', {onsubmit: e => send(q, e)},
  h('h2', {id: 'question'}, q.title),
  q.content(q.values),
  alert(explain(q.error, q.offer)),
  h('div.actions.end',
    h('button', {type: 'button', onclick: e => e.target.closest('dialog').close()}, t('Back')),
    h('button', {type: 'submit', class: q.danger ? 'danger solid' : 'solid', 'aria-busy': !!q.busy}, q.busy ? t('Working…') : q.verb))));

// overlays is the open dialog and the notices.
export const overlays = () => [
  asking && dialog(asking),
  h('div.notices', {key: 'notices', role: 'status'}, notices.map(notice =>
    h(`div.notice.${notice.tone}`, h('div', notice.view()), h('button.quiet', {'aria-label': t('Dismiss'), onclick: dismiss(notice)}, '×')))),
];
