// One deliverable of a staged plan, as a summary that unfolds into a form.

import {h, set} from '../dom.js';
import {list} from '../format.js';
import {t, word} from '../i18n.js';
import {chain} from '../layout.js';
import {alert, facts} from '../parts.js';

// A plan's other fields are shown as they are, and kept.
const EDITED = ['id', 'brief', 'kind', 'executor', 'scope', 'checks', 'acceptance', 'needs', 'role', 'model', 'effort'];

// What a plan takes as it is written for work that has no role.
const PLAIN_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

export const titleOf = d => (d.brief ?? '').split('\n')[0];

export function stagedView(d, {plan, nodes, ui, catalog, chosen}) {
  const open = ui.open.has(d.id), others = Object.entries(d).filter(([field]) => !EDITED.includes(field));
  const chips = items => items?.filter(Boolean).map(item => h('code.chip', item));
  const reveal = card => {
    if (ui.reveal !== d.id) return;
    ui.reveal = null;
    card.scrollIntoView({block: 'nearest'});
  };
  return h('div.staged.card', {key: d.id, id: `staged-${d.id}`, class: ui.selected === d.id && 'selected', after: reveal},
    h('button.summary', {'aria-expanded': open, onclick: set(() => open ? ui.open.delete(d.id) : ui.open.add(d.id))},
      h('div.what', h('b', h('code', d.id), ' ', titleOf(d)),
        facts(d.kind && word(d.kind), d.executor && d.executor !== 'worker' && word(d.executor),
          !open && [d.role, d.model ?? chosen?.model, d.needs?.length && t('Needs {0}', list(d.needs)), d.scope && h('span', chips(d.scope)), d.checks && h('span', chips(d.checks))],
          others.map(([field, value]) => h('code.chip', `${field} = ${JSON.stringify(value)}`))))),
    alert(chosen?.problem),
    open && h('div.form',
      h('div.column', briefFields(d), entries(d, 'acceptance', t('Criteria'), t('What must be true of the result'))),
      h('div.column',
        entries(d, 'scope', t('Scope'), t('A path that it may change')),
        entries(d, 'checks', t('Checks'), t('A command that must succeed')),
        needs(d, nodes),
        d.executor !== 'coordinator' && h('div.models', modelFields(d, catalog)),
        plan.deliverables.length > 1 && h('div.actions.end', h('button.danger', {name: 'remove', onclick: set(() => remove(plan, d))}, t('Remove'))))));
}

const field = (name, control) => h('label.field', h('span', name), control);

// A brief's first line is its title.
function briefFields(d) {
  // Read at each keystroke: typing can outrun the redraw.
  const rest = () => (d.brief ?? '').slice(titleOf(d).length + 1);
  const write = (title, body) => { d.brief = body ? `${title}\n${body}` : title; };
  return [
    field(t('Title'), h('input', {name: 'title', value: titleOf(d), oninput: set(e => write(e.target.value, rest()))})),
    field(t('Brief'), h('textarea.brief', {name: 'brief', rows: 6, value: rest(), oninput: set(e => write(titleOf(d), e.target.value))})),
  ];
}

// entries edits a list, with always one blank entry to type the next into.
function entries(d, name, text, placeholder) {
  const items = d[name]?.at(-1) === '' ? d[name] : [...d[name] ?? [], ''];
  const write = (i, value) => {
    const wrote = items.some(Boolean);
    d[name] = items.with(i, value);
    // A worker's kind follows from whether it has a scope, which the server works out anew.
    if (name === 'scope' && d.executor !== 'coordinator' && wrote !== d.scope.some(Boolean)) delete d.kind;
  };
  return h('div.field', {role: 'group', 'aria-label': text}, h('span', text), items.map((value, i) => h(value.includes('\n') ? 'textarea' : 'input', {
    name, value, class: name !== 'acceptance' && 'mono', spellcheck: String(name === 'acceptance'), 'aria-label': `${text} ${i + 1}`,
    placeholder: i === items.length - 1 ? placeholder : null, oninput: set(e => write(i, e.target.value)),
  })));
}

function needs(d, nodes) {
  const chosen = d.needs ?? [], [, after] = chain(nodes, d.id);
  const possible = nodes.filter(node => !after.has(node.name) && !chosen.includes(node.name));
  return chosen.length + possible.length > 0 && h('div.field', {role: 'group', 'aria-label': t('Needs')}, h('span', t('Needs')), h('div.actions',
    chosen.map(name => h('button.need', {key: name, 'aria-label': t('Stop needing {0}', name), onclick: set(() => { d.needs = chosen.filter(need => need !== name); })}, h('code', name), '×')),
    possible.length > 0 && h('select', {name: 'needs', value: '', 'aria-label': t('Add a dependency'), onchange: set(e => { d.needs = [...chosen, e.target.value]; })},
      h('option', {key: '', selected: true, disabled: true, value: ''}, t('Add a dependency')), possible.map(node => h('option', {key: node.name, value: node.name}, node.name)))));
}

// modelFields offer the catalog's roles, the models of the role's provider, and the efforts of the model.
function modelFields(d, catalog) {
  const role = catalog?.roles.find(({name}) => name === d.role) ?? catalog;
  const {provider} = catalog?.roles.find(({name}) => name === (d.role || 'worker')) ?? {}; // a model alone implies that role
  const models = catalog?.providers.find(({name}) => name === provider)?.models ?? [];
  const levels = models.find(model => model.id === (d.model || role.model))?.efforts ?? [];
  const efforts = d.role || d.model ? levels : levels.filter(level => PLAIN_EFFORTS.includes(level));
  const menu = (name, text, fallback, options) => field(text, h('select', {name, value: d[name] ?? '', onchange: set(e => { d[name] = e.target.value; })},
    h('option', {key: '', value: ''}, fallback),
    [...new Set([...options, d[name]])].filter(Boolean).map(option => h('option', {key: option, value: option}, option))));
  const inherited = value => value ? t('Default ({0})', value) : t('Default');
  return [
    menu('role', t('Role'), t('None'), catalog?.roles.filter(({kind}) => kind === 'subagent').map(({name}) => name) ?? []),
    menu('model', t('Model'), inherited(role?.model), models.map(model => model.id)),
    menu('effort', t('Effort'), inherited(role?.effort), efforts),
  ];
}

function remove(plan, gone) {
  plan.deliverables = plan.deliverables.filter(d => d !== gone);
  for (const d of plan.deliverables) d.needs &&= d.needs.filter(need => need !== gone.id);
}
