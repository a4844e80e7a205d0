// Gives one key a limit of its own, without YAML.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';

export function confirmKeyLimit(rule, knownKey, changed) {
  const key = el('input', { id: 'limit-key', required: true, autocomplete: 'off', value: knownKey, autofocus: !knownKey });
  const limit = el('input', { id: 'limit', required: true, pattern: '\\d+|off', title: 'A whole number, or off', autocomplete: 'off', autofocus: true });
  confirmChange(
    { title: `Set a key’s limit under ${rule}`, verb: 'Set limit',
      about: 'It holds at once, on every node. Other keys keep theirs, and a canary or a schedule goes on as it is.',
      fields: [el('label', 'Key', key), el('label', 'Limit (off: none of its own)', limit)] },
    reason => api('keys/limit', { rule, key: key.value, limit: limit.value, reason }).then(changed));
}
