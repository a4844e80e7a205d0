// The small parts that views share.

import { el } from './dom.js';
import { moment, plural, readable } from './format.js';

export const heading = (title, about) => el('div', el('h1', title), el('p.soft', about));
export const badge = (tone, text) => el(`span.badge.${tone}`, text);
export const note = (tone, ...text) => el(`div.note.${tone}`, { role: tone === 'bad' ? 'alert' : 'status' }, text);
export const empty = (title, advice) => el('div.empty', el('strong', title), el('p.soft', advice));
export const time = iso => el('time', { dateTime: iso, title: iso }, moment(iso));
export const legend = (tone, text) => el(`span.legend.${tone}`, text);
export const button = (kind, id, text, onclick) => el(`button${kind}`, { type: 'button', onclick, ...(id && { id }) }, text);

export const card = (title, extra, ...body) =>
  el('section.card', el('div.row', el('h2.grow', title), extra), body);

export const tile = (label, value, detail, tone = 'tile') =>
  el(`div.card.tile.${tone}`, el('span.soft', label), el('strong', value), el('span.soft', detail));

/** A canary's decisions are counted under NAME:canary. */
export const isCanary = label => label.endsWith(':canary');
export const ruleName = label => (isCanary(label) ? [label.replace(/:canary$/, ' '), badge('canary', 'canary')] : label);

export const keyText = key => el('code', key === '' ? '(one counter)' : readable(key));
export const keyLink = (rule, key) => el('a', { href: `#keys?${new URLSearchParams({ rule, key })}` }, keyText(key));

/**
 * A column whose title starts with '>' holds numbers, or buttons, at its right edge. `ids` tell a patch which row is
 * which; without them, the text of the first cell does.
 */
export function table(titles, rows, ids = []) {
  const labels = titles.map(title => title.replace(/^>/, ''));
  const cell = (tag, column, content) => el(titles[column].startsWith('>') ? `${tag}.number` : tag, [content]);
  const line = (row, i) => {
    const cells = row.map((content, column) => withData(cell('td', column, content), { label: labels[column] }));
    return withData(el('tr', cells), { id: ids[i] ?? cells[0].textContent });
  };
  return el('div.scroll', el('table',
    el('thead', el('tr', labels.map((label, column) => cell('th', column, label)))),
    el('tbody', rows.map(line))));
}

function withData(element, data) {
  Object.assign(element.dataset, data);
  return element;
}

export function meter(tone, fraction) {
  const level = el('div');
  level.style.width = `${Math.min(100, 100 * fraction || 0)}%`;
  return el(`div.meter.${tone}`, level);
}

/** Says so if figures are not those of the whole fleet. */
export function partialNote({ problem, nodes = [] }) {
  const silent = nodes.filter(node => node.state === 'silent');
  const regions = [...new Set(silent.map(node => node.region))].join(', ');
  return problem
    ? note('warn', `Only this node is shown. ${problem}`)
    : silent.length > 0 && note('warn', `${plural(silent.length, 'node')} in ${regions} stopped reporting. Any requests there since then are not counted here.`);
}

const ACTION_TONES = { publish: 'good', promote: 'canary', rollback: 'bad', edit: 'good', restore: 'warn', reset: 'plain', block: 'bad', lift: 'good' };
export const actionBadge = action => badge(ACTION_TONES[action], action);
