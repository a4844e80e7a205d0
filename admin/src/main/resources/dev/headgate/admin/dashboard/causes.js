// Why requests are rejected, in words.

import { count } from './format.js';

const CAUSES = {
  'window-full': ['bad', limit => (limit ? `The key had used its limit of ${count(limit)}.` : 'The limit is 0, which blocks all.')],
  'share-empty': ['warn', limit => `This node had used its share of the ${count(limit)}; other nodes held the rest.`],
  banned: ['bad', () => 'The key was locked out after a breach.'],
  blocked: ['bad', () => 'An operator had blocked it.'],
  paused: ['warn', () => 'The application had paused the key.'],
  overload: ['warn', () => 'The backend was overloaded, so an adaptive rule shed the request.'],
  unavailable: ['warn', () => 'The limit could not be checked: Redis was out of reach, or new keys came too fast.'],
  'missing-key': ['plain', () => 'The request lacked the key, and the rule says whenMissing: reject.'],
  'too-costly': ['plain', limit => `The request cost more than the whole limit of ${count(limit)}.`],
};

/** A newer node may tell of a cause that this page does not know. */
export function causeOf({ cause: told, limit }) {
  const cause = told === 'banned' && limit === 0 ? 'blocked' : told;
  const [tone, explain] = CAUSES[cause] ?? ['plain', () => ''];
  return { cause, tone, why: explain(limit) };
}
