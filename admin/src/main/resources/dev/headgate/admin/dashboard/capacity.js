// What an adaptive rule has in flight, and the limit that it has found.

import { chart } from './chart.js';
import { el } from './dom.js';
import { count } from './format.js';
import { legend } from './widgets.js';

/** A bar is the limit while there is one, and otherwise what is in flight. Both are summed over nodes and keys. */
export function capacityChart({ inFlight, limit }) {
  const [busy, most] = [inFlight.at(-1), limit.at(-1)];
  return [
    el('div.row',
      legend('series-0', `${count(busy)} in flight`),
      legend('warn', most < 0 ? 'no limit needed' : most === 0 ? 'closed, but for probes' : `limited to ${count(most)}`)),
    chart([
      { name: 'in flight, with no limit', tone: 'series-0', values: inFlight.map((value, i) => (limit[i] < 0 ? value : 0)) },
      { name: 'limit', tone: 'warn', values: limit.map(value => Math.max(0, value)) },
    ], { least: 2 }),
  ];
}
