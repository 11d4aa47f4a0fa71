// The first page: open tasks, those that need the user first, and then closed ones.

import {explain} from '../advice.js';
import {read} from '../api.js';
import {h, redraw, set} from '../dom.js';
import {ago, cost, moment} from '../format.js';
import {t} from '../i18n.js';
import {alert, badge, doing, empty, facts, loaded, progress} from '../parts.js';
import {nextStep, spent} from '../standing.js';

const closed = {typed: '', search: '', pages: [0], last: null}; // pages are the cursors up to this one
let typing;

export function tasksView() {
  const page = read(`closed?${new URLSearchParams({search: closed.search, older: String(closed.pages.at(-1))})}`);
  closed.last = page.value ?? closed.last; // it stays on show until the next has come
  return [
    loaded(read('open'), ({value, damage}) => [alert(explain(damage)), openTasks(value.tasks)]),
    closedTasks({value: closed.last, error: page.error}),
  ];
}

function openTasks(tasks) {
  const yours = tasks.filter(task => nextStep(task)?.yours), all = tasks.flatMap(task => task.deliverables);
  const tile = (name, value, tone) => h('div.tile.card', {class: value ? tone : null}, h('dt', name), h('dd', value));
  return h('section', {key: 'open', id: 'open'},
    h('dl.tiles',
      tile(t('Need you'), yours.length, 'warn'),
      tile(t('Workers running'), all.filter(d => d.state === 'running').length, 'busy'),
      tile(t('Cost of open tasks'), cost(spent(all)))),
    h('div.heading', h('h1', t('Open tasks'))),
    h('div.card', tasks.length
      ? h('ul.rows', [...yours, ...tasks.filter(task => !yours.includes(task))].map(row))
      : empty(h('p', t('Nothing is open. Hand a task to a worker, and it appears here:')), h('code', 'git dst run -w "Add tests for the parser"'))));
}

function row(task) {
  const next = nextStep(task), time = task.closed ?? task.created, spend = spent(task.deliverables);
  const href = next?.verb === 'approve' ? `#/plan/${task.id}` : `#/task/${task.id}${next?.name ? `/${next.name}` : ''}`;
  return h('li', {key: task.id}, h('a.row.task', {href, class: !next && 'closed'},
    h('div.what', h('b', task.title),
      facts(h('code', task.id), task.worktree, h('time', {title: moment(time)}, ago(time)), task.deliverables.map(doing).find(Boolean))),
    progress(task),
    h('span.cost', spend.requests > 0 && cost(spend)),
    next && h('span.next', badge(next.tone, next.text))));
}

function search(event) {
  closed.typed = event.target.value;
  clearTimeout(typing);
  typing = setTimeout(() => {
    Object.assign(closed, {search: closed.typed, pages: [0]});
    redraw();
  }, 150);
}

function closedTasks(page) {
  const older = page.value?.value.older, first = closed.pages.length === 1;
  return h('section', {key: 'closed', id: 'closed'},
    h('div.heading', h('h2', t('Closed tasks')),
      h('input', {type: 'search', value: closed.typed, placeholder: t('Search by title or ID'), 'aria-label': t('Search by title or ID'), oninput: search})),
    loaded(page, ({value, damage}) => [alert(explain(damage)), h('div.card', value.tasks.length
      ? h('ul.rows', value.tasks.map(row))
      : empty(closed.search ? t('No closed task matches.') : t('No task has closed yet.')))]),
    (older || !first) && h('div.actions.pager', {key: 'pager'},
      h('button', {name: 'newer', 'aria-disabled': first, onclick: set(() => first || closed.pages.pop())}, t('Newer')),
      h('span', t('Page {0}', closed.pages.length)),
      h('button', {name: 'older', 'aria-disabled': !older, onclick: set(() => older && older !== closed.pages.at(-1) && closed.pages.push(older))}, t('Older'))));
}
