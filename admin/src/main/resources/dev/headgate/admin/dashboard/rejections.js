// Answers "why was this request rejected?".

import { api } from './api.js';
import { causeOf } from './causes.js';
import { el } from './dom.js';
import { duration, words } from './format.js';
import { live } from './live.js';
import { badge, card, empty, heading, keyLink, keyText, partialNote, ruleName, table, time } from './widgets.js';

const SHOWN = 50;

export function rejectionsView() {
  const filter = el('input', { id: 'filter', type: 'search', autocomplete: 'off', placeholder: 'A key, address, rule, region or cause', oninput: () => list.refresh() });
  const load = async (find = filter.value.trim()) => ({ find, ...await api('rejections/search', { find }) });
  const list = live(load, found => [partialNote(found), render(found)]);
  return [
    heading('Why was this request rejected?', 'The latest rejection of each key on each node. Under a flood, these are samples.'),
    el('div.card', el('label', 'Filter', filter)),
    list,
  ];
}

function render({ rejections, find }) {
  const shown = rejections.slice(0, SHOWN);
  const nothing = find
    ? empty('No recent rejection matches', ['Each node keeps only its latest. ', el('a', { href: '#keys' }, 'Look the key up'), ' to see how it stands.'])
    : empty('Nothing has been rejected', 'Rejections appear here with their cause.');
  return card('Recent rejections', rejections.length > SHOWN && el('span.soft', `the latest ${SHOWN} of ${rejections.length}`), shown.length
    ? table(['When', 'Key', 'Rule', 'Region', 'Cause', 'Why', '>Retry after'], shown.map(row),
      shown.map(({ rule, key, cause, region }) => [rule, cause, region, key].join(' ')))
    : nothing);
}

function row(rejection) {
  const { at, key, rule, region, retryAfterMillis } = rejection;
  const { cause, tone, why } = causeOf(rejection);
  const link = cause === 'blocked' ? el('a', { href: `#blocks?${new URLSearchParams({ find: key })}` }, keyText(key)) : keyLink(rule, key);
  return [time(at), cause === 'missing-key' ? '–' : link, ruleName(rule), region, badge(tone, words(cause)), why,
    retryAfterMillis ? duration(retryAfterMillis) : '–'];
}
