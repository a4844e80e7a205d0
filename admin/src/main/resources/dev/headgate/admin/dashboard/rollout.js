// The latest release: how far it has come, how its canary does, and the ways forward and back.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';
import { count, moment, percent, plural } from './format.js';
import { live } from './live.js';
import { badge, button, meter, note, table, time } from './widgets.js';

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
  const undo = stage === 'scheduled'
    ? { title: `Cancel version ${release.version}`, about: 'It will never start. The rules in force stay as they are.', verb: 'Cancel the schedule' }
    : { title: `Roll back version ${release.version}`, about: 'All keys go back to these rules. Their usage is kept.', verb: 'Roll back',
      fields: el('pre', release.baseRules) };
  const rollBack = () => confirmChange(undo, reason => send('rollback', { reason }));
  const promotable = stage === 'canary' || stage === 'scheduled';
  const undoable = promotable || (stage === 'full' && (release.endsAt || release.rules !== release.baseRules || release.merges !== release.baseMerges));
  return el('section.card', { id: 'rollout' },
    el('div.row',
      el('div.grow',
        el('div.row',
          el('h2', `Version ${release.version}`),
          stage === 'canary' && badge('canary', `canary on ${release.canaryPercent}% of keys`),
          stage === 'scheduled' && badge('warn', `starts ${moment(release.startsAt)}`),
          release.endsAt && badge(stage === 'ended' ? 'plain' : 'warn', `${stage === 'ended' ? 'ended' : 'ends'} ${moment(release.endsAt)}`)),
        el('p.soft', `${release.author}, `, time(release.at), `: ${release.reason}`)),
      mayEdit && undoable && button('.danger', 'roll-back', undo.verb, rollBack),
      mayEdit && promotable && button('.primary', 'promote', stage === 'canary' ? 'Promote' : 'Start now', promote)),
    live(() => api('fleet'), fleet => [reach(fleet, release.version, stage), stage === 'canary' && comparison(fleet.canary)]));
}

/** Says that a release is in force only once every node has said so. */
function reach({ nodes, problem }, version, stage) {
  const behind = nodes.filter(node => node.version < version || node.problems.some(each => each.includes('does not fit this node')));
  if (behind.length) {
    return note('warn', el('div.stack',
      `Version ${version} is not followed by ${count(behind.length)} of ${plural(nodes.length, 'node')}:`,
      behind.map(node => el('div', el('strong', `${node.id} in ${node.region}`), ' ',
        node.problems.join(' ') || (node.state === 'silent' ? 'has not been heard from.' : 'has not confirmed it yet.')))));
  }
  if (problem) {
    return note('warn', `This node follows it. What the others do is not known. ${problem}`);
  }
  return stage === 'full' && el('div', badge('good', 'in force for all keys'), ' ', el('span.soft', `on ${plural(nodes.length, 'node')}`));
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
