// The sortable table. Only one page of it is ever in the document.

const PAGE_ROWS = 25;
const PERCENTAGES = ["support", "confidence", "share", "leverage"];
const WITH_BARS = {
  rules: ["utility", "support", "confidence", "lift"],
  itemsets: [forms.has("utility") ? "utility" : forms.has("count") ? "count" : "support"],
  concepts: ["count"],
  model: ["weight", "support", "confidence"],
  terms: [],
}[about.kind];
const IN_SENTENCE = about.kind === "rules" ? ["consequent", "antecedent_count", "total", "sign"] : [];

const largest = (values) => values.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);

function ruleColumn() {
  return {
    name: "rule",
    key: (row) => `${row.antecedent.join(" ")} → ${row.consequent.join(" ")}`,
    cell: (row) => element("td", { className: "wide" }, ...ruleSentence(row), element("small", {}, ruleEvidence(row))),
  };
}

function numberColumn(name) {
  const isExact = about.kind === "terms" || name.endsWith("id");
  const text = PERCENTAGES.includes(name) ? percent : isExact ? (value) => `${value ?? ""}` : amount;
  const full = WITH_BARS.includes(name) ? (name === "confidence" ? 1 : largest(rows.map((row) => row[name]))) : 0;
  function cell(row) {
    const made = element("td", { className: "number" }, text(row[name]));
    if (full) {
      made.classList.add("bar");
      made.classList.toggle("negative", row[name] < 0);
      made.style.setProperty("--share", Math.min(1, Math.abs(row[name]) / full));
    }
    return made;
  }
  return { name, isNumber: true, key: (row) => row[name], cell };
}

function setColumn(name) {
  function cell(row) {
    const members = row[name] ?? [];
    const shown = name === "extent" ? members.slice(0, about.longestExtent) : members;
    const rest = shown.length < members.length ? " and more" : members.length ? "" : "(none)";
    return element("td", { className: "wide" }, chips(shown), rest);
  }
  return { name, key: (row) => (row[name] ?? []).map(memberText).join(" "), cell };
}

function textColumn(name) {
  const className = (text) => (name === "description" ? "wide" : text.length < 25 ? "short" : "");
  return { name, key: (row) => row[name], cell: (row) => element("td", { className: className(row[name] ?? "") }, row[name] ?? "") };
}

const columns = about.columns
  .filter(([name]) => !IN_SENTENCE.includes(name) && (!rows.length || rows.some((row) => row[name] !== null)))
  .map(([name, form]) => {
    if (about.kind === "rules" && name === "antecedent") return ruleColumn();
    return { number: numberColumn, items: setColumn, graded: setColumn, text: textColumn }[form](name);
  });

const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;

// Blanks go last in either direction, and ties keep their order.
function sorted(list, column, isDescending) {
  const compare = column.isNumber ? (a, b) => (a > b) - (a < b) : alphabetical;
  const isBlank = (key) => key === null || Number.isNaN(key);
  return list
    .map((row) => [column.key(row), row])
    .sort(([a], [b]) => isBlank(a) - isBlank(b) || (isDescending ? compare(b, a) : compare(a, b)))
    .map(([, row]) => row);
}

function drawHeader(sortedBy, isDescending, onSort) {
  const cells = columns.map((column) => {
    const button = element("button", { onclick: () => onSort(column) }, column.name.replaceAll("_", " "));
    const cell = element("th", { className: column.isNumber ? "number" : "", title: MEANINGS.get(column.name) ?? "" }, button);
    if (column === sortedBy) cell.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    return cell;
  });
  document.querySelector("thead").replaceChildren(element("tr", {}, ...cells));
}

function drawRows(list, start = 0) {
  const shown = list.slice(start, start + PAGE_ROWS);
  const lines = shown.map((row) => element("tr", {}, ...columns.map((column) => column.cell(row))));
  document.querySelector("tbody").replaceChildren(...lines);
  const among = list.length < rows.length ? ` found among the ${amount(rows.length)} on this page` : "";
  const range = shown.length ? `${amount(start + 1)} to ${amount(start + shown.length)} of ` : "";
  byId("position").textContent = `${range}${counted(list.length)}${among}`;
  Object.assign(byId("previous"), { disabled: !start, onclick: () => drawRows(list, start - PAGE_ROWS) });
  Object.assign(byId("next"), { disabled: start + PAGE_ROWS >= list.length, onclick: () => drawRows(list, start + PAGE_ROWS) });
}
