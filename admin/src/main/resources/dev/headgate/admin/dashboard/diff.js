// What a change would do, field by field.

import { el } from './dom.js';
import { badge, note, table } from './widgets.js';

const TONES = { added: 'good', changed: 'warn', removed: 'bad' };

const field = ({ field, before, after }) =>
  el('div', `${field} `, before !== undefined && el('del', before), ' ', after !== undefined && el('ins', after));

export const diffReport = ({ changes, warnings }) => [
  changes.length
    ? table(['Rule', 'Change', 'Fields'], changes.map(({ rule, kind, fields }) =>
      [el('strong', rule), badge(TONES[kind], kind), fields.map(field)]))
    : note('plain', 'The rules are valid, and change nothing.'),
  warnings.map(warning => note('warn', warning)),
];
