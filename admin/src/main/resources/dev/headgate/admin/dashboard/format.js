// Numbers, times and rules as people read them.

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const count = number => number.toLocaleString('en');
export const rate = number => (number > 0 && number < 0.1 ? '<0.1' : compact.format(number));
export const sum = numbers => numbers.reduce((total, number) => total + number, 0);
export const percent = (part, whole) => (whole ? `${(100 * part / whole).toFixed(1)}%` : '–');
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
export const words = word => word.replaceAll('-', ' ');

/** A key of one part without the escapes that it can do without: it means the same key if it is typed like this. */
export const readable = key => (key.includes('|') ? key : key.replace(/(?!^)\\007c/g, '|').replace(/\\005c(?!00|d[89ab]..\\)/gi, '\\'));

export function duration(millis) {
  const units = [[86_400_000, 'd'], [3_600_000, 'h'], [60_000, 'min'], [1000, 's']];
  const [size, unit] = units.find(([size]) => millis >= 2 * size) ?? [1, 'ms'];
  return `${Math.round(millis / size)} ${unit}`;
}

export function moment(iso) {
  const date = new Date(iso);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' });
}

/** As a datetime-local input takes it. */
export function localTime(iso) {
  const date = new Date(iso);
  return new Date(date - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
}

/** The limit of an adaptive rule that gives none. */
const UNBOUNDED = 2_000_000_000;

export function terms({ limit, per, by, algorithm }) {
  const bound = Number(limit) < UNBOUNDED ? `, at most ${count(Number(limit))} at once` : '';
  const amount = algorithm === 'adaptive'
    ? `adaptive${bound}`
    : count(Number(limit)) + (algorithm === 'concurrency' ? ' at once' : ` per ${per}`);
  return by && by !== '[]' ? `${amount} by ${by.slice(1, -1)}` : amount;
}
