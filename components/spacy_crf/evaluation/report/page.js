const { errors, excerpts, sides, measure } = embedded;
const kindNames = new Map([...byId("kind").options].map((option) => [option.value, option.text]));
const labels = [...byId("type").options].slice(1).map((option) => option.value);
const hues = new Map(labels.map((label, i) => [label, hueOf(i)]));
// Errors with no confidence come last either way.
const orders = {
  surest: (a, b) => (b.confidence ?? -1) - (a.confidence ?? -1),
  doubtful: (a, b) => (a.confidence ?? 2) - (b.confidence ?? 2),
  text: () => 0,
};
const textOf = (pieces) => pieces.map((piece) => (typeof piece === "string" ? piece : textOf(piece[0]))).join("");
const sentences = excerpts.map(([gold]) => fold(textOf(gold)));
const labelOf = (entity) => entity?.[2] ?? "O";
let shown = [];
let sought = "";
const isLetter = (character) => /[\p{L}\p{N}]/u.test(character ?? "");
const placesIn = (text, words) => [...text.matchAll(new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "g"))].map((m) => m.index);
const isWhole = (text, at) => !isLetter(text[at - 1]) && !isLetter(text[at + sought.length]);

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

// Folding changes lengths, so each folded character keeps the node and the offsets that it came from.
function markSought(sentence) {
  const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  const sources = [];
  let folded = "";
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentNode.tagName === "B") continue;
    for (const { 0: piece, index } of node.data.matchAll(/\s+|.\p{M}*/gu)) {
      const own = fold(piece);
      folded += own;
      sources.push(...Array(own.length).fill([node, index, index + piece.length]));
    }
  }
  for (const at of placesIn(folded, sought).reverse()) {
    const stretches = new Map();
    for (const [node, start, end] of sources.slice(at, at + sought.length)) stretches.set(node, [stretches.get(node)?.[0] ?? start, end]);
    for (const [node, [start, end]] of stretches) {
      const range = new Range();
      range.setStart(node, Math.min(start, node.length));
      range.setEnd(node, Math.min(end, node.length));
      range.surroundContents(element("span", "sought"));
    }
  }
}

function drawSide(side, pieces, focus) {
  const sentence = element("span", "sentence", ...drawPieces(pieces, focus));
  if (sought) markSought(sentence);
  sentence.dir = "auto";
  return element("p", ["gold", "predicted"][side], element("span", "aside", sides[side]), sentence);
}

function drawError(error) {
  const [gold, predicted] = excerpts[error.excerpt];
  const heading = element("p", "heading", element("strong", "kind", kindNames.get(error.kind)));
  if (error.confidence !== null) {
    heading.append(element("span", "confidence", `${measure} ${error.confidence.toFixed(3)}`));
  }
  heading.append(element("span", "aside", error.place));
  return element("li", "", heading, drawSide(0, gold, error.gold), drawSide(1, predicted, error.predicted));
}

const show = pagedList(byId("errors"), drawError);

function filter() {
  const { gold, predicted, type, kind, order, search } = filterValues();
  sought = fold(search).trim();
  shown = errors
    .filter((error) => !kind || error.kind === kind)
    .filter((error) => !gold || labelOf(error.gold) === gold)
    .filter((error) => !predicted || labelOf(error.predicted) === predicted)
    .filter((error) => !type || [error.gold, error.predicted].map(labelOf).includes(type))
    .filter((error) => sentences[error.excerpt].includes(sought))
    .sort(orders[order]);
  if (sought) {
    const hasWhole = sentences.map((text) => text.includes(sought) && placesIn(text, sought).some((at) => isWhole(text, at)));
    shown.sort((a, b) => hasWhole[b.excerpt] - hasWhole[a.excerpt]);
  }
  show(shown, errors.length ? "No errors match" : "No errors");
  putFiltersInAddress();
}

function setFilters(values) {
  setControls(values);
  filter();
}

function quoteOf(pieces, key) {
  for (const [inside, own] of pieces.filter((piece) => typeof piece !== "string")) {
    const found = own.every((part, i) => part === key?.[i]) ? textOf(inside) : quoteOf(inside, key);
    if (found) return found;
  }
  return "";
}

function save() {
  const header = ["kind", "place", measure, ...sides.flatMap((side) => [side, `${side} label`]), "sentence"];
  const rows = shown.map((error) => {
    const pieces = excerpts[error.excerpt];
    const both = [error.gold, error.predicted].flatMap((key, side) => [quoteOf(pieces[side], key), key?.[2] ?? ""]);
    return [kindNames.get(error.kind), error.place, error.confidence?.toFixed(3) ?? "", ...both, textOf(pieces[0])];
  });
  // A spreadsheet takes a cell that starts with one of these for a formula, and with a ' for text.
  const cell = (text) => `"${text.replace(/\s+/g, " ").replace(/^ ?(?=[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
  const csv = [header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...csv], { type: "text/csv" }));
  link.download = "errors.csv";
  link.click();
}

const fromAddress = () => setFilters(filtersInAddress());
function followLink() {
  fromAddress();
  byId("browser").scrollIntoView();
  byId("heading").focus({ preventScroll: true });
}
// A link to the address that the page has already changes no hash.
for (const cell of document.querySelectorAll("a.cell")) {
  cell.addEventListener("click", () => cell.hash === location.hash && followLink());
}
byId("filters").addEventListener("input", filter);
byId("clear").addEventListener("click", () => setFilters({}));
byId("save").addEventListener("click", save);
addEventListener("hashchange", followLink);
fromAddress();
