// Problems, and the server's advice on them. Advice comes as data. An action that the page
// can take becomes one of its controls, and any other becomes a command to copy.

import {h, redraw} from './dom.js';
import {list} from './format.js';
import {meaning, t} from './i18n.js';

/**
 * One way on, as the package flows/fault/next defines it. With no verb, its text is the whole instruction.
 * @typedef {object} Action
 * @property {string} [verb]
 * @property {{name: string, value?: string}[]} [options]
 * @property {string[]} [refs] tasks or deliverables
 * @property {string[]} [args]
 * @property {string} [needs] a blank for the user to fill in
 * @property {string} [text]
 * @property {boolean} [follows] it is done after the action before it, and not instead
 * @property {boolean} [apart] it does not depend on the actions before it
 * @property {string} [lead] words that introduce it
 */

/** @typedef {{kind?: string, problem: string, output?: string, actions?: Action[]}} Problem */

/**
 * Returns the control that takes an action, or nothing if it has none.
 * @typedef {(action: Action) => unknown} Offer
 */

/** @type {(action: Action, name: string) => string[]} */
export const valuesOf = (action, name) => (action.options ?? []).filter(option => option.name === name).map(option => option.value ?? '');

/** @type {(action: Action, ...names: string[]) => boolean} */
export const has = (action, ...names) => names.some(name => valuesOf(action, name).length > 0);

/** @type {(action: Action) => string[]} */
export const subjects = action => action.refs ?? valuesOf(action, 'task');

const quote = word => /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @type {(action: Action) => string} */
export const commandLine = ({verb, options = [], refs = [], args = [], needs}) => [
  'git dst', verb,
  ...options.flatMap(({name, value}) => [`${name.length > 1 ? '--' : '-'}${name}`, value && quote(value)]),
  ...refs, ...args.map(quote), needs && `"${needs}"`,
].filter(Boolean).join(' ');

let copied = '';

async function copy(line) {
  copied = await navigator.clipboard.writeText(line).then(() => line, () => ''); // if it is not allowed, a click selects the line
  redraw();
}

/** @param {Action} action */
export function command(action) {
  const line = commandLine(action);
  return h('span.command', h('code.chip', line),
    h('button', {type: 'button', name: 'copy', onclick: () => copy(line)}, copied === line ? t('Copied') : t('Copy')));
}

const READING = ['show', 'diff', 'log', 'status', 'wait'];

/** @type {Offer} */
function link(action) {
  const refs = subjects(action);
  if (!READING.includes(action.verb ?? '') || action.options || !refs.length && action.verb !== 'status') return null;
  return h('a.button', {href: refs.length ? `#/task/${refs[0]}` : '#/', onclick: e => e.target.closest('dialog')?.close()},
    refs.length ? t('Look at {0}', list(refs)) : t('All tasks'));
}

/** @type {(action: Action, offer?: Offer) => unknown} */
function step(action, offer) {
  if (!action.verb) return h('span', action.text);
  return offer?.(action) || link(action) || [h('span', t('run in a terminal:')), command(action), action.text && h('span', action.text)];
}

/** @param {Action} action */
const joint = action => action.apart ? t('also') : action.follows ? t('then') : t('or');

/** @type {(actions?: Action[], offer?: Offer) => unknown} */
export const advice = (actions, offer) => actions?.length && h('ul.advice', actions.map((action, i) =>
  h('li', h('span.joint', i === 0 ? t('Next') : joint(action)), h('div', action.lead && h('span', action.lead), step(action, offer)))));

/**
 * Shows a problem, which is English, after a sentence for its kind in any other language, and then its advice.
 * @type {(fault?: Problem | null, offer?: Offer) => unknown}
 */
export const explain = (fault, offer) => fault && [
  meaning(fault.kind) && h('div', meaning(fault.kind)), h('div', fault.problem), fault.output && h('pre.output', fault.output), advice(fault.actions, offer),
];
