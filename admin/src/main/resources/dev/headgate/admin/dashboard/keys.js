// Finds a key, and lists the busiest.

import { api } from './api.js';
import { el, fill } from './dom.js';
import { rate, readable } from './format.js';
import { keyUsage } from './key-usage.js';
import { live } from './live.js';
import { card, empty, heading, keyLink, meter, note, partialNote, ruleName, table } from './widgets.js';

const SHOWN = 20;

export function keysView({ editor, query }) {
  const opened = readable(query.get('key') ?? '');
  const rule = el('select', { id: 'rule', required: true }, query.has('rule') && new Option(query.get('rule')));
  const key = el('input', { id: 'key', value: opened, autocomplete: 'off', spellcheck: false,
    placeholder: 'alice, 203.0.113.7, acme|alice, an API key or its #hash' });
  const status = el('div.stack');

  // The address gets the key as the server writes it, so a secret that was typed never enters the browser's history.
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const usage = await api('keys/lookup', { rule: rule.value, key: key.value === opened ? opened : key.value.trim() });
      key.value = readable(usage.key);
      fill(status);
      location.hash = keyLink(usage.rule, usage.key).hash;
    } catch (error) {
      fill(status, note('bad', error.message));
    }
  }

  api('rules').then(
    rules => rule.append(...rules.effective.map(each => each.name).filter(name => name !== query.get('rule')).map(name => new Option(name, name))),
    error => fill(status, note('bad', error.message)));

  return [
    heading('Keys', 'Who uses a limit, and where. Secrets show only as hashes.'),
    el('form.card', { onsubmit },
      el('div.row.fields', el('label', 'Rule', rule), el('label.grow', 'Key', key), el('button.primary', { id: 'look-up' }, 'Look up')),
      status),
    query.has('rule') && keyUsage(query.get('rule'), query.get('key') ?? '', editor),
    live(() => api('fleet'), fleet => [partialNote(fleet), hotKeys(fleet.hotKeys.slice(0, SHOWN), fleet.problem)]),
  ];
}

const hotKeys = (keys, alone) => card('Hot keys', el('span.soft', `estimated from samples, ${alone ? 'on this node alone' : 'across the fleet'}`), keys.length
  ? table(['Key', 'Rule', '', '>Requests'], keys.map(hot =>
    [keyLink(hot.rule, hot.key), ruleName(hot.rule), meter('allowed', hot.perSecond / keys[0].perSecond), `${rate(hot.perSecond)}/s`]),
    keys.map(hot => `${hot.rule} ${hot.key}`))
  : empty('No key stands out', 'Keys appear here within seconds of sending requests.'));
