// What the charts share.

const INK = "#1c2733";
const EDGE = "#a9b6c3";
const SHADES = [[0, "#b9d7ee"], [0.5, "#3f8fcb"], [1, "#0b2f5b"]];
const LETTER_WIDTH = 6.6;

// Plotly reads tags and entities in its text, so all of the user's text goes through here.
const plain = (text) => `${text}`.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const plainLines = (lines) => lines.map(plain).join("<br>");

function wrapped(text, width, mostLines) {
  const lines = `${text}`.match(new RegExp(`\\S.{0,${width - 1}}(?:(?=\\s|$)|(?<==))|\\S{1,${width}}`, "gu")) ?? [" "];
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}

function clearCharts() {
  byId("charts").querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
  byId("charts").replaceChildren();
}

function addChart(id, title, caption, height) {
  const chart = element("div", { id, className: "chart", role: "img", ariaLabel: title });
  chart.style.height = `${height}px`;
  byId("charts").append(element("section", {}, element("h2", {}, title), element("p", {}, caption), chart));
  return chart;
}

function plot(chart, traces, layout) {
  const shared = {
    font: { family: "system-ui, sans-serif", size: 12, color: INK },
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", bordercolor: EDGE, font: { color: INK }, align: "left" },
    showlegend: false,
  };
  const tools = { displaylogo: false, modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]] };
  return Plotly.newPlot(chart, traces, { ...shared, ...layout }, tools);
}

// A layout whose coordinates are the chart's pixels, from the top left.
function canvas(chart) {
  return {
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false, range: [0, chart.clientWidth] },
    yaxis: { visible: false, range: [chart.clientHeight, 0] },
  };
}

function edgeTrace(edges) {
  const along = (axis) => edges.flatMap(([from, to]) => [from[axis], to[axis], null]);
  return { name: "edges", x: along("x"), y: along("y"), mode: "lines", line: { color: EDGE, width: 1 }, hoverinfo: "skip" };
}
