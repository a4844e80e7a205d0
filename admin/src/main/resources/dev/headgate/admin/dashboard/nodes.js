// Regions, and the health of their nodes.

import { api } from './api.js';
import { el } from './dom.js';
import { count, plural, words } from './format.js';
import { live } from './live.js';
import { aloneNote, badge, card, heading, note, table, tile } from './widgets.js';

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
    return [...(tone === 'good' ? [] : [meaning]), ...node.problems].map(text =>
      note(tone === 'bad' ? 'bad' : 'warn', el('strong', `${node.region} ${node.id}: `), text));
  });
  return [
    aloneNote(fleet),
    el('div.tiles', regions.map(region => regionTile(region, fleet.nodes.filter(node => node.region === region)))),
    troubles,
    card('Nodes', null, table(
      ['Region', 'Node', 'State', 'Distance', '>Round trip', '>Tracked keys', '>Unreported keys', '>Live rules'],
      fleet.nodes.map(row))),
  ];
}

function regionTile(region, nodes) {
  const well = nodes.filter(node => STATES[node.state][0] === 'good').length;
  const roundTrip = Math.min(...nodes.map(node => node.roundTripMillis));
  const detail = nodes[0].state === 'alone' ? 'without Redis' : `${roundTrip.toFixed(roundTrip < 10 ? 1 : 0)} ms to the master`;
  return well === nodes.length
    ? tile(region, plural(well, 'node'), detail, 'good')
    : tile(region, `${well} of ${nodes.length} well`, detail, 'bad');
}

function row(node) {
  const [tone, meaning] = STATES[node.state];
  const shared = text => (node.state === 'alone' ? '–' : text);
  return [
    node.region,
    el('code', node.id),
    el('span', { title: meaning }, badge(tone, words(node.state))),
    shared(node.far ? 'far' : 'near'),
    shared(`${node.roundTripMillis.toFixed(1)} ms`),
    count(node.trackedKeys),
    shared(count(node.unreportedKeys)),
    node.version ? `version ${node.version}` : 'none',
  ];
}
