// The plot of support, confidence and lift, and the graph of the strongest rules.

const MOST_POINTS = 2000;
const MOST_GRAPH_RULES = 30;
// The letters of all labels, and some for each box.
const GRAPH_ROOM = 600;
const CHART_HEIGHT = 420;

function ruleHover(rule) {
  const sentence = element("span", {}, ...ruleSentence(rule)).textContent;
  const group = about.group === null ? [] : [`${about.group}: ${rule[about.group]}`];
  return plainLines([...group, ...wrapped(sentence, 60, 6), ruleEvidence(rule)].filter(Boolean));
}

// An infinite or missing lift must not stretch the scale.
function liftShades(rules) {
  const most = largest(rules.map((rule) => rule.lift));
  return { color: rules.map((rule) => Math.min(rule.lift ?? 0, most)), colorscale: SHADES };
}

function drawScatter(chart, rules) {
  const points = rules.toSorted((a, b) => a.lift - b.lift);
  const supports = points.map((rule) => rule.support);
  const isWide = Math.min(...supports) > 0 && Math.max(...supports) > 20 * Math.min(...supports);
  const colorbar = { title: { text: "lift" }, thickness: 10, outlinewidth: 0 };
  const trace = {
    x: supports,
    y: points.map((rule) => rule.confidence),
    hovertext: points.map(ruleHover),
    hoverinfo: "text",
    mode: "markers",
    marker: { ...liftShades(points), size: points.length > 200 ? 6 : 9, showscale: forms.has("lift"), colorbar },
  };
  return plot(chart, [trace], {
    margin: { l: 56, r: 0, t: 12, b: 42 },
    xaxis: { title: { text: "support" }, tickformat: ".3~p", ...(isWide && { type: "log", dtick: "D2" }) },
    yaxis: { title: { text: "confidence" }, tickformat: ".3~p" },
  });
}

// The first rules whose items fit in the graph.
function strongest(rules) {
  const chosen = [];
  let items = new Set();
  for (const rule of rules.slice(0, MOST_GRAPH_RULES)) {
    items = new Set([...items, ...rule.antecedent, ...rule.consequent]);
    if ([...items].reduce((sum, item) => sum + Math.min(`${item}`.length, 48) + 12, 0) > GRAPH_ROOM) break;
    chosen.push(rule);
  }
  return chosen;
}

function ruleGraph(rules) {
  const items = new Map();
  function itemNode(item) {
    const lines = wrapped(item, 16, 3);
    const width = LETTER_WIDTH * Math.max(...lines.map((line) => line.length)) + 14;
    if (!items.has(item)) items.set(item, { item, lines, width, height: 15 * lines.length + 6 });
    return items.get(item);
  }
  const dots = rules.map((rule) => ({ rule, width: 16, height: 16 }));
  const edges = dots.flatMap((dot) => [
    ...dot.rule.antecedent.map((item) => [itemNode(item), dot]),
    ...dot.rule.consequent.map((item) => [dot, itemNode(item)]),
  ]);
  return { items: [...items.values()], dots, edges };
}

// Each arrow's tip touches the box of its consequent.
function arrowTrace(edges) {
  const tips = edges.map(([from, to]) => {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const inside = Math.min(to.width / 2 / Math.abs(dx), to.height / 2 / Math.abs(dy), 0.8);
    return { x: to.x - dx * inside, y: to.y - dy * inside, angle: (Math.atan2(dx, -dy) * 180) / Math.PI };
  });
  const marker = { symbol: "arrow", size: 9, color: "#6b7b8c", angle: tips.map((tip) => tip.angle) };
  return { x: tips.map((tip) => tip.x), y: tips.map((tip) => tip.y), mode: "markers", marker, hoverinfo: "skip" };
}

async function drawGraph(chart, rules) {
  const { items, dots, edges } = ruleGraph(rules);
  placeGraph([...items, ...dots], edges, chart.clientWidth, chart.clientHeight);
  const mostSupport = largest(rules.map((rule) => rule.support));
  const dotTrace = {
    name: "rules",
    x: dots.map((dot) => dot.x),
    y: dots.map((dot) => dot.y),
    hovertext: rules.map(ruleHover),
    hoverinfo: "text",
    mode: "markers",
    marker: {
      ...liftShades(rules),
      size: rules.map((rule) => 8 + 9 * Math.sqrt(rule.support / mostSupport || 0)),
      symbol: rules.map((rule) => (isNegative(rule) ? "x" : "circle")),
      opacity: 1,
      line: { color: "white", width: 1 },
    },
  };
  const box = { showarrow: false, bgcolor: "#fdeccd", borderpad: 2, font: { size: 11 }, captureevents: true };
  const annotations = items.map(({ x, y, lines }) => ({ x, y, text: plainLines(lines), ...box }));
  const arrows = arrowTrace(edges.filter(([from]) => from.rule));
  await plot(chart, [edgeTrace(edges), arrows, dotTrace], { ...canvas(chart), annotations });
  chart.on("plotly_clickannotation", ({ index }) => searchFor(items[index].item));
}

function drawCharts(rules) {
  clearCharts();
  if (!rules.length) return;
  const [points, chosen] = [rules.slice(0, MOST_POINTS), strongest(rules)];
  const key = `Darker dots have more lift${chosen.some(isNegative) ? ", and a cross means “not”" : ""}. Click an item for its rules.`;
  const scatter =
    forms.has("support") && forms.has("confidence") &&
    addChart("scatter", "Support, confidence and lift", `${firstOf(points.length, rules.length)}.`, CHART_HEIGHT);
  const graph = chosen.length && addChart("graph", "The strongest rules", `${firstOf(chosen.length, rules.length)}. ${key}`, CHART_HEIGHT);
  return Promise.all([scatter && drawScatter(scatter, points), graph && drawGraph(graph, chosen)]);
}
