// How a deliverable's standing, which the server works out, is worded and coloured.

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

// reason says why a deliverable stands as it does. Only the commonest case can be translated.
export const reason = d => d.label === 'waiting' ? d.needs && t('Needs {0}', list(d.needs)) : d.reason;

export const isStaged = task => task.deliverables.some(d => d.label === 'staged');

// nextStep puts a task's next command in words, and says whether it waits for the user.
export function nextStep(task) {
  if (isStaged(task)) return {verb: 'approve', text: t('Confirm the plan'), tone: 'warn', yours: true};
  if (!task.next) return null;
  const [, , verb, target = ''] = task.next.split(' ');
  const name = task.deliverables.length > 1 && target.split('/')[1];
  const [text, tone] = {
    wait: [t('Workers are on it'), 'busy'],
    accept: [t('Review the result'), 'ready'],
    run: [t('Start the work'), 'warn'],
    show: [t('Review the result'), 'warn'],
    resume: [t('Resume or cancel'), 'warn'],
    rework: [t('Needs your feedback'), 'bad'],
    done: [t('Your part is next'), 'warn'],
    cancel: [t('Cancel what is blocked'), 'warn'],
  }[verb] ?? [task.next, 'warn'];
  return {verb, name, text: name ? `${text} · ${name}` : text, tone, yours: verb !== 'wait'};
}
