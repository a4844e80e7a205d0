// A list that grows by a page at a time.

import { el, fill } from './dom.js';
import { held, patch } from './patch.js';
import { button, note } from './widgets.js';

/** `load` is given the items so far, and fetches the next `size` or fewer. */
export function paged(size, load, render) {
  const items = [];
  const list = el('div.stack');
  const foot = el('div.stack');

  async function more() {
    fill(foot, el('div.loading', 'Loading…'));
    try {
      const page = await load(items);
      items.push(...page);
      patch(list, render(items));
      fill(foot, page.length === size && el('div', button('', '', 'Show older', more)));
    } catch (error) {
      fill(foot, note('bad', error.message, ' ', button('.small', '', 'Try again', more)));
    }
  }

  more();
  return held(el('div.stack', list, foot));
}
