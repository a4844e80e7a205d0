// Builds elements. Text only ever becomes text nodes; the page's policy forbids parsing strings as HTML.

/** The names of each element's event handlers, which no attribute shows. */
export const handlers = new WeakMap();

export const present = children => children.flat(Infinity).filter(child => child || child === 0);

/** el('p.soft', 'text') or el('a', {href}, 'text'). Falsy children are left out. */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    handlers.set(element, Object.keys(children[0]).filter(name => name.startsWith('on')));
    Object.assign(element, children.shift());
  }
  return fill(element, children);
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}
