// Ties the search, the group and the order to the table and the charts.

const view = { sortedBy: columns.find((column) => column.name === about.rankedBy), isDescending: true };
const groups = about.group === null ? [] : [...new Set(rows.map((row) => row[about.group]))].sort(alphabetical);
const searched = columns.filter((column) => !column.isNumber && !["parents", "generators"].includes(column.name));
let searchTexts;

function matchingRows() {
  const group = byId("group").selectedIndex - 1;
  // Words in quotes are one phrase.
  const phrases = [...byId("search").value.toLowerCase().matchAll(/"([^"]+)"|\S+/g)].map((match) => match[1] ?? match[0]);
  if (phrases.length) searchTexts ??= rows.map((row) => searched.map((column) => column.key(row)).join("\n").toLowerCase());
  return rows.filter(
    (row, at) => (group < 0 || row[about.group] === groups[group]) && phrases.every((phrase) => searchTexts[at].includes(phrase)),
  );
}

function sortBy(column) {
  view.isDescending = column === view.sortedBy ? !view.isDescending : Boolean(column.isNumber);
  view.sortedBy = column;
  refresh();
  document.querySelector("th[aria-sort] button").focus({ preventScroll: true });
}

function searchFor(phrase) {
  byId("search").value = /^[^"]*\s[^"]*$/.test(phrase) ? `"${phrase}"` : phrase;
  refresh();
}

async function refresh() {
  document.body.ariaBusy = true;
  const matching = matchingRows();
  const list = view.sortedBy ? sorted(matching, view.sortedBy, view.isDescending) : matching;
  drawHeader(view.sortedBy, view.isDescending, sortBy);
  drawRows(list);
  if (typeof drawCharts === "function") await drawCharts(list);
  document.body.ariaBusy = false;
}

function summary() {
  if (rows.length === about.size) return `Shows ${amount(rows.length)} of ${counted(about.size)}.`;
  const which = about.rankedBy === null ? "the first" : `the highest by ${about.rankedBy}`;
  const where = about.group === null ? "" : ` in each ${about.group}`;
  return `Shows ${amount(rows.length)} of ${counted(about.size)}: ${which}${where}. Searching and sorting cover only these.`;
}

function afterAPause(action) {
  let timer;
  return () => {
    document.body.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(action, 150);
  };
}

byId("summary").textContent = summary();
document.body.className = about.kind;
byId("search").oninput = afterAPause(refresh);
window.onresize = afterAPause(refresh);
if (groups.length) {
  Object.assign(byId("group"), { hidden: false, onchange: refresh, ariaLabel: about.group });
  byId("group").append(new Option(`Every ${about.group}`));
  for (const group of groups) byId("group").append(new Option(group ?? "(blank)"));
}
for (const [name, meaning] of MEANINGS) {
  if (forms.has(name.split(",")[0])) byId("glossary").append(element("dt", {}, name), element("dd", {}, meaning));
}
refresh();
