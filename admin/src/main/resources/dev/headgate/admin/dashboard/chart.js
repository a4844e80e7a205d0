// Stacked bars over the last two minutes.

import { el, svg } from './dom.js';
import { rate, sum } from './format.js';

export const BARS = 60;
const HEIGHT = 100;

/** Series are {name, tone, values}, oldest value first. The scale reaches at least to `least`, and `limit` is drawn as a line. */
export function chart(series, { unit = '', least = 1, limit = 0, tall = false } = {}) {
  const at = (one, bar) => one.values.at(bar - BARS) ?? 0;
  const bars = Array.from({ length: BARS }, (_, bar) => series.map(one => at(one, bar)));
  const top = roundUp(Math.max(least, limit, ...bars.map(sum)));
  const label = `${series.map(one => one.name).join(', ')} over the last two minutes`;
  return el(tall ? 'div.chart.tall' : 'div.chart',
    el('div.scale', [top, top / 2, 0].map(value => el('span', rate(value)))),
    svg('svg', { viewBox: `0 0 ${BARS} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
      [0, 0.5, 1].map(level => rule(level, 'grid-line')),
      bars.map((values, bar) => stack(series, values, bar, top, unit)),
      limit > 0 && rule(limit / top, 'limit')),
    el('div.times', el('span', '2 min ago'), el('span', '1 min'), el('span', 'now')));
}

const rule = (level, kind) => svg('line', { class: kind, x1: 0, x2: BARS, y1: HEIGHT * (1 - level), y2: HEIGHT * (1 - level) });

function stack(series, values, bar, top, unit) {
  let y = HEIGHT;
  const parts = values.map((value, i) => {
    const height = HEIGHT * value / top;
    y -= height;
    return value > 0 && svg('rect', { class: series[i].tone, x: bar + 0.1, width: 0.8, y, height });
  });
  const tip = values.map((value, i) => `${series[i].name}: ${rate(value)}${unit}`).join('\n');
  return svg('g', {}, svg('title', {}, tip), parts);
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find(step => step * power >= value);
}
