// A document is [id, text, mentions], a mention [start, end, name, confidence], and a name [spelling, label].
const { labels, names, documents } = embedded;
const SHOWN_WHOLE = 1200; // characters; of a longer document, passages are shown at first
const AROUND = 100;
const MOST_NAMES = 30;
const foldedNames = names.map(([spelling]) => fold(spelling));
const foldedIds = documents.map(([id]) => fold(id));
let matches;

// Marks nest. One that crosses the end of another is cut there.
function drawText(text, mentions, from, to) {
  const paragraph = element("p", "text");
  paragraph.dir = "auto";
  const open = [[paragraph, to]];
  let at = from;
  function advance(place) {
    for (;;) {
      const [node, end, label] = open.at(-1);
      const stop = Math.min(place, end);
      if (stop > at) node.append(text.slice(at, stop).replace(/\r\n?|\f/g, "\n"));
      at = stop;
      if (!label || end > place) return;
      node.append(label);
      open.pop();
    }
  }
  for (const [start, end, name, confidence] of mentions) {
    advance(start);
    const [parent, limit] = open.at(-1);
    const mark = parent.appendChild(element("mark", "focus"));
    mark.style.setProperty("--hue", hueOf(names[name][1]));
    const label = labels[names[name][1]];
    open.push([mark, Math.min(end, limit), element("b", "", confidence === null ? label : `${label} ${confidence.toFixed(2)}`)]);
  }
  advance(to);
  if (from > 0) paragraph.prepend("…");
  if (to < text.length) paragraph.append("…");
  return paragraph;
}

// Around the first mentions, as [from, to, mentions].
function passagesOf(text, mentions) {
  const edge = (place) => (/[\udc00-\udfff]/.test(text[place] ?? "") ? place + 1 : place);
  const passages = [];
  let room = SHOWN_WHOLE;
  for (const mention of mentions) {
    const from = edge(Math.max(mention[0] - AROUND, 0));
    if (room <= 0) break;
    if (!passages.length || from > passages.at(-1)[1]) passages.push([from, from, []]);
    const last = passages.at(-1);
    const to = Math.max(edge(Math.min(mention[1] + AROUND, text.length)), last[1]);
    room -= to - last[1];
    last[1] = to;
    last[2].push(mention);
  }
  if (!passages.length) return [[0, edge(3 * AROUND), []]];
  // The last one ends before any mention that it would show unmarked.
  const next = mentions[passages.reduce((sum, passage) => sum + passage[2].length, 0)];
  const last = passages.at(-1);
  if (next) last[1] = Math.min(last[1], Math.max(next[0], last[2].at(-1)[1]));
  return passages;
}

function drawDocument([id, text, all]) {
  const mentions = all.filter(matches);
  const count = mentions.length < all.length ? `${counted(mentions.length)} of ${counted(all.length)}` : counted(all.length);
  const heading = element("p", "heading", element("strong", "id", id), element("span", "aside", `Entities: ${count}`));
  const whole = () => drawText(text, mentions, 0, text.length);
  if (text.length <= SHOWN_WHOLE) return element("li", "", heading, whole());
  const button = element("button", "whole", "Show the whole text");
  const passages = passagesOf(text, mentions).map(([from, to, own]) => drawText(text, own, from, to));
  const item = element("li", "", heading, ...passages, button);
  button.addEventListener("click", () => item.replaceChildren(heading, whole()));
  return item;
}

function drawName(name, mentions) {
  const [spelling, label] = names[name];
  const button = element("button", "", spelling);
  button.addEventListener("click", () => setFilters({ ...filterValues(), search: `"${spelling}"`, label: labels[label] }));
  return element("tr", "", element("th", "", button), element("td", "", labels[label]), element("td", "", counted(mentions)));
}

const show = pagedList(byId("documents"), drawDocument);

function filter() {
  const { label, lowest, highest, search, document: id } = filterValues();
  const [low, high] = [Number(lowest || 0), Number(highest || 1)];
  const [sought, soughtId] = [search, id].map((text) => fold(text).trim());
  const whole = /^"(.+)"$/.exec(sought)?.[1];
  const isSought = (folded) => (whole ? folded === whole : folded.includes(sought));
  const isWanted = names.map(([, own], name) => (!label || labels[own] === label) && isSought(foldedNames[name]));
  // An entity that nothing rated, such as a rule's, counts as sure.
  matches = (mention) => isWanted[mention[2]] && (mention[3] ?? 1) >= low && (mention[3] ?? 1) <= high;
  const needsMention = label || sought || low > 0 || high < 1;
  const counts = new Uint32Array(names.length);
  const shown = documents.filter(([, , mentions], number) => {
    if (!foldedIds[number].includes(soughtId)) return false;
    const own = mentions.filter(matches);
    for (const mention of own) counts[mention[2]]++;
    return own.length || !needsMention;
  });
  show(shown, "No documents match");
  const found = [...counts.keys()].filter((name) => counts[name]).sort((a, b) => counts[b] - counts[a]);
  byId("names").replaceChildren(...found.slice(0, MOST_NAMES).map((name) => drawName(name, counts[name])));
  byId("matching").textContent = `Names that match: ${counted(found.length)}. Mentions: ${counted(counts.reduce((a, b) => a + b, 0))}.`;
  putFiltersInAddress();
  for (const link of document.querySelectorAll("a.series")) link.hash = location.hash;
}

function setFilters(values) {
  setControls(values);
  filter();
}

byId("filters").addEventListener("input", filter);
byId("clear").addEventListener("click", () => setFilters({}));
addEventListener("hashchange", () => setFilters(filtersInAddress()));
setFilters(filtersInAddress());
