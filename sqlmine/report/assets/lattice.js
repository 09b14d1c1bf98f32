// The Hasse diagram. An item is written where it first appears from the top, and an object where it last does.

const DIAGRAM_SIZES = [25, 50, 100, 200, 400];
let diagramSize = rows.length <= 100 ? 100 : 50;

function unshared(members, neighbours, side) {
  const others = neighbours.map(({ concept }) => new Map(concept[side].map(graded)));
  return members.filter((member) => others.every((other) => (other.get(graded(member)[0]) ?? 0) < graded(member)[1]));
}

function label(node, members, isAbove) {
  const isCrowded = node.room < 70;
  const text = members.map(memberText).join(", ");
  const lines = isCrowded ? wrapped(text, 22, 1) : wrapped(text, Math.floor(node.room / LETTER_WIDTH) - 1, 3);
  return {
    x: node.x,
    y: node.y,
    text: plainLines(lines),
    showarrow: false,
    textangle: isCrowded ? -60 : 0,
    xanchor: isCrowded ? (isAbove ? "left" : "right") : "center",
    yanchor: isAbove ? "bottom" : "top",
    xshift: isCrowded ? (isAbove ? -6 : 6) : 0,
    yshift: isAbove ? 9 : -9,
    bgcolor: isCrowded ? "rgba(255,255,255,0.7)" : isAbove ? "#fdeccd" : "#e9eef4",
    borderpad: isCrowded ? 0 : 1,
    font: { size: 11 },
  };
}

function labels(nodes, hasObjects) {
  return nodes.flatMap((node) => {
    const items = unshared(node.concept.intent, node.parents, "intent");
    const objects = hasObjects ? unshared(node.concept.extent, node.children, "extent") : [];
    return [...(items.length ? [label(node, items, true)] : []), ...(objects.length ? [label(node, objects, false)] : [])];
  });
}

function conceptHover({ concept }) {
  const intent = concept.intent.map(memberText).join(", ") || "(no items)";
  return plainLines([...wrapped(intent, 60, 8), `Concept ${concept.concept_id}, count ${amount(concept.count)}`]);
}

function sizeChooser(list) {
  const options = DIAGRAM_SIZES.map((size) => new Option(`Draw up to ${size}`, size, false, size === diagramSize));
  function onchange({ target }) {
    diagramSize = Number(target.value);
    drawCharts(list);
  }
  return element("select", { id: "diagram-size", ariaLabel: "Concepts to draw", onchange }, ...options);
}

function drawCharts(list) {
  clearCharts();
  if (!list.length) return;
  const concepts = list.toSorted((a, b) => b.count - a.count).slice(0, diagramSize);
  const hasObjects = concepts.every(({ extent }) => extent && extent.length <= about.longestExtent);
  const which = concepts.length < list.length ? `The ${concepts.length} most frequent of ` : "";
  const key = `A concept has the items written at or above it${hasObjects ? ", and the objects at or below it" : ""}.`;
  const chart = addChart("hasse", "Hasse diagram", `${which}${counted(list.length)}. ${key} Larger dots count more.`, 0);
  if (list.length > DIAGRAM_SIZES[0]) chart.parentNode.prepend(sizeChooser(list));

  const nodes = conceptOrder(concepts);
  const depth = placeLayers(nodes, chart.clientWidth);
  const gap = Math.max(hasObjects ? 105 : 80, Math.min(170, 480 / depth));
  for (const node of nodes) node.y = 70 + gap * node.layer;
  chart.style.height = `${140 + gap * (depth - 1)}px`;
  const most = largest(concepts.map((concept) => concept.count));
  const dots = {
    name: "concepts",
    x: nodes.map((node) => node.x),
    y: nodes.map((node) => node.y),
    hovertext: nodes.map(conceptHover),
    hoverinfo: "text",
    mode: "markers",
    marker: { size: nodes.map(({ concept }) => 7 + 12 * Math.sqrt(concept.count / most || 0)), color: "#1f6fb2", opacity: 1 },
  };
  const edges = nodes.flatMap((node) => node.parents.map((parent) => [parent, node]));
  return plot(chart, [edgeTrace(edges), dots], { ...canvas(chart), annotations: labels(nodes, hasObjects) });
}
