"use strict";
// Only one page of a list is ever in the DOM, and the user's text only ever enters it as text nodes.
const PAGE_SIZE = 25;
const byId = (id) => document.getElementById(id);
const embedded = JSON.parse(byId("data").textContent);
const controls = [...byId("filters").elements];
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/\s+/g, " ");
const hueOf = (number) => (205 + number * 137.5) % 360;
const counted = (number) => number.toLocaleString("en");
const filterValues = () => Object.fromEntries(controls.map((control) => [control.id, control.value]));
const filtersInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// So that the address can be shared.
function putFiltersInAddress() {
  const changed = controls.filter((c) => (c.options ? c.selectedIndex > 0 : c.value !== c.defaultValue));
  history.replaceState(null, "", `#${new URLSearchParams(changed.map((c) => [c.id, c.value]))}`);
}

function setControls(values) {
  byId("filters").reset();
  for (const control of controls) {
    const value = values[control.id];
    if (value && (!control.options || [...control.options].some((option) => option.value === value))) control.value = value;
  }
}

// Gives a function that shows new items, from the first. `none` stands in place of their count.
function pagedList(list, draw) {
  let items, none, first;
  function showPage(start) {
    first = start;
    const page = items.slice(first, first + PAGE_SIZE);
    const [from, to, total] = [first + 1, first + page.length, items.length].map(counted);
    byId("count").textContent = items.length ? `${from} to ${to} of ${total}` : none;
    list.replaceChildren(...page.map(draw));
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_SIZE >= items.length;
    if (list.getBoundingClientRect().top < 0) byId("browser").scrollIntoView();
  }
  byId("previous").addEventListener("click", () => showPage(first - PAGE_SIZE));
  byId("next").addEventListener("click", () => showPage(first + PAGE_SIZE));
  return (...given) => {
    [items, none] = given;
    showPage(0);
  };
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
