// Edits the live rules. Nothing is published that has not been reviewed as a diff.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { diffReport, withLocalTimes } from './diff.js';
import { el, fill } from './dom.js';
import { keepDraft, loadDraft } from './draft.js';
import { localTime } from './format.js';
import { numbered } from './numbered.js';
import { button, card, note } from './widgets.js';

export function ruleEditor(author, mayEdit, changed) {
  const draft = loadDraft(author);
  const text = el('textarea', { id: 'rules', ariaLabel: 'Live rules, as YAML', spellcheck: false, value: draft.text });
  const lines = numbered(text);
  const share = el('input', { id: 'percent', type: 'number', min: 1, max: 100, value: draft.percent, required: true });
  const start = el('input', { id: 'starts-at', type: 'datetime-local', value: draft.start });
  const end = el('input', { id: 'ends-at', type: 'datetime-local', value: draft.end });
  const conflict = el('div.stack');
  const review = el('div.stack', { id: 'review' });
  let latest, edits = 0;

  function oninput() {
    edits++;
    keepDraft(Object.assign(draft, { text: text.value, percent: share.value, start: start.value, end: end.value }));
    fill(review);
  }

  function rebase() {
    // An edit of a canary stays a canary, and one of a sale keeps its times, unless the editor says otherwise.
    share.value = latest.percent;
    start.value = latest.startsAt ? localTime(latest.startsAt) : '';
    end.value = latest.endsAt ? localTime(latest.endsAt) : '';
    lines.write(latest.rules);
    keepMine();
  }

  function keepMine() {
    draft.base = latest;
    oninput();
    fill(conflict);
  }

  function follow(release, stage) {
    latest = toEdit(release, stage);
    const started = !latest.startsAt && start.value === localTime(release.startsAt);
    if (started || (start.value && start !== document.activeElement && new Date(instant(start.value, latest.startsAt)) < Date.now())) {
      start.value = '';
      oninput();
    }
    const known = draft.base?.at === latest.at;
    if (known && draft.base.rules === latest.rules) {
      return;
    }
    if (!draft.base || [draft.base.rules, latest.rules].some(rules => rules.replace(/\r\n?/g, '\n') === draft.text)) {
      rebase();
    } else if (!known) {
      fill(review);
      fill(conflict, note('warn', el('div.stack',
        `${release.author} published version ${release.version} while you were editing:`,
        el('pre', release.rules),
        el('div.row',
          button('.small', 'take-theirs', 'Drop my edits', rebase),
          button('.small', 'keep-mine', 'Keep mine, to replace it', keepMine)))));
    }
  }

  /** Shows what the server makes of the form, unless that has changed meanwhile. */
  async function ask(path, body, show) {
    const asked = ++edits;
    fill(review, el('div.loading', 'Checking…'));
    const next = await api(path, body).then(answer => () => show(answer), error => () => refuse(error.message));
    if (asked === edits) {
      next();
    }
  }

  function refuse(message) {
    const line = message.match(/^live rules line (\d+)/)?.[1];
    fill(review, note('bad', message));
    if (line) {
      lines.goTo(Number(line));
    }
  }

  const override = (rule, limit) => ask('rules/draft', { rules: text.value, rule, limit }, ({ rules, line }) => {
    lines.write(rules);
    oninput();
    lines.goTo(line);
  });

  function onsubmit(event) {
    event.preventDefault();
    const change = { rules: text.value, canaryPercent: share.valueAsNumber };
    const skipped = [start, end].find(field => field.value && localTime(field.value) !== field.value);
    if (skipped) {
      refuse(`There is no ${skipped.value.replace('T', ' at ')} in your time zone: the clocks go forward then.`);
      return;
    }
    ask('rules/diff', change, diff => fill(review, diffReport(diff), mayEdit
      ? el('div.row', el('span.grow'), button('.primary', 'publish', verb(), () => publish(change, diff.warnings)))
      : el('p.soft', 'Only an editor can publish.')));
  }

  const verb = () => (start.value ? 'Schedule' : share.valueAsNumber < 100 ? 'Start canary' : 'Publish');

  function publish(change, warnings) {
    const baseVersion = draft.base.version;
    const startsAt = instant(start.value, draft.base.startsAt);
    const endsAt = instant(end.value, draft.base.endsAt);
    const keys = change.canaryPercent < 100 ? `${change.canaryPercent}% of keys` : 'all keys';
    confirmChange(
      { title: `Publish version ${baseVersion + 1}`, verb: verb(),
        about: `It applies to ${keys} on every node, ${startsAt ? `from ${zoned(startsAt)}` : 'at once'}${endsAt ? `, until ${zoned(endsAt)}` : ''}.`,
        fields: warnings.map(warning => note('warn', withLocalTimes(warning))) },
      async reason => {
        await api('rules', { ...change, baseVersion, startsAt, endsAt, reason });
        await changed();
      });
  }

  const element = card('Live rules', el('span.soft', 'YAML, as in headgate.yaml'), el('form.stack', { onsubmit, oninput },
    conflict,
    lines.element,
    el('div.row.fields',
      el('label.grow', 'Start, in your time zone (empty: now)', start),
      el('label.grow', 'End (empty: never)', end)),
    el('div.row.fields',
      el('label', 'Percent of keys', share),
      el('span.grow'),
      el('button', { id: 'diff' }, 'Review changes')),
    review));
  return { element, follow, override };
}

/** What an edit starts from. Once a release has ended, that is the rules from before it. */
function toEdit({ version, at, rules, baseRules, canaryPercent, startsAt, endsAt }, stage) {
  return stage === 'ended'
    ? { version, at, rules: baseRules, percent: 100 }
    : { version, at, rules, percent: canaryPercent, endsAt, startsAt: stage === 'scheduled' ? startsAt : undefined };
}

/** A field has no seconds, and cannot tell the two hours apart that repeat in autumn. So one that is as it was keeps its time. */
function instant(typed, before) {
  if (before && typed === localTime(before)) {
    return before;
  }
  return typed ? new Date(typed).toISOString() : undefined;
}

const zoned = iso => new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
