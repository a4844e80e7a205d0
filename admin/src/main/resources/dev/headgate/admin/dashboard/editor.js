// Edits the live rules. Nothing is published that has not been reviewed as a diff.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { diffReport } from './diff.js';
import { el, fill } from './dom.js';
import { localTime, moment } from './format.js';
import { button, card, note } from './widgets.js';

/** Outlives the view, so that a look at another page loses no work. */
const draft = { text: '', percent: 100, start: '', base: null };

export function ruleEditor(mayEdit, changed) {
  const text = el('textarea', { id: 'rules', ariaLabel: 'Live rules, as YAML', spellcheck: false, value: draft.text });
  const share = el('input', { id: 'percent', type: 'number', min: 1, max: 100, value: draft.percent, required: true });
  const start = el('input', { id: 'starts-at', type: 'datetime-local', value: draft.start });
  const conflict = el('div.stack');
  const review = el('div.stack', { id: 'review' });
  let latest, edits = 0;

  function oninput() {
    edits++;
    Object.assign(draft, { text: text.value, percent: share.value, start: start.value });
    fill(review);
  }

  function write(rules) {
    text.value = rules;
    oninput();
  }

  function rebase() {
    draft.base = latest;
    // An edit of a canary stays a canary, and one of a waiting release waits too, unless the editor says otherwise.
    share.value = latest.canaryPercent;
    start.value = latest.startsAt !== latest.at && new Date(latest.startsAt) > Date.now() ? localTime(latest.startsAt) : '';
    write(latest.rules);
    fill(conflict);
  }

  function follow(release) {
    latest = release;
    if (draft.base?.at === release.at) {
      return;
    }
    if (!draft.base || [draft.base.rules, release.rules].some(rules => rules.replace(/\r\n?/g, '\n') === draft.text)) {
      rebase();
    } else {
      fill(review);
      fill(conflict, note('warn', el('div.stack',
        `${release.author} published version ${release.version} while you were editing:`,
        el('pre', release.rules),
        el('div.row',
          button('.small', 'take-theirs', 'Drop my edits', rebase),
          button('.small', 'keep-mine', 'Keep mine, to replace it', keepMine)))));
    }
  }

  function keepMine() {
    draft.base = latest;
    fill(conflict);
  }

  function override(name, limit) {
    const quoted = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
    const line = `- name: ${quoted}\n`;
    if (!text.value.includes(line)) {
      const indent = text.value.match(/^( *)- /m)?.[1] ?? '  ';
      const above = text.value.replace(/^rules: *\[\]/m, 'rules:').trimEnd() || 'rules:';
      write(`${above}\n${indent}${line}${indent}  limit: ${limit}\n`);
    }
    const at = text.value.indexOf(line);
    text.focus();
    text.setSelectionRange(at, at + line.length - 1);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const asked = edits;
    const change = { rules: text.value, canaryPercent: share.valueAsNumber };
    fill(review, el('div.loading', 'Checking…'));
    const result = await api('rules/diff', change).then(
      diff => [diffReport(diff), mayEdit
        ? el('div.row', el('span.grow'), button('.primary', 'publish', verb(), () => publish(change)))
        : el('p.soft', 'Only an editor can publish.')],
      error => note('bad', error.message));
    if (asked === edits) {
      fill(review, result);
    }
  }

  const verb = () => (start.value ? 'Schedule' : share.valueAsNumber < 100 ? 'Start canary' : 'Publish');

  function publish(change) {
    const baseVersion = draft.base.version;
    const startsAt = start.value ? new Date(start.value).toISOString() : undefined;
    const keys = change.canaryPercent < 100 ? `${change.canaryPercent}% of keys` : 'all keys';
    confirmChange(
      { title: `Publish version ${baseVersion + 1}`, verb: verb(),
        about: `It applies to ${keys} on every node, ${startsAt ? `from ${moment(startsAt)}` : 'at once'}.` },
      async reason => {
        follow(await api('rules', { ...change, baseVersion, startsAt, reason }));
        await changed();
      });
  }

  const element = card('Live rules', el('span.soft', 'YAML, as in headgate.yaml'), el('form.stack', { onsubmit, oninput },
    conflict,
    text,
    el('div.row.fields',
      el('label', 'Percent of keys', share),
      el('label.grow', 'Start, in your time zone (empty: now)', start),
      el('button', { id: 'diff' }, 'Review changes')),
    review));
  return { element, follow, override };
}
