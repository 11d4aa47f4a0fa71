// The buttons that change a task or a deliverable. The server says which apply.

import {read} from './api.js';
import {ask, change, checkbox, tell, textField} from './dialog.js';
import {h} from './dom.js';
import {explain, t} from './i18n.js';
import {findings} from './parts.js';
import {tone} from './standing.js';

// A target is {id, deliverables}. Each verdict names the attempts that the page showed.
const seen = target => Object.fromEntries(target.deliverables.map(d => [d.name, d.attempts]));

function accept(target) {
  const single = target.deliverables.length === 1;
  const ready = target.deliverables.filter(d => single || tone(d) === 'ready');
  let conflicted = false, doubted = ready.some(d => tone(d) !== 'ready' || d.disputed);
  // The last line of a refusal is advice for the command line.
  function reword(error) {
    const lines = error.message.split('\n');
    if (!lines.pop().includes('--allow-failed')) throw error;
    doubted = true;
    throw {...error, message: [...lines, t('Tick the box to take it anyway, or go back and rework it.')].join('\n')};
  }
  ask({
    title: t('Accept {0}?', target.id), verb: t('Accept'),
    content(values, error) {
      conflicted ||= error?.message.includes('--conflicts');
      return [
        h('p', t('The changes are merged into your work tree. Your own edits are kept.')),
        !single && h('p.mono', ready.map(d => d.name).join(', ')),
        checkbox(values, 'commit', t('Commit them too')),
        values.commit && ready.length === 1 && textField(values, 'message', t('Commit message'), 'input', {placeholder: ready[0].title}),
        doubted && checkbox(values, 'failed', t('Take it although it failed its checks, is unfinished or stale, or a reviewer objects')),
        ready.some(d => d.out_of_scope) && checkbox(values, 'out_of_scope', t('Take the writes outside the scope')),
        ready.some(d => d.ignored) && checkbox(values, 'ignored', t('Take the ignored files in the scope')),
        conflicted && checkbox(values, 'conflicts', t('Write conflict markers')),
      ];
    },
    submit: values => change(`accept/${target.id}`, {...values, seen: seen({deliverables: ready})}, t('Accepted {0}', target.id)).catch(reword),
  });
}

const feedback = new Map(); // by ID: closing the dialog to look at the diff loses nothing

function rework(target) {
  if (!feedback.has(target.id)) feedback.set(target.id, {});
  ask({
    title: t('Send {0} back', target.id), verb: t('Rework'), values: feedback.get(target.id),
    content: values => [
      h('p', t('The worker continues from its last result, and is told of failed checks and conflicts.')),
      target.deliverables.length === 1 && findings(read(`deliverable/${target.deliverables[0].id}`).value?.findings),
      textField(values, 'reason', t('Feedback'), 'textarea', {rows: 6}),
    ],
    async submit(values) {
      await change(`rework/${target.id}`, {...values, seen: seen(target)}, t('Sent {0} back', target.id));
      feedback.delete(target.id);
    },
  });
}

const verdict = (event, target, {title, verb, text, danger, success}) => ask({
  title, verb, danger,
  content: values => [h('p', text), textField(values, 'reason', t('Reason (optional)'))],
  submit: values => change(`${event}/${target.id}`, {...values, seen: seen(target)}, success),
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

const atOnce = (event, target, success) => change(`${event}/${target.id}`, {}, success).catch(error => tell(explain(error), 'bad'));

// buttons offers the given events on a target, the one called main in colour.
// A reviewer's target comes with the author of the work that it objects to.
export const buttons = (target, events, main, author) => h('div.actions', [
  ['author', t('Rework {0}', author?.name), () => rework({id: author.id, deliverables: [author]})],
  ['accept', target.deliverables.length > 1 ? t('Accept all that is ready') : t('Accept'), accept],
  ['launch', t('Start'), () => atOnce('launch', target, t('Started {0}', target.id))],
  ['resume', t('Resume'), () => atOnce('resume', target, t('Resumed {0}', target.id))],
  ['rework', t('Rework'), rework],
  ['halt', t('Halt'), () => atOnce('halt', target, t('Halted {0}', target.id))],
  ['done', t('Mark as done'), done],
  ['reject', t('Reject'), reject, 'danger'],
  ['cancel', t('Cancel the work'), cancel, 'danger'],
].filter(([event]) => event === 'author' ? author : events.includes(event)).map(([event, text, act, look]) =>
  h('button', {key: event, name: event, class: event === main ? 'solid' : look, onclick: () => act(target)}, text)));
