// The page on which rules are changed: the rollout, the editor, the rules in force and the history.

import { api } from './api.js';
import { el } from './dom.js';
import { ruleEditor } from './editor.js';
import { terms } from './format.js';
import { historyCard } from './history.js';
import { confirmKeyLimit } from './key-limit.js';
import { live } from './live.js';
import { rolloutCard } from './rollout.js';
import { button, card, empty, heading, isCanary, note, ruleName, table } from './widgets.js';

export function rulesView({ name: author, editor: mayEdit }) {
  const changed = () => Promise.all([rollout, inForce].map(region => region.refresh()));
  const editor = ruleEditor(author, mayEdit, changed);
  const past = el('div.stack');
  let shownAt;
  const rollout = live(() => api('rules'), rules => {
    editor.follow(rules.release, rules.stage);
    if (shownAt !== rules.release.at) {
      shownAt = rules.release.at;
      past.replaceChildren(historyCard(rules.release, mayEdit, changed));
    }
    return [rules.problems.map(problem => note('warn', problem)), rolloutCard(rules, mayEdit, changed)];
  });
  const inForce = live(() => api('rules').then(rules => rules.effective), effective => inForceCard(effective, editor, mayEdit && changed));
  return [
    heading('Rules', 'Live rules override those of headgate.yaml and of the code by name, on every node.'),
    rollout,
    el('div.halves', editor.element, inForce),
    past,
  ];
}

/** Without `changed`, it offers no change. */
function inForceCard(effective, editor, changed) {
  const rows = effective.map(({ name, fields }) => {
    const { limit, per, by, ...rest } = fields;
    return [
      el('strong', ruleName(name)),
      [el('div', terms(fields)), el('code.soft', Object.entries(rest).map(([field, value]) => `${field}: ${value}`).join('  '))],
      !isCanary(name) && el('div.stack',
        button('.small.override', '', 'Override', () => editor.override(name, limit)),
        changed && by && by !== '[]' && button('.small.key-limit', '', 'Set a key’s limit', () => confirmKeyLimit(name, '', changed))),
    ];
  });
  return card('In force on this node', null, rows.length
    ? table(['Rule', 'Limit', '>'], rows)
    : empty('There are no rules', 'Write one in the editor, in headgate.yaml, or as an annotation.'));
}
