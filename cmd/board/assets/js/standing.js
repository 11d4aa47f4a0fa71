// How a deliverable's standing, which the server works out, is worded and coloured.

import {commandLine, subjects} from './advice.js';
import {live} from './api.js';
import {list, sum} from './format.js';
import {t, word} from './i18n.js';

const TONES = {
  running: 'busy', queued: 'busy',
  ready: 'ready',
  accepted: 'good', done: 'good',
  failed: 'bad',
  staged: 'warn', proposed: 'warn', unsatisfied: 'warn', blocked: 'warn', stale: 'warn', halted: 'warn', yours: 'warn',
};

const failedChecks = d => d.label === 'ready' && d.checks === 'failed';

export const tone = d => failedChecks(d) ? 'bad' : TONES[d.label] ?? 'idle';

export const label = d => failedChecks(d) ? t('checks failed') : word(d.label);

// spent adds to the recorded cost of some deliverables that of their running attempts.
export const spent = deliverables => sum(deliverables.flatMap(d =>
  d.state === 'running' && live.activity[d.id] ? [d.spend, live.activity[d.id].spend] : [d.spend]));

// reason says why a deliverable stands as it does. The server's words are English, so those that the page can supply, it does.
export function reason(d) {
  if (d.label === 'waiting') return d.needs && t('Needs {0}', list(d.needs));
  return tone(d) === 'ready' && d.out_of_scope ? t('It wrote outside its scope. You can allow that when you accept it.') : d.reason;
}

// seen says how many attempts of each deliverable the page shows. A verdict is on those, and no later ones.
export const seen = deliverables => Object.fromEntries(deliverables.map(d => [d.name, d.attempts]));

export const isStaged = task => task.deliverables.some(d => d.label === 'staged');

// nextStep puts a task's next action in words, and says whether it waits for the user.
export function nextStep(task) {
  if (isStaged(task)) return {verb: 'approve', text: t('Confirm the plan'), tone: 'warn', yours: true};
  const action = task.actions?.[0];
  if (!action) return null;
  const {verb} = action, name = task.deliverables.length > 1 && task.deliverables.find(d => subjects(action).includes(d.id))?.name;
  const [text, look] = {
    wait: [t('Workers are on it'), 'busy'],
    accept: [t('Review the result'), 'ready'],
    run: [t('Start the work'), 'warn'],
    show: [t('Review the result'), 'warn'],
    resume: [t('Resume or cancel'), 'warn'],
    rework: [t('Needs your feedback'), 'bad'],
    done: [t('Your part is next'), 'warn'],
    cancel: [t('Cancel what is blocked'), 'warn'],
  }[verb] ?? [verb ? commandLine(action) : action.text, 'warn'];
  return {verb, name, text: name ? `${text} · ${name}` : text, tone: look, yours: verb !== 'wait'};
}
