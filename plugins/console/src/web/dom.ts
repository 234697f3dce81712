// Text reaches the page only through these, as text nodes, so no event or error can become markup.

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), { className }), ...children);
}

export function shape(tag: string, attributes: Record<string, string>, ...children: Child[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, ...children);
}

/** Replaces an element's children, unless they would be the same: that would end a selection in it. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const next = parent.cloneNode() as Parent;
  next.append(...children.filter((child): child is Node | string => Boolean(child)));
  if (!next.isEqualNode(parent)) parent.replaceChildren(...next.childNodes);
  return parent;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}
