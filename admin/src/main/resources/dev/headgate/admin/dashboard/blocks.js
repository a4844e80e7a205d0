// The keys and address ranges that operators have blocked.

import { api } from './api.js';
import { confirmChange } from './confirm.js';
import { el } from './dom.js';
import { count, plural } from './format.js';
import { live } from './live.js';
import { button, card, empty, heading, keyLink, keyText, table, time } from './widgets.js';

const SHOWN = 100;

export function blocksView({ editor, query }) {
  const find = el('input', { id: 'filter', type: 'search', value: query.get('find') ?? '',
    placeholder: 'An address, key, rule or reason', oninput: () => list.refresh() });
  const list = live(() => api(`blocks?${new URLSearchParams({ find: find.value, limit: SHOWN })}`), render);

  function blockRanges() {
    const ranges = el('textarea', { id: 'ranges', required: true, rows: 3, spellcheck: false, autofocus: true, placeholder: '203.0.113.0/24' });
    confirmBlock(
      { title: 'Block address ranges', about: 'Every node refuses all requests from them, except those for this dashboard.', fields: [el('label', 'Addresses and ranges, one a line', ranges)] },
      () => ({ ranges: ranges.value.split(/[\s,]+/).filter(Boolean) }),
      list.refresh);
  }

  async function blockKey() {
    const rule = el('select', { id: 'rule', required: true, autofocus: true });
    const key = el('input', { id: 'key', autocomplete: 'off', spellcheck: false, placeholder: 'alice, acme|alice, an API key or its #hash' });
    confirmBlock(
      { title: 'Block a key', about: 'Every node refuses the key wherever its rule applies.', fields: [el('label', 'Rule', rule), el('label', 'Key', key)] },
      () => ({ rule: rule.value, key: key.value.trim() }),
      list.refresh);
    rule.append(...(await api('rules')).effective.map(({ name }) => new Option(name, name)));
  }

  const lift = ({ range, rule, key }) => confirmChange(
    { title: 'Lift this block', about: ['The block of ', keyText(range ?? key), range ? '' : ` under ${rule}`, ' ends on every node.'], verb: 'Lift' },
    reason => api('blocks/lift', { ...(range ? { ranges: [range] } : { rule, key }), reason }).then(list.refresh));

  function render({ total, blocks }) {
    const rows = blocks.map(block => [
      block.range ? keyText(block.range) : keyLink(block.rule, block.key), block.rule ?? 'all requests',
      time(block.until), block.author, time(block.at), block.reason, editor && button('.small.lift', '', 'Lift', () => lift(block))]);
    const nothing = find.value.trim()
      ? empty('No block matches', 'A key is found as requests send it, and an address in the ranges that hold it.')
      : empty('Nothing is blocked', 'Block a range or a key, and it is listed here until its time is up.');
    return card('In force', total > 0 && el('span.soft', total > SHOWN ? `the latest ${SHOWN} of ${count(total)}` : plural(total, 'block')),
      rows.length ? table(['Range or key', 'Rule', 'Until', 'Who', 'Since', 'Why', '>'], rows, blocks.map(block => block.range ?? `${block.rule} ${block.key}`)) : nothing);
  }

  return [
    heading('Blocks', 'Keys and address ranges that are refused for a time, on every node.'),
    el('div.card', el('div.row.fields', el('label.grow', 'Find', find),
      editor && [button('.danger', 'block-ranges', 'Block ranges', blockRanges), button('.danger', 'block-key', 'Block a key', blockKey)])),
    list,
  ];
}

/** Asks for how long and why, and then blocks what `subject` returns. */
export function confirmBlock({ title, about, fields = [] }, subject, done) {
  const duration = el('input', { id: 'duration', required: true, value: '1h', autocomplete: 'off' });
  confirmChange(
    { title, about, verb: 'Block', fields: [...fields, el('label', 'For how long, such as 30m or 7d', duration)] },
    reason => api('blocks', { ...subject(), duration: duration.value, reason }).then(done));
}
