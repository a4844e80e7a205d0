// Asks for the reason of a change, which the audit log keeps, and then makes it.

import { el, fill } from './dom.js';
import { button, note } from './widgets.js';

/** `change` takes the reason. If it fails, the dialog stays open and says why. */
export function confirmChange({ title, about, verb, fields = [] }, change) {
  const reason = el('input', { id: 'reason', required: true, maxLength: 500, autocomplete: 'off', autofocus: true });
  const submit = el('button.primary', { id: 'confirm' }, verb);
  const status = el('div.stack');
  const dialog = el('dialog', { onclose: () => dialog.remove(), ariaLabel: title }, el('form.stack', { onsubmit },
    el('h2', title),
    el('p.soft', about),
    fields,
    el('label', 'Reason, for the audit log', reason),
    status,
    el('div.row', el('span.grow'), button('', 'cancel', 'Cancel', () => dialog.close()), submit)));

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      await change(reason.value);
      dialog.close();
    } catch (error) {
      fill(status, note('bad', error.message));
      submit.disabled = false;
    }
  }

  document.querySelector('main').append(dialog);
  dialog.showModal();
}
