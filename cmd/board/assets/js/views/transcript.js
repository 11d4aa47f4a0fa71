// An attempt's transcript, which follows its worker unless the reader has scrolled up.

import {explain} from '../advice.js';
import {follow} from '../api.js';
import {h, memo, set} from '../dom.js';
import {count, language, t, word} from '../i18n.js';
import {alert, empty} from '../parts.js';

const SHOWN = 500; // the latest entries, until all are asked for
const FOLDED = 6; // lines of a tool's answer

export function transcriptView(id) {
  const log = follow(id);
  const entries = log.entries.filter(entry => entry.text && entry.kind !== 'think');
  const hidden = log.whole ? 0 : Math.max(0, entries.length - SHOWN);
  if (log.ended && !entries.length) return alert(explain(log.error)) || empty(t('There is no transcript, or it has expired.'));
  return h('ol.transcript', {
    tabindex: 0, 'aria-label': t('Transcript'),
    onscroll: ({target}) => { log.away = target.scrollHeight - target.scrollTop - target.clientHeight > 40; },
    after: box => { if (!log.away && log.drawn !== entries.length) box.scrollTop = box.scrollHeight; log.drawn = entries.length; },
  },
  hidden > 0 && h('li', {key: 'earlier'}, h('button', {onclick: set(() => { log.whole = true; })}, t('Show {0} earlier entries', hidden))),
  entries.slice(hidden).map((entry, i) => memo(entry, [language], () => line(entry, hidden + i))),
  !log.ended && h('li.working', {key: 'working'}, h('span.who'), h('span.badge.busy', t('Working…'))));
}

function line(entry, key) {
  const who = {say: t('worker'), call: entry.tool, output: '', message: t('feedback'), note: t('note')}[entry.kind] ?? word(entry.kind);
  const rows = entry.text.trimEnd().split('\n');
  const folded = entry.kind === 'output' && rows.length > FOLDED + 1;
  return h('li', {key, class: `${{say: 'say', call: 'call', output: 'answer'}[entry.kind] ?? 'remark'}${entry.failed ? ' failed' : ''}`},
    h('span.who', {title: new Date(entry.at).toLocaleTimeString(language)}, who),
    h('div.text', folded
      ? [rows.slice(0, FOLDED).join('\n'), h('details', h('summary', count(rows.length - FOLDED, '{0} more line', '{0} more lines')), rows.slice(FOLDED).join('\n'))]
      : rows.join('\n')));
}
