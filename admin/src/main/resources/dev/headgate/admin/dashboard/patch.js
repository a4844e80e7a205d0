// Brings what is on the page in line with a newly built copy. What stays keeps its focus, selection and scroll position.

import { handlers, present } from './dom.js';

const whole = new WeakSet();

/** Marks an element that code holds on to. A patch puts it on the page itself, and does not look inside. */
export function held(element) {
  whole.add(element);
  return element;
}

/** As fill. A child takes the place of the first old one with the same tag, classes and data-id. */
export function patch(parent, ...children) {
  const old = new Map([...parent.childNodes].map(node => [kind(node), []]));
  parent.childNodes.forEach(node => old.get(kind(node)).push(node));
  const wanted = present(children).map(child => {
    const fresh = child instanceof Node ? child : new Text(child);
    const known = old.get(kind(fresh))?.shift();
    return known && known !== fresh ? update(known, fresh) : fresh;
  });
  [...old.values()].flat().forEach(node => node.remove());
  arrange(parent, wanted);
  return parent;
}

function kind(node) {
  if (node instanceof Text) {
    return 'text';
  }
  return whole.has(node) || node.matches('input, select, textarea') ? node : `${node.tagName} ${node.classList} ${node.id} ${node.dataset.id}`;
}

function update(known, fresh) {
  if (known instanceof Text) {
    if (known.data !== fresh.data) {
      known.data = fresh.data;
    }
    return known;
  }
  for (const name of new Set([...known.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether details are open is the reader's choice.
    if (name === 'open' || value === known.getAttribute(name)) {
      continue;
    }
    if (name === 'style') {
      known.style.cssText = fresh.style.cssText;
    } else if (value === null) {
      known.removeAttribute(name);
    } else {
      known.setAttribute(name, value);
    }
  }
  const names = [...new Set([known, fresh].flatMap(element => handlers.get(element) ?? []))];
  names.forEach(name => { known[name] = fresh[name]; });
  handlers.set(known, names);
  return patch(known, [...fresh.childNodes]);
}

/** A node that is moved loses focus and selection, so the others move around those that have either. */
function arrange(parent, wanted) {
  if (wanted.every((node, i) => node === parent.childNodes[i])) {
    return;
  }
  const selection = getSelection();
  const inUse = node => node.contains(document.activeElement) || (!selection.isCollapsed && selection.containsNode(node, true));
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next || (next && next.compareDocumentPosition(node) === Node.DOCUMENT_POSITION_FOLLOWING && inUse(node))) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}
