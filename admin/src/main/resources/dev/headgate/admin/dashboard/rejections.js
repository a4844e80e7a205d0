// Answers "why was this request rejected?".

import { api } from './api.js';
import { el } from './dom.js';
import { count, duration, words } from './format.js';
import { live } from './live.js';
import { aloneNote, badge, card, empty, heading, keyLink, keyText, ruleName, table, time } from './widgets.js';

const SHOWN = 50;
const CAUSES = {
  'window-full': ['bad', limit => (limit ? `The key had used its limit of ${count(limit)}.` : 'The limit is 0, which blocks all.')],
  'share-empty': ['warn', limit => `This node had used its share of the ${count(limit)}; other nodes held the rest.`],
  banned: ['bad', () => 'The key was locked out after a breach.'],
  blocked: ['bad', () => 'An operator had blocked it.'],
  unavailable: ['warn', () => 'The limit could not be checked: Redis was out of reach, or new keys came too fast.'],
  'missing-key': ['plain', () => 'The request lacked the key, and the rule says whenMissing: reject.'],
  'too-costly': ['plain', limit => `The request cost more than the whole limit of ${count(limit)}.`],
};

export function rejectionsView() {
  const filter = el('input', { id: 'filter', type: 'search', placeholder: 'A user, address, rule or region', oninput: () => list.redraw() });
  const load = () => api('fleet').then(({ problem, rejections }) => ({ problem, rejections }));
  const list = live(load, fleet => [aloneNote(fleet), render(fleet.rejections, filter.value.trim().toLowerCase())]);
  return [
    heading('Why was this request rejected?', 'The latest rejection of each key on each node. Under a flood, these are samples.'),
    el('div.card', el('label', 'Filter', filter)),
    list,
  ];
}

function render(rejections, wanted) {
  const found = rejections.filter(({ key, rule, region }) => [key, rule, region].some(text => text.toLowerCase().includes(wanted)));
  const rows = found.slice(0, SHOWN).map(({ at, key, rule, region, cause: told, limit, retryAfterMillis }) => {
    const cause = told === 'banned' && limit === 0 ? 'blocked' : told;
    const [tone, explain] = CAUSES[cause];
    const link = cause === 'blocked' ? el('a', { href: `#blocks?${new URLSearchParams({ find: key })}` }, keyText(key)) : keyLink(rule, key);
    return [time(at), cause === 'missing-key' ? '–' : link, ruleName(rule), region, badge(tone, words(cause)), explain(limit),
      retryAfterMillis ? duration(retryAfterMillis) : '–'];
  });
  const nothing = wanted
    ? empty('No recent rejection matches', ['An API key is listed by its hash. ', el('a', { href: '#keys' }, 'Look the key up'), ' to get that, and to see how it stands.'])
    : empty('Nothing has been rejected', 'Rejections appear here with their cause.');
  return card('Recent rejections', found.length > SHOWN && el('span.soft', `the latest ${SHOWN} of ${found.length}`),
    rows.length ? table(['When', 'Key', 'Rule', 'Region', 'Cause', 'Why', '>Retry after'], rows) : nothing);
}
