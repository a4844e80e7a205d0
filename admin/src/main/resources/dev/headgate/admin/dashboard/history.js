// Earlier releases, what each changed, and the way back to it.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { diffReport, withLocalTimes } from './diff.js';
import { el, fill } from './dom.js';
import { paged } from './paged.js';
import { held } from './patch.js';
import { actionBadge, badge, button, card, empty, note, table, time } from './widgets.js';

const PAGE = 20;

export function historyCard(latest, mayEdit, changed) {
  async function goBack(version) {
    const preview = await api('rules/diff', { toVersion: version }).then(diffReport, error => note('bad', error.message));
    confirmChange(
      { title: `Go back to version ${version}`, about: 'Its rules will apply to all keys, at once and with no end.', verb: 'Go back', fields: preview },
      reason => api('rules/rollback', { baseVersion: latest.version, toVersion: version, reason }).then(changed));
  }
  const back = version => mayEdit && version !== latest.version && button('.small', `go-back-${version}`, 'Go back to this', () => goBack(version));
  const opened = new Map();
  const row = (release, i, releases) => {
    opened.set(release.version, opened.get(release.version) ?? details(release));
    return [
      el('strong', release.version),
      time(release.at),
      release.author,
      fate(release, releases.slice(0, i).reverse()),
      [el('div', withLocalTimes(release.summary ?? terms(release))), opened.get(release.version)],
      back(release.version),
    ];
  };
  const first = [el('strong', 0), '', '', '', 'No live rules: only those of headgate.yaml and the code.', back(0)];
  return card('History', null, paged(
    PAGE,
    known => api(known.length ? `rules/history?before=${known.at(-1).version}` : 'rules/history'),
    releases => (releases.length
      ? table(['Version', 'When', 'Who', 'Action', 'What and why', '>'], [...releases.map(row), first])
      : empty('Nothing has been published', 'Each change becomes a version that you can go back to.'))));
}

function details({ version, reason, rules }) {
  const changes = el('div.stack');
  async function ontoggle() {
    fill(changes, el('div.loading', 'Loading…'));
    fill(changes, await api(`rules/changes?version=${version}`).then(
      diff => diffReport(diff, 'The rules in force stayed the same.'), error => note('bad', error.message)));
  }
  return held(el('details', { id: `version-${version}`, ontoggle }, el('summary', reason), el('div.stack', changes, el('pre', rules))));
}

/** For a release of 0.1.0, which has no summary. */
const terms = ({ at, startsAt, canaryPercent }) =>
  [startsAt !== at && `scheduled from ${startsAt}`, canaryPercent < 100 && `for ${canaryPercent}% of keys`].filter(Boolean).join(', ');

/** A key's limit that is set while a release waits makes a version of its own, which carries the schedule on. */
const carriesOn = ({ summary }) => /; the rules of version \d+ stay, [\w ,:.%-]+$/.test(summary);

function fate(release, later) {
  if (release.startsAt === release.at || carriesOn(release)) {
    return actionBadge(release.action);
  }
  const next = later.find(each => !carriesOn(each));
  const cancelled = next?.summary
    ? /^(back to version \d+; )?cancels version /.test(next.summary)
    : next && next.action !== 'promote' && new Date(next.at) < new Date(release.startsAt);
  return cancelled ? badge('plain', 'cancelled') : badge('warn', 'scheduled');
}
