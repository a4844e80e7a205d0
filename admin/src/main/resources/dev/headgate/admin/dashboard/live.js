// A part of the page that follows the server, with its loading and error states.

import { el, fill } from './dom.js';
import { note } from './widgets.js';

export const POLL_MILLIS = 2000;

/**
 * Shows render(await load()) until it leaves the page. It is drawn again only if the data has changed, so that
 * focus and selections last. After a failure the last good content stays, dimmed, and the page says why once.
 */
export function live(load, render) {
  const status = el('div.stack', el('div.loading', 'Loading…'));
  const content = el('div.stack');
  const region = el('div.stack', status, content);
  let data, shown, timer, turn = 0;

  region.redraw = () => data !== undefined && fill(content, render(data));
  region.refresh = async () => {
    const mine = ++turn;
    clearTimeout(timer);
    const result = await load().then(value => ({ value }), error => ({ error }));
    if (mine !== turn || !region.isConnected) {
      return;
    }
    const lasting = result.error?.status >= 400 && result.error.status < 500;
    const failure = result.error && result.error.message + (lasting ? '' : ' Trying again…');
    const saidElsewhere = [...document.querySelectorAll('[role=alert]')].some(other => other.textContent === failure && !status.contains(other));
    fill(status, failure && !saidElsewhere && note('bad', failure));
    content.classList.toggle('stale', Boolean(failure));
    if (!result.error && JSON.stringify(result.value) !== shown) {
      data = result.value;
      shown = JSON.stringify(data);
      region.redraw();
    }
    timer = lasting ? undefined : setTimeout(poll, POLL_MILLIS);
  };

  function poll() {
    if (region.isConnected && document.hidden) {
      timer = setTimeout(poll, POLL_MILLIS);
    } else if (region.isConnected) {
      region.refresh();
    }
  }

  region.refresh();
  return region;
}
