// Asks for the reason of a change, which the audit log keeps, and then makes it.

import { withLocalTimes } from './diff.js';
import { el, fill } from './dom.js';
import { button, note } from './widgets.js';

/** `change` takes the reason. If it fails, the dialog stays open and says why. Once it is sent, nothing can call it back. */
export function confirmChange({ title, about, verb, fields = [] }, change) {
  const reason = el('input', { id: 'reason', required: true, maxLength: 500, autocomplete: 'off', autofocus: true });
  const submit = el('button.primary', { id: 'confirm' }, verb);
  const cancel = button('', 'cancel', 'Cancel', () => dialog.close());
  const status = el('div.stack');
  // A browser lets a second Escape close any dialog, so one that is at work opens again.
  const onclose = () => (cancel.disabled && dialog.isConnected ? dialog.showModal() : dialog.remove());
  const oncancel = event => {
    if (cancel.disabled) {
      event.preventDefault();
    }
  };
  const dialog = el('dialog', { onclose, oncancel, ariaLabel: title }, el('form.stack', { onsubmit },
    el('h2', title),
    el('p.soft', about),
    fields,
    el('label', 'Reason, for the audit log', reason),
    status,
    el('div.row', el('span.grow'), cancel, submit)));

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = cancel.disabled = true;
    fill(status, note('plain', 'The change is on its way, and can no longer be cancelled.'));
    try {
      await change(reason.value);
      dialog.close();
    } catch (error) {
      fill(status, note('bad', withLocalTimes(error.message)));
    }
    submit.disabled = cancel.disabled = false;
  }

  document.querySelector('main').append(dialog);
  dialog.showModal();
}
