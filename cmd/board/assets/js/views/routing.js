// What the project's record says: how often each family of work is accepted, and what was spent when.

import {explain} from '../advice.js';
import {read} from '../api.js';
import {h, redraw} from '../dom.js';
import {cost, day, dollars, percent, sum} from '../format.js';
import {t, word} from '../i18n.js';
import {alert, badge, choice, empty, facts, loaded} from '../parts.js';

const ADVICE = {delegate: 'good', try: 'idle', paused: 'warn'};

let days = 30;

export const routingView = () => [
  h('section', {id: 'acceptance'}, h('div.heading', h('h1', t('Acceptance by family'))), loaded(read('routing'), acceptance)),
  h('section', {id: 'spending'},
    h('div.heading', h('h2', t('Spending')), choice(t('Period'), [7, 30, 90].map(n => [n, t('{0} days', n)]), days, n => {
      days = n;
      redraw();
    })),
    loaded(read(`spending?days=${days}`), ({value, damage}) => [alert(explain(damage)), spending(value)])),
];

function acceptance({families, confidence}) {
  if (!families.length) return h('div.card', empty(t('Nothing is recorded yet. Each result that you accept, rework or reject adds to this chart.')));
  const at = fraction => `${fraction * 100}%`;
  return h('div.card.families',
    h('div.family.axis', {'aria-hidden': true}, h('span'), h('div.scale', [0, .25, .5, .75, 1].map(tick => h('span', {style: {left: at(tick)}}, percent(tick))))),
    h('ul', families.map(f => {
      const tone = ADVICE[f.advice] ?? 'bad', known = f.local_weight + f.external_weight > 0;
      return h('li.family',
        h('div.what', h('b', [f.kind, f.domain, f.operation].filter(part => part !== 'unknown').map(word).join(' · ')),
          facts([f.model, f.effort, f.runtime].filter(Boolean).join(' · '), t('{0} of {1} accepted', f.accepted, f.accepted + f.failed), cost({cost: f.spent_micros, unpriced: f.unpriced}))),
        h(`div.interval.${tone}`, {'aria-hidden': true},
          known && [h('span.range', {style: {left: at(f.lower), width: at(f.upper - f.lower)}}), h('span.mean', {style: {left: at(f.acceptance)}})]),
        h('span.figure', known ? [h('b', percent(f.acceptance)), ` ${Math.round(f.lower * 100)}–${percent(f.upper)}`] : t('unknown')),
        h('span.next', badge(tone, word(f.advice).replace(':', ': '))));
    })),
    h('p.caption', t('The dot is the expected share of results accepted, and the bar its {0} interval. Recent cases weigh more.', percent(confidence))));
}

// roundUp returns the least of 1, 2, 4, 6, 10, 20… that is no less than n: its half is round too.
function roundUp(n) {
  const unit = 10 ** Math.floor(Math.log10(n));
  return unit * ([1, 2, 4, 6].find(step => step * unit >= n) ?? 10);
}

function spending(daily) {
  const total = sum(daily), top = roundUp(Math.max(1000, ...daily.map(d => d.cost)));
  const amount = d => d.unpriced ? t('{0} and an unknown amount', dollars(d.cost)) : cost(d);
  const ticks = [daily[0], daily[daily.length >> 1], daily.at(-1)];
  return h('div.card.spending',
    h('p', h('b.total', amount(total)), ' ', h('span', t('on workers in the last {0} days', daily.length))),
    h('div.chart',
      h('div.amounts', {'aria-hidden': true}, [top, top / 2, 0].map(tick => h('span', dollars(tick)))),
      h('ol.columns', daily.map((d, i) => {
        const spent = d.cost > 0 || d.unpriced, text = `${day(d.at)}: ${amount(d)}`;
        return h('li', {'aria-label': text, 'aria-hidden': !spent, class: 2 * i > daily.length && 'late'},
          spent && h('span.column', {style: {height: `${d.cost / top * 100}%`}}), h('span.tip', text));
      })),
      h('div.days', {'aria-hidden': true}, ticks.map(d => h('span', day(d.at))))),
    h('details', h('summary', t('Show the figures')),
      h('dl.terms', daily.filter(d => d.cost > 0 || d.unpriced).toReversed().map(d => [h('dt', day(d.at)), h('dd', amount(d))]))));
}
