// Who changed what, when and why.

import { api } from './api.js';
import { withLocalTimes } from './diff.js';
import { el } from './dom.js';
import { paged } from './paged.js';
import { actionBadge, empty, heading, table, time } from './widgets.js';

const PAGE = 50;

export const auditView = () => [
  heading('Audit log', 'Every release, edit of a node’s file, reset of a key, block and lift. Entries are only ever added.'),
  el('section.card', paged(PAGE, known => api(`audit?skip=${known.length}&limit=${PAGE}`), render)),
];

const render = entries => (entries.length
  ? table(['When', 'Who', 'Action', 'Version', 'What', 'Why'], entries.map(entry =>
    [time(entry.at), entry.author, actionBadge(entry.action), entry.version ?? '–', el('code', withLocalTimes(entry.summary)), entry.reason]))
  : empty('Nothing has been changed yet', 'Publish rules or reset a key, and it is recorded here.'));
