// One key: how it stands, and its usage and shares by region from the moment that it was opened.

import { api } from './api.js';
import { confirmBlock } from './blocks.js';
import { causeOf } from './causes.js';
import { BARS, chart } from './chart.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';
import { count, duration } from './format.js';
import { confirmKeyLimit } from './key-limit.js';
import { live, POLL_MILLIS } from './live.js';
import { badge, button, card, keyLink, keyText, legend, meter, note, ruleName, time } from './widgets.js';

const TONES = 7;

export function keyUsage(rule, key, editor) {
  let past = [], lastAt;
  // The axis is time, so polls that were missed, in a hidden tab or an outage, leave a gap.
  const load = async () => {
    const usage = await api('keys/lookup', { rule, key });
    const missed = Math.min(BARS, Math.round((Date.now() - (lastAt ?? Date.now())) / POLL_MILLIS) - 1);
    lastAt = Date.now();
    past = [...past, ...Array.from({ length: missed }, () => ({ used: 0, regions: [] })), usage].slice(-BARS);
    return past;
  };
  const reset = () => confirmChange(
    { title: 'Reset this key', about: ['Every node forgets the usage and any ban of ', keyText(key), ` under ${rule}.`], verb: 'Reset' },
    reason => api('keys/reset', { rule, key, reason }).then(region.refresh));
  const block = () => confirmBlock(
    { title: 'Block this key', about: ['Every node refuses ', keyText(key), ` under ${rule}.`] }, () => ({ rule, key }), region.refresh);
  // In an override, a plain star would stand for every key.
  const setLimit = () => confirmKeyLimit(rule, key.split('|').map(part => (part === '*' ? '\\002a' : part)).join('|'), region.refresh);
  const region = live(load, render);
  return el('section.card', { id: 'usage' },
    el('div.row', el('h2', keyText(key)), el('span.soft.grow', 'under ', ruleName(rule)),
      editor && el('div.row',
        key && button('', 'set-limit', 'Set limit', setLimit),
        button('.danger', 'block', 'Block key', block),
        button('.danger', 'reset', 'Reset key', reset))),
    region);
}

function render(past) {
  const now = past.at(-1);
  const regions = [...new Set(past.flatMap(usage => usage.regions.map(holding => holding.region)))].sort();
  const [tone, verdict] = standing(now);
  const byRegion = (title, field) => {
    const series = regions.map((region, i) => ({
      name: region || 'nodes that left',
      tone: `series-${i % TONES}`,
      values: past.map(usage => usage.regions.find(holding => holding.region === region)?.[field] ?? 0),
    }));
    return el('div.stack',
      el('h2', title),
      chart(series, { least: Math.max(1, ...past.map(usage => usage.used)), limit: now.limit, tall: true }),
      el('div.row', series.map(one => legend(one.tone, `${one.name} ${count(one.values.at(-1))}`))));
  };
  return [
    note(tone, verdict, ' ', now.caveat, ' ', now.canary && badge('canary', 'in the canary')),
    now.otherRules.length > 0 && el('div.row', { id: 'other-rules' }, el('span.soft', 'It is in use under'),
      now.otherRules.map(other => el('a', { href: keyLink(other, now.key).hash }, other))),
    el('div.row', el('strong', `${count(now.used)} of ${count(now.limit)} used`), el('div.grow', meter(tone, now.used / now.limit))),
    el('div.halves', byRegion('Usage by region', 'used'), byRegion('Shares by region', 'share')),
    el('p.soft', 'The dashed line is the limit. In a fleet, usage is as of each node’s last report, and the cold share that every node has of every key is not drawn.'),
  ];
}

/** Green only if nothing speaks against it: usage is as of the last reports, and other rules have their say too. */
function standing({ rule, exempt, blockedMillis, used, limit, recorded, caveat, rejection }) {
  if (blockedMillis > 0) {
    return ['bad', `Locked out for another ${duration(blockedMillis)}.`];
  }
  if (used >= limit && !exempt && !caveat) {
    return ['bad', limit ? 'The limit is used up. Requests are rejected until earlier ones leave the window.' : 'The limit is 0, which blocks all.'];
  }
  if (rejection) {
    return ['bad', ['Rejected just now, at ', time(rejection.at), ` in ${rejection.region} under `, ruleName(rejection.rule), `. ${causeOf(rejection).why}`]];
  }
  if (exempt) {
    return ['plain', 'This rule leaves the key alone.'];
  }
  if (!recorded) {
    return ['plain', ['There is no record of this key under ', ruleName(rule), '. It has been idle, or is written otherwise.']];
  }
  return caveat ? ['plain'] : ['good', `There is room for ${count(limit - used)} more under this rule.`];
}
