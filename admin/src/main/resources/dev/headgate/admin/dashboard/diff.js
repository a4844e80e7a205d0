// What a change would do, field by field and key by key.

import { el } from './dom.js';
import { badge, note, table, time } from './widgets.js';

const TONES = { added: 'good', changed: 'warn', removed: 'bad' };
const TIME = /(?<=\b(?:from|until|at) )(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)/;

/** The server writes times in UTC, and the page shows all of them in the reader's zone. */
export const withLocalTimes = text => text.split(TIME).map((part, i) => (i % 2 && Date.parse(part) ? time(part) : part));

const field = ({ field, before, after }) =>
  el('div', `${field} `, before !== undefined && el('del', before), ' ', after !== undefined && el('ins', after));

export const diffReport = ({ changes, warnings }, nothing = 'The rules are valid, and the same as those in force.') => [
  changes.length
    ? table(['Rule', 'Change', 'Fields'], changes.map(({ rule, kind, fields }) =>
      [el('strong', rule), badge(TONES[kind], kind), fields.map(field)]))
    : note('plain', nothing),
  warnings.map(warning => note('warn', withLocalTimes(warning))),
];
