// One task: its graph, and beneath that the selected deliverable or a list of all.

import {buttons, targetOf} from '../actions.js';
import {read} from '../api.js';
import {h} from '../dom.js';
import {ago, cost, moment} from '../format.js';
import {t} from '../i18n.js';
import {badge, doing, facts, loaded, measures, progress, state} from '../parts.js';
import {isStaged, label, nextStep, reason, spent, tone} from '../standing.js';
import {deliverableView} from './deliverable.js';
import {graph} from './graph.js';

export const taskView = (id, name, attempt) => [
  h('a.back', {href: '#/'}, t('All tasks')),
  loaded(read(`task/${id}`), task => {
    const several = task.deliverables.length > 1;
    const selected = several ? task.deliverables.find(d => d.name === name) : task.deliverables[0];
    const nodes = task.deliverables.map(d => ({name: d.name, title: d.title, needs: d.needs ?? [], tone: tone(d), label: label(d)}));
    return [
      heading(task, several),
      several && graph(nodes, selected?.name, chosen => { location.hash = chosen ? `#/task/${task.id}/${chosen}` : `#/task/${task.id}`; }),
      selected ? deliverableView(task, selected, attempt) : h('div.card', {key: 'list'}, h('ul.rows', task.deliverables.map(row))),
    ];
  }),
];

function heading(task, several) {
  const next = nextStep(task), spend = spent(task.deliverables);
  const possible = Object.values(task.can).flat().filter(event => ['launch', 'resume', 'halt', 'cancel'].includes(event));
  if (!task.best_of && task.deliverables.some(d => tone(d) === 'ready')) possible.push('accept');
  return h('div.title', {key: 'title'},
    h('div.heading',
      h('div.what', h('h1', task.title),
        facts(h('code', task.id), task.worktree, h('time', {title: moment(task.created)}, ago(task.created)), several && spend.requests && cost(spend),
          several && (next ? badge(next.tone, next.text) : t('closed')))),
      isStaged(task) ? h('a.button.solid', {href: `#/plan/${task.id}`}, t('Edit and confirm the plan'))
        : several && h('div.actions', buttons(targetOf(task), possible, ['run', 'resume'].find(verb => verb === next?.verb)))),
    several && progress(task),
    task.best_of && !task.closed && h('p', t('These are alternatives, the best first. Accept one.')));
}

const row = d => h('li', {key: d.name}, h('a.row.part', {href: `#/task/${d.id}`},
  h('div.what', h('b', h('code', d.name), ' ', d.title), facts(measures(d), doing(d), reason(d))),
  state(d)));
