// The latest release: how far it has come, how its canary does, and the ways forward and back.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';
import { count, moment, percent } from './format.js';
import { live } from './live.js';
import { badge, button, meter, table, time } from './widgets.js';

export function rolloutCard({ release, stage }, mayEdit, changed) {
  if (!release.version) {
    return null;
  }
  const send = (path, more) => api(`rules/${path}`, { baseVersion: release.version, ...more }).then(changed);
  const promote = () => {
    const least = stage === 'canary' ? release.canaryPercent + 1 : 1;
    const start = stage === 'canary' ? 100 : release.canaryPercent;
    const share = el('input', { id: 'promote-percent', type: 'number', min: least, max: 100, value: start, required: true });
    confirmChange(
      { title: `Promote version ${release.version}`, about: 'It takes effect at once. Keys that are in the canary stay in it.',
        verb: 'Promote', fields: el('label', 'Percent of keys', share) },
      reason => send('promote', { reason, canaryPercent: share.valueAsNumber }));
  };
  const rollBack = () => confirmChange(
    { title: `Roll back version ${release.version}`, about: 'All keys go back to these rules. Their usage is kept.', verb: 'Roll back',
      fields: el('pre', release.baseRules) },
    reason => send('rollback', { reason }));
  const status = {
    full: badge('good', 'in force for all keys'),
    canary: badge('canary', `canary on ${release.canaryPercent}% of keys`),
    scheduled: badge('warn', `starts ${moment(release.startsAt)}`),
  };
  return el('section.card', { id: 'rollout' },
    el('div.row',
      el('div.grow',
        el('div.row', el('h2', `Version ${release.version}`), status[stage]),
        el('p.soft', `${release.author}, `, time(release.at), `: ${release.reason}`)),
      mayEdit && (stage !== 'full' || release.rules !== release.baseRules) && button('.danger', 'roll-back', 'Roll back', rollBack),
      mayEdit && stage !== 'full' && button('.primary', 'promote', stage === 'canary' ? 'Promote' : 'Start now', promote)),
    stage === 'canary' && live(() => api('fleet').then(fleet => fleet.canary), comparison));
}

function comparison(trials) {
  const side = (tone, allowed, rejected) => [
    el('div.row', el('strong', percent(rejected, allowed + rejected)), el('span.soft', `${count(rejected)} of ${count(allowed + rejected)}`)),
    meter(tone, rejected / (allowed + rejected)),
  ];
  return trials.length
    ? table(['Rule', 'Rejected in the canary', 'Rejected among the rest'], trials.map(trial =>
      [el('strong', trial.rule), side('canary', trial.canaryAllowed, trial.canaryRejected), side('plain', trial.restAllowed, trial.restRejected)]))
    : el('p.soft', 'No rule differs between the canary and the rest.');
}
