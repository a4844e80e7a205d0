// Regions, and the health of their nodes.

import { api } from './api.js';
import { el } from './dom.js';
import { count, duration, plural, words } from './format.js';
import { live } from './live.js';
import { badge, card, heading, note, partialNote, table, tile } from './widgets.js';

const STATES = {
  alone: ['good', 'No Redis is configured, so this node enforces its limits alone.'],
  connected: ['good', 'Limits are shared.'],
  joining: ['warn', 'The master has not answered yet.'],
  'cooling-down': ['warn', 'The master is back and rebuilds its view; shares stand still.'],
  disconnected: ['bad', 'The breaker is open, so rules follow their onFailure.'],
  silent: ['bad', 'It has stopped reporting: it is down, or cut off from the master.'],
};

export const nodesView = () => [
  heading('Fleet', 'Every node reports here each two seconds.'),
  live(() => api('fleet'), render),
];

function render(fleet) {
  const regions = [...new Set(fleet.nodes.map(node => node.region))];
  const troubles = fleet.nodes.flatMap(node => {
    const [tone, meaning] = STATES[node.state];
    return [...(tone === 'good' ? [] : [meaning]), ...(node.state === 'silent' ? [] : node.problems)].map(text =>
      note(tone === 'bad' ? 'bad' : 'warn', el('strong', `${node.region} ${node.id}: `), text));
  });
  return [
    partialNote({ problem: fleet.problem }),
    el('div.tiles', regions.map(region => regionTile(region, fleet.nodes.filter(node => node.region === region)))),
    troubles,
    card('Nodes', null, table(
      ['Region', 'Node', 'State', 'Distance', '>Round trip', '>Tracked keys', '>Unreported keys', '>Live rules'],
      fleet.nodes.map(row), fleet.nodes.map(node => node.id))),
  ];
}

function regionTile(region, nodes) {
  const well = nodes.filter(node => STATES[node.state][0] === 'good').length;
  const heard = nodes.filter(node => node.state !== 'silent');
  if (!heard.length) {
    return tile(region, 'Silent', `last heard ${duration(Math.min(...nodes.map(node => node.silentMillis)))} ago`, 'bad');
  }
  const roundTrip = Math.min(...heard.map(node => node.roundTripMillis));
  const detail = nodes[0].state === 'alone' ? 'without Redis' : `${roundTrip.toFixed(roundTrip < 10 ? 1 : 0)} ms to the master`;
  return well === nodes.length
    ? tile(region, plural(well, 'node'), detail, 'good')
    : tile(region, `${well} of ${nodes.length} well`, detail, 'bad');
}

function row(node) {
  const [tone, meaning] = STATES[node.state];
  const current = text => (node.state === 'silent' ? '–' : text);
  const shared = text => (node.state === 'alone' ? '–' : current(text));
  return [
    node.region,
    el('code', node.id),
    el('span', { title: meaning }, badge(tone, words(node.state)), node.state === 'silent' && ` for ${duration(node.silentMillis)}`),
    shared(node.far ? 'far' : 'near'),
    shared(`${node.roundTripMillis.toFixed(1)} ms`),
    current(count(node.trackedKeys)),
    shared(count(node.unreportedKeys)),
    node.version ? `version ${node.version}` : 'none',
  ];
}
