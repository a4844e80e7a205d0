// Calls the admin API. The token lives only as long as the tab.

const TOKEN = `headgate-token:${location.pathname}`;
const TIMEOUT_MILLIS = 15_000;

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = token => sessionStorage.setItem(TOKEN, token);
export const dropToken = () => sessionStorage.removeItem(TOKEN);

/** A GET, or a POST if there is a body. A refusal throws an Error with the server's words and a status. */
export async function api(path, body) {
  const headers = {
    ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` }),
    ...(body && { 'Content-Type': 'application/json' }),
  };
  const request = { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MILLIS) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error('The server does not answer.');
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) {
    return answer;
  }
  if (response.redirected && !answer) {
    throw new Error('Your session has ended. Reload the page to sign in again.');
  }
  if (response.status === 401) {
    dispatchEvent(new Event('unauthorized'));
  }
  throw Object.assign(new Error(answer?.detail ?? `The server answered ${response.status}.`), { status: response.status });
}
