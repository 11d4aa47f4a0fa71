// The dialog that accepts results. An override gets its box once there is a reason
// for it: either what is known of the results, or a refusal whose advice names it.

import {has, valuesOf} from './advice.js';
import {ask, change, checkbox, textField} from './dialog.js';
import {h} from './dom.js';
import {t} from './i18n.js';
import {seen, tone} from './standing.js';

/** @import {Action, Offer} from './advice.js' */

// Each override has the name of its option in advice, and of its field in the request.
const overrides = () => [
  {
    option: 'allow-failed', field: 'failed', concerns: d => tone(d) !== 'ready' || d.disputed,
    text: t('Take it although it failed its checks, is unfinished or stale, or a reviewer objects'),
  },
  {option: 'allow-out-of-scope', field: 'out_of_scope', concerns: d => d.out_of_scope, text: t('Take the writes outside the scope')},
  {option: 'ignored', field: 'ignored', concerns: d => d.ignored, text: t('Take the ignored files in the scope')},
  {option: 'conflicts', field: 'conflicts', concerns: () => false, text: t('Write conflict markers')},
];

// Advice names a file by way of the top of the work tree, from wherever the board was started.
const fromTop = file => file.replace(/^(\.\.\/)+/, '').replaceAll('\n', '\\n');

/**
 * @param {{id: string, deliverables: any[]}} target
 * @param {Offer} offer has the buttons for advice that leads elsewhere
 */
export function accept({id, deliverables}, offer) {
  /** @type {Action[]} */
  const advised = []; // the ways to accept that refusals have named so far
  const files = () => [...new Set(advised.flatMap(action => valuesOf(action, 'allow')))];
  const fileField = file => `allow:${file}`;
  const isRetry = action => action.verb === 'accept' && action.refs?.every(ref => ref === id || deliverables.some(d => d.id === ref));
  const commits = values => !!values.commit && !values.conflicts; // markers are never committed
  let sent;

  function retry(action) {
    const needsMore = overrides().some(o => has(action, o.option) && !sent[o.field]) || valuesOf(action, 'allow').some(file => !sent.allow.includes(file));
    if (needsMore) return t('tick what you allow above, and accept again');
    return sent.commit && !has(action, 'commit', 'm') ? t('untick the commit, and accept again') : t('accept again');
  }

  ask({
    title: t('Accept {0}?', id), verb: t('Accept'),
    offer: action => isRetry(action) ? h('span', retry(action)) : offer(action),
    content: values => [
      h('p', t('The changes are merged into your work tree. Your own edits are kept.')),
      id !== deliverables[0].id && h('p.mono', deliverables.map(d => d.name).join(', ')),
      !values.conflicts && checkbox(values, 'commit', t('Commit them too')),
      commits(values) && deliverables.length === 1 && textField(values, 'message', t('Commit message'), 'input', {placeholder: deliverables[0].title}),
      overrides().filter(o => deliverables.some(o.concerns) || advised.some(action => has(action, o.option))).map(o => checkbox(values, o.field, o.text)),
      files().map(file => checkbox(values, fileField(file), h('span', t('Take the change to'), ' ', h('code', fromTop(file))))),
    ],
    async submit(values) {
      sent = {
        ...Object.fromEntries(overrides().map(o => [o.field, !!values[o.field]])),
        allow: files().filter(file => values[fileField(file)]),
        commit: commits(values), message: commits(values) ? values.message : '', seen: seen(deliverables),
      };
      await change(`accept/${id}`, sent, t('Accepted {0}', id)).catch(refusal => {
        advised.push(...refusal.actions.filter(isRetry));
        throw refusal;
      });
    },
  });
}
