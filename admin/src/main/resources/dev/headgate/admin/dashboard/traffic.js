// Allowed and rejected requests, rule by rule.

import { api } from './api.js';
import { capacityChart } from './capacity.js';
import { chart } from './chart.js';
import { el } from './dom.js';
import { count, percent, plural, rate, sum, terms } from './format.js';
import { live } from './live.js';
import { badge, card, empty, heading, legend, note, partialNote, ruleName, tile } from './widgets.js';

const RECENT_PERIODS = 5;
const WELL = ['connected', 'alone'];

export const trafficView = () => [
  heading('Traffic', 'Requests per second, and each rule’s decisions on them.'),
  live(() => Promise.all([api('fleet'), api('rules')]), render),
];

function render([fleet, rules]) {
  const seconds = fleet.periodMillis / 1000;
  const recent = counts => sum(counts.slice(-RECENT_PERIODS)) / (RECENT_PERIODS * seconds);
  const fields = new Map(rules.effective.map(rule => [rule.name, rule.fields]));
  const [allowed, rejected] = [fleet.requests.allowed, fleet.requests.rejected].map(recent);
  const heard = fleet.nodes.filter(node => node.state !== 'silent');
  const idle = [...fields.keys()].filter(name => !fleet.traffic.some(series => series.rule === name));
  return [
    partialNote(fleet),
    heard.some(node => node.problems.length) &&
      note('warn', 'Some nodes report a problem. ', el('a', { href: '#fleet' }, 'See why')),
    el('div.tiles',
      tile('Allowed', `${rate(allowed)}/s`, fleet.problem ? 'on this node alone' : 'each request once'),
      tile('Rejected', `${rate(rejected)}/s`, rejected ? `${percent(rejected, allowed + rejected)} of requests` : 'none just now'),
      nodesTile(fleet, heard),
      tile('Tracked keys', count(sum(heard.map(node => node.trackedKeys))), fleet.problem ? 'on this node alone' : 'summed over the nodes'),
      releaseTile(rules)),
    fleet.traffic.length
      ? el('div.grid', fleet.traffic.map(series => ruleCard(series, fields.get(series.rule), seconds, recent,
        fleet.capacity.find(one => one.rule === series.rule))))
      : el('div.card', empty('No traffic in the last two minutes', 'A chart appears here for each rule that decides a request.')),
    idle.length > 0 && el('p.soft', `Idle: ${idle.slice(0, 20).join(', ')}${idle.length > 20 ? `, and ${idle.length - 20} more` : ''}`),
  ];
}

function nodesTile({ nodes, problem }, heard) {
  if (problem) {
    return tile('Healthy nodes', 'Unknown', 'the master does not answer', 'bad');
  }
  const well = nodes.filter(node => WELL.includes(node.state)).length;
  const [all, live] = [nodes, heard].map(some => new Set(some.map(node => node.region)).size);
  return tile('Healthy nodes', `${well} of ${nodes.length}`,
    `in ${live < all ? `${live} of ` : ''}${plural(all, 'region')}`, well < nodes.length ? 'bad' : 'tile');
}

function releaseTile({ release, stage }) {
  const detail = { full: `by ${release.author}`, canary: `canary on ${release.canaryPercent}% of keys`, scheduled: 'scheduled', ended: 'has ended' };
  return release.version
    ? tile('Live rules', `Version ${release.version}`, detail[stage], stage === 'canary' ? 'canary' : 'tile')
    : tile('Live rules', 'None', 'file and code only');
}

function ruleCard(series, fields, seconds, recent, capacity) {
  const shadow = fields?.mode === 'shadow';
  const lines = ['allowed', 'rejected'].map(tone => ({
    tone,
    name: shadow && tone === 'rejected' ? 'would reject' : tone,
    values: series[tone].map(number => number / seconds),
  }));
  return card(
    [ruleName(series.rule), ' ', shadow && badge('plain', 'shadow')],
    fields && el('span.soft', terms(fields)),
    el('div.row', lines.map(line => legend(line.tone, `${rate(recent(series[line.tone]))}/s ${line.name}`))),
    chart(lines, { unit: '/s' }),
    capacity && capacityChart(capacity));
}
