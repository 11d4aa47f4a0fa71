// A staged plan: read it, change it, and then confirm or discard it.

import {command, explain} from '../advice.js';
import {read, Refusal} from '../api.js';
import {ask, change, textField} from '../dialog.js';
import {h, redraw, set} from '../dom.js';
import {draftOf, drop, edited, ordered, rebase, tidy} from '../draft.js';
import {dollars} from '../format.js';
import {count, t, word} from '../i18n.js';
import {alert, badge, facts, loaded} from '../parts.js';
import {graph} from './graph.js';
import {stagedView, titleOf} from './staged.js';

const UNFOLDED = 3; // a plan of up to so many deliverables starts with all open for editing

const editors = new Map(); // by task: {selected, open, saving, refusal}

export function planView(id) {
  const proposal = read(`plan/${id}`);
  // It was confirmed or discarded, here or elsewhere; only unsaved edits keep the editor.
  if (proposal.error?.kind === 'conflict' && !(proposal.value && edited(draftOf(proposal.value)))) {
    location.replace(`#/task/${id}`);
    return null;
  }
  return [h('a.back', {href: '#/'}, t('All tasks')), loaded(proposal, editor)];
}

function editor(proposal) {
  const draft = draftOf(proposal), {plan} = draft, nodes = ordered(plan), catalog = read('catalog', {fixed: true});
  if (!editors.has(proposal.task)) editors.set(proposal.task, {open: new Set(nodes.length <= UNFOLDED ? nodes.map(d => d.id) : [])});
  const ui = editors.get(proposal.task);
  const select = name => {
    Object.assign(ui, {selected: name, reveal: name});
    ui.open.add(name);
    redraw();
  };
  const modelOf = d => proposal.members[proposal.plan.deliverables.findIndex(saved => saved.id === d.id)];
  return [
    h('div.title', {key: 'title'},
      h('h1.editable', h('input', {name: 'title', 'aria-label': t('Title of the plan'), value: plan.title ?? '', oninput: set(e => { plan.title = e.target.value; })})),
      facts(badge('warn', word('staged')), h('code', proposal.task), count(nodes.length, '{0} deliverable', '{0} deliverables'), t('Nothing runs until you confirm.'))),
    proposal.needs_access && alert([t('This plan changes files, and workers may only read. The board cannot grant access; in a terminal, run:'), ' ', command({verb: 'approve', options: [{name: 'w'}], refs: [proposal.task]})], 'warn'),
    alert(explain(catalog.error), 'warn'),
    nodes.length > 1 && graph(nodes.map(d => ({...d, title: titleOf(d), tone: 'idle', label: d.role || word(d.executor ?? 'worker')})), ui.selected, select),
    plan.deliverables.map(d => stagedView(d, {plan, nodes, ui, catalog: catalog.value, chosen: modelOf(d)})),
    h('div.actions', {key: 'add'}, h('button', {name: 'add', onclick: () => add(plan, select)}, t('Add a deliverable'))),
    footer(proposal, draft, ui),
  ];
}

const add = (plan, select) => ask({
  title: t('Add a deliverable'), verb: t('Add'),
  content: values => textField(values, 'id', t('Name'), 'input', {required: true, pattern: '[\\w.\\-]+', title: t('Letters, digits, dots, - and _')}),
  async submit({id}) {
    if (plan.deliverables.some(d => d.id === id)) throw new Refusal({problem: t('The plan has a deliverable called {0} already.', id)});
    plan.deliverables.push({id});
    select(id);
  },
});

function footer(proposal, draft, ui) {
  const dirty = edited(draft), stale = draft.revision !== proposal.revision && !ui.saving;
  const then = act => set(() => {
    ui.refusal = null;
    act();
  });
  const revert = h('button', {key: 'revert', name: 'revert', onclick: then(() => drop(proposal.task))}, t('Undo my edits'));
  return h('div.footer.card', {key: 'footer'},
    dirty && alert(explain(ui.refusal)),
    stale && h('div.alert.warn.heading', {role: 'alert'}, t('The plan was changed elsewhere. What you typed is kept.'),
      h('button', {name: 'rebase', onclick: then(() => rebase(draft, proposal))}, t('Apply my edits to the new plan'))),
    h('div.heading',
      facts(dirty ? badge('warn', t('Unsaved edits')) : !proposal.max_task_tokens && t('It can cost at most {0}.', dollars(proposal.max_task_cost_micros))),
      h('div.actions', dirty ? revert : h('button.danger', {key: 'discard', name: 'discard', onclick: () => discard(proposal)}, t('Discard')),
        h('button.solid', {key: 'main', name: dirty ? 'save' : 'approve', 'aria-busy': !!ui.saving, onclick: dirty ? then(() => save(proposal.task, draft, ui)) : () => approve(proposal)},
          dirty ? t('Save') : t('Confirm and start')))));
}

async function save(task, draft, ui) {
  if (ui.saving) return;
  ui.saving = true;
  const sent = structuredClone(draft.plan);
  try {
    await change(`plan/${task}`, {revision: draft.revision, plan: tidy(sent)}, t('Saved the plan'));
    const proposal = read(`plan/${task}`);
    await proposal.load();
    draft.base = sent; // so that only what was typed meanwhile is still an edit
    rebase(draft, proposal.value);
  } catch (error) {
    ui.refusal = error;
  }
  ui.saving = false;
  redraw();
}

const approve = ({task, revision, plan, max_cost_micros: each, max_task_cost_micros: all, max_task_tokens: tokens}) => ask({
  title: t('Start {0}?', count(plan.deliverables.length, '{0} deliverable', '{0} deliverables')), verb: t('Confirm and start'),
  content: () => [
    h('p', t('Spending stops at {0} for an attempt, and at {1} for the task.', dollars(each), dollars(all)),
      tokens && [' ', t('A model with no price stops at {0} tokens.', tokens.toLocaleString())]),
    h('p', t('Nothing reaches your work tree until you accept it.')),
  ],
  submit: () => change(`approve/${task}`, {revision}, t('Started {0}', task)),
});

const discard = ({task, revision}) => ask({
  title: t('Discard this plan?'), verb: t('Discard'), danger: true,
  content: () => h('p', t('What it has not started is cancelled.')),
  submit: () => change(`discard/${task}`, {revision}, t('Discarded the plan')),
});
