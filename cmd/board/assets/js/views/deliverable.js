// One deliverable: what it changed, how, at what cost, and the verdict on it.

import {buttons, offerOn, targetOf} from '../actions.js';
import {explain, subjects} from '../advice.js';
import {read} from '../api.js';
import {h, set} from '../dom.js';
import {cost, duration, list, moment, percent} from '../format.js';
import {count, t, word} from '../i18n.js';
import {alert, badge, doing, empty, facts, findings, lines, loaded, measures, state} from '../parts.js';
import {reason, tone} from '../standing.js';
import {diffView} from './diff.js';
import {transcriptView} from './transcript.js';

const chosen = new Map(); // the tab that the user chose, by deliverable and attempt

export function deliverableView(task, d, attempt) {
  const earlier = attempt > 0 && attempt < d.attempts, several = task.deliverables.length > 1;
  const n = earlier ? attempt : d.attempts;
  // Rejecting is the way to end a result, and 'done' is for what no worker does.
  const events = task.can[d.name].filter((event, _, all) =>
    !(event === 'cancel' && all.includes('reject') || event === 'done' && d.executor === 'worker'));
  // What moves it on may be done to another deliverable, such as one that it needs or has reviewed.
  const action = d.actions?.[0] ?? {}, elsewhere = task.deliverables.some(other => other !== d && subjects(action).includes(other.id));
  const needs = task.deliverables.filter(other => d.needs?.includes(other.name)), dependents = task.deliverables.filter(other => other.needs?.includes(d.name));
  return h('section.deliverable.card', {key: d.id, 'aria-label': d.name},
    h('div.heading',
      h('div.what', h('h2', state(d), several && [h('code', d.name), h('span', d.title)]), facts(measures(d), links(t('Needs'), needs), links(t('Needed by'), dependents), doing(d))),
      !earlier && !['staged', 'proposed'].includes(d.label) && h('div.actions',
        elsewhere && offerOn(task, 'solid')(action), buttons(targetOf(task, d), events, elsewhere ? undefined : action.verb))),
    earlier
      ? alert([t('This is attempt {0} of {1}.', n, d.attempts), ' ', h('a', {href: `#/task/${d.id}`}, t('Show the latest'))], 'idle')
      : d.label !== 'waiting' && alert(d.label === d.state && explain(d.failure, offerOn(task)) || reason(d), tone(d)),
    !earlier && d.ignored && ignoredFiles(d),
    loaded(read(n ? `deliverable/${d.id}/${n}` : `deliverable/${d.id}`), tabs));
}

function ignoredFiles({ignored, ignored_count: all}) {
  const names = all > ignored.length ? [...ignored, t('{0} more', all - ignored.length)] : ignored;
  return alert(t('Kept beside the result, because Git ignores them: {0}', list(names)), 'warn');
}

const links = (name, some) => some.length > 0 && h('span', name, some.map((d, i) => [i ? ', ' : ' ', h('a.mono', {href: `#/task/${d.id}`}, d.name)]));

function tabs(detail) {
  const {attempt, files = [], history = []} = detail, id = `${detail.id}/${attempt?.n}`;
  const all = [
    attempt?.result && {name: 'changes', text: t('Changes'), note: files.length, view: () => diffView(id, detail)},
    attempt?.result && {name: 'report', text: t('Report'), note: attempt.review?.findings?.length, view: () => report(detail)},
    attempt?.result && {name: 'checks', text: t('Checks'), note: attempt.checks?.runs.length, view: () => checks(detail)},
    attempt && {name: 'transcript', text: t('Transcript'), view: () => transcriptView(id)},
    {name: 'brief', text: t('Brief'), view: () => brief(detail.plan)},
    {name: 'routing', text: t('Routing'), view: () => routing(detail)},
    (attempt || detail.verdicts) && {name: 'attempts', text: t('Attempts'), note: history.length, view: () => attempts(detail)},
  ].filter(Boolean);
  const natural = !attempt ? 'brief' : !attempt.result ? 'transcript' : files.length ? 'changes' : detail.report ? 'report' : 'transcript';
  const current = all.find(tab => tab.name === chosen.get(id)) ?? all.find(tab => tab.name === natural);
  return [
    detail.findings && h('div.findings', {key: 'findings'}, findings(detail.findings)),
    h('div.tabs', {key: 'tabs', role: 'tablist', onkeydown: switchTab}, all.map(tab => h('button', {
      key: tab.name, id: `tab-${tab.name}`, role: 'tab', 'aria-selected': tab === current, tabindex: tab === current ? 0 : -1,
      onclick: set(() => chosen.set(id, tab.name)),
    }, tab.text, tab.note > 0 && h('span.count', tab.note)))),
    h('div.panel', {key: current.name, role: 'tabpanel', 'aria-labelledby': `tab-${current.name}`}, current.view()),
  ];
}

