// The membership curves of each attribute.

const MOST_ATTRIBUTES = 24;
const CURVE_COLOURS = ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

const corners = (term) => [term.a, term.b, term.c, term.d].filter(Number.isFinite);

// An open end stays at 1 to the edge of the chart.
function curve(term, low, high, colour) {
  const rise = term.b === null ? [[low, 1]] : [[low, 0], [term.a, 0], [term.b, 1]];
  const fall = term.c === null ? [[high, 1]] : [[term.c, 1], [term.d, 0], [high, 0]];
  const points = [...rise, ...fall];
  return {
    name: plain(term.label),
    x: points.map(([x]) => x),
    y: points.map(([, y]) => y),
    mode: "lines",
    line: { color: colour },
    fill: "tozeroy",
    fillcolor: `${colour}1f`,
    hoverinfo: "x+y+name",
  };
}

function drawCurves(chart, terms) {
  const all = terms.flatMap(corners);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const margin = 0.2 * (most - least) || 1;
  const traces = terms.map((term, at) => curve(term, least - margin, most + margin, CURVE_COLOURS[at % CURVE_COLOURS.length]));
  return plot(chart, traces, {
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    margin: { l: 46, r: 8, t: 30, b: 26 },
    xaxis: { zeroline: false },
    yaxis: { title: { text: "degree" }, range: [0, 1.05], dtick: 0.5 },
  });
}

function drawCharts(list) {
  clearCharts();
  const hasCurve = (term) => corners(term).length > 0;
  const attributes = [...new Set(list.filter(hasCurve).map((term) => term.attribute))];
  const shown = attributes.slice(0, MOST_ATTRIBUTES);
  const charts = shown.map((attribute) => addChart("", attribute ?? "", "", 190));
  if (shown.length < attributes.length) {
    byId("charts").append(element("p", {}, `${firstOf(shown.length, attributes.length, "attribute")}. Search for the others.`));
  }
  return Promise.all(shown.map((attribute, at) => drawCurves(charts[at], rows.filter((term) => term.attribute === attribute && hasCurve(term)))));
}
