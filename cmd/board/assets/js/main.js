// The frame of the page, and which view its address shows:
//
//   #/                     tasks
//   #/task/ID[/NAME[/N]]   a task, with a deliverable and an attempt selected
//   #/plan/ID              a staged plan's editor
//   #/routing              acceptance and spending

import {connect, live, read, release} from './api.js';
import {overlays} from './dialog.js';
import {h, mount, redraw, set} from './dom.js';
import {language, setLanguage, t} from './i18n.js';
import {alert} from './parts.js';
import {nextStep} from './standing.js';
import {planView} from './views/plan.js';
import {routingView} from './views/routing.js';
import {taskView} from './views/task.js';
import {tasksView} from './views/tasks.js';

const address = () => location.hash.slice(2).split('/').map(part => part.replace(/[^\w.-]|^\.+$/g, ''));

/** @param {string[]} at */
function view(at) {
  const [page, id, name, attempt] = at;
  if (page === 'task' && id) return taskView(id, name, Number(attempt));
  if (page === 'plan' && id) return planView(id);
  return page === 'routing' ? routingView() : tasksView();
}

const darkSystem = matchMedia('(prefers-color-scheme: dark)');
const theme = () => localStorage.theme ?? (darkSystem.matches ? 'dark' : 'light');

// Choosing the system's own theme goes back to following the system.
function switchTheme() {
  const next = theme() === 'dark' ? 'light' : 'dark';
  if ((next === 'dark') === darkSystem.matches) delete localStorage.theme;
  else localStorage.theme = next;
}

function header(page, project, waiting) {
  const link = (href, current, ...text) => h('a', {href, 'aria-current': current ? 'page' : null}, text);
  const english = language === 'en';
  return h('header.top',
    h('a.brand', {href: '#/', 'aria-label': 'git dst'}, h('img', {src: '/assets/icon.svg', alt: ''}), h('b', 'git dst'), h('span', project)),
    h('nav',
      link('#/', page !== 'routing', t('Tasks'), waiting > 0 && h('span.count', {title: t('Need you')}, waiting)),
      link('#/routing', page === 'routing', t('Routing'))),
    h('button.quiet', {name: 'language', lang: english ? 'zh-CN' : 'en', onclick: () => setLanguage(english ? 'zh-CN' : 'en')}, english ? '中文' : 'English'),
    h('button.quiet.theme', {name: 'theme', 'aria-label': t('Dark theme'), title: t('Dark theme'), 'aria-pressed': theme() === 'dark', onclick: set(switchTheme)}));
}

function frame() {
  const at = address(), open = read('open').value?.value;
  const waiting = open?.tasks.filter(task => nextStep(task)?.yours).length;
  document.title = `${waiting ? `(${waiting}) ` : ''}${open ? `${open.project} · ` : ''}git dst`;
  document.documentElement.lang = language;
  document.documentElement.dataset.theme = theme();
  return [
    header(at[0], open?.project, waiting),
    live.lost && h('div.lost', {key: 'lost'}, alert(t('The board does not answer. Run git dst board, and open the URL that it prints.'), 'warn')),
    h('main', {key: at.slice(0, 2).join('/'), tabindex: -1, after: (main, fresh) => fresh && arrive(main)}, view(at)),
    overlays(),
  ];
}

// A new view starts at its top, where the keyboard then is too.
function arrive(main) {
  scrollTo(0, 0);
  main.focus({preventScroll: true});
}

mount(document.getElementById('app'), frame, release);
connect();
document.addEventListener('visibilitychange', connect);
darkSystem.addEventListener('change', redraw);
addEventListener('hashchange', redraw);
addEventListener('resize', redraw);
setInterval(redraw, 1000); // for the clocks; it asks the server nothing
