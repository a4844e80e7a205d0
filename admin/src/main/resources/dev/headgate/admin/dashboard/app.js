// Signs in, and shows the view that the address names.

import { api, dropToken, hasToken, keepToken } from './api.js';
import { auditView } from './audit.js';
import { blocksView } from './blocks.js';
import { el, fill } from './dom.js';
import { dropDraft } from './draft.js';
import { keysView } from './keys.js';
import { POLL_MILLIS } from './live.js';
import { nodesView } from './nodes.js';
import { rejectionsView } from './rejections.js';
import { rulesView } from './rules.js';
import { signInView } from './sign-in.js';
import { trafficView } from './traffic.js';
import { button, note } from './widgets.js';

const VIEWS = new Map([
  ['traffic', { title: 'Traffic', show: trafficView }],
  ['fleet', { title: 'Fleet', show: nodesView }],
  ['keys', { title: 'Keys', show: keysView }],
  ['rejections', { title: 'Rejections', show: rejectionsView }],
  ['blocks', { title: 'Blocks', show: blocksView }],
  ['rules', { title: 'Rules', show: rulesView }],
  ['audit', { title: 'Audit log', show: auditView }],
]);
const [main, nav, who] = ['main', 'nav', '#caller'].map(selector => document.querySelector(selector));
let caller, retry;

async function signIn(token) {
  caller = undefined;
  clearTimeout(retry);
  if (token) {
    keepToken(token);
  }
  try {
    caller = await api('session');
    fill(who, `${caller.name} · ${caller.role}`, hasToken() && button('.small', 'sign-out', 'Sign out', () => { dropDraft(); signOut(); }));
    route();
  } catch (error) {
    if ([401, 403].includes(error.status)) {
      const refusal = hasToken() ? 'That token is not valid.' : '';
      signOut(error.status === 401 ? refusal : error.message);
    } else {
      // Any other failure says nothing about the token.
      fill(main, note('bad', `${error.message} Trying again…`));
      retry = setTimeout(signIn, POLL_MILLIS);
    }
  }
}

function signOut(problem) {
  caller = undefined;
  dropToken();
  fill(nav);
  fill(who);
  fill(main, signInView(problem, signIn));
}

function route() {
  // A fragment is never sent to a server, so a link may carry the token there. It is taken out of the history at once.
  if (location.hash.startsWith('#token=')) {
    const token = location.hash.slice('#token='.length);
    history.replaceState(null, '', '#traffic');
    signIn(token);
  } else if (caller) {
    const [name, query] = location.hash.slice(1).split('?');
    const view = VIEWS.get(name) ?? VIEWS.get('traffic');
    document.title = `${view.title} · Headgate`;
    fill(nav, [...VIEWS].map(([id, each]) => el('a', { href: `#${id}`, ariaCurrent: each === view ? 'page' : null }, each.title)));
    fill(main, view.show({ name: caller.name, editor: caller.role === 'editor', query: new URLSearchParams(query) }));
  }
}

addEventListener('hashchange', route);
addEventListener('unauthorized', () => caller && signOut(hasToken() ? 'The server no longer accepts your token.' : 'Your session has ended.'));
fill(main, el('div.loading', 'Loading…'));
if (location.hash.startsWith('#token=')) {
  route();
} else {
  signIn();
}
