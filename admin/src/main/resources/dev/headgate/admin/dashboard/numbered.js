// A text area with line numbers.

import { el } from './dom.js';

export function numbered(text) {
  const gutter = el('pre.gutter', { ariaHidden: 'true' });
  const count = () => {
    gutter.textContent = text.value.split('\n').map((line, i) => i + 1).join('\n');
  };
  text.addEventListener('input', count);
  text.addEventListener('scroll', () => { gutter.scrollTop = text.scrollTop; });
  count();

  function write(value) {
    text.value = value;
    count();
  }

  /** Selects a line, from 1, and scrolls to it. */
  function goTo(number) {
    const lines = text.value.split('\n');
    const from = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
    text.focus();
    text.setSelectionRange(from, from + (lines[number - 1] ?? '').length);
    text.scrollTo(0, (number - 0.5) * parseFloat(getComputedStyle(text).lineHeight) - text.clientHeight / 2);
  }

  return { element: el('div.numbered', gutter, text), write, goTo };
}
