import { el } from './dom.js';
import { heading, note } from './widgets.js';

export function signInView(problem, signIn) {
  const token = el('input', { id: 'token', type: 'password', required: true, pattern: ' *[!-~]+ *', autocomplete: 'off' });
  const onsubmit = event => {
    event.preventDefault();
    signIn(token.value.trim());
  };
  queueMicrotask(() => token.focus());
  return el('form.card.narrow', { onsubmit },
    heading('Sign in', 'The token is kept until you close this tab.'),
    problem && note('bad', problem),
    el('label', 'Admin token', token),
    el('button.primary', 'Sign in'));
}
