"use strict";
// Only one page of errors is ever in the DOM, and corpus text only ever enters it as text nodes.
const PAGE_SIZE = 25;
const byId = (id) => document.getElementById(id);
const { errors, excerpts } = JSON.parse(byId("data").textContent);
const kindNames = new Map([...byId("kind").options].map((option) => [option.value, option.text]));
const labels = [...byId("type").options].slice(1).map((option) => option.value);
const hues = new Map(labels.map((label, i) => [label, (205 + i * 137.5) % 360]));
// Errors with no confidence come last either way.
const orders = {
  surest: (a, b) => (b.confidence ?? -1) - (a.confidence ?? -1),
  doubtful: (a, b) => (a.confidence ?? 2) - (b.confidence ?? 2),
  text: () => 0,
};
const fold = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ");
const textOf = (pieces) => pieces.map((piece) => (typeof piece === "string" ? piece : textOf(piece[0]))).join("");
const sentences = excerpts.map(([gold]) => fold(textOf(gold)));
let shown = [];
let first = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function drawPieces(pieces, focus) {
  return pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const [inside, key] = piece;
    const isFocus = key.every((part, i) => part === focus?.[i]);
    const mark = element("mark", isFocus ? "focus" : "", ...drawPieces(inside, focus), element("b", "", key[2]));
    mark.style.setProperty("--hue", hues.get(key[2]) ?? 0);
    return mark;
  });
}

function drawSide(name, pieces, focus) {
  const sentence = element("span", "sentence", ...drawPieces(pieces, focus));
  sentence.dir = "auto";
  return element("p", name, element("span", "aside", name), sentence);
}

function drawError(error) {
  const [gold, predicted] = excerpts[error.excerpt];
  const heading = element("p", "heading", element("strong", "kind", kindNames.get(error.kind)));
  if (error.confidence !== null) {
    heading.append(element("span", "confidence", `confidence ${error.confidence.toFixed(3)}`));
  }
  heading.append(element("span", "aside", error.place));
  const sides = [drawSide("gold", gold, error.gold), drawSide("predicted", predicted, error.predicted)];
  return element("li", "", heading, ...sides);
}

function showPage(start) {
  first = start;
  const page = shown.slice(first, first + PAGE_SIZE);
  const [from, to, total] = [first + 1, first + page.length, shown.length].map((n) => n.toLocaleString("en"));
  const none = errors.length ? "No errors match" : "No errors";
  byId("count").textContent = shown.length ? `${from} to ${to} of ${total}` : none;
  byId("errors").replaceChildren(...page.map(drawError));
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= shown.length;
  if (byId("errors").getBoundingClientRect().top < 0) byId("browser").scrollIntoView();
}

function filter() {
  const [type, kind, search] = [byId("type").value, byId("kind").value, fold(byId("search").value).trim()];
  shown = errors
    .filter((error) => !kind || error.kind === kind)
    .filter((error) => !type || error.gold?.[2] === type || error.predicted?.[2] === type)
    .filter((error) => sentences[error.excerpt].includes(search))
    .sort(orders[byId("order").value]);
  showPage(0);
}

byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => showPage(first - PAGE_SIZE));
byId("next").addEventListener("click", () => showPage(first + PAGE_SIZE));
filter();
