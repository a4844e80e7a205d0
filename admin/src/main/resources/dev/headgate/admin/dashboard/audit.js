// Who changed what, when and why.

import { api } from './api.js';
import { withLocalTimes } from './diff.js';
import { el } from './dom.js';
import { live } from './live.js';
import { actionBadge, button, empty, heading, table, time } from './widgets.js';

const PAGE = 50;

const id = entry => JSON.stringify(entry);
const page = skip => api(`audit?skip=${skip}&limit=${PAGE}`);

export function auditView() {
  let known = [], olderWanted = false, complete;

  // New entries push the others down, so pages are joined where they overlap, and not by their numbers.
  async function load() {
    let entries = await page(0);
    const overlap = known.findLastIndex(entry => id(entry) === id(entries.at(-1)));
    let ended = entries.length < PAGE || (overlap >= 0 && complete);
    entries = overlap < 0 ? entries : [...entries, ...known.slice(overlap + 1)];
    if (!ended && olderWanted) {
      const older = await page(entries.length - 1);
      const joint = older.findIndex(entry => id(entry) === id(entries.at(-1)));
      entries = joint < 0 ? entries : [...entries, ...older.slice(joint + 1)];
      ended = joint >= 0 && older.length < PAGE;
      olderWanted = joint < 0;
    }
    [known, complete] = [entries, ended];
    return { entries, complete };
  }

  function showOlder() {
    olderWanted = true;
    log.refresh();
  }

  const log = live(load, ({ entries, complete }) => [render(withoutConfirmed(entries)), !complete && el('div', button('', 'older', 'Show older', showOlder))]);
  return [
    heading('Audit log', 'Every release, edit of a node’s file, reset of a key, block and lift. Entries are only ever added.'),
    el('section.card', log),
  ];
}

/** A reset has an entry before it and one after. The first is news only while it stands alone. */
function withoutConfirmed(entries) {
  const confirmed = new Set(entries.filter(entry => entry.action === 'reset')
    .map(entry => id({ ...entry, summary: `not yet confirmed: ${entry.summary}` })));
  return entries.filter(entry => !confirmed.has(id(entry)));
}

const render = entries => (entries.length
  ? table(['When', 'Who', 'Action', 'Version', 'What', 'Why'], entries.map(entry =>
    [time(entry.at), entry.author, actionBadge(entry.action), entry.version ?? '–', el('code', withLocalTimes(entry.summary)), entry.reason]), entries.map(id))
  : empty('Nothing has been changed yet', 'Publish rules or reset a key, and it is recorded here.'));
