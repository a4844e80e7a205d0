// A part of the page that follows the server, with its loading and error states.

import { el } from './dom.js';
import { moment } from './format.js';
import { held, patch } from './patch.js';
import { note } from './widgets.js';

export const POLL_MILLIS = 2000;
const LATE_MILLIS = 2500;

/**
 * Shows render(await load()) until it leaves the page. The content is patched, so `render` must mark as `held` any
 * element that it changes later. While an answer is late or has failed, the last good content stays, dimmed and dated,
 * and the page says why once.
 */
export function live(load, render) {
  const status = el('div.stack', el('div.loading', 'Loading…'));
  const content = el('div.stack');
  const region = held(el('div.stack', status, content));
  let shown, shownAt, timer, turn = 0;

  function say(trouble) {
    const saidElsewhere = [...document.querySelectorAll('.trouble')].some(other => other.textContent === trouble && !status.contains(other));
    patch(status, trouble && !saidElsewhere && note('bad', el('span.trouble', trouble), shownAt && ` What you see is from ${moment(shownAt)}.`));
    content.classList.toggle('stale', Boolean(trouble));
  }

  region.refresh = async () => {
    const mine = ++turn;
    clearTimeout(timer);
    timer = setTimeout(() => status.querySelector('.trouble') || say('The server is slow to answer.'), LATE_MILLIS);
    const { value, error } = await load().then(value => ({ value }), error => ({ error }));
    if (mine !== turn || !region.isConnected) {
      return;
    }
    clearTimeout(timer);
    const lasting = error?.status >= 400 && error.status < 500 && ![408, 429].includes(error.status);
    timer = lasting ? undefined : setTimeout(poll, POLL_MILLIS);
    say(error && error.message.replace(/(?<![.?])$/, '.') + (lasting ? '' : ' Trying again…'));
    shownAt = error ? shownAt : Date.now();
    if (!error && JSON.stringify(value) !== shown) {
      shown = JSON.stringify(value);
      patch(content, render(value));
    }
  };

  function poll() {
    if (region.isConnected && document.hidden) {
      content.classList.add('stale');
      timer = setTimeout(poll, POLL_MILLIS);
    } else if (region.isConnected) {
      region.refresh();
    }
  }

  region.refresh();
  return region;
}