function switchTab({key, target, currentTarget: row}) {
  const tab = {ArrowLeft: target.previousSibling ?? row.lastChild, ArrowRight: target.nextSibling ?? row.firstChild}[key];
  tab?.focus();
  tab?.click();
}

const report = ({attempt: {review}, report: text}) => [
  findings(review?.findings),
  text ? h('div.prose', text) : empty(t('The worker left no report.')),
];

function checks({attempt, plan, check_output: output}) {
  if (!attempt.checks?.runs.length) return empty(plan.checks ? t('The checks have not run.') : t('No checks were declared, so this result is unchecked.'));
  return [
    h('ul.items', attempt.checks.runs.map(run => h('li',
      run.exit || run.error ? badge('bad', word('failed')) : badge('good', word('passed')),
      h('div.what', h('code', run.command), facts(
        duration(run.seconds), run.exit && t('exit status {0}', run.exit), run.error,
        {passed: t('it passes on the baseline'), failed: t('it fails on the baseline too')}[run.baseline]))))),
    output && h('pre.output', {tabindex: 0}, output),
  ];
}

const terms = (...pairs) => h('dl.terms', pairs.filter(([, value]) => value).map(([name, value]) => [h('dt', name), h('dd', value)]));
const codes = items => items?.map(item => h('code.chip', item));

const brief = plan => [
  plan.brief && h('div.prose', plan.brief),
  terms(
    [t('Kind'), word(plan.kind)], [t('Scope'), codes(plan.scope)], [t('Checks'), codes(plan.checks)],
    [t('Criteria'), plan.acceptance?.map(text => h('div', text))],
    [t('Role'), plan.role], [t('Model'), plan.model], [t('Effort'), plan.effort]),
];

function routing({executor, routing: decision}) {
  const e = decision?.estimate;
  return terms(
    [t('Done by'), word(executor)],
    [t('Recommended'), decision && word(decision.recommended)],
    [t('Reasons'), decision?.reasons.map(why => h('div.reason', h('code', why.code), h('div', why.message, why.next && `. ${why.next}`)))],
    [t('Expected acceptance'), e && (e.local_weight + e.external_weight > 0
      ? t('{0}, between {1} and {2}', percent(e.acceptance), percent(e.lower), percent(e.upper))
      : t('There is no record of such work yet.'))]);
}

function attempts({id, history = [], verdicts = []}) {
  const judged = n => verdicts.filter(v => (v.attempt ?? 0) === n).map(v => h('li',
    badge({accept: 'good', done: 'good', rework: 'warn'}[v.verdict] ?? 'idle', word(v.verdict)),
    h('div.what', v.reason && h('div.prose', v.reason),
      facts(moment(v.at), v.repair || v.routine ? t('by the plan') : v.by ? t('by an agent') : t('by you'), v.overrides && t('overriding {0}', v.overrides.join(', '))))));
  return h('ul.items', judged(0), history.map(a => [h('li',
    h('a.badge.idle', {href: `#/task/${id}/${a.n}`}, t('Attempt {0}', a.n)),
    h('div.what',
      facts(h('b', a.model), a.provider, a.runtime, a.effort && t('{0} effort', a.effort)),
      facts(moment(a.started), a.ended && duration((Date.parse(a.ended) - Date.parse(a.started)) / 1000), a.stat && lines(a.stat.added, a.stat.removed),
        a.spend && [cost(a.spend), count(a.spend.requests, '{0} request', '{0} requests'),
          t('tokens: {0} input, {1} cached, {2} output', ...['input', 'cached', 'output'].map(kind => a.spend.usage[kind].toLocaleString()))]),
      facts(a.children?.map(child => t('of which {0}: {1}', `${child.role} (${child.model})`, cost(child.spend))) ?? []),
      a.failure && h('div.prose.minus', explain({...a.failure, actions: []})))),
  judged(a.n)]));
}
