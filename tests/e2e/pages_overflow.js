// `overflows()` lists whatever on the page is cut off, sticks out of its box, or is too small.

const SLACK_PX = 2;
const SMALLEST_SECRET_PX = 24;
// These may scroll on purpose. Nothing in a game on the display may.
const SCROLLERS = ".sheet, .setup-facts, .words, .names";

const describe = (element) =>
  `${element.tagName.toLowerCase()}.${element.getAttribute("class") ?? ""} "${element.textContent.slice(0, 30)}"`;

function sticksOut(inner, outer, { slackY = SLACK_PX, sideways = false } = {}) {
  const across = inner.left < outer.left - SLACK_PX || inner.right > outer.right + SLACK_PX;
  const down = inner.top < outer.top - slackY || inner.bottom > outer.bottom + slackY;
  return across || (down && !sideways);
}

function block(element) {
  return getComputedStyle(element).display === "inline" ? block(element.parentElement) : element;
}

function boxFault(element) {
  const { display, position, rotate } = getComputedStyle(element);
  if (display === "inline" || ["absolute", "fixed"].includes(position)) return null;
  if (rotate !== "none" || element.matches(".is-down")) return null;
  const parent = block(element.parentElement);
  const options = { sideways: parent.matches(SCROLLERS) };
  const isOut = sticksOut(element.getBoundingClientRect(), parent.getBoundingClientRect(), options);
  return isOut ? "sticks out" : null;
}

function smallestTypePx(element) {
  if (element.matches(".is-word .fit *")) return SMALLEST_SECRET_PX;
  return innerWidth < 900 && element.closest(".display .frame:has(.game)") ? 7 : 12;
}

function textFault(element) {
  const { fontSize, textOverflow } = getComputedStyle(element);
  for (const node of element.childNodes) {
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
    if (Number.parseFloat(fontSize) < smallestTypePx(element)) return `is ${fontSize}`;
    const range = new Range();
    range.selectNode(node);
    const options = { slackY: SLACK_PX + Number.parseFloat(fontSize) / 5 };
    const isOut = sticksOut(
      range.getBoundingClientRect(),
      block(element).getBoundingClientRect(),
      options,
    );
    if (isOut && textOverflow !== "ellipsis") return "is cut off";
  }
  return null;
}

window.overflows = () => {
  const faults = [...document.querySelectorAll("#page *:not(svg *, option)")]
    .filter((element) => element.checkVisibility())
    .map((element) => [element, boxFault(element) ?? textFault(element)])
    .filter(([, fault]) => fault)
    .map(([element, fault]) => `${describe(element)} ${fault}`);
  const { scrollWidth, scrollHeight } = document.documentElement;
  const mayScroll =
    !(innerWidth >= 900 && document.querySelector(".display")) && document.querySelector(".lobby");
  if (scrollWidth > screen.width) faults.push("the page scrolls sideways");
  if (scrollHeight > innerHeight + 1 && !mayScroll) faults.push("the page scrolls");
  return faults;
};
