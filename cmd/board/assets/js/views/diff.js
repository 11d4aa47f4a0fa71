// What a result changes, file by file. Writes outside the scope come first, and are marked.

import {command} from '../advice.js';
import {read} from '../api.js';
import {h, memo, redraw, set} from '../dom.js';
import {language, t} from '../i18n.js';
import {alert, badge, choice, empty, lines, loaded} from '../parts.js';

const OPEN_LINES = 1500; // files start folded once so many lines are on show
const ABSENT = '000000', LINK = '120000';

export function diffView(id, detail) {
  const dropped = detail.attempt.dropped?.map(({path, reason}) => alert(t('Left out of the result: {0} ({1})', path, reason), 'warn'));
  const outside = new Set(detail.files?.filter(file => file.out_of_scope).map(file => file.path));
  const stray = file => outside.has(file.path) || outside.has(file.from);
  const wide = innerWidth >= 900, split = wide && localStorage.diff === 'split';
  return [dropped, loaded(read(`diff/${id}`, {fixed: true}), files => {
    if (!files.length) return empty(t('This result changes no file.'));
    let room = OPEN_LINES;
    return [
      h('div.heading',
        h('div.facts', h('span', t('Scope'), ' ', detail.plan.scope?.map(entry => h('code.chip', entry)))),
        wide && choice(t('Diff layout'), [['unified', t('Unified')], ['split', t('Side by side')]], split ? 'split' : 'unified', layout => {
          localStorage.diff = layout;
          redraw();
        })),
      files.toSorted((a, b) => Number(stray(b)) - Number(stray(a))).map(file => {
        const size = file.hunks?.reduce((sum, hunk) => sum + hunk.lines.length, 0) ?? 0;
        file.open ??= size <= room && (room -= size) >= 0;
        return memo(file, [file.open, split, language, stray(file)], () => fileView(file, stray(file), split, id));
      }),
    ];
  })];
}

function fileView(file, stray, split, id) {
  const {old_mode: was, new_mode: is} = file;
  const status = {A: t('added'), D: t('deleted'), R: t('renamed')}[file.status];
  const mode = is === LINK ? t('symbolic link') : is !== ABSENT && is !== (was === ABSENT ? '100644' : was) && t('mode {0}', is);
  const twoSided = split && was !== ABSENT && is !== ABSENT;
  return h('section.file', {key: file.path, class: stray && 'stray'},
    h('button.name', {'aria-expanded': file.open, onclick: set(() => { file.open = !file.open; })},
      h('code', (file.from ? `${file.from} → ${file.path}` : file.path).replaceAll('\n', '\\n')),
      stray && badge('bad', t('outside the scope')), status && badge('idle', status), mode && badge('warn', mode),
      lines(file.added, file.removed)),
    file.open && [
      file.binary && empty(t('A binary file; its content is not shown.')),
      file.hunks && h('div.code', {class: twoSided && 'split'}, file.hunks.map(hunk =>
        [h('div.hunk', hunk.header), blocks(hunk).map(twoSided ? sideBySide : unified)])),
      file.cut && alert([t('This is too long to show whole. In a terminal, run:'), ' ', command({verb: 'diff', refs: [id]})], 'warn'),
    ]);
}

// blocks numbers a hunk's lines, and groups them: {same}, or {removed, added} for one change.
function blocks(hunk) {
  const all = [];
  let {old: before, new: after} = hunk, last;
  for (const line of hunk.lines) {
    const sign = line[0], text = line.slice(1);
    if (sign === '\\') {
      last.unended = true;
    } else if (sign === ' ') {
      all.push({same: last = {text, before: before++, after: after++}});
    } else {
      if (!all.at(-1)?.added) all.push({removed: [], added: []});
      if (sign === '-') all.at(-1).removed.push(last = {text, before: before++, look: 'removed'});
      else all.at(-1).added.push(last = {text, after: after++, look: 'added'});
    }
  }
  for (const {removed, added} of all) {
    if (removed && removed.length === added.length) removed.forEach((line, i) => markChange(line, added[i]));
  }
  return all;
}

// markChange marks the words between what two lines start and end with in common.
function markChange(...pair) {
  const [a, b] = pair.map(line => line.text.match(/\w+|./gsu) ?? []), shorter = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  if (3 * (start + end) < shorter) return; // they are hardly the same line
  [a, b].forEach((words, i) => {
    const stop = words.length - end;
    pair[i].marked = [words.slice(0, start).join(''), stop > start && h('mark', words.slice(start, stop).join('')), words.slice(stop).join('')];
  });
}

const number = (line, side) => h('span.number', {class: line?.look, 'aria-hidden': true}, line?.[side]);

const text = line => line
  ? h({added: 'ins', removed: 'del'}[line.look] ?? 'span', {class: `text ${line.look ?? ''}`},
    line.marked ?? line.text, line.unended && h('span.unended', t('no newline at the end')))
  : h('span.text.gap');

const unified = ({same, removed, added}) => (same ? [same] : [...removed, ...added]).map(line => [number(line, 'before'), number(line, 'after'), text(line)]);

const sideBySide = ({same, removed = [same], added = [same]}) => Array.from({length: Math.max(removed.length, added.length)},
  (_, i) => [number(removed[i], 'before'), text(removed[i]), number(added[i], 'after'), text(added[i])]);
