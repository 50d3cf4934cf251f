// Screens are described with `h`, and `render` changes only what differs, so that focus, typing and
// animations outlive a new view. Strings become text nodes: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/**
 * `selector` is "tag.class.class". `props` are attributes, except `key` (identity among siblings),
 * `vars` (CSS custom properties), `colour` (the number of a seat or a team, or null), `mounted`
 * (called once, in the document) and `on...` handlers. `class` may be a list.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = isProps(rest[0]) ? { ...rest.shift() } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || null;
  if (tag === "button") props.type ??= "button"; // or it would submit its form
  return new Description(tag, `${selector} ${props.key ?? ""}`, props, descriptions(rest));
}

export function render(parent, ...children) {
  const mounts = [];
  patchChildren(parent, descriptions(children), mounts);
  for (const mount of mounts) mount();
}

class Description {
  constructor(tag, identity, props, children) {
    Object.assign(this, { tag, identity, props, children });
  }
}

const isProps = (value) => value?.constructor === Object;
const isAbsent = (value) => value === null || value === undefined || value === false;

function descriptions(children) {
  return children
    .flat(Infinity)
    .filter((child) => !isAbsent(child))
    .map((child) =>
      child instanceof Description ? child : new Description(null, "", {}, String(child)),
    );
}

function patchChildren(parent, children, mounts) {
  const spare = [...parent.childNodes];
  const nodes = children.map((child) => {
    const at = spare.findIndex((node) => described.get(node)?.identity === child.identity);
    return at < 0 ? create(parent, child, mounts) : spare.splice(at, 1)[0];
  });
  // Removing first means that a node which stays is not moved, which would cost it the focus.
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    patch(node, children[at], mounts);
  });
}

function create(parent, { tag, props }, mounts) {
  if (tag === null) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (props.mounted) mounts.push(() => props.mounted(element));
  return element;
}

function patch(node, description, mounts) {
  const { tag, props, children } = description;
  const old = described.get(node)?.props ?? {};
  described.set(node, description);
  if (tag === null) {
    if (node.data !== children) node.data = children;
    return;
  }
  for (const name of Object.keys({ ...old, ...props })) {
    if (old[name] !== props[name]) setProp(node, name, props[name], old[name]);
  }
  patchChildren(node, children, mounts);
  if (tag === "select" && (old.value !== props.value || node !== document.activeElement)) {
    node.value = props.value;
  }
}

function setProp(element, name, value, old) {
  if (name === "key" || name === "mounted") return;
  if (name === "vars") {
    for (const key of Object.keys({ ...old, ...value })) {
      element.style.setProperty(`--${key}`, value?.[key] ?? "");
    }
  } else if (name === "colour") {
    element.style.setProperty(
      "--colour",
      `var(--${value === null ? "sand" : `seat-${value % 8}`})`,
    );
  } else if (name.startsWith("on")) element[name] = value || null;
  else if (name.startsWith("aria-") && typeof value === "boolean") {
    element.setAttribute(name, value);
  } else if (isAbsent(value)) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
