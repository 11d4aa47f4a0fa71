// The buttons that change a task or a deliverable. The server says which apply.

import {accept} from './accept.js';
import {explain, subjects} from './advice.js';
import {read} from './api.js';
import {ask, change, tell, textField} from './dialog.js';
import {h} from './dom.js';
import {list} from './format.js';
import {t} from './i18n.js';
import {findings} from './parts.js';
import {seen, tone} from './standing.js';

/** @import {Offer} from './advice.js' */

/**
 * What a button acts on: a whole task, or some of its deliverables, as the page shows them.
 * @typedef {{task: any, id: string, deliverables: any[]}} Target
 */

/** @type {(task: any, d?: any) => Target} */
export const targetOf = (task, d) => d ? {task, id: d.id, deliverables: [d]} : {task, id: task.id, deliverables: task.deliverables};

const feedback = new Map(); // by ID: closing the dialog to look at the diff loses nothing

function rework(target) {
  if (!feedback.has(target.id)) feedback.set(target.id, {});
  ask({
    title: t('Send {0} back', target.id), verb: t('Rework'), values: feedback.get(target.id), offer: offerOn(target.task),
    content: values => [
      h('p', t('The worker continues from its last result, and is told of failed checks and conflicts.')),
      target.deliverables.length === 1 && findings(read(`deliverable/${target.deliverables[0].id}`).value?.findings),
      textField(values, 'reason', t('Feedback'), 'textarea', {rows: 6}),
    ],
    async submit(values) {
      await change(`rework/${target.id}`, {...values, seen: seen(target.deliverables)}, t('Sent {0} back', target.id));
      feedback.delete(target.id);
    },
  });
}

const verdict = (event, target, {title, verb, text, danger = false, success}) => ask({
  title, verb, danger, offer: offerOn(target.task),
  content: values => [h('p', text), textField(values, 'reason', t('Reason (optional)'))],
  submit: values => change(`${event}/${target.id}`, {...values, seen: seen(target.deliverables)}, success),
});

const reject = target => verdict('reject', target, {
  title: t('Reject {0}?', target.id), verb: t('Reject'), danger: true, success: t('Rejected {0}', target.id),
  text: t('Nothing reaches your work tree. The result stays readable, and can be reworked.'),
});

const cancel = target => verdict('cancel', target, {
  title: t('Cancel {0}?', target.id), verb: t('Cancel the work'), danger: true, success: t('Cancelled {0}', target.id),
  text: t('The work ends for good. What workers wrote stays readable for 30 days.'),
});

const done = target => verdict('done', target, {
  title: t('Mark {0} as done?', target.id), verb: t('Mark as done'), success: t('{0} is done', target.id),
  text: t('This is for work that no worker did. What needs it then starts from your files.'),
});

const atOnce = (event, target, success) =>
  change(`${event}/${target.id}`, {}, success).catch(refusal => tell(() => explain(refusal, offerOn(target.task)), 'bad'));

// Of a whole task, only what is ready is accepted.
function acceptReady({task, id, deliverables}) {
  const whole = deliverables === task.deliverables && deliverables.length > 1;
  accept({id, deliverables: whole ? deliverables.filter(d => tone(d) === 'ready') : deliverables}, offerOn(task));
}

// Each control has the name of its event in the ledger, and of its verb in advice.
const controls = () => [
  {event: 'accept', verb: 'accept', text: t('Accept'), act: acceptReady},
  {event: 'launch', verb: 'run', text: t('Start'), act: target => atOnce('launch', target, t('Started {0}', target.id))},
  {event: 'resume', verb: 'resume', text: t('Resume'), act: target => atOnce('resume', target, t('Resumed {0}', target.id))},
  {event: 'rework', verb: 'rework', text: t('Rework'), act: rework},
  {event: 'halt', verb: 'halt', text: t('Halt'), act: target => atOnce('halt', target, t('Halted {0}', target.id))},
  {event: 'done', verb: 'done', text: t('Mark as done'), act: done},
  {event: 'reject', verb: 'reject', text: t('Reject'), act: reject, look: 'danger'},
  {event: 'cancel', verb: 'cancel', text: t('Cancel the work'), act: cancel, look: 'danger'},
];

/**
 * Offers the given events on a target, with the one whose verb is main in colour.
 * @param {Target} target
 * @param {string[]} events
 * @param {string} [main]
 */
export const buttons = (target, events, main) => controls().filter(({event}) => events.includes(event)).map(({event, verb, text, act, look}) =>
  h('button', {key: event, name: event, class: verb === main ? 'solid' : look, onclick: () => act(target)},
    event === 'accept' && target.deliverables.length > 1 ? t('Accept all that is ready') : text));

/**
 * Makes buttons of the advice that is about a task. The page grants nothing, so an action with
 * an option such as write access is not its to take. Accept's options are offered in its dialog.
 * @type {(task: any, look?: string) => Offer}
 */
export const offerOn = (task, look) => action => {
  const control = controls().find(({verb}) => verb === action.verb), refs = subjects(action);
  if (!control || action.verb !== 'accept' && action.options?.some(option => option.name !== 'task')) return null;
  const named = task.deliverables.filter(d => refs.includes(d.id));
  let target;
  if (refs.length === 1 && (refs[0] === task.id || named.length === 1)) target = targetOf(task, named[0]);
  else if (action.verb === 'accept' && named.length > 1) target = {task, id: task.id, deliverables: named};
  else return null;
  return h('button', {type: 'button', name: `advised-${control.event}`, class: look, onclick: () => control.act(target)},
    control.text, named.length > 0 && task.deliverables.length > 1 && ` ${list(named.map(d => d.name))}`);
};
