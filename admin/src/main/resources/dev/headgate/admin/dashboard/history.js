// Earlier releases, and the way back to each.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';
import { paged } from './paged.js';
import { actionBadge, button, card, empty, table, time } from './widgets.js';

const PAGE = 20;

export function historyCard(latest, mayEdit, changed) {
  const goBack = ({ version, rules }) => confirmChange(
    { title: `Go back to version ${version}`, about: 'These rules will apply to all keys, at once.', verb: 'Go back', fields: el('pre', rules) },
    reason => api('rules/rollback', { baseVersion: latest.version, toVersion: version, reason }).then(changed));
  const row = release => [
    el('strong', release.version),
    time(release.at),
    release.author,
    actionBadge(release.action),
    `${release.canaryPercent}%`,
    el('details', el('summary', release.reason), el('pre', release.rules)),
    mayEdit && release.version !== latest.version && button('.small', '', 'Go back to this', () => goBack(release)),
  ];
  return card('History', null, paged(
    PAGE,
    known => api(known.length ? `rules/history?before=${known.at(-1).version}` : 'rules/history'),
    releases => (releases.length
      ? table(['Version', 'When', 'Who', 'Action', 'Keys', 'Reason and rules', '>'], releases.map(row))
      : empty('Nothing has been published', 'Each change becomes a version that you can go back to.'))));
}
